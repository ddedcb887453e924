/* Opens a run's files, and writes what they have before and after the events. */
#include "generate/files/files.h"

#include "generate/files/header.h"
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
  TRY(block_maker_open(&files->maker, collision, error));
  if (!(files->copied = calloc((size_t)files->maker.weights.threads, sizeof *files->copied)))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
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

static RunHeader header_of(const RunFiles *files, const sk_collision *collision,
                           const sk_generate_job *job) {
  return (RunHeader){collision, job, files->maker.weights.declarations.data, files->is_settled};
}

bool files_can_stream(const RunFiles *files) {
  return output_target(files->events) && !files->plot;
}

static bool reserves_header(const RunFiles *files) {
  return files->is_settled && output_target(files->events);
}

sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      bool is_settled, int most_particles, sk_error *error) {
  BlockMaker *maker = &files->maker;
  const FileKind kind = files->is_hdf5                     ? FILE_HDF5
                        : output_is_gzipped(files->events) ? FILE_GZIP
                                                           : FILE_TEXT;
  block_maker_set_form(maker, collision,
                       (FileForm){kind, most_particles, header_unit_weight(collision, job)});
  event_weights_clear(&maker->weights);
  files->has_started = true;
  files->is_settled = is_settled;
  files->written = 0;
  files->next_round = checkpoint_start(files->checkpoint);
  if (files->is_hdf5)
    return hdf5_lay_out(output_draft_path(files->events), job->output, job->events, &maker->layout,
                        error);
  const RunHeader header = header_of(files, collision, job);
  char *text;
  TRY(header_text(&header, &text, error));
  if (!reserves_header(files))
    return write_and_free(files->events, text, error);
  const size_t bytes = strlen(text);
  free(text);
  return output_reserve(files->events, bytes, error);
}

static sk_status write_rows(const RunFiles *files, uint64_t events, Bytes rows, sk_error *error) {
  const Hdf5Layout *layout = &files->maker.layout;
  const size_t row = sizeof(double) * (EVENT_COLUMNS + (size_t)layout->weights);
  const size_t particles = sizeof(double) * PARTICLE_COLUMNS * (size_t)layout->particles;
  hdf5_number_rows(layout, rows.data, files->written, events);
  TRY(output_write_at(files->events, layout->events_place + files->written * row, rows.data,
                      events * row, error));
  return output_write_at(files->events, layout->particles_place + files->written * particles,
                         (char *)rows.data + events * row, events * particles, error);
}

sk_status files_append(RunFiles *files, Block *block, int64_t round_end, sk_error *error) {
  const Bytes contents = block_contents(&files->maker, block);
  const FileKind kind = files->maker.form.kind;
  TRY(kind == FILE_HDF5   ? write_rows(files, block->events, contents, error)
      : kind == FILE_GZIP ? output_write_packed(files->events, &block->piece, contents.data, error)
                          : output_write(files->events, contents.data, contents.size, error));
  event_weights_add(&files->maker.weights,
                    &(WeightTable){.shifts = block->shifts, .undefined = block->undefined});
  files->written += block->events;
  files->next_round = round_end;
  return SK_OK;
}

static sk_status end_events(const RunFiles *files, const RunHeader *header, sk_error *error) {
  if (files->is_hdf5)
    return header_add_to_hdf5(header, &files->maker.layout, files->events, error);
  TRY(output_write(files->events, LHE_ENDING, strlen(LHE_ENDING), error));
  if (!reserves_header(files))
    return SK_OK;
  char *text;
  TRY(header_text(header, &text, error));
  const sk_status status = output_fill_reserved(files->events, text, error);
  free(text);
  return status;
}

static sk_status put_in_place(Output **output, sk_error *error) {
  Output *finished = *output;
  *output = NULL;
  return output_close(finished, SK_OK, error);
}

sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error) {
  const RunHeader header = header_of(files, collision, job);
  TRY(end_events(files, &header, error));
  event_weights_report(&files->maker.weights, job, collision);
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
  for (int k = 0; files->copied && k < files->maker.weights.threads; k++) {
    free(files->copied[k].buffers.record.data);
    free(files->copied[k].buffers.round.data);
  }
  free(files->copied);
  block_maker_close(&files->maker);
  free(files->plot);
}
