/* Gives a card's entries their meaning for a model, and prints a card from a model's parameters. */
#include "model/card.h"

#include "model/card_extras.h"
#include "model/standard_model.h"
#include "support/c_locale.h"
#include "support/error.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The relative difference within which two values agree. MadGraph prints seven digits, both of the
 * inputs and of the values that it derives from them. */
static const double same_within = 2e-6;

static CardPlace place_of(const char *block, int pdg) {
  return (CardPlace){block, 1, {pdg}};
}

static bool is_same_place(CardPlace a, CardPlace b) {
  return b.block && card_block_is(a, b.block) && memcmp(a.key, b.key, sizeof a.key) == 0;
}

/* The parameter that the model has at this place, or PARAMETER_NONE. */
static ParameterId parameter_at(const Model *model, CardPlace place) {
  for (ParameterId id = 0; id < model->parameter_count; id++)
    if (is_same_place(model->parameters[id].place, place))
      return id;
  return PARAMETER_NONE;
}

/* Returns the particle with the next higher positive PDG code after `last`, or NULL. Start with
 * NULL. */
static const Particle *next_by_code(const Model *model, const Particle *last) {
  const Particle *next = NULL;
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (p->pdg > (last ? last->pdg : 0) && (!next || p->pdg < next->pdg))
      next = p;
  return next;
}

/* Returns the parameter that a particle's entry in a block stands for, or PARAMETER_NONE. A mass or
 * a width can have its own place elsewhere, as the W mass has in SMINPUTS in some models. */
static ParameterId parameter_of_particle(const Model *model, const char *block,
                                         const Particle *particle) {
  const CardPlace place = place_of(block, particle->pdg);
  const ParameterId id = parameter_at(model, place);
  return id != PARAMETER_NONE                ? id
         : card_block_is(place, BLOCK_MASS)  ? particle->mass
         : card_block_is(place, BLOCK_DECAY) ? particle->width
                                             : PARAMETER_NONE;
}

/* Whether an entry is there and says something other than `value`. */
static bool contradicts(const CardEntry *entry, double value) {
  return entry->kind != ENTRY_MISSING &&
         (entry->kind != ENTRY_NUMBER || fabs(entry->value - value) > same_within * fabs(value));
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...) {
  const size_t length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, size - length, format, arguments);
  va_end(arguments);
}

__attribute__((format(printf, 3, 4))) static void warn(Card *card, long long line,
                                                       const char *format, ...) {
  if (card->warning_count == CARD_WARNINGS)
    return;
  char *text = card->warnings[card->warning_count++];
  const size_t size = sizeof card->warnings[0];
  if (card->warning_count == CARD_WARNINGS) {
    append(text, size, "%s: further warnings are left out", card->name);
    return;
  }
  if (line)
    append(text, size, "%s, line %lld: ", card->name, line);
  else
    append(text, size, "%s: ", card->name);
  const size_t length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, size - length, format, arguments);
  va_end(arguments);
}

/* ---- Inputs */

/* Returns the reason why a missing input is taken as zero, or NULL if it stays unknown. A missing
 * Yukawa mass is zero if the particle's mass is, which is known by now because a model lists its
 * masses first. */
static const char *reason_for_zero(const Card *card, CardEntries *entries, ParameterId id) {
  const Model *model = card->parameters.model;
  const CardPlace place = model->parameters[id].place;
  if (model->parameters[id].zero_if_missing)
    return "as MadGraph's default model fixes it";
  /* The default model's first input of mixing is lambda, without which the others do nothing. */
  const ParameterId lambda = standard_model_first_mixing_input(model);
  if (lambda != PARAMETER_NONE && id >= lambda &&
      (id == lambda || card->parameters.value[lambda] == 0))
    return "as in a unit CKM matrix";
  if (!card_block_is(place, BLOCK_YUKAWA) ||
      contradicts(card_entry(entries, place_of(BLOCK_MGYUKAWA, place.key[0])), 0))
    return NULL;
  const ParameterId mass = parameter_at(model, place_of(BLOCK_MASS, place.key[0]));
  const bool massless = mass != PARAMETER_NONE && mass < id && card->parameters.value[mass] == 0;
  return massless ? "like the particle's mass" : NULL;
}

