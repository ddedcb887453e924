/* Param cards in the public interface. */
#include "model/card.h"
#include "api/arguments.h"
#include "model/mixing.h"
#include "model/standard_model.h"
#include "plan/options.h"

#include <stdlib.h>

sk_status sk_card_read(const char *path, sk_card **card, sk_error *error) {
  REQUIRE(card, error);
  *card = NULL;
  REQUIRE(path, error);
  return sk_card_read_for_model(NULL, path, card, error);
}

sk_status sk_card_read_for_model(const char *const *options, const char *path, sk_card **card,
                                 sk_error *error) {
  REQUIRE(card, error);
  *card = NULL;
  REQUIRE(path, error);
  const Model *model;
  TRY(options_open_model(options, &model, error));
  Card *created = malloc(sizeof *created);
  const sk_status status = created ? card_read(standard_model_mixed(model), path, created, error)
                                   : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  if (status == SK_OK) {
    if (!parameters_mix(&created->parameters))
      parameters_drop_mixing(&created->parameters);
    model_retain(created->parameters.model);
    *card = created;
  } else {
    free(created);
  }
  model_release(model);
  return status;
}

void sk_card_destroy(sk_card *card) {
  if (card)
    model_release(card->parameters.model);
  free(card);
}

bool sk_card_parameter(const sk_card *card, int index, const char **name, double *value) {
  return card && parameters_show(&card->parameters, index, name, value);
}

const char *sk_card_note(const sk_card *card, int index) {
  const ParameterId id =
      card ? model_shown_parameter(card->parameters.model, index) : PARAMETER_NONE;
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
