/* Opens a run's files, and writes what they have before and after the events. */
#include "generate/files.h"

#include "generate/header.h"
#include "generate/typed.h"
#include "integrate/settings.h"
#include "lhe/write.h"
#include "pdf/pdf.h"

#include <stdlib.h>
#include <string.h>

static sk_status check_hdf5(const sk_collision *collision, const char *path, sk_error *error) {
  const char *lacking =
      collision->clustering.mlm                       ? "MLM's merging scales"
      : typed_option(collision, OPTION_REWEIGHT_CARD) ? "a reweight card's weights"
      : collision->weights.norm != NORM_AVERAGE       ? "another event-norm than average"
                                                      : NULL;
  if (lacking)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "cannot write %s: for %s, the file must be .lhe or .lhe.gz", path, lacking);
  return hdf5_check(error);
}

sk_status files_open(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                     sk_error *error) {
  const Pdf *pdf = collision->pdf, *other = collision->other_pdf;
  const char *reweight_card = typed_option(collision, OPTION_REWEIGHT_CARD);
  const char *const inputs[] = {collision->card_path ? collision->card_path : "",
                                reweight_card ? reweight_card : "",
                                pdf ? pdf->files.grid : NULL,
                                pdf ? pdf->files.info : NULL,
                                other ? other->files.grid : NULL,
                                other ? other->files.info : NULL,
                                NULL};
  if (job->plot)
    TRY(plot_check_name(job->plot, error));
  files->is_hdf5 = output_names_hdf5(job->output);
  if (files->is_hdf5)
    TRY(check_hdf5(collision, job->output, error));
  TRY((files->is_hdf5 ? output_open_for_library : output_open)(job->output, inputs, &files->events,
                                                               error));
  if (job->plot) {
    TRY(output_open(job->plot, inputs, &files->picture, error));
    if (output_is_same(files->events, files->picture))
      return FAIL(error, SK_ERROR_ARGUMENT, "the events and the plot cannot both go to %s",
                  job->plot);
    files->plot = plot_create(collision->model);
    if (!files->plot)
      return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  }
  return SK_OK;
}

sk_status files_open_checkpoint(RunFiles *files, sk_collision *collision,
                                const sk_generate_job *job, sk_error *error) {
  TRY(event_weights_open(&files->weights, collision, error));
  char *identity;
  TRY(settings_identity(collision, job, &identity, error));
  const sk_status status = checkpoint_open(collision->model, output_target(files->events), identity,
                                           &files->checkpoint, error);
  free(identity);
  return status;
}

static sk_status write_and_free(Output *output, char *text, sk_error *error) {
  const sk_status status = output_write(output, text, strlen(text), error);
  free(text);
  return status;
}

/* LHEH5 counts the different numbers from 1. */
static void number_processes(RunFiles *files, const sk_collision *collision) {
  for (int k = 0, lines = 0; k < collision->info.processes; k++) {
    const int number = collision->processes[k].info.number;
    int first = 0;
    while (collision->processes[first].info.number != number)
      first++;
    files->numbers[k] = !files->is_hdf5 ? number : first < k ? files->numbers[first] : ++lines;
  }
}

static bool allocate_copiers(RunFiles *files) {
  const size_t bytes = files->weights.batch * files->weights.text_bytes;
  files->copiers = calloc((size_t)files->weights.threads, sizeof *files->copiers);
  for (int k = 0; files->copiers && k < files->weights.threads; k++) {
    Copier *copier = &files->copiers[k];
    if (!(copier->text = malloc(bytes)) ||
        !(copier->piece.packed = malloc(gzip_packed_room(bytes))))
      return false;
  }
  return files->copiers;
}

sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      int most_particles, sk_error *error) {
  files->unit = header_unit_weight(collision, job);
  files->alpha_qed = (double)first_plan(collision)->parameters.value[collision->model->alpha_qed];
  number_processes(files, collision);
  if (!allocate_copiers(files))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  checkpoint_rewind(files->checkpoint);
  files->layout = (Hdf5Layout){.particles = most_particles,
                               .weights = files->weights.ids.count,
                               .ids = files->weights.ids.at};
  return header_write(collision, job, files->weights.declarations.data,
                      files->is_hdf5 ? &files->layout : NULL, files->events, error);
}

static sk_status put_in_place(Output **output, sk_error *error) {
  Output *finished = *output;
  *output = NULL;
  return output_close(finished, SK_OK, error);
}

sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error) {
  event_weights_report(&files->weights, job, collision);
  if (!files->is_hdf5)
    TRY(output_write(files->events, LHE_ENDING, strlen(LHE_ENDING), error));
  TRY(put_in_place(&files->events, error));
  if (!files->plot)
    return SK_OK;
  const sk_collision_info *info = &collision->info;
  const PlotTitle title = {info->process, {info->beams[0], info->beams[1]},
                           job->sigma_pb, job->error_pb,
                           job->events,   job->unit_weight_pb};
  char *svg;
  TRY(plot_draw(files->plot, title, &svg, error));
  TRY(write_and_free(files->picture, svg, error));
  return put_in_place(&files->picture, error);
}

void files_close(RunFiles *files, bool keep_checkpoint) {
  output_close(files->events, SK_ERROR_STOPPED, NULL);
  output_close(files->picture, SK_ERROR_STOPPED, NULL);
  checkpoint_close(files->checkpoint, keep_checkpoint);
  for (int k = 0; files->copiers && k < files->weights.threads; k++) {
    free(files->copiers[k].buffers.record.data);
    free(files->copiers[k].buffers.round.data);
    free(files->copiers[k].text);
    free(files->copiers[k].piece.packed);
  }
  free(files->copiers);
  event_weights_close(&files->weights);
  free(files->plot);
}
