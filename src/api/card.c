/* Param cards in the public interface. */
#include "model/standard_model.h"
#include "process/card_check.h"
#include "plan/plan.h"

#include <stdlib.h>

sk_status sk_card_read(const char *path, sk_card **card, sk_error *error) {
  REQUIRE(card, error);
  *card = NULL;
  REQUIRE(path, error);
  const Model *model;
  TRY(standard_model(&model, error));
  Card *created = malloc(sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = card_read(model, path, created, error);
  if (status == SK_OK)
    *card = created;
  else
    free(created);
  return status;
}

void sk_card_destroy(sk_card *card) {
  free(card);
}

bool sk_card_parameter(const sk_card *card, int index, const char **name, double *value) {
  return card && parameters_show(&card->parameters, index, name, value);
}

const char *sk_card_note(const sk_card *card, int index) {
  const ParameterId id = card ? model_shown_parameter(card->parameters.model, index) : PARAMETER_NONE;
  if (id == PARAMETER_NONE)
    return NULL;
  if (id >= card->parameters.model->input_count)
    return "derived";
  const CardNote *note = card_note(card, id);
  return note ? note->text : NULL;
}

const char *sk_card_warning(const sk_card *card, int index) {
  if (card && card->extra_count && index == card->warning_count)
    return card->extras_warning;
  return card ? card_warning(card, index) : NULL;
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

sk_status sk_plan_set_card(sk_plan *plan, const sk_card *card, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(card, error);
  TRY(plan_allow_new_parameters(plan, error));
  const Kernel *kernel = &plan->kernel;
  TRY(card_require(card, &card->parameters, program_parameters(kernel->program),
                   kernel->request.process.text, error));
  TRY(card_extras_check(card, &plan->ignored_blocks, &kernel->request.process, error));
  const Model *model = card->parameters.model;
  for (ParameterId id = 0; id < model->input_count; id++) {
    const bool zero = card->parameters.value[id] == 0;
    if (zero != parameter_set_has(&kernel->request.zeros, id))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "%s is zero in %s but not in %s, and the zeros are part of the plan: make a new "
                  "plan with the card as an option",
                  parameter_name(model, id), zero ? card->name : "the plan",
                  zero ? "the plan" : card->name);
  }
  TRY(plan_check_widths(plan, &card->parameters, error));
  plan->card = *card;
  plan->parameters = card->parameters;
  plan_update_arguments(plan);
  return SK_OK;
}
