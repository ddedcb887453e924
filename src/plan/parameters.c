#include "plan/parameters.h"

#include "model/card_extras.h"
#include "model/mixing.h"
#include "model/standard_model.h"
#include "process/card_check.h"
#include "width/auto.h"

static sk_status plan_allow_new_parameters(const sk_plan *plan, sk_error *error) {
  if (plan->kernel.request.switches.parameters != MEMORY_LITERAL)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "with parameters=literal the parameters are part of the kernel: make a new plan with "
              "the new ones as options");
}

static sk_status plan_check_widths(const sk_plan *plan, const Parameters *parameters,
                                   sk_error *error) {
  const Request *request = &plan->kernel.request;
  Widths widths;
  TRY(widths_choose(plan->widths, &request->process, parameters, &widths, error));
  if (memcmp(&widths, &request->widths, sizeof widths) == 0)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "the new masses change which propagators can resonate, which with "
              "spacelike-widths=auto is part of the plan: make a new plan");
}

/* Gives the default model's parameters the form that the plan has, with or without a CKM matrix. */
static sk_status plan_fit_mixing(const sk_plan *plan, const char *source, const Card *card,
                                 Parameters *parameters, sk_error *error) {
  parameters_allow_mixing(parameters);
  if (parameters->model == plan->model || standard_model_unmixed(parameters->model) != plan->model)
    return SK_OK;
  const Process *process = &plan->kernel.request.process;
  bool matters;
  TRY(mixing_matters(card, parameters, process, 1, &matters, error));
  if (matters)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s mixes the quarks, which changes '%s', and the unit CKM matrix is part of the "
                "plan: make a new plan with it as an option",
                source, process->text);
  parameters_drop_mixing(parameters);
  return SK_OK;
}

sk_status plan_set_parameter(sk_plan *plan, const char *name, double value, sk_error *error) {
  TRY(plan_allow_new_parameters(plan, error));
  Parameters changed = plan->parameters;
  Card card = plan->card;
  parameters_allow_mixing(&changed);
  TRY(auto_widths_set(&card, &changed, name, value, error));
  TRY(plan_fit_mixing(plan, name, &card, &changed, error));
  if (!parameter_set_is_empty(&plan->card.automatic)) {
    TRY(auto_widths_update(&plan->ignored_blocks, &card, &changed, error));
    TRY(card_require(&card, &changed, program_parameters(plan->kernel.program),
                     plan->kernel.request.process.text, error));
  }
  const ParameterSet zeros = parameters_zeros(&changed);
  if (!parameter_set_equal(&zeros, &plan->kernel.request.zeros))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s=%.9g changes which parameters are zero, which is part of the plan: make a new "
                "plan with it as an option",
                name, value);
  TRY(plan_check_widths(plan, &changed, error));
  TRY(program_check_couplings(plan->kernel.program, &changed, error));
  plan->card = card;
  plan->parameters = changed;
  plan_update_arguments(plan);
  return SK_OK;
}

sk_status plan_set_card(sk_plan *plan, const sk_card *card, sk_error *error) {
  TRY(plan_allow_new_parameters(plan, error));
  const Kernel *kernel = &plan->kernel;
  Parameters parameters = card->parameters;
  if (card_block_is_listed(plan->ignored_blocks.names, BLOCK_WOLFENSTEIN))
    parameters_drop_mixing(&parameters);
  TRY(plan_fit_mixing(plan, card->name, card, &parameters, error));
  const Model *model = plan->model, *cards_model = parameters.model;
  if (!models_have_same_parameters(model, cards_model))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s was read for %s, and the plan is of %s", card->name,
                cards_model->title, model->title);
  /* The card's model may be another copy, which need not outlive the plan. */
  parameters.model = model;
  parameters_derive(&parameters);
  Card computed = *card;
  TRY(auto_widths_for(&kernel->request.process, 1, &plan->ignored_blocks, &computed, &parameters,
                      error));
  TRY(card_require(&computed, &parameters, program_parameters(kernel->program),
                   kernel->request.process.text, error));
  TRY(card_extras_check(card, &plan->ignored_blocks, &kernel->request.process, error));
  const ParameterSet zeros = parameters_zeros(&parameters);
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    const bool zero = parameter_set_has(&zeros, id);
    if (zero != parameter_set_has(&kernel->request.zeros, id))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "%s is zero in %s but not in %s, and the zeros are part of the plan: make a new "
                  "plan with the card as an option",
                  parameter_name(model, id), zero ? card->name : "the plan",
                  zero ? "the plan" : card->name);
  }
  TRY(plan_check_widths(plan, &parameters, error));
  TRY(program_check_couplings(kernel->program, &parameters, error));
  plan->card = computed;
  plan->parameters = plan->card.parameters = parameters;
  plan_update_arguments(plan);
  return SK_OK;
}
