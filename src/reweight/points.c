#include "reweight/points.h"

#include "model/card_entries.h"
#include "support/error.h"
#include "width/auto.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* MadGraph's cards have seven digits. */
static const double same_within = 2e-6;

/* What an edit sets. A place of a card may have no parameter, as the electron's width has none. */
typedef struct {
  ParameterSet parameters;
  CardPlace place;
} Target;

static bool read_key(const char *word, int *key) {
  char *end;
  const long number = strtol(word, &end, 10);
  *key = (int)number;
  return end > word && !*end && number == *key;
}

static ParameterId parameter_named(const Model *model, const char *name) {
  const ParameterId id = model_find_parameter(model, name);
  const bool has_prefix = strncasecmp(name, "mdl_", strlen("mdl_")) == 0;
  return id == PARAMETER_NONE && has_prefix ? model_find_parameter(model, name + strlen("mdl_"))
                                            : id;
}

static bool is_at(CardPlace own, CardPlace place) {
  return card_block_is(own, place.block) && own.key_count == place.key_count &&
         memcmp(own.key, place.key, sizeof own.key) == 0;
}

static bool is_particles_block(CardPlace place) {
  return card_block_is(place, BLOCK_MASS) || card_block_is(place, BLOCK_DECAY);
}

static sk_status find_by_keys(const Model *model, const CardEdit *edit, Target *target,
                              sk_error *error) {
  CardPlace *place = &target->place;
  place->key_count = edit->word_count - 1;
  for (int k = 0; k < place->key_count; k++)
    if (!read_key(edit->words[k + 1], &place->key[k]))
      return FAIL(error, SK_ERROR_ARGUMENT, "the block %s has no parameter '%.100s'", place->block,
                  edit->words[k + 1]);
  for (ParameterId id = 0; id < model->parameter_count; id++)
    if (is_at(model->parameters[id].place, *place)) {
      target->parameters = parameter_set_of(id);
      return SK_OK;
    }
  const bool names_particle = is_particles_block(*place) || card_block_is(*place, BLOCK_YUKAWA);
  if (names_particle && model_particle_of_pdg(model, place->key[0]) != NO_PARTICLE)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "%s has no %s", model->title, card_place_text(*place).text);
}

static sk_status find_target(const Model *model, const CardEdit *edit, Target *target,
                             sk_error *error) {
  const char *first = edit->words[0];
  const ParameterId named = parameter_named(model, edit->words[edit->word_count - 1]);
  *target = (Target){0};
  if (edit->word_count == 1) {
    if (named == PARAMETER_NONE)
      return FAIL(error, SK_ERROR_ARGUMENT, "%s has no parameter '%.100s'", model->title, first);
    *target = (Target){parameter_set_of(named), model->parameters[named].place};
    return SK_OK;
  }
  const CardPlace *block =
      card_block_of_model(model, strcasecmp(first, "width") == 0 ? BLOCK_DECAY : first);
  if (!block)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s has no block '%.100s'", model->title, first);
  target->place.block = block->block;
  if (edit->word_count == 2 && named != PARAMETER_NONE &&
      card_block_is(model->parameters[named].place, block->block)) {
    *target = (Target){parameter_set_of(named), model->parameters[named].place};
    return SK_OK;
  }
  if (edit->word_count > 2 || strcasecmp(edit->words[1], "all") != 0)
    return find_by_keys(model, edit, target, error);
  for (ParameterId id = 0; id < model->input_count; id++)
    if (card_block_is(model->parameters[id].place, block->block))
      parameter_set_add(&target->parameters, id);
  return SK_OK;
}

/* ---- Scans */

/* The order of MadGraph's own param cards: blocks by name, but the widths last. */
static bool comes_before(CardPlace a, CardPlace b) {
  if (!a.block || !b.block)
    return a.block != NULL;
  if (strcmp(a.block, b.block) != 0)
    return !card_block_is(a, BLOCK_DECAY) &&
           (card_block_is(b, BLOCK_DECAY) || strcmp(a.block, b.block) < 0);
  int k = 0;
  while (k < MAX_CARD_KEYS - 1 && a.key[k] == b.key[k])
    k++;
  return a.key[k] < b.key[k];
}

static CardPlace place_of_edit(const Model *model, const CardEdit *edit) {
  Target target;
  find_target(model, edit, &target, NULL);
  return target.place;
}

static bool is_earlier(const Model *model, const CardEdit *a, const CardEdit *b) {
  const CardPlace first = place_of_edit(model, a), second = place_of_edit(model, b);
  return comes_before(first, second) || (!comes_before(second, first) && a < b);
}

/* Returns the scan of the same group that comes first in a param card. */
static const CardEdit *group_leader(const Model *model, const WeightLaunch *launch,
                                    const CardEdit *scan) {
  const CardEdit *edits = launch->edits.at, *leader = scan;
  for (int k = 0; k < launch->edits.count && scan->scan.group >= 0; k++)
    if (edits[k].kind == GIVES_SCAN && edits[k].scan.group == scan->scan.group &&
        is_earlier(model, &edits[k], leader))
      leader = &edits[k];
  return leader;
}

