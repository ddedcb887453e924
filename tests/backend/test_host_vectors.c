/* Every width of vector gives the bits of one event at a time, and every machine the same. */
#include "backend/host/instruction_set.h"
#include "backend/host/vectors.h"
#include "fixture.h"
#include "lanes/philox.h"
#include "models.h"
#include "rambo/setup.h"

#include <zlib.h>

enum { EVENTS = 1003, SLOTS = 1024, SEED = 20200805 };

static const char *const archs[] = {"sse2", "avx2", "avx512", "neon"};

/* Each checksum is of the momenta and then the logarithms of the weights, as plain doubles. */
static const struct {
  const char *process;
  double sqrts;
  unsigned long checksum;
} cases[] = {{"e+ e- > mu+ mu-", 1500, 0xde0d55fb},    {"g g > t t~", 1500, 0x5d20decd},
             {"g g > t t~ g", 346 + 1e-9, 0x8a362025}, {"g g > t t~ g g g", 1e5, 0x1c9792fb},
             {"g g > t t~ b b~ h", 481, 0x87533b69},   {"g b > t w-", 300, 0xd07123b3},
             {"h > b b~ g g g g g", 125, 0x0f6d6da3}};

/* The counter carries into its upper word inside a vector. */
static const u64 first_event = (1ULL << 32) - 501;

typedef struct {
  double random[SLOTS * 4 * RAMBO_MAX_OUTGOING], momenta[SLOTS * 4 * MAX_LEGS], log_weights[SLOTS];
} Events;

static sk_error error;
static Events expected, actual;

static bool runs_here(const char *arch) {
  const InstructionSet *set;
  return instruction_set_find(arch, &set, NULL) == SK_OK && set->runs_here();
}

static RamboSetup set_up(size_t index, Process *process) {
  const Parameters parameters = parameters_default(sm());
  RamboSetup setup;
  CHECK_OK(process_parse(sm(), cases[index].process, process, &error));
  CHECK_OK(rambo_setup(process, &parameters, cases[index].sqrts, &setup, &error));
  return setup;
}

/* One at a time if `vectors` is NULL. Returns the checksum. */
static unsigned long make(Events *events, const HostVectors *vectors, size_t index, int page,
                          int real_bytes) {
  Process process;
  const RamboSetup setup = set_up(index, &process);
  const Paged random = {events->random, 4 * (process.legs - process.incoming), page, 8};
  const Paged momenta = {events->momenta, 4 * process.legs, page, real_bytes};
  memset(events, 0, sizeof *events);
  if (vectors) {
    vectors_random(vectors, random, EVENTS, SEED, first_event);
    vectors_rambo(vectors, &setup, random, momenta, events->log_weights, EVENTS);
  }
  for (u64 event = 0; !vectors && event < EVENTS; event++) {
    philox_event(random, event, SEED, first_event + event);
    rambo_event(&setup, random, momenta, events->log_weights, event);
  }
  return crc32(crc32(0, momenta.data, (uInt)(EVENTS * momenta.width * real_bytes)),
               (const Bytef *)events->log_weights, EVENTS * sizeof(double));
}

static void a_seed_has_the_same_events_on_every_machine(void) {
  for (size_t i = 0; i < LENGTH(cases); i++) {
    const unsigned long checksum = make(&expected, NULL, i, 1, 8);
    CHECK_MESSAGE(checksum == cases[i].checksum, "%s has the checksum %#lx", cases[i].process,
                  checksum);
  }
}

static void vectors_give_those_events_in_any_layout(void) {
  for (size_t i = 0; i < LENGTH(cases); i++)
    for (int page = 1; page <= 64; page *= 2)
      for (int real_bytes = 4; real_bytes <= 8; real_bytes *= 2) {
        make(&expected, NULL, i, page, real_bytes);
        for (size_t a = 0; a < LENGTH(archs); a++) {
          if (!runs_here(archs[a]))
            continue;
          make(&actual, host_vectors(archs[a]), i, page, real_bytes);
          CHECK_MESSAGE(fixture_same_bits(&actual, &expected, sizeof actual),
                        "%s differs on %s with pages of %d", cases[i].process, archs[a], page);
        }
      }
}

static void a_nan_spoils_its_own_event_alone(void) {
  enum { PAGE = 8, SPOILT = 5 };
  Process process;
  const RamboSetup setup = set_up(1, &process);
  const Paged random = {actual.random, 8, PAGE, 8}, momenta = {actual.momenta, 16, PAGE, 8};
  make(&expected, NULL, 1, PAGE, 8);
  for (int number = 0; number < random.width; number++) {
    actual = expected;
    paged_store(random, SPOILT, number, NAN);
    vectors_rambo(host_vectors(""), &setup, random, momenta, actual.log_weights, EVENTS);
    CHECK(isnan(paged_load(momenta, SPOILT, 8)) && isnan(actual.log_weights[SPOILT]));
    for (int event = 0; event < EVENTS; event++)
      CHECK(event == SPOILT || actual.log_weights[event] == expected.log_weights[event]);
  }
}

static void check_tallies(Paged numbers, u64 first, u64 end) {
  const Tally plain = tally_numbers(numbers, first, end, 1);
  const Tally widest = host_vectors("")->tally(numbers, first, end);
  CHECK(widest.count == plain.count && widest.abnormal == plain.abnormal);
  CHECK(widest.zeros == plain.zeros && widest.min == plain.min && widest.max == plain.max);
  CHECK_CLOSE(widest.mean, plain.mean, 1e-13);
  CHECK_CLOSE(widest.squared_deviations, plain.squared_deviations, 1e-12);
  for (size_t a = 0; a < LENGTH(archs); a++) {
    const Tally other = host_vectors(archs[a])->tally(numbers, first, end);
    CHECK(fixture_same_bits(&other, &widest, sizeof other));
  }
}

static void statistics_round_alike_at_every_width(void) {
  const double odd_ones[] = {0, -3, 7, NAN, INFINITY, -INFINITY};
  for (int real_bytes = 4; real_bytes <= 8; real_bytes *= 2)
    for (u64 trial = 0; trial < 20 * LENGTH(odd_ones); trial++) {
      const Paged numbers = {actual.random, 1, 1, real_bytes};
      for (u64 event = 0; event < EVENTS; event++)
        paged_store(numbers, event, 0, 2 + sin((double)(event + trial)));
      paged_store(numbers, trial / LENGTH(odd_ones), 0, odd_ones[trial % LENGTH(odd_ones)]);
      check_tallies(numbers, 0, EVENTS);
      check_tallies(numbers, 3, 3 + trial);
    }
}

int main(void) {
  for (size_t a = 0; a < LENGTH(archs); a++)
    printf("%s: %s\n", archs[a], runs_here(archs[a]) ? "tested" : "not on this CPU");
  RUN(a_seed_has_the_same_events_on_every_machine);
  RUN(vectors_give_those_events_in_any_layout);
  RUN(a_nan_spoils_its_own_event_alone);
  RUN(statistics_round_alike_at_every_width);
}
