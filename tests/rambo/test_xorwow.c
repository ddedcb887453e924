/* Tests the xorwow generator against values from cuRAND, and how batches seed and advance its
 * states. */
#include "fixture.h"
#include "plan/batch.h"
#include "rambo/xorwow_seed.h"

#define PROCESS "e+ e- > mu+ mu-"

enum { WIDTH = 8, STEPS = XORWOW_STEPS_A_NUMBER * WIDTH };

static XorwowSeeder seeder;
static sk_error error;

static Xorwow seeded(u64 seed, u64 subsequence, u64 batches_before) {
  Xorwow state;
  xorwow_seeder_init(&seeder, seed, batches_before, STEPS);
  xorwow_seed(&seeder, subsequence, 1, &state, sizeof state);
  return state;
}

/* From cuRAND 10.4's curand_init(seed, subsequence, 16 x batches) and curand_uniform_double. */
static void the_stream_gives_curands_answers(void) {
  const struct {
    u64 seed, subsequence, batches;
    double first, second;
  } known[] = {
      {0, 0, 0, 0x1.c0f9421be076dp-2, 0x1.41831efebc316p-3},
      {20200805, 1, 0, 0x1.296fbfdc157ep-7, 0x1.a60246bd7004ep-3},
      {20200805, 4099, 3, 0x1.8ec0fe00451ap-1, 0x1.b1ef4e9e2f5c6p-3},
      {~0ULL, (1ULL << 63) + 5, (1ULL << 59) + 7, 0x1.36e17eebfab26p-3, 0x1.1e73ab46d28b8p-1},
  };
  for (size_t i = 0; i < LENGTH(known); i++) {
    Xorwow state = seeded(known[i].seed, known[i].subsequence, known[i].batches);
    CHECK(xorwow_uniform(&state) == known[i].first);
    CHECK(xorwow_uniform(&state) == known[i].second);
  }
  CHECK(sizeof(Xorwow) == 24 && sizeof(XorwowFull) == 48);
}

static void check_draw(sk_batch *batch, u64 seed, u64 batches_before) {
  const size_t events = batch->events, samples[] = {0, 1, 4095, 4096, events - 1};
  CHECK_OK(sk_batch_random(batch, SK_HOST, seed, batches_before * events, &error));
  double *numbers = fixture_read(batch, SK_RANDOM, events, WIDTH);
  xorwow_seeder_init(&seeder, seed, batches_before, STEPS);
  for (size_t i = 0; i < LENGTH(samples); i++) {
    Xorwow state;
    xorwow_seed(&seeder, samples[i], 1, &state, sizeof state);
    for (size_t k = 0; k < WIDTH; k++)
      CHECK(numbers[samples[i] * WIDTH + k] == xorwow_uniform(&state));
  }
  free(numbers);
}

static void both_forms_read_on_or_skip_to_the_batch_asked_for(void) {
  const char *const forms[] = {"rng=xorwow", "rng=xorwow-full"};
  for (size_t i = 0; i < LENGTH(forms); i++) {
    sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=ref", forms[i]));
    sk_batch *batch = fixture_batch(plan, 20011);
    const u64 draws[][2] = {{7, 0}, {7, 1}, {7, 2}, {7, 2}, {8, 3}, {8, 1ULL << 40}, {8, 0}};
    for (size_t k = 0; k < LENGTH(draws); k++)
      check_draw(batch, draws[k][0], draws[k][1]);
    CHECK_FAILS(sk_batch_random(batch, SK_HOST, 7, 5, &error), SK_ERROR_ARGUMENT,
                "a multiple of the batch's 20011 events");
    sk_batch_destroy(batch);
    sk_plan_destroy(plan);
  }
}

static void a_seeded_batch_is_not_seeded_again(void) {
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=ref", "rng=xorwow-full"));
  sk_batch *batch = fixture_batch(plan, 3);
  CHECK_OK(sk_batch_seed(batch, SK_HOST, 7, 30, &error));
  XorwowFull *states = batch->streams[SK_HOST].memory;
  states[2].cached_double = 5;
  CHECK_OK(sk_batch_random(batch, SK_HOST, 7, 30, &error));
  CHECK_OK(sk_batch_random(batch, SK_HOST, 7, 33, &error));
  CHECK(states[2].cached_double == 5);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void the_full_form_loads_and_stores_its_cache(void) {
  const XorwowFull from = {seeded(1, 0, 0), 1, 2, 3, 4};
  XorwowFull to = {0};
  double numbers[WIDTH];
  xorwow_event((Paged){numbers, WIDTH, 1, 8}, 0, (XorwowStates){&from, &to, sizeof to});
  CHECK(to.has_float == 1 && to.has_double == 2 && to.cached_float == 3 && to.cached_double == 4);
}

int main(void) {
  RUN(the_stream_gives_curands_answers);
  RUN(both_forms_read_on_or_skip_to_the_batch_asked_for);
  RUN(a_seeded_batch_is_not_seeded_again);
  RUN(the_full_form_loads_and_stores_its_cache);
}
