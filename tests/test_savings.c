/* The planner's passes that save arithmetic do save it. Other tests check the values. */
#include "requests.h"
#include "sigmakin/instances.h"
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

int main(void) {
  RUN(a_span_finds_fractions);
  RUN(gluon_currents_obey_kleiss_kuijf);
  arena_clear(&arena);
}
