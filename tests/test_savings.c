/* The planner's passes that save arithmetic do save it. Other tests check the values. */
#include "requests.h"
#include "sigmakin/cuts.h"
#include "sigmakin/schedule.h"
#include "sigmakin/span.h"
#include "support/bits.h"

static sk_error error;
static Arena arena;

static const Plan *plan_of(const char *process, int cut) {
  const Parameters parameters = parameters_default();
  Request *request = NEW(&arena, Request, 1);
  *request = (Request){.zero_parameters = parameters_zeros(&parameters), .real_bytes = 8};
  CHECK_OK(process_parse(process, &request->process, &error));
  return plan_for_cut(&arena, request, cut);
}

static void a_span_finds_fractions(void) {
  Span span = {.arena = &arena, .dimension = 3, .most_vectors = 4};
  Entry a[] = {{0, 3, 1}, {1, 1, 1}};
  Entry b[] = {{1, 1, 2}, {2, 1, 1}};
  Entry combined[] = {{0, 1, 1}, {1, 1, 3}, {1, -1, 1}, {2, -2, 1}}; /* a / 3 - 2 b */
  Entry other[] = {{0, 1, 1}};
  Entries found;
  CHECK(!span_express(&span, (Entries){a, 2, 2}, 0, &found));
  CHECK(!span_express(&span, (Entries){b, 2, 2}, 1, &found));
  CHECK(span_express(&span, (Entries){combined, 4, 4}, 2, &found));
  const Entry expected[] = {{0, 1, 3}, {1, -2, 1}};
  CHECK(found.count == 2 && memcmp(found.at, expected, sizeof expected) == 0);
  CHECK(!span_express(&span, (Entries){other, 1, 1}, 3, &found));
}

/* Of the k! / 2 orders of k gluons, (k - 1)! have vertices. */
static void gluon_currents_obey_kleiss_kuijf(void) {
  const Plan *plan = plan_of("t t~ > g g g g g", 1);
  const int orders[] = {[2] = 1, 3, 12, 60}, independent[] = {[2] = 1, 2, 6, 24};
  for (int k = 2; k <= 5; k++) {
    int all = 0, sums = 0;
    for (int id = 0; id < plan->currents.count; id++) {
      const Current *current = &plan->currents.at[id];
      if (current->key.kind == CURRENT_PROPAGATED && current->key.legs == ((1U << k) - 1) << 2) {
        all++;
        sums += current_is_sum(current);
      }
    }
    CHECK_MESSAGE(all == orders[k] && all - sums == independent[k],
                  "%d gluons: %d currents, of which %d are sums", k, all, sums);
  }
}

static int needed_amplitudes(const Plan *plan) {
  const Instances *instances = instances_create(&arena, plan, false);
  const int id = plan->amplitudes.at[0];
  int count = 0;
  for (int i = instances->first[id]; i < instances->first[id + 1]; i++)
    count += instances->pattern[i] != 0;
  return count;
}

static void the_mirror_halves_the_states_without_widths_or_chirality(void) {
  const Plan *massless = plan_of("u u~ > g g g", 0);
  CHECK(needed_amplitudes(massless) == 8);
  CHECK(instances_nonzero_states(instances_create(&arena, massless, false)) == 16);
  CHECK(plan_of("g g > t t~ g", 0)->mirror_leg == NO_LEG);
  CHECK(plan_of("u d~ > w+ g", 0)->mirror_leg == NO_LEG);
}

static uint64_t operations(const Plan *plan) {
  Arena scratch = {0};
  const Strategy strategy = {0};
  const Instances *instances = instances_create(&arena, plan, false);
  return schedule_operations(schedule_fused(&arena, &scratch, instances, &strategy));
}

static void late_widths_keep_the_mirror_and_save_a_fifth(void) {
  const Plan *early = plan_of("g g > t t~ g", 0);
  const int late_cut = cut_count(&early->request->process) / 2;
  const Plan *late = plan_of("g g > t t~ g", late_cut);
  CHECK(late->late_widths && late->mirror_leg != NO_LEG);
  CHECK(5 * operations(late) < 4 * operations(early));
  CHECK(!plan_of("g g > t t~ z", late_cut)->late_widths);
}

int main(void) {
  RUN(a_span_finds_fractions);
  RUN(gluon_currents_obey_kleiss_kuijf);
  RUN(the_mirror_halves_the_states_without_widths_or_chirality);
  RUN(late_widths_keep_the_mirror_and_save_a_fifth);
  arena_clear(&arena);
}
