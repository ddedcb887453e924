/* Opens a run's files, and at its end copies the events from the checkpoint to the event file and
 * the plot. */
#include "generate/files.h"

#include "generate/header.h"
#include "generate/typed.h"
#include "integrate/settings.h"
#include "lhe/write.h"
#include "pdf/pdf.h"

#include <stdlib.h>
#include <string.h>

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
  TRY(output_open(job->output, inputs, &files->events, error));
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

sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      sk_error *error) {
  files->unit = header_unit_weight(collision, job);
  files->alpha_qed = (double)first_plan(collision)->parameters.value[collision->model->alpha_qed];
  for (int k = 0; k < collision->info.processes; k++)
    files->numbers[k] = collision->processes[k].info.number;
  files->text = malloc(files->weights.batch * files->weights.text_bytes);
  files->lengths = malloc(files->weights.batch * sizeof *files->lengths);
  if (!files->text || !files->lengths)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  checkpoint_rewind(files->checkpoint);
  char *preamble;
  TRY(header_preamble(collision, job, files->weights.declarations.data, &preamble, error));
  return write_and_free(files->events, preamble, error);
}

static sk_status write_events(RunFiles *files, const Event *events, uint64_t count,
                              sk_error *error) {
  TRY(event_weights_compute(&files->weights, events, count, error));
  const size_t room = files->weights.text_bytes;
#pragma omp parallel
  {
    /* One thread fills the histograms, so that their sums do not depend on the number of threads.
     * The others format the events meanwhile. */
#pragma omp single nowait
    for (uint64_t k = 0; files->plot && k < count; k++)
      plot_add(files->plot, &events[k]);
#pragma omp for schedule(dynamic, 32) nowait
    for (uint64_t k = 0; k < count; k++) {
      const WeightRow weights = event_weights_row(&files->weights, k);
      files->lengths[k] = write_event(&events[k], files->numbers[events[k].process], files->unit,
                                      files->alpha_qed, &weights, files->text + k * room);
    }
  }
  for (uint64_t k = 0; k < count; k++)
    TRY(output_write(files->events, files->text + k * room, files->lengths[k], error));
  return SK_OK;
}

sk_status files_copy(RunFiles *files, uint64_t count, sk_error *error) {
  while (count > 0) {
    if (!files->round || files->next == files->round->count) {
      files->next = 0;
      TRY(checkpoint_read(files->checkpoint, &files->round, error));
      if (!files->round)
        return FAIL(error, SK_ERROR_IO, "the checkpoint was damaged during the run");
    }
    const uint64_t left = files->round->count - files->next, batch = files->weights.batch;
    const uint64_t most = batch < left ? batch : left, taken = count < most ? count : most;
    TRY(write_events(files, files->round->events + files->next, taken, error));
    files->next += taken;
    count -= taken;
  }
  return SK_OK;
}

static sk_status put_in_place(Output **output, sk_error *error) {
  Output *finished = *output;
  *output = NULL;
  return output_close(finished, SK_OK, error);
}

sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error) {
  event_weights_report(&files->weights, job, collision);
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
  event_weights_close(&files->weights);
  free(files->plot);
  free(files->text);
  free(files->lengths);
}
