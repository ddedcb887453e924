/* Whether an event could be a physical one, printed with six significant digits, and which one.
 *
 * Printing moves a number x by at most 5e-6 |x|, and the program that made the event may have
 * moved it by some roundings of the event's total energy. With d(x) the sum of the two,
 * E^2 - p^2 moves by at most the sum of (2 |x| + d) d over a leg's components, and the total of a
 * component by the sum of d over the legs. */
#include "plan/momenta.h"

#include "rambo/reshuffle.h"

#include <string.h>

static const long double printing_error = 5e-6L, arithmetic_error = 1e-13L;
static const char *const component_names[4] = {"E", "px", "py", "pz"};

typedef struct {
  long double relative, absolute;
} Rounding;

static long double uncertainty(double x, Rounding rounding) {
  return rounding.relative * fabsl(x) + rounding.absolute;
}

static sk_status check_numbers(const Process *process, int leg, const double *p, sk_error *error) {
  for (int mu = 0; mu < 4; mu++)
    if (!isfinite(p[mu]))
      return FAIL(error, SK_ERROR_KINEMATICS, "%s of particle %d (%s) is %g, not a finite number",
                  component_names[mu], leg + 1, process_leg_name(process, leg), p[mu]);
  if (p[0] <= 0)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "the energy of particle %d (%s) is %g GeV, and must be positive", leg + 1,
                process_leg_name(process, leg), p[0]);
  return SK_OK;
}

static sk_status check_shell(const sk_plan *plan, int leg, const double *p, Rounding rounding,
                             sk_error *error) {
  const long double mass = plan_mass(plan, leg);
  long double square = 0, tolerance = 0;
  for (int mu = 0; mu < 4; mu++) {
    const long double x = p[mu], d = uncertainty(p[mu], rounding);
    square += mu == 0 ? x * x : -x * x;
    tolerance += (2 * fabsl(x) + d) * d;
  }
  if (fabsl(square - mass * mass) > tolerance)
    return FAIL(
        error, SK_ERROR_KINEMATICS,
        "particle %d (%s) is off shell: E^2 - p^2 is %.7Lg GeV^2, but its mass of %.7Lg GeV "
        "gives %.7Lg",
        leg + 1, process_leg_name(&plan->kernel.request.process, leg), square, mass, mass * mass);
  return SK_OK;
}

static sk_status check_conserved(const Process *process, const double (*p)[4], int mu,
                                 Rounding rounding, sk_error *error) {
  long double incoming = 0, outgoing = 0, tolerance = 0;
  for (int leg = 0; leg < process->legs; leg++) {
    if (leg < process->incoming)
      incoming += p[leg][mu];
    else
      outgoing += p[leg][mu];
    tolerance += uncertainty(p[leg][mu], rounding);
  }
  if (fabsl(incoming - outgoing) > tolerance)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "momentum is not conserved: %s is %.7Lg GeV in and %.7Lg GeV out",
                component_names[mu], incoming, outgoing);
  return SK_OK;
}

static sk_status check_event(const sk_plan *plan, const double *momenta, long double relative_error,
                             sk_error *error) {
  const Process *process = &plan->kernel.request.process;
  const double(*p)[4] = (const double(*)[4])momenta;
  Rounding rounding = {.relative = relative_error};
  for (int leg = 0; leg < process->legs; leg++) {
    TRY(check_numbers(process, leg, p[leg], error));
    rounding.absolute += arithmetic_error * p[leg][0];
  }
  for (int leg = 0; leg < process->legs; leg++)
    TRY(check_shell(plan, leg, p[leg], rounding, error));
  for (int mu = 0; mu < 4; mu++)
    TRY(check_conserved(process, p, mu, rounding, error));
  return SK_OK;
}

sk_status momenta_check(const sk_plan *plan, const double *momenta, sk_error *error) {
  return check_event(plan, momenta, printing_error, error);
}

/* ---- Removing the rounding */

/* How far the factor of reshuffling may be from 1: by what six digits usually cause, and at most.
 */
static const double usual_change = 2e-5, largest_change = 1e-3;

/* An event in which one side, the incoming or the outgoing, has been given the other's total. */
typedef struct {
  double momentum[MAX_LEGS][4];
  double change; /* of the factor from 1; infinite if the energy does not suffice */
} Balanced;

static Balanced balance(const sk_plan *plan, const double *momenta, unsigned moved) {
  const Process *process = &plan->kernel.request.process;
  Balanced balanced;
  double mass[MAX_LEGS], total[4];
  /* A fast leg's E - |p| is lost in rounding, while its mass and its three-momentum give it well.
   */
  for (int leg = 0; leg < process->legs; leg++) {
    double *p = memcpy(balanced.momentum[leg], momenta + 4 * leg, 4 * sizeof *p);
    mass[leg] = plan_mass(plan, leg);
    p[0] = sqrt(mass[leg] * mass[leg] + space_squared(p));
  }
  unsigned decays[MAX_STAGES];
  for (int stage = 1; stage < process->stage_count; stage++)
    decays[stage - 1] = process->stages[stage].legs;
  const Kinematics event = {balanced.momentum, mass, decays, process->stage_count - 1};
  momenta_add_up((const double(*)[4])balanced.momentum, (1U << process->legs) - 1 - moved, total);
  const double factor = reshuffle(&event, moved, total);
  balanced.change = isnan(factor) ? INFINITY : fabs(factor - 1);
  return balanced;
}

sk_status momenta_put_on_shell(const sk_plan *plan, double *momenta, sk_error *error) {
  if (check_event(plan, momenta, 0, NULL) == SK_OK)
    return SK_OK;
  TRY(check_event(plan, momenta, printing_error, error));
  const Process *process = &plan->kernel.request.process;
  const unsigned incoming = (1U << process->incoming) - 1;
  Balanced best = balance(plan, momenta, (1U << process->legs) - 1 - incoming);
  /* Near a threshold, the slow outgoing legs tell the energy far better than the beams do. */
  if (best.change > usual_change && process->incoming == 2) {
    const Balanced other = balance(plan, momenta, incoming);
    if (other.change < best.change)
      best = other;
  }
  if (best.change > largest_change)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "with each particle on its mass shell, the incoming and the outgoing ones differ "
                "in their invariant mass: the momenta need more digits, or have other masses than "
                "the card");
  memcpy(momenta, best.momentum, (size_t)process->legs * sizeof best.momentum[0]);
  return SK_OK;
}