/* Sets an input from its entry. If the entry gives no usable number, a note records why. */
static void read_input(Card *card, CardEntries *entries, ParameterId id) {
  const Parameter *input = &card->parameters.model->parameters[id];
  const CardPlace place = input->place;
  const CardEntry *entry = card_entry(entries, place);
  const bool may_vanish = input->may_vanish;
  if (entry->kind == ENTRY_NUMBER && input_takes(input, entry->value)) {
    card->parameters.value[id] = entry->value;
    return;
  }
  card->parameters.value[id] = NAN;
  CardNote unlisted;
  CardNote *listed = card->note_count < CARD_NOTES ? &card->notes[card->note_count++] : &unlisted;
  *listed = (CardNote){.input = id, .line = entry->line};
  char *note = listed->text;
  const size_t size = CARD_NOTE_BYTES;
  append(note, size, "%s (%s) ", input->name, card_place_text(place).text);
  switch (entry->kind) {
  case ENTRY_MISSING: {
    const char *reason = reason_for_zero(card, entries, id);
    append(note, size, "is missing");
    if (reason) {
      card->parameters.value[id] = 0;
      append(note, size, ", so it is 0 %s", reason);
    } else if (card_block_is(place, BLOCK_YUKAWA) &&
               card_entry(entries, place_of(BLOCK_MGYUKAWA, place.key[0]))->line) {
      append(note, size, ", and MadGraph 4's Block MGYUKAWA is not used");
    }
    return;
  }
  case ENTRY_AUTO:
    append(note, size, "is Auto");
    if (card_block_is(place, BLOCK_DECAY))
      parameter_set_add(&card->automatic, id);
    else
      append(note, size, ", which only a width can be");
    return;
  case ENTRY_NUMBER:
    append(note, size, "is %s, but must be %s", entry->text,
           may_vanish ? "positive or 0" : "positive");
    break;
  case ENTRY_UNREADABLE:
    append(note, size, "is '%s', not a number like 172.5 or 1.725e+02", entry->text);
    break;
  case ENTRY_CONFLICT:
    append(note, size, "is %s, but line %lld gives another value", entry->text,
           entry->conflict_line);
    break;
  }
  if (strncasecmp(entry->text, "scan", 4) != 0) /* a job gives it each of its values in turn */
    warn(card, entry->line, "%s", note);
}

/* ---- Lines that are not inputs, and so have no effect */

/* Warns if an entry that only repeats a parameter disagrees with it. Block MASS 24 is such an
 * entry, because the W mass is derived from other inputs. */
static void check_repeat(Card *card, CardEntries *entries, CardPlace place, ParameterId id) {
  const Model *model = card->parameters.model;
  const Parameter *parameter = &model->parameters[id];
  const double value = (double)card->parameters.value[id];
  if (!place.block || isnan(value) || !contradicts(card_entry(entries, place), value))
    return;
  const CardEntry *entry = card_entry(entries, place);
  /* MadGraph writes a line for every mass and width, and ignores those that are not inputs. */
  const bool is_always_listed =
      card_block_is(place, BLOCK_MASS) || card_block_is(place, BLOCK_DECAY);
  if (parameter->is_restricted && !is_always_listed && !*card->overruled)
    append(card->overruled, sizeof card->overruled,
           "line %lld sets %s (%s) to %s, but the restriction of %s makes it %.10g", entry->line,
           parameter->name, card_place_text(place).text, entry->text, model->title, value);
  char source[CARD_NOTE_BYTES];
  if (parameter_set_is_empty(&parameter->inputs))
    snprintf(source, sizeof source, "the model's restriction");
  else if (parameter->formula)
    model_spell_parameters(model, &parameter->inputs, "and", source, sizeof source);
  else
    snprintf(source, sizeof source, "%s", card_place_text(parameter->place).text);
  warn(card, entry->line, "%s (%s) is ignored: %s = %.10g comes from %s",
       card_place_text(place).text, entry->text, parameter->name, value, source);
}

