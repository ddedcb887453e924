/* Param cards in the public interface. */
#include "model/card_extras.h"
#include "plan/plan.h"
#include "support/bits.h"

#include <stdlib.h>

sk_status sk_card_read(const char *path, sk_card **card, sk_error *error) {
  REQUIRE(card, error);
  *card = NULL;
  REQUIRE(path, error);
  Card *created = malloc(sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = card_read(path, created, error);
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
  if (!card || index < 0 || index >= PARAMETER_COUNT)
    return false;
  if (name)
    *name = parameter_name((ParameterId)index);
  if (value)
    *value = (double)card->parameters.value[index];
  return true;
}

const char *sk_card_note(const sk_card *card, int index) {
  if (!card || index < 0 || index >= PARAMETER_COUNT)
    return NULL;
  if (index >= PARAMETER_INPUTS)
    return "derived";
  return *card->notes[index].text ? card->notes[index].text : NULL;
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
  const uint32_t zeros = parameters_zeros(&card->parameters);
  if (zeros != kernel->request.zero_parameters) {
    const ParameterId id = lowest_bit(zeros ^ kernel->request.zero_parameters);
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is zero in %s but not in %s, and the zeros are part of the plan: make a new "
                "plan with the card as an option",
                parameter_name(id), has_bit(zeros, id) ? card->name : "the plan",
                has_bit(zeros, id) ? "the plan" : card->name);
  }
  TRY(plan_check_widths(plan, &card->parameters, error));
  plan->card = *card;
  plan->parameters = card->parameters;
  plan_update_arguments(plan);
  return SK_OK;
}
