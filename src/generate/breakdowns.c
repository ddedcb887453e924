/* Most groups of a job with jets get only a few hundred events, for which the interpreter is done
 * sooner than a compiler. */
#include "generate/breakdowns.h"

#include "support/side_by_side.h"

/* The interpreter's limit is so many of the first kernel's operations, and so many whole events on
 * top. That takes it a few tenths of a second, which is between the times of loading a cached
 * kernel and of compiling one. */
static const double COMPILING_IN_OPERATIONS = 1.5e8, COMPILING_IN_EVENTS = 100;

typedef struct {
  const Integrator *integrator;
  double events_per_pb;
} BreakdownJobs;

/* Plans are numbered by device, and then by group. A pack must hold every kernel, whatever the
 * number of events with which it is tried. */
static sk_status load_breakdown(const void *context, int number, sk_error *error) {
  const BreakdownJobs *jobs = context;
  const Integrator *integrator = jobs->integrator;
  const int group = number % integrator->count;
  if (integrator->vanishes[group])
    return SK_OK;
  sk_plan *plan = integrator->collision->groups.at[group].plans[number / integrator->count];
  const double events = jobs->events_per_pb * weight_sums_mean_size(&integrator->sums[group]);
  const double operations = (double)program_info(plan->kernel.program)->operations;
  const bool are_few = events < COMPILING_IN_OPERATIONS / operations + COMPILING_IN_EVENTS;
  const bool is_packed = typed_option(integrator->collision, OPTION_GRIDS);
  return plan_load_breakdown(plan, are_few && !is_packed && !plan->backend->double_double, error);
}

sk_status breakdowns_load(const Integrator *integrator, double events, sk_error *error) {
  const BreakdownJobs jobs = {integrator, events / integrator_absolute(integrator)};
  const int plans = integrator->count * integrator->collision->devices;
  return team_agree(&integrator->team, side_by_side(plans, load_breakdown, &jobs, error), error);
}