/* Warns of nonzero entries for which the model has no parameter, such as a mass of the u quark. */
static void check_fixed_zeros(Card *card, CardEntries *entries, const char *block,
                              const char *quantity) {
  const Model *model = card->parameters.model;
  for (const Particle *particle = NULL; (particle = next_by_code(model, particle));) {
    const CardPlace place = place_of(block, particle->pdg);
    const CardEntry *entry = card_entry(entries, place);
    if (parameter_of_particle(model, block, particle) == PARAMETER_NONE && contradicts(entry, 0))
      warn(card, entry->line, "%s (%s) is ignored: the model gives %s no %s",
           card_place_text(place).text, entry->text, particle->name, quantity);
  }
}

static void interpret(Card *card, CardEntries *entries) {
  const Model *model = card->parameters.model;
  for (ParameterId id = 0; id < model->input_count; id++)
    read_input(card, entries, id);
  parameters_derive(&card->parameters);
  const ParameterId unusable = parameters_first_unusable(&card->parameters, PARAMETER_NONE);
  if (unusable != PARAMETER_NONE) {
    char inputs[CARD_NOTE_BYTES];
    model_spell_parameters(model, &model->parameters[unusable].inputs, "and", inputs,
                           sizeof inputs);
    warn(card, 0, "no usable value for %s follows from %s", parameter_name(model, unusable),
         inputs);
  }
  for (ParameterId id = model->input_count; id < model->parameter_count; id++)
    check_repeat(card, entries, model->parameters[id].place, id);
  for (ParameterId id = 0; id < model->parameter_count; id++)
    check_repeat(card, entries, model->parameters[id].repeat, id);
  card_extras_find(entries, card);
  check_fixed_zeros(card, entries, BLOCK_MASS, "mass");
  check_fixed_zeros(card, entries, BLOCK_YUKAWA, "Yukawa coupling");
  check_fixed_zeros(card, entries, BLOCK_DECAY, "width");
}

static sk_status read_lines(Arena *arena, const Model *model, CardLines *lines, Card *card,
                            sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  CardEntries entries = {.arena = arena, .model = model};
  TRY(card_entries_read(lines, &entries, error));
  *card = (Card){.parameters.model = model};
  const char *path = lines->name;
  const size_t length = strlen(path), room = sizeof card->name - sizeof "...";
  append(card->name, sizeof card->name, "%s%s", length > room ? "..." : "",
         length > room ? path + length - room : path);
  interpret(card, &entries);
  return SK_OK;
}

static sk_status read_file(const Model *model, CardSource source, Card *card, sk_error *error) {
  CardLines lines;
  TRY(card_lines_open(&lines, source, error));
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = read_lines(&arena, model, &lines, card, error);
  arena_clear(&arena);
  card_lines_close(&lines);
  return status;
}

sk_status card_read(const Model *model, const char *path, Card *card, sk_error *error) {
  return card_read_source(model, (CardSource){.path = path}, card, error);
}

sk_status card_read_source(const Model *model, CardSource source, Card *card, sk_error *error) {
  /* The application's locale may write 172,5, or have another capital for i. */
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  const sk_status status = read_file(model, source, card, error);
  c_locale_leave(&locale);
  return status;
}

/* ---- Printing */

static void print_entry(Text *text, CardPlace place, double value, const char *name,
                        const char *note) {
  if (isnan(value))
    return;
  text_add(text, "%-5s ", card_block_is(place, BLOCK_DECAY) ? BLOCK_DECAY : "");
  for (int k = 0; k < place.key_count; k++)
    text_add(text, "%2d ", place.key[k]);
  text_add_exact(text, value);
  text_add(text, " # %s%s\n", name, note);
}

