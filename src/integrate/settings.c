#include "integrate/settings.h"

#include "pdf/pdf.h"
#include "support/compose.h"

#include <inttypes.h>
#include <stdlib.h>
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

/* Zero stands for the word. */
static void print_number_or(Text *text, const char *name, double number, const char *word) {
  if (number == 0)
    text_add(text, "%s = %s\n", name, word);
  else
    print_number(text, name, number);
}

static void print_settings(Text *text, const void *context) {
  const SettingsOf *subject = context;
  const sk_collision_info *info = &subject->collision->info;
  text_add(text, "process = %s\nbeams = ", info->process);
  text_add_exact(text, info->beams[0]);
  text_add(text, ",");
  text_add_exact(text, info->beams[1]);
  text_add(text, "\npdf = %s\n", *info->pdf ? info->pdf : "none");
  print_number_or(text, "scale", info->scale, info->scale_name);
  if (subject->collision->shower_scale != subject->collision->scale)
    text_add(text, "shower-scale = %s\n", info->shower_scale_name);
  print_number_or(text, "alphas", info->alpha_s, "running");
  if (info->alpha_s_mz > 0)
    print_number(text, "alphas-mz", info->alpha_s_mz);
  text_add(text, "cuts = %s\n", *info->cuts ? info->cuts : "none");
  text_add(text, "spacelike-widths = %s\n", info->spacelike_widths);
  if (*info->widths)
    text_add(text, "widths = %s\n", info->widths);
  text_add(text, "phase-space = %s\n", subject->collision->rambo ? "rambo" : "channels");
  text_add(text, "backend = %s\nprecision = %s\n", info->backend, info->precision);
  print_number_or(text, "accuracy", subject->job->accuracy, "none");
  text_add(text, "seed = %" PRIu64 "\n", subject->job->seed);
  text_add(text, "events = %" PRIu64 "\n", subject->job->events);
}

sk_status settings_text(const sk_collision *collision, const sk_generate_job *job, char **text,
                        sk_error *error) {
  return compose(print_settings, &(SettingsOf){collision, job}, text, error);
}

static void print_identity(Text *text, const void *context) {
  const sk_collision *collision = ((const SettingsOf *)context)->collision;
  print_settings(text, context);
  for (ParameterId id = 0; id < collision->model->input_count; id++)
    print_number(text, parameter_name(collision->model, id),
                 (double)first_plan(collision)->parameters.value[id]);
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
