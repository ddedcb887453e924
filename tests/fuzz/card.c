/* libFuzzer target: any bytes give a message, or a card whose values are usable or explained. */
#include "model/card.h"
#include "model/standard_model.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const Model *model;

static void check_card(const Card *card) {
  bool complete = true;
  ParameterSet all = {0};
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    if (model->parameters[id].hidden)
      continue;
    parameter_set_add(&all, id);
    const double value = (double)card->parameters.value[id];
    sk_error error = {""};
    const sk_status status =
        card_require(card, &card->parameters, parameter_set_of(id), "p", &error);
    assert((status == SK_OK) == !isnan(value));
    if (isnan(value)) {
      complete = false;
      assert(id >= model->input_count || strstr(error.message, parameter_name(model, id)));
    } else {
      assert(isfinite(value) && (value != 0 || model->parameters[id].may_vanish));
      assert(id >= model->input_count || !signbit(value));
    }
  }
  sk_error error;
  assert((card_require(card, &card->parameters, all, "p", &error) == SK_OK) == complete);
  const char *warning;
  for (int index = 0; (warning = card_warning(card, index)); index++)
    for (; *warning; warning++)
      assert(*warning >= ' ' && *warning <= '~');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (standard_model(&model, NULL) != SK_OK)
    abort();
  const int file = memfd_create("card", 0);
  const ssize_t written = write(file, data, size);
  assert(written == (ssize_t)size);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  Card card;
  sk_error error = {""};
  if (card_read(model, path, &card, &error) == SK_OK)
    check_card(&card);
  else
    assert(strstr(error.message, path));
  close(file);
  return 0;
}
