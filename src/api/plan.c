/* Plans in the public interface. */
#include "plan/plan.h"
#include "api/arguments.h"
#include "export/export.h"
#include "plan/parameters.h"

sk_status sk_plan_create(const char *process, const char *const *options, sk_plan **plan,
                         sk_error *error) {
  REQUIRE(plan, error);
  *plan = NULL;
  REQUIRE(process, error);
  const Model *model;
  TRY(options_open_model(options, &model, error));
  Options parsed;
  sk_status status = options_parse_for(process, model, options, &parsed, error);
  if (status == SK_OK)
    status = plan_create(process, &parsed, plan, error);
  model_release(model);
  return status;
}

void sk_plan_destroy(sk_plan *plan) {
  plan_destroy(plan);
}

sk_status sk_plan_compile(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  return kernel_compile(&plan->kernel, error);
}

sk_status sk_plan_load(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  return kernel_load(&plan->kernel, error);
}

const sk_plan_info *sk_plan_describe(const sk_plan *plan) {
  return plan ? &plan->info : NULL;
}

/* The card's warnings come first, and then the tuning's. */
const char *sk_plan_warning(const sk_plan *plan, int index) {
  if (!plan || index < 0)
    return NULL;
  int of_card = 0;
  while (card_warning(&plan->card, of_card))
    of_card++;
  if (index == of_card && *plan->tuning_warning.message)
    return plan->tuning_warning.message;
  return card_warning(&plan->card, index);
}

double sk_plan_mass(const sk_plan *plan, int leg) {
  if (!plan || leg < 0 || leg >= plan->info.legs)
    return NAN;
  return plan_mass(plan, leg);
}

sk_status sk_plan_source(sk_plan *plan, const char **source, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(source, error);
  if (!plan->backend->compile)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end is an interpreter and has no source",
                plan->backend->name);
  return kernel_source(&plan->kernel, source, error);
}

sk_status sk_plan_export(sk_plan *plan, const char *name, const char *folder, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  REQUIRE(folder, error);
  TRY(export_check(plan, error));
  /* Printing the source changes the program, as another thread's compiling may. */
  pthread_mutex_lock(&plan->kernel.lock);
  const sk_status status = export_kernel(&plan->kernel, &plan->parameters, name, folder, error);
  pthread_mutex_unlock(&plan->kernel.lock);
  return status;
}

/* ---- Parameters */

sk_status sk_plan_set_parameter(sk_plan *plan, const char *name, double value, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  return plan_set_parameter(plan, name, value, error);
}

sk_status sk_plan_set_card(sk_plan *plan, const sk_card *card, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(card, error);
  return plan_set_card(plan, card, error);
}

bool sk_plan_parameter(const sk_plan *plan, int index, const char **name, double *value) {
  return plan && parameters_show(&plan->parameters, index, name, value);
}

/* ---- Helicities and colour flows */

sk_status sk_plan_load_details(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  return kernel_load(&breakdown->kernel, error);
}

sk_status sk_plan_helicities(sk_plan *plan, int *count, const int **helicities, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  *count = program_info(breakdown->kernel.program)->helicities;
  if (helicities)
    *helicities = breakdown->helicities;
  return SK_OK;
}

sk_status sk_plan_colour_flows(sk_plan *plan, int *count, const int **tags, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  *count = program_info(breakdown->kernel.program)->colour_structures;
  if (tags)
    *tags = (const int *)breakdown->tags;
  return SK_OK;
}
