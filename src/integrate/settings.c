#include "integrate/settings.h"

#include "model/built_in/built_in.h"
#include "options/lookup.h"
#include "pdf/pdf.h"
#include "support/compose.h"
#include "support/hash.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
  const sk_collision *collision;
  const sk_generate_job *job;
} SettingsOf;

static void print_number(Text *text, const char *name, double number) {
  text_add(text, "%s = ", name);
  text_add_exact(text, number);
  text_add(text, "\n");
}

static void print_word(Text *text, OptionId id, const char *word) {
  text_add(text, "%s = %s\n", option_name(id), word);
}

/* Prints the word in place of a zero. */
static void print_number_or(Text *text, OptionId id, double number, const char *word) {
  if (number == 0)
    print_word(text, id, word);
  else
    print_number(text, option_name(id), number);
}

/* The options of RECORD_IN_USE, the job's fields, and what follows from them. Released checkpoints
 * hold these lines in this order, so a new one may appear only where a new option is used. */
static void print_in_use(Text *text, const sk_collision *collision, const sk_generate_job *job) {
  const sk_collision_info *info = &collision->info;
  print_word(text, OPTION_PROCESS, info->process);
  text_add(text, "%s = ", option_name(OPTION_BEAMS));
  text_add_exact(text, info->beams[0]);
  text_add(text, ",");
  text_add_exact(text, info->beams[1]);
  text_add(text, "\n");
  print_word(text, OPTION_PDF, *info->pdf ? info->pdf : "none");
  print_number_or(text, OPTION_SCALE, info->scale, info->scale_name);
  if (collision->shower_scale != collision->scale)
    text_add(text, "shower-scale = %s\n", info->shower_scale_name);
  print_number_or(text, OPTION_ALPHAS, info->alpha_s, "running");
  if (info->alpha_s_mz > 0)
    print_number(text, option_name(OPTION_ALPHAS_MZ), info->alpha_s_mz);
  text_add(text, "cuts = %s\n", *info->cuts ? info->cuts : "none");
  print_word(text, OPTION_SPACELIKE_WIDTHS, info->spacelike_widths);
  if (*info->widths)
    text_add(text, "widths = %s\n", info->widths);
  if (!collision->model->is_default)
    text_add(text, "%s = %s%s\n", option_name(OPTION_MODEL), collision->model->name,
             collision->model->is_from_files ? "" : BUILT_IN_MARK);
  print_word(text, OPTION_PHASE_SPACE, collision->rambo ? "rambo" : "channels");
  print_word(text, OPTION_BACKEND, info->backend);
  print_word(text, OPTION_PRECISION, info->precision);
  print_number_or(text, OPTION_ACCURACY, job->accuracy, "none");
  text_add(text, "%s = %" PRIu64 "\n", option_name(OPTION_SEED), job->seed);
  text_add(text, "%s = %" PRIu64 "\n", option_name(OPTION_EVENTS), job->events);
}

/* A line break in a value becomes '?', since it would start what reads as another setting. */
static void print_given_value(Text *text, const OptionRow *row, const char *value) {
  text_add(text, "%s = ", row->name);
  for (; *value; value++)
    text_add_bytes(text, *value == '\n' ? "?" : value, 1);
  text_add(text, "\n");
}

/* Prints the values in `list` that count for a row of RECORD_AS_GIVEN. */
static void print_as_given(Text *text, const OptionRow *row, const char *const *list) {
  const char *last = NULL;
  for (; *list; list++) {
    const size_t length = strcspn(*list, "=");
    if (option_named(IN_COLLISION, *list, length) != row)
      continue;
    last = *list + length + 1;
    if (row->repeats)
      print_given_value(text, row, last);
  }
  const char *preset = row->type == TAKES_ON_OFF && !row->preset ? "off" : row->preset;
  if (last && !row->repeats && !(preset && strcmp(last, preset) == 0))
    print_given_value(text, row, last);
}

static void print_settings(Text *text, const void *context) {
  const SettingsOf *subject = context;
  print_in_use(text, subject->collision, subject->job);
  FOR_EACH_OPTION(row, IN_COLLISION) {
    if (row->record == RECORD_AS_GIVEN)
      print_as_given(text, row, subject->collision->typed_options);
  }
}

sk_status settings_text(const sk_collision *collision, const sk_generate_job *job, char **text,
                        sk_error *error) {
  return compose(print_settings, &(SettingsOf){collision, job}, text, error);
}

/* It changes with a model's files, be it in a vertex or only in a formula. */
static uint64_t model_checksum(const Parameters *parameters) {
  const Model *model = parameters->model;
  FormulaEvaluator evaluator = {.values = parameters->value};
  uint64_t hash = model->digest;
  for (int k = 0; k < model->parameter_count + model->coupling_count; k++) {
    const int coupling = k - model->parameter_count;
    const float value =
        (float)(coupling < 0 ? parameters->value[k]
                             : formula_value(model->couplings[coupling].formula, &evaluator));
    hash = isnan(value) ? hash : hash_bytes(hash, &value, sizeof value);
  }
  return hash;
}

static void print_identity(Text *text, const void *context) {
  const sk_collision *collision = ((const SettingsOf *)context)->collision;
  print_settings(text, context);
  for (ParameterId id = 0; id < collision->model->input_count; id++)
    print_number(text, parameter_name(collision->model, id),
                 (double)first_plan(collision)->parameters.value[id]);
  if (!collision->model->is_default)
    text_add(text, "model checksum = %016" PRIx64 "\n",
             model_checksum(&first_plan(collision)->parameters));
  const Pdf *pdf = collision->pdf;
  if (pdf)
    text_add(text, "pdf checksum = %08lx\n",
             crc32_z(0, (const Bytef *)pdf->table, pdf->table_count * sizeof *pdf->table));
}

sk_status settings_identity(const sk_collision *collision, const sk_generate_job *job, char **text,
                            sk_error *error) {
  return compose(print_identity, &(SettingsOf){collision, job}, text, error);
}

sk_status settings_compare(const Team *team, const sk_collision *collision,
                           const sk_generate_job *job, sk_error *error) {
  if (team->ranks.count == 1)
    return SK_OK;
  char *identity = NULL;
  sk_status status = team_agree(team, settings_identity(collision, job, &identity, error), error);
  if (status == SK_OK)
    status = team_compare(team, identity, error);
  free(identity);
  return status;
}
