#include "job/assignments.h"

#include "model/card_entries.h"
#include "model/parameters.h"
#include "support/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static void put(ParamCard *card, Assignment assignment) {
  Assignments *all = &card->assignments;
  int place = 0;
  while (place < all->count && strcmp(all->at[place].name, assignment.name) != 0)
    place++;
  if (place == all->count)
    PUSH(card->report->arena, *all, assignment);
  all->at[place] = assignment;
}

/* MadGraph writes a value that is no input into its card, where only a shower reads it. */
static void pass_over(ParamCard *card, const char *what, const char *value, const char *where) {
  report_warning(card->report, where,
                 "%.80s is no input of %s, so '%.40s' is passed over, as in MadGraph", what,
                 card->model->name, value);
}

static void assign(ParamCard *card, ParameterId id, const char *value, const char *where) {
  const Parameter *parameter = model_parameter(card->model, id);
  Arena *arena = card->report->arena;
  double number;
  if (id >= card->model->input_count) {
    pass_over(card, parameter->name, value, where);
    return;
  }
  if (is_among(value, "auto auto@nlo")) {
    if (is_among(value, "auto@nlo"))
      report_problem(card->report, where, "widths at NLO are not supported: use 'auto'");
    value = "auto";
  } else if (is_among(value, "default")) {
    value = parameter->auto_by_default ? "auto" : spelt_number(arena, parameter->default_value);
  } else if (number_read(value, &number)) {
    value = spelt_number(arena, number);
  } else if (!is_scan(value)) {
    report_problem(card->report, where, "%s takes a number, not '%.60s'", parameter->name, value);
    return;
  }
  put(card, (Assignment){parameter->name, value, where});
}

static bool is_in_block(const Parameter *parameter, const char *block) {
  return parameter->place.block && strcasecmp(parameter->place.block, block) == 0;
}

/* An antiparticle has its particle's entry. */
static bool has_keys(const Parameter *parameter, Pieces keys) {
  bool agrees = parameter->place.key_count == keys.count;
  for (int k = 0; k < keys.count && agrees; k++) {
    double key;
    agrees = number_read(keys.at[k], &key) && fabs(key) == fabs((double)parameter->place.key[k]);
  }
  return agrees;
}

/* `keys` are numbers, a parameter's name, or "all". */
static void set_entry(ParamCard *card, const char *block, Pieces keys, const char *value,
                      const char *where) {
  const Model *model = card->model;
  const char *word = keys.count == 1 ? keys.at[0] : "";
  bool is_found = is_among(word, "scale"); /* a block's Q= has no effect at tree level */
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    const Parameter *parameter = &model->parameters[id];
    if (is_in_block(parameter, block) &&
        (has_keys(parameter, keys) || strcasecmp(parameter->name, word) == 0 ||
         (id < model->input_count && is_among(word, "all")))) {
      assign(card, id, value, where);
      is_found = true;
    }
  }
  double number;
  /* An entry without a parameter is zero already. */
  if (!is_found && !(number_read(value, &number) && number == 0))
    pass_over(
        card,
        formatted(card->report->arena, "%s %s", block, words_join(card->report->arena, keys, 0)),
        value, where);
}

/* The value is the last word, or else a scan, which may have blanks. */
static int value_start(Arena *arena, Pieces words) {
  for (int k = 1; k < words.count; k++)
    if (is_among(words.at[k], "scan*") && is_scan(words_join(arena, words, k)))
      return k;
  return words.count - 1;
}

static Pieces words_between(Pieces words, int first, int end) {
  return (Pieces){.at = words.at + first, .count = end - first};
}

bool param_card_set(ParamCard *card, Pieces words, const char *where) {
  Arena *arena = card->report->arena;
  const char *first = is_among(words.at[0], "width") ? BLOCK_DECAY : words.at[0];
  const int start = value_start(arena, words);
  const char *value = words_join(arena, words, start);
  const ParameterId id = model_find_parameter(card->model, first);
  if (start > 1 && (card_block_of_model(card->model, first) ||
                    is_among(first, "mass decay yukawa qnumbers loop")))
    set_entry(card, first, words_between(words, 1, start), value, where);
  else if (id != PARAMETER_NONE)
    assign(card, id, words_join(arena, words, 1), where);
  else
    return false;
  return true;
}

void param_card_compute_widths(ParamCard *card, Pieces words, const char *where) {
  const Model *model = card->model;
  for (int k = 0; k < words.count; k++) {
    const char *word = words.at[k];
    double code;
    if (is_among(word, "--nlo"))
      report_problem(card->report, where, "widths at NLO are not supported");
    if (is_among(word, "--*"))
      continue;
    if (is_among(word, "all")) {
      set_entry(card, BLOCK_DECAY, words_between(words, k, k + 1), "auto", where);
      continue;
    }
    const int particle = number_read(word, &code) && fabs(code) < 1e9
                             ? model_particle_of_pdg(model, (int)code)
                             : model_find_particle(model, word, strlen(word));
    if (particle == NO_PARTICLE)
      report_problem(card->report, where, "%s has no particle '%.40s'", model->name, word);
    else if (model->particles[particle].width != PARAMETER_NONE)
      assign(card, model->particles[particle].width, "auto", where);
  }
}

void param_card_replace(ParamCard *card, const char *path, const char *text) {
  Arena *arena = card->report->arena;
  card->card = path;
  card->assignments = (Assignments){0};
  if (!text || !strcasestr(text, "scan"))
    return;
  const Pieces lines = lines_split(arena, text);
  const char *block = "";
  for (int k = 0; k < lines.count; k++) {
    lines.at[k][strcspn(lines.at[k], "#")] = '\0';
    const Pieces words = words_split(arena, lines.at[k]);
    if (words.count < 2)
      continue;
    const bool is_decay = is_among(words.at[0], BLOCK_DECAY);
    block = is_among(words.at[0], "block") ? words.at[1] : is_decay ? BLOCK_DECAY : block;
    const int start = value_start(arena, words);
    const char *value = words_join(arena, words, start);
    if (is_scan(value))
      set_entry(card, block, words_between(words, is_decay, start), value,
                formatted(arena, "%s, line %d", path, k + 1));
  }
}
