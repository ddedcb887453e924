#include "width/auto.h"

#include "model/card_entries.h"
#include "process/trees.h"
#include "support/error.h"
#include "width/total.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REPORT_START "Auto widths at tree level, in GeV:"

typedef struct {
  jmp_buf exhausted;
  Arena arena, scratch;
  WidthSolver solver;
  Card *card;
  Parameters *parameters;
  ParameterSet wanted;
  const Process *processes; /* NULL, or those to whose needs `wanted` is to be narrowed */
  int process_count;
  char **card_text; /* NULL, or where to put it */
  double shown_alpha_s;
} AutoWidths;

/* ---- What the user is told */

static void write_note(Card *card, ParameterId id, const Model *model, const char *outcome,
                       const char *reason) {
  CardNote *note = card->notes;
  while (note < card->notes + card->note_count && note->input != id)
    note++;
  if (note == card->notes + CARD_NOTES)
    return;
  if (note == card->notes + card->note_count)
    card->notes[card->note_count++] = (CardNote){.input = id};
  const Parameter *input = &model->parameters[id];
  snprintf(note->text, sizeof note->text, "%.32s (%.32s) is Auto%s%.400s", input->name,
           card_place_text(input->place).text, outcome, reason);
}

static bool is_known(const Parameters *parameters, ParameterId id) {
  return !isnan(parameters->value[id]);
}

/* Prints a line for every few widths, since a warning has room for no more. */
static void print_report(Text *text, const void *context) {
  const AutoWidths *widths = context;
  const int in_a_line = 8;
  int count = 0;
  text_add(text, "%s", "");
  for (ParameterId id = -1; parameter_set_next(&widths->card->automatic, &id);) {
    if (!is_known(widths->parameters, id))
      continue;
    const double width = (double)widths->parameters->value[id];
    text_add(text, "%s %s = %.7g%s",
             count % in_a_line ? ","
             : count           ? "\n" REPORT_START
                               : REPORT_START,
             parameter_name(widths->parameters->model, id), width, width ? "" : " (stable)");
    count++;
  }
}

/* Replaces any earlier report among the card's warnings. */
static sk_status report(AutoWidths *widths, sk_error *error) {
  Card *card = widths->card;
  char *text, *rest;
  TRY(compose(print_report, widths, &text, error));
  int kept = 0;
  for (int k = 0; k < card->warning_count; k++)
    if (strncmp(card->warnings[k], REPORT_START, strlen(REPORT_START)) != 0)
      memmove(card->warnings[kept++], card->warnings[k], sizeof card->warnings[0]);
  for (const char *line = strtok_r(text, "\n", &rest); line && kept < CARD_WARNINGS;
       line = strtok_r(NULL, "\n", &rest))
    snprintf(card->warnings[kept++], sizeof card->warnings[0], "%s", line);
  card->warning_count = kept;
  free(text);
  return SK_OK;
}

/* ---- Decay tables */

static void print_decays(Text *text, const DecayTable *table) {
  for (const Decay *decay = table->decays.at; decay < table->decays.at + table->decays.count;
       decay++) {
    text_add(text, "      %.8e %d", decay->width / table->width, decay->process.legs - 1);
    for (int leg = 1; leg < decay->process.legs; leg++)
      text_add(text, " %d", process_particle(&decay->process, leg)->pdg);
    text_add(text, " # %.8e\n", decay->width);
  }
}

