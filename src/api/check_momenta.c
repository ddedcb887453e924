/* Whether an event could be a physical one, printed with six significant digits.
 *
 * Printing moves a number x by at most 5e-6 |x|, and the program that made the event may have
 * moved it by some roundings of the event's total energy. With d(x) the sum of the two,
 * E^2 - p^2 moves by at most the sum of (2 |x| + d) d over a leg's components, and the total of a
 * component by the sum of d over the legs. */
#include "api/plan.h"

static const long double printing_error = 5e-6L, arithmetic_error = 1e-13L;
static const char *const component_names[4] = {"E", "px", "py", "pz"};

static long double uncertainty(double x, long double total_energy) {
  return printing_error * fabsl(x) + arithmetic_error * total_energy;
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

static sk_status check_shell(const sk_plan *plan, int leg, const double *p,
                             long double total_energy, sk_error *error) {
  const long double mass = sk_plan_mass(plan, leg);
  long double square = 0, tolerance = 0;
  for (int mu = 0; mu < 4; mu++) {
    const long double x = p[mu], d = uncertainty(p[mu], total_energy);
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
                                 long double total_energy, sk_error *error) {
  long double incoming = 0, outgoing = 0, tolerance = 0;
  for (int leg = 0; leg < process->legs; leg++) {
    if (leg < process->incoming)
      incoming += p[leg][mu];
    else
      outgoing += p[leg][mu];
    tolerance += uncertainty(p[leg][mu], total_energy);
  }
  if (fabsl(incoming - outgoing) > tolerance)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "momentum is not conserved: %s is %.7Lg GeV in and %.7Lg GeV out",
                component_names[mu], incoming, outgoing);
  return SK_OK;
}

sk_status sk_check_momenta(const sk_plan *plan, const double *momenta, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(momenta, error);
  const Process *process = &plan->kernel.request.process;
  const double(*p)[4] = (const double(*)[4])momenta;
  long double total_energy = 0;
  for (int leg = 0; leg < process->legs; leg++) {
    TRY(check_numbers(process, leg, p[leg], error));
    total_energy += p[leg][0];
  }
  for (int leg = 0; leg < process->legs; leg++)
    TRY(check_shell(plan, leg, p[leg], total_energy, error));
  for (int mu = 0; mu < 4; mu++)
    TRY(check_conserved(process, p, mu, total_energy, error));
  return SK_OK;
}
