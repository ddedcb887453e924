/* The kernel of helicities and flows, whether compiled or interpreted in SIMD lanes, must give what
 * the interpreter in long double does. */
#include "fixture.h"
#include "plan/plan.h"

enum { EVENTS = 11 }; /* more than the lanes, and no multiple of them */

static sk_error error;

typedef struct {
  size_t count;
  double *numbers; /* the values, then the helicities' shares, and then the flows' */
} Shares;

static Shares shares_of(const char *process, const char *backend, bool in_lanes) {
  sk_plan *plan = fixture_plan(process, OPTIONS(backend));
  CHECK_OK(plan_load_breakdown(plan, in_lanes, &error));
  const sk_plan_info *info = sk_plan_describe(plan);
  const size_t helicities = (size_t)info->helicities * EVENTS;
  Shares shares = {EVENTS + helicities + (size_t)info->colour_structures * EVENTS, NULL};
  shares.numbers = fixture_numbers(shares.count);
  double *momenta = fixture_momenta(plan, EVENTS), alpha_s[EVENTS];
  for (int event = 0; event < EVENTS; event++)
    alpha_s[event] = 0.1 + 0.01 * event;
  const sk_job job = {.size = sizeof job,
                      .events = EVENTS,
                      .momenta = momenta,
                      .alpha_s = alpha_s,
                      .values = shares.numbers,
                      .helicities = shares.numbers + EVENTS,
                      .colour_flows = shares.numbers + EVENTS + helicities};
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  free(momenta);
  sk_plan_destroy(plan);
  return shares;
}

static void check(const char *process, bool in_lanes) {
  const Shares exact = shares_of(process, "backend=ref", false);
  const Shares found = shares_of(process, "backend=cpu", in_lanes);
  for (size_t k = 0; k < exact.count; k++)
    CHECK(fabs(found.numbers[k] - exact.numbers[k]) <= 1e-7 * fabs(exact.numbers[k]) + 1e-40);
  CHECK(exact.numbers[0] > 1e-30);
  free(exact.numbers);
  free(found.numbers);
}

int main(void) {
  check("g g > t t~ g", true);
  check("u d > e+ e- u d QED=4", true);
  return 0;
}
