/* Collects a run's settings, commands, run card and results for lhe/write.h to print. */
#include "generate/header.h"

#include "generate/run_card.h"
#include "integrate/settings.h"
#include "lhe/write.h"
#include "pdf/pdf.h"
#include "process/labels.h"
#include "support/bits.h"
#include "support/compose.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  const sk_collision *collision;
  const sk_generate_job *job;
} RunCardContext;

static void print_results(Text *text, const void *context) {
  const sk_generate_job *job = context;
  text_add(text, "sigma_pb = %.12e\nerror_pb = %.12e\n", job->sigma_pb, job->error_pb);
  text_add(text, "trials = %" PRIu64 "\nunit_weight_pb = %.12e\n", job->trials,
           job->unit_weight_pb);
  text_add(text, "overweight_events = %" PRIu64 "\n", job->overweight_events);
  text_add(text, "overweight_share = %.6g\nlargest_weight = %.6g\n", job->overweight_share,
           job->largest_weight);
  text_add(text, "negative_events = %" PRIu64 "\n", job->negative_events);
}

/* Prints the MadGraph commands that name the same process, which a reweighting reads back. */
static void print_commands(Text *text, const void *context) {
  const sk_collision *collision = context;
  const Model *model = collision->model;
  const ParameterSet zeros = parameters_zeros(&first_plan(collision)->parameters);
  const Labels labels = labels_default(model, &zeros);
  for (const Label *label = labels.at; label < labels.at + labels.count; label++) {
    text_add(text, "define %s =", label->name);
    for (int id = -1; particle_set_next(&label->particles, &id);)
      text_add(text, " %s", model->particles[id].name);
    text_add(text, "\n");
  }
  text_add(text, "generate %s\n", collision->info.process);
}

static void print_run_card(Text *text, const void *context) {
  const RunCardContext *run = context;
  run_card_print(text, run->collision, run->job->events);
}

static BeamLine beam_line(const sk_collision *collision, int side) {
  const Beam *beam = &collision->beams[side];
  if (beam->hadron)
    return (BeamLine){beam->hadron * collision->pdf->particle, collision->pdf->lhapdf_id,
                      collision->info.beams[side]};
  const Subprocess *any = &collision->groups.at[0].subprocesses.at[0];
  return (BeamLine){collision->model->particles[any->particle[side ^ any->swapped]].pdg, 0,
                    beam->energy};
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

sk_status header_preamble(const sk_collision *collision, const sk_generate_job *job, char **text,
                          sk_error *error) {
  char *commands = NULL, *run_card = NULL, *settings = NULL, *results = NULL;
  sk_status status = compose(print_commands, collision, &commands, error);
  if (status == SK_OK)
    status = settings_text(collision, job, &settings, error);
  if (status == SK_OK)
    status = compose(print_run_card, &(RunCardContext){collision, job}, &run_card, error);
  if (status == SK_OK)
    status = compose(print_results, job, &results, error);
  const Preamble preamble = {.commands = commands,
                             .run_card = run_card,
                             .settings = settings,
                             .results = results,
                             .parameters = &first_plan(collision)->parameters,
                             .particles = listed_particles(collision),
                             .beams = {beam_line(collision, 0), beam_line(collision, 1)},
                             .sigma = job->sigma_pb,
                             .error = job->error_pb,
                             .largest_weight = job->largest_weight * job->unit_weight_pb};
  if (status == SK_OK)
    status = write_preamble(&preamble, text, error);
  free(commands);
  free(run_card);
  free(settings);
  free(results);
  return status;
}