/* Copies the plain card, and puts each table below the DECAY line of its particle. */
static void print_card(Text *text, const void *context) {
  const AutoWidths *widths = context;
  const Model *model = widths->parameters->model;
  Text plain = {.arena = text->arena};
  card_print(&plain, widths->parameters);
  text_add(text, "%s", "");
  for (const char *line = plain.data, *end; line && (end = strchr(line, '\n')); line = end + 1) {
    text_add_bytes(text, line, (size_t)(end + 1 - line));
    if (strncmp(line, BLOCK_DECAY " ", strlen(BLOCK_DECAY " ")) != 0)
      continue;
    const int particle =
        model_particle_of_pdg(model, (int)strtol(line + strlen(BLOCK_DECAY), NULL, 10));
    if (particle != NO_PARTICLE && widths->solver.tables[particle])
      print_decays(text, widths->solver.tables[particle]);
  }
  for (ParameterId id = -1; parameter_set_next(&widths->card->automatic, &id);)
    if (!is_known(widths->parameters, id))
      text_add(text, "# %s is Auto, and could not be computed\n", parameter_name(model, id));
}

/* ---- Computing */

static void add_inputs(const Model *model, ParameterId id, ParameterSet *set) {
  if (id != PARAMETER_NONE)
    parameter_set_add_all(set, &model_parameter(model, id)->inputs);
}

/* A width can also enter a mass or a coupling. */
static void add_inputs_of_fork(const Trees *trees, const Fork *fork, ParameterSet *set) {
  const Model *model = trees->model;
  for (int field = 0; field < fork->fields; field++) {
    const Particle *particle = &model->particles[fork->particle[field]];
    add_inputs(model, particle->mass, set);
    if (field > 0 && bit_count(fork->legs[field]) > 1)
      add_inputs(model, particle->width, set);
  }
  for (int k = 0; k < fork->interaction->terms.count; k++) {
    const Factor *coupling = &fork->interaction->terms.at[k]->coupling;
    for (int place = factor_length(coupling) - 1; place >= 0; place--)
      add_inputs(model, coupling->parameter[place], set);
  }
}

static void narrow_to_processes(AutoWidths *widths) {
  int legs = 0;
  for (int k = 0; k < widths->process_count; k++)
    legs = larger(legs, widths->processes[k].legs);
  const ParameterSet zeros = parameters_zeros(widths->parameters);
  const Interactions *interactions =
      interactions_create(&widths->arena, widths->parameters->model, &zeros, legs);
  ParameterSet needed = {0};
  for (int k = 0; k < widths->process_count && !parameter_set_equal(&needed, &widths->wanted);
       k++) {
    const Trees *trees = trees_find(&widths->scratch, interactions, &widths->processes[k]);
    for (int fork = 0; fork < trees->forks.count; fork++)
      add_inputs_of_fork(trees, &trees->forks.at[fork], &needed);
    /* The complex-mass scheme has to know whether a leg is stable. */
    for (int leg = 0; leg < widths->processes[k].legs && model_has_complex_masses(trees->model);
         leg++)
      add_inputs(trees->model, process_particle(&widths->processes[k], leg)->width, &needed);
    parameter_set_keep(&needed, &widths->wanted);
    arena_clear(&widths->scratch);
  }
  widths->wanted = needed;
}

/* A width that no particle has, such as that of a Goldstone boson, is never used. */
static sk_status compute_width(AutoWidths *widths, ParameterId id, sk_error *error) {
  const Model *model = widths->parameters->model;
  const int particle = particle_of_width(model, id);
  if (particle == NO_PARTICLE)
    return SK_OK;
  const DecayTable *table;
  sk_error cause;
  const sk_status status = total_width(&widths->solver, particle, &table, &cause);
  if (status == SK_ERROR_MEMORY)
    return FAIL(error, status, "%s", cause.message);
  widths->parameters->value[id] = status == SK_OK ? table->width : NAN;
  write_note(widths->card, id, model,
             status == SK_OK ? ", and has been computed" : ", and cannot be computed: ",
             status == SK_OK ? "" : cause.message);
  return SK_OK;
}

