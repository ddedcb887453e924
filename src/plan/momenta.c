/* Whether an event could be a physical one, printed with six significant digits, and which one.
 *
 * Printing moves a number x by at most 5e-6 |x|, and the program that made the event may have
 * moved it by some roundings of the event's total energy. With d(x) the sum of the two,
 * E^2 - p^2 moves by at most the sum of (2 |x| + d) d over a leg's components, and the total of a
 * component by the sum of d over the legs. */
#include "plan/momenta.h"

#include "backend/gpu/gpu.h"
#include "plan/kernel.h"
#include "rambo/reshuffle.h"

#include <string.h>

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
    rounding.absolute += ARITHMETIC_ERROR * p[leg][0];
  }
  for (int leg = 0; leg < process->legs; leg++)
    TRY(check_shell(plan, leg, p[leg], rounding, error));
  for (int mu = 0; mu < 4; mu++)
    TRY(check_conserved(process, p, mu, rounding, error));
  return SK_OK;
}

sk_status momenta_check(const sk_plan *plan, const double *momenta, sk_error *error) {
  return check_event(plan, momenta, PRINTING_ERROR, error);
}

/* ---- Whole arrays */

static int threads_for(const Kernel *kernel, u64 events) {
  return events > 4096 && kernel->host_threads > 1 ? kernel->host_threads : 1;
}

static void inspect_on_host(const Kernel *kernel, const Job *job, const EventRule *rule,
                            FaultyEvent *fault) {
  const Paged momenta = job->array[JOB_MOMENTA], alpha_s = job->array[JOB_ALPHA_S];
  u64 first = job->events;
#pragma omp parallel for num_threads(threads_for(kernel, job->events)) reduction(min : first)
  for (u64 event = 0; event < job->events; event++)
    if (event < first && !event_is_physical(rule, momenta, alpha_s, event))
      first = event;
  fault->event = first;
  for (int k = 0; k < momenta.width && first < job->events; k++)
    fault->momenta[k] = paged_load(momenta, first, k);
  if (alpha_s.data && first < job->events)
    fault->alpha_s = paged_load(alpha_s, first, 0);
}

static sk_status refuse_event(const sk_plan *plan, const FaultyEvent *fault, sk_error *error) {
  if (!isfinite(fault->alpha_s) || fault->alpha_s <= 0)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "alpha_s must be positive and finite, but is %g for event %llu", fault->alpha_s,
                fault->event);
  sk_error cause = {"the first particle must meet the second along +z, as the beams do"};
  if (follows_beams((Paged){(void *)fault->momenta, 4 * MAX_LEGS, 1, 8}, 0))
    error_write(&cause, "a beam without a density must give its particle all its energy");
  double turned[4 * MAX_LEGS];
  for (int k = 0; k < 4 * MAX_LEGS; k++)
    turned[k] = fault->momenta[k - k % 4 + (k + 3) % 4];
  if (momenta_check(plan, fault->momenta, &cause) != SK_OK &&
      momenta_check(plan, turned, NULL) == SK_OK)
    error_write(&cause, "the components are in the order px py pz E, and must be E px py pz");
  return FAIL(error, SK_ERROR_KINEMATICS, "event %llu: %s", fault->event, cause.message);
}

sk_status momenta_check_job(sk_plan *plan, const Job *job, BeamRule beams, sk_error *error) {
  const Process *process = &plan->kernel.request.process;
  EventRule rule = {process->legs, process->incoming, beams, {0}};
  for (int leg = 0; leg < process->legs; leg++)
    rule.mass[leg] = plan_mass(plan, leg);
  FaultyEvent fault = {.alpha_s = 1};
  if (job->place == SK_DEVICE) {
    TRY(kernel_load(&plan->kernel, error));
    TRY(gpu_inspect(&plan->kernel, job, rule, &fault, error));
  } else {
    inspect_on_host(&plan->kernel, job, &rule, &fault);
  }
  return fault.event < job->events ? refuse_event(plan, &fault, error) : SK_OK;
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
  TRY(check_event(plan, momenta, PRINTING_ERROR, error));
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
