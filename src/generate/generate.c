#include "generate/generate.h"

#include "generate/files/files.h"
#include "generate/former.h"
#include "generate/generator.h"
#include "generate/parcel.h"
#include "generate/results.h"
#include "generate/reweighting.h"
#include "integrate/settings.h"
#include "system/unfinished.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  sk_collision *collision;
  sk_generate_job *job;
  Team team;
  RunFiles files;
  Detour detour;
  Totals totals;      /* the same on all ranks */
  bool can_stream;    /* whether the sample is large, and its file allows it */
  bool streams;       /* whether new rounds go to the event file at once */
  bool may_hold_work; /* the checkpoint */
  Unfinished unfinished;
  sk_error kept; /* says where the events are */
} Generation;

static bool has_files(const Generation *run) {
  return run->team.ranks.rank == 0;
}

/* Also tells sk_abandon, whose lock the caller holds, whether to keep the checkpoint. */
static void set_holds_work(Generation *run, bool may_hold_work) {
  run->may_hold_work = may_hold_work;
  const char *path = run->files.checkpoint ? checkpoint_path(run->files.checkpoint) : NULL;
  if (!path)
    return;
  if (run->totals.events)
    error_write(&run->kept, "%" PRIu64 " events are kept in %s, from which the same run resumes",
                run->totals.events, path);
  else
    error_write(&run->kept, "any events are kept in %s, from which the same run resumes", path);
  run->unfinished.path = may_hold_work ? NULL : path;
  run->unfinished.kept = may_hold_work ? run->kept.message : NULL;
}

static void declare_holds_work(Generation *run, bool may_hold_work) {
  unfinished_lock();
  set_holds_work(run, may_hold_work);
  unfinished_unlock();
}

/* Opens the outputs, and takes the collision that their checkpoint needs. */
static sk_status open_outputs(Generation *run, sk_error *error) {
  const Team *team = &run->team;
  TRY(team_agree(team,
                 has_files(run) ? files_open(&run->files, run->collision, run->job, error) : SK_OK,
                 error));
  bool former = has_files(run) && checkpoint_has_former_events(output_target(run->files.events));
  TRY(team_share(team, &former, sizeof former, error));
  if (!former)
    return SK_OK;
  TRY(team_agree(team, former_create(run->collision, error), error));
  run->collision = run->collision->former;
  return SK_OK;
}

static sk_status read_round(Generation *run, const Round **round, sk_error *error) {
  TRY(checkpoint_read(run->files.checkpoint, round, error));
  if (*round && (*round)->share_count != round_share_count(run->collision))
    return FAIL(error, SK_ERROR_IO,
                "the checkpoint's rounds do not fit its processes: remove it to start again");
  return SK_OK;
}

static sk_status open_and_restore(Generation *run, sk_error *error) {
  TRY(reweighting_check(run->collision, error));
  TRY(files_open_checkpoint(&run->files, run->collision, run->job, error));
  TRY(reweighting_start(&run->detour, run->collision, &run->files.events, error));
  declare_holds_work(run, true);
  const Round *round;
  TRY(read_round(run, &round, error));
  if (round)
    totals_start(&run->totals, round);
  while (round && !totals_are_full(&run->totals)) {
    TRY(read_round(run, &round, error));
    if (round)
      totals_add(&run->totals, round);
  }
  declare_holds_work(run, run->totals.events > 0);
  return SK_OK;
}

/* Equal surveys show that this is the generator that made the earlier rounds. Another can still go
 * on from them, since each round is a fair sample with random numbers of its own. */
static sk_status take_survey(Generation *run, const Generator *generator, sk_error *error) {
  Round round;
  generator_survey(generator, &round);
  const Estimate survey = round.estimate, *old = &run->totals.survey;
  if (run->totals.events > 0) {
    if (old->trials != survey.trials || fabs(old->sigma - survey.sigma) > 1e-9 * fabs(old->sigma))
      collision_warn(run->collision,
                     "the checkpoint comes from a version of sigmakin, or a machine, that makes "
                     "other events: the sample is sound, but its seed will not give it again");
    return SK_OK;
  }
  totals_start(&run->totals, &round);
  if (!has_files(run))
    return SK_OK;
  checkpoint_rewind(run->files.checkpoint);
  return checkpoint_write(run->files.checkpoint, &round, error);
}

static sk_status pack_round(void *context, int thread, Bytes *round, sk_error *error) {
  const Generation *run = context;
  return parcel_pack(run->collision->model, run->streams ? &run->files.maker : NULL, thread, round,
                     error);
}

/* A block goes to the file if all before it have, and if all its events are wanted. Any others are
 * copied from the checkpoint in the end. */
static sk_status take_round(void *context, Bytes bytes, sk_error *error) {
  Generation *run = context;
  RunFiles *files = &run->files;
  if (totals_are_full(&run->totals))
    return SK_OK;
  const Parcel parcel = parcel_open(bytes);
  unfinished_lock(); /* so that sk_abandon counts the events that the checkpoint has */
  const sk_status status =
      has_files(run) ? checkpoint_write_record(files->checkpoint, parcel.record, error) : SK_OK;
  const uint64_t before = run->totals.events;
  if (status == SK_OK) {
    totals_add_digests(&run->totals, parcel.round, parcel.digests);
    set_holds_work(run, run->totals.events > 0);
  }
  unfinished_unlock();
  TRY(status);
  if (has_files(run) && parcel.block && files->written == before &&
      before + parcel.block->events == run->totals.events)
    return files_append(files, parcel.block, checkpoint_end(files->checkpoint), error);
  return SK_OK;
}