static sk_status compute_guarded(AutoWidths *widths, sk_error *error) {
  if (setjmp(widths->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  if (widths->processes)
    narrow_to_processes(widths);
  for (ParameterId id = -1; parameter_set_next(&widths->wanted, &id);)
    TRY(compute_width(widths, id, error));
  if (widths->shown_alpha_s > 0)
    widths->parameters->value[widths->parameters->model->alpha_s] = widths->shown_alpha_s;
  parameters_derive(widths->parameters);
  TRY(report(widths, error));
  return widths->card_text ? compose(print_card, widths, widths->card_text, error) : SK_OK;
}

/* The seed is fixed, so that a card means the same in every job and on every rank. */
static sk_status compute(AutoWidths *widths, const IgnoredBlocks *ignored, sk_error *error) {
  if (parameter_set_is_empty(&widths->wanted) && !widths->card_text)
    return SK_OK;
  widths->arena.exhausted = widths->scratch.exhausted = &widths->exhausted;
  widths->solver = (WidthSolver){.arena = &widths->arena,
                                 .scratch = &widths->scratch,
                                 .inputs = {widths->parameters, widths->card, ignored},
                                 .accuracy = DEFAULT_WIDTH_ACCURACY};
  const sk_status status = compute_guarded(widths, error);
  arena_clear(&widths->arena);
  arena_clear(&widths->scratch);
  return status;
}

static AutoWidths select_widths(Card *card, Parameters *parameters, bool known) {
  AutoWidths widths = {.card = card, .parameters = parameters};
  for (ParameterId id = -1; parameter_set_next(&card->automatic, &id);)
    if (is_known(parameters, id) == known)
      parameter_set_add(&widths.wanted, id);
  return widths;
}

sk_status auto_widths_for(const Process *processes, int count, const IgnoredBlocks *ignored,
                          Card *card, Parameters *parameters, sk_error *error) {
  AutoWidths widths = select_widths(card, parameters, false);
  widths.processes = processes;
  widths.process_count = count;
  return compute(&widths, ignored, error);
}

sk_status auto_widths_all(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                          sk_error *error) {
  AutoWidths widths = select_widths(card, parameters, false);
  return compute(&widths, ignored, error);
}

sk_status auto_widths_update(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                             sk_error *error) {
  AutoWidths widths = select_widths(card, parameters, true);
  return parameter_set_is_empty(&widths.wanted) ? report(&widths, error)
                                                : compute(&widths, ignored, error);
}

sk_status auto_widths_card(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                           double shown_alpha_s, char **text, sk_error *error) {
  AutoWidths widths = {.card = card,
                       .parameters = parameters,
                       .wanted = card->automatic,
                       .card_text = text,
                       .shown_alpha_s = shown_alpha_s};
  return compute(&widths, ignored, error);
}

sk_status auto_widths_ask(Card *card, Parameters *parameters, const char *name, sk_error *error) {
  const Model *model = parameters->model;
  const ParameterId id = model_find_parameter(model, name);
  if (id != PARAMETER_NONE && particle_of_width(model, id) == NO_PARTICLE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is no particle's width, and only a width can be auto",
                parameter_name(model, id));
  TRY(parameters_set(parameters, name, 1, error)); /* which refuses all but an input */
  parameters->value[id] = NAN;
  parameters_derive(parameters);
  parameter_set_add(&card->automatic, id);
  if (!*card->name)
    snprintf(card->name, sizeof card->name, "the default card");
  write_note(card, id, model, "", "");
  return SK_OK;
}

void auto_widths_by_default(Card *card, Parameters *parameters) {
  const Model *model = parameters->model;
  for (ParameterId id = 0; id < model->input_count; id++)
    if (model->parameters[id].auto_by_default)
      auto_widths_ask(card, parameters, parameter_name(model, id), NULL);
}

sk_status auto_widths_set(Card *card, Parameters *parameters, const char *name, double value,
                          sk_error *error) {
  TRY(parameters_set(parameters, name, value, error));
  const ParameterSet set = parameter_set_of(model_find_parameter(parameters->model, name));
  parameter_set_remove_all(&card->automatic, &set);
  return SK_OK;
}
