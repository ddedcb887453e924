/* Collects a run's settings, commands, run card and results for lhe/write.h to print. */
#include "generate/files/header.h"

#include "generate/files/run_card.h"
#include "integrate/settings.h"
#include "lhe/write.h"
#include "pdf/pdf.h"
#include "support/bits.h"
#include "support/compose.h"
#include "width/auto.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PADDED_RESULT_BYTES = 320 };

static void print_results(Text *text, const void *context) {
  const RunHeader *header = context;
  const sk_generate_job *job = header->job;
  text_add(text, "sigma_pb = %.12e\nerror_pb = %.12e\n", job->sigma_pb, job->error_pb);
  text_add(text, "trials = %" PRIu64 "\nunit_weight_pb = %.12e\n", job->trials,
           job->unit_weight_pb);
  text_add(text, "overweight_events = %" PRIu64 "\n", job->overweight_events);
  text_add(text, "overweight_share = %.6g\nlargest_weight = %.6g\n", job->overweight_share,
           job->largest_weight);
  text_add(text, "negative_events = %" PRIu64 "\n", job->negative_events);
  if (header->is_padded)
    text_add(text, "%*s\n", PADDED_RESULT_BYTES - (int)text->length, "");
}

static void print_run_card(Text *text, const void *context) {
  const RunHeader *header = context;
  run_card_print(text, header->collision, header->job);
}

static BeamLine beam_line(const sk_collision *collision, int side) {
  const Beam *beam = &collision->beams[side];
  return (BeamLine){beam->pdg, beam->pdf ? beam->pdf->lhapdf_id : 0, collision->info.beams[side]};
}

/* The legs of all subprocesses, and the propagators, which may be resonances. */
static ParticleSet listed_particles(const sk_collision *collision) {
  ParticleSet listed = {0};
  for (int number = 0; number < collision->groups.count; number++) {
    const Group *group = &collision->groups.at[number];
    for (int k = 0; k < group->subprocesses.count; k++)
      for (int leg = 0; leg < group->process.legs; leg++)
        particle_set_add(&listed, group->subprocesses.at[k].particle[leg]);
    for (unsigned legs = 1; legs < 1U << group->process.legs; legs++)
      if (!(legs & BEAM_LEGS))
        particle_set_add_all(&listed, &group->trees->lines[legs]);
  }
  return listed;
}

/* Processes with the same number share a line, as their events cannot be told apart. */
static int list_init_lines(const sk_collision *collision, double unit, InitLine *lines) {
  int count = 0;
  for (int k = 0; k < collision->info.processes; k++) {
    const CollisionProcess *process = &collision->processes[k];
    InitLine *line = lines;
    while (line < lines + count && line->number != process->info.number)
      line++;
    if (line == lines + count)
      lines[count++] = (InitLine){.number = process->info.number};
    line->sigma += process->info.sigma_pb;
    line->error = hypot(line->error, process->info.error_pb);
    line->largest_weight = fmax(line->largest_weight, process->largest_weight * unit);
  }
  return count;
}

/* A shower decays the outgoing particles, so the card gets every Auto width and its decay table,
 * and not only those that the kernels need. They come from the user's alpha_s, as the kernels' did,
 * although the plans have since been given that of the densities. */
static sk_status write_card(const sk_collision *collision, char **text, sk_error *error) {
  const sk_plan *plan = first_plan(collision);
  Card card = plan->card;
  Parameters parameters = plan->parameters;
  long double *alpha_s = &parameters.value[collision->model->alpha_s];
  const double shown = (double)*alpha_s;
  *alpha_s = collision->card_alpha_s;
  parameters_derive(&parameters);
  return auto_widths_card(&plan->ignored_blocks, &card, &parameters, shown, text, error);
}

double header_unit_weight(const sk_collision *collision, const sk_generate_job *job) {
  const EventNorm norm = collision->weights.norm;
  if (norm == NORM_UNITY)
    return 1;
  return job->unit_weight_pb / (norm == NORM_SUM ? (double)job->events : 1);
}

/* With a layout, the header also goes to that HDF5 file. */
static sk_status make(const RunHeader *header, const Hdf5Layout *layout, const Output *output,
                      char **text, sk_error *error) {
  const sk_collision *collision = header->collision;
  const sk_generate_job *job = header->job;
  char *run_card = NULL, *settings = NULL, *results = NULL, *card = NULL;
  *text = NULL;
  InitLine lines[MAX_PROCESSES];
  sk_status status = settings_text(collision, job, &settings, error);
  if (status == SK_OK)
    status = compose(print_run_card, header, &run_card, error);
  if (status == SK_OK)
    status = compose(print_results, header, &results, error);
  if (status == SK_OK)
    status = write_card(collision, &card, error);
  const double unit = header_unit_weight(collision, job);
  const Preamble preamble = {.commands = collision->script,
                             .run_card = run_card,
                             .settings = settings,
                             .results = results,
                             .card = card,
                             .parameters = &first_plan(collision)->parameters,
                             .particles = listed_particles(collision),
                             .beams = {beam_line(collision, 0), beam_line(collision, 1)},
                             .lines = lines,
                             .line_count = list_init_lines(collision, unit, lines),
                             .events = job->events,
                             .norm = collision->weights.norm,
                             .weights = header->weights};
  if (status == SK_OK)
    status = write_preamble(&preamble, text, error);
  if (status == SK_OK && layout)
    status = hdf5_add_run(output_draft_path(output), job->output, &preamble, *text, layout, error);
  free(run_card);
  free(settings);
  free(results);
  free(card);
  return status;
}

sk_status header_text(const RunHeader *header, char **text, sk_error *error) {
  return make(header, NULL, NULL, text, error);
}

sk_status header_add_to_hdf5(const RunHeader *header, const Hdf5Layout *layout,
                             const Output *output, sk_error *error) {
  char *text;
  const sk_status status = make(header, layout, output, &text, error);
  free(text);
  return status;
}