/* Brings the event file up to the totals, from the checkpoint. An HDF5 file starts again if an
 * event has come that has more particles than its rows. */
static sk_status catch_up(Generation *run, const char *stage, sk_error *error) {
  const Team *team = &run->team;
  const Totals *totals = &run->totals;
  RunFiles *files = &run->files;
  sk_status status = SK_OK;
  if (has_files(run) &&
      !(files->has_started && form_fits(files->maker.form, totals->most_particles)))
    status = files_start(files, run->collision, run->job, totals->settled, totals->most_particles,
                         error);
  for (;;) {
    uint64_t written = files->written;
    TRY(team_agree(team, status, error));
    TRY(team_share(team, &written, sizeof written, error));
    const uint64_t done = totals_are_full(totals) ? written : totals->events;
    TRY(team_report(team, stage, (double)done / (double)totals->wanted, error));
    if (written == totals->events)
      return SK_OK;
    if (has_files(run))
      status = files_copy(files, totals->events, error);
  }
}

/* Each rank will compute further weights from its own copies of the densities. Copies that differ
 * are refused before any work is done. */
static sk_status prepare_streaming(Generation *run, sk_error *error) {
  const Team *team = &run->team;
  run->can_stream = has_files(run) && run->totals.settling && files_can_stream(&run->files);
  TRY(team_share(team, &run->can_stream, sizeof run->can_stream, error));
  if (!run->can_stream)
    return SK_OK;
  TRY(team_agree(team, block_maker_open(&run->files.maker, run->collision, error), error));
  return event_weights_compare(&run->files.maker.weights, team, error);
}

/* From here on, every thread of every rank makes the blocks of its own rounds. */
static sk_status start_streaming(Generation *run, sk_error *error) {
  const Team *team = &run->team;
  BlockMaker *maker = &run->files.maker;
  TRY(results_give(&run->totals, run->collision, run->job, error));
  TRY(catch_up(run, "generating", error));
  FileForm form = maker->form;
  TRY(team_share(team, &form, sizeof form, error));
  if (!has_files(run))
    block_maker_set_form(maker, run->collision, form);
  run->streams = true;
  return SK_OK;
}

static sk_status make_rounds(Generation *run, Generator *generator, sk_error *error) {
  const Totals *totals = &run->totals;
  TRY(team_agree(&run->team, take_survey(run, generator, error), error));
  for (;;) {
    TRY(team_report(&run->team, "generating", (double)totals->events / (double)totals->wanted,
                    error));
    if (totals_are_full(totals))
      return SK_OK;
    if (run->can_stream && totals->settled &&
        !(run->streams && form_fits(run->files.maker.form, totals->most_particles)))
      TRY(start_streaming(run, error));
    TRY(generator_run(generator, totals->rounds, totals->wanted - totals->events,
                      (RoundSink){pack_round, take_round, run}, error));
  }
}

static sk_status make_events(Generation *run, sk_error *error) {
  const GeneratorRequest request = {run->job->seed, run->job->events, run->job->accuracy};
  TRY(prepare_streaming(run, error));
  Generator *generator;
  TRY(generator_create(run->collision, &run->team, request, &generator, error));
  const sk_status status = make_rounds(run, generator, error);
  generator_destroy(generator);
  return status;
}

static sk_status write_files(Generation *run, sk_error *error) {
  const Team *team = &run->team;
  TRY(catch_up(run, "writing", error));
  TRY(team_agree(
      team, has_files(run) ? files_finish(&run->files, run->collision, run->job, error) : SK_OK,
      error));
  Uncertainties *uncertainties = &run->collision->uncertainties;
  return team_share(team, uncertainties, sizeof *uncertainties, error);
}

static sk_status generate(Generation *run, sk_error *error) {
  TRY(team_start(&run->team, error));
  TRY(settings_compare(&run->team, run->collision, run->job, error));
  TRY(open_outputs(run, error));
  TRY(team_agree(&run->team, has_files(run) ? open_and_restore(run, error) : SK_OK, error));
  TRY(team_share(&run->team, &run->totals, sizeof run->totals, error));
  run->job->resumed_events = run->totals.events;
  if (!totals_are_full(&run->totals))
    TRY(make_events(run, error));
  const sk_status status = results_give(&run->totals, run->collision, run->job, error);
  declare_holds_work(run, status == SK_OK);
  TRY(status);
  TRY(write_files(run, error));
  return team_agree(&run->team, reweighting_finish(&run->detour, run->collision, &run->team, error),
                    error);
}

sk_status generate_run(sk_collision *collision, sk_generate_job *job, sk_error *error) {
  collision_drop_former(collision);
  shares_report(collision, NULL);
  collision->uncertainties.count = 0;
  job->resumed_events = 0;
  sk_error cause = {""};
  Generation run = {.collision = collision,
                    .job = job,
                    .team = {.ranks = job->ranks,
                             .progress = job->progress,
                             .context = job->context,
                             .last = &(LastReport){0}},
                    .totals = {.wanted = job->events,
                               .settling = job->accuracy > 0 ? 0 : totals_settling(job->events)}};
  unfinished_lock();
  unfinished_add(&run.unfinished);
  unfinished_unlock();
  const sk_status status = generate(&run, &cause);
  if (collision->former && job->resumed_events)
    former_report(collision);
  declare_holds_work(&run, status != SK_OK && run.may_hold_work);
  if (run.unfinished.kept)
    error_write(error, "%s; %s", cause.message, run.unfinished.kept);
  else if (status != SK_OK)
    error_write(error, "%s", cause.message);
  unfinished_drop(&run.unfinished);
  files_close(&run.files, run.may_hold_work);
  reweighting_close(&run.detour);
  return status;
}