/* As in MadGraph, the scan that comes last in a param card advances fastest. */
static double scanned_value(const Model *model, const WeightLaunch *launch, const CardEdit *scan,
                            int point) {
  const CardEdit *edits = launch->edits.at, *leader = group_leader(model, launch, scan);
  for (const CardEdit *other = edits; other < edits + launch->edits.count; other++)
    if (other->kind == GIVES_SCAN && is_earlier(model, leader, other) &&
        group_leader(model, launch, other) == other)
      point /= other->scan.values.count;
  return scan->scan.values.at[point % scan->scan.values.count];
}

/* ---- Edits */

/* Cards list every mass and width, and MadGraph ignores those that are no inputs. A coupling that
 * cannot be set is refused, since its weights would silently equal the events' own. */
static sk_status pass_over(const char *path, const Target *target, double current, double value,
                           Card *card, sk_error *error) {
  if (fabs(value - current) <= same_within * fabs(current))
    return SK_OK;
  const char *title = card->parameters.model->title;
  if (!is_particles_block(target->place))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "it sets a parameter that is no input of %s, or that its restriction fixes", title);
  if (card->warning_count < CARD_WARNINGS)
    snprintf(card->warnings[card->warning_count++], sizeof card->warnings[0],
             "%.200s: setting %s has no effect, since it is no input of %.200s", path,
             card_place_text(target->place).text, title);
  return SK_OK;
}

static sk_status set_target(const char *path, const CardEdit *edit, const Target *target,
                            double value, Card *card, sk_error *error) {
  Parameters *parameters = &card->parameters;
  const Model *model = parameters->model;
  if (parameter_set_is_empty(&target->parameters))
    return pass_over(path, target, 0, edit->kind == GIVES_AUTO ? NAN : value, card, error);
  for (ParameterId id = -1; parameter_set_next(&target->parameters, &id);) {
    const Parameter *own = &model->parameters[id];
    if (edit->kind == GIVES_AUTO)
      TRY(auto_widths_ask(card, parameters, own->name, error));
    else if (id < model->input_count)
      TRY(auto_widths_set(card, parameters, own->name,
                          edit->kind == GIVES_DEFAULT ? own->default_value : value, error));
    else if (edit->kind != GIVES_DEFAULT)
      TRY(pass_over(path, target, (double)parameters->value[id], value, card, error));
  }
  return SK_OK;
}

static sk_status ask_widths(const char *word, Card *card, sk_error *error) {
  const Model *model = card->parameters.model;
  const bool all = strcasecmp(word, "all") == 0;
  int code;
  const int named = read_key(word, &code) ? model_particle_of_pdg(model, code)
                                          : model_find_particle(model, word, strlen(word));
  if (!all && named == NO_PARTICLE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s has no particle '%.100s'", model->title, word);
  for (int id = 0; id < model->particle_count; id++) {
    const ParameterId width = model->particles[id].width;
    if ((all || id == named) && width != PARAMETER_NONE && width < model->input_count)
      TRY(auto_widths_ask(card, &card->parameters, parameter_name(model, width), error));
  }
  return SK_OK;
}

static sk_status apply_edit(const char *path, const WeightLaunch *launch, const CardEdit *edit,
                            int point, Card *card, sk_error *error) {
  const Model *model = card->parameters.model;
  if (edit->kind == GIVES_CARD)
    return card_read(model, edit->words[0], card, error);
  if (edit->kind == GIVES_WIDTHS)
    return ask_widths(edit->words[0], card, error);
  Target target;
  TRY(find_target(model, edit, &target, error));
  const double value =
      edit->kind == GIVES_SCAN ? scanned_value(model, launch, edit, point) : edit->number;
  return set_target(path, edit, &target, value, card, error);
}

sk_status point_apply(const char *path, const WeightLaunch *launch, int point, Card *card,
                      sk_error *error) {
  for (int k = 0; k < launch->edits.count; k++) {
    const CardEdit *edit = &launch->edits.at[k];
    sk_error cause;
    const sk_status status = apply_edit(path, launch, edit, point, card, &cause);
    if (status != SK_OK)
      return FAIL(error, status, "%s, line %lld: %s", path, edit->line, cause.message);
  }
  snprintf(card->name, sizeof card->name, "the launch on line %lld of %.200s", launch->line, path);
  return SK_OK;
}

void point_print(Text *text, const Parameters *old, const Parameters *own) {
  const Model *model = own->model;
  text_add(text, "%s", "");
  for (ParameterId id = 0; id < model->input_count; id++) {
    const CardPlace place = model->parameters[id].place;
    if (isnan(own->value[id]) || own->value[id] == (old ? old->value[id] : 0))
      continue;
    text_add(text, "set param_card ");
    for (const char *c = place.block; *c; c++)
      text_add(text, "%c", tolower((unsigned char)*c));
    for (int k = 0; k < place.key_count; k++)
      text_add(text, " %d", place.key[k]);
    text_add(text, " ");
    text_add_exact(text, (double)own->value[id]);
    if (old) {
      text_add(text, " # orig: ");
      text_add_exact(text, (double)old->value[id]);
    }
    text_add(text, "\n");
  }
}