/* Prints the masses or widths that are not inputs, because MadGraph's tools expect an entry for
 * every particle. */
static void print_dependent_entries(Text *text, const Parameters *parameters, const char *block) {
  const Model *model = parameters->model;
  for (const Particle *particle = NULL; (particle = next_by_code(model, particle));) {
    const CardPlace place = place_of(block, particle->pdg);
    const ParameterId id = parameter_of_particle(model, block, particle);
    if (id == PARAMETER_NONE)
      print_entry(text, place, 0, particle->name, ", fixed");
    else if (model->parameters[id].formula || !is_same_place(place, model->parameters[id].place))
      print_entry(text, place, (double)parameters->value[id], parameter_name(model, id),
                  ", derived");
  }
}

static void print_block(Text *text, const Parameters *parameters, const char *block) {
  const Model *model = parameters->model;
  const CardPlace whole = {.block = block};
  if (!card_block_is(whole, BLOCK_DECAY))
    text_add(text, "%s\n", card_place_text(whole).text);
  for (ParameterId id = 0; id < model->input_count; id++)
    if (card_block_is(model->parameters[id].place, block))
      print_entry(text, model->parameters[id].place, (double)parameters->value[id],
                  parameter_name(model, id), "");
  if (card_block_is(whole, BLOCK_MASS) || card_block_is(whole, BLOCK_DECAY))
    print_dependent_entries(text, parameters, block);
}

/* The blocks come in the order of their first inputs. */
void card_print(Text *text, const Parameters *parameters) {
  const Model *model = parameters->model;
  for (ParameterId id = 0; id < model->input_count; id++) {
    const CardPlace *place = &model->parameters[id].place;
    if (card_block_of_model(model, place->block) == place)
      print_block(text, parameters, place->block);
  }
}

/* ---- What the user is told */

const char *card_warning(const Card *card, int index) {
  return index >= 0 && index < card->warning_count ? card->warnings[index] : NULL;
}

const CardNote *card_note(const Card *card, ParameterId input) {
  static const CardNote unlisted = {.text = "one of many inputs that are missing or unusable"};
  for (const CardNote *note = card->notes; note < card->notes + card->note_count; note++)
    if (note->input == input)
      return note;
  return isnan(card->parameters.value[input]) ? &unlisted : NULL;
}

/* A derived parameter is reported through the unknown inputs that it depends on, since those are
 * what the user can mend. */
sk_status card_require(const Card *card, const Parameters *parameters, ParameterSet needed,
                       const char *process, sk_error *error) {
  ParameterSet wanted = {0};
  ParameterId first = PARAMETER_NONE;
  for (ParameterId id = -1; parameter_set_next(&needed, &id);)
    if (isnan(parameters->value[id])) {
      const ParameterSet unknown = parameters_unknown_inputs(parameters, id);
      parameter_set_add_all(&wanted, &unknown);
      first = first == PARAMETER_NONE ? id : first;
    }
  if (first == PARAMETER_NONE)
    return SK_OK;
  if (parameter_set_is_empty(&wanted))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s: '%s' needs %s, for which the inputs give no usable value", card->name, process,
                parameter_name(parameters->model, first));
  char reasons[sizeof error->message] = "";
  int count = 0;
  for (ParameterId id = -1; parameter_set_next(&wanted, &id); count++) {
    const CardNote *note = card_note(card, id);
    append(reasons, sizeof reasons, "%s", count ? "; " : "");
    if (note && note->line)
      append(reasons, sizeof reasons, "on line %lld, ", note->line);
    append(reasons, sizeof reasons, "%s",
           note ? note->text : parameter_name(parameters->model, id));
  }
  return FAIL(error, SK_ERROR_ARGUMENT, "'%s' needs %s that %s does not give: %s", process,
              count > 1 ? "values" : "a value", card->name, reasons);
}
