#include "generate/generate.h"

#include "generate/files.h"
#include "generate/former.h"
#include "generate/header.h"
#include "generate/reweighting.h"
#include "generate/totals.h"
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

/* A packed round is a Round without its events, their digests, and the checkpoint's record. */
static size_t record_offset(const Round *round) {
  return sizeof *round + round->count * sizeof(EventDigest);
}

static sk_status pack_round(void *context, Bytes *made, sk_error *error) {
  const Model *model = ((const Generation *)context)->collision->model;
  Round *round = made->data;
  const size_t size = record_offset(round) + checkpoint_make_record(model, round, NULL);
  Round *packed = malloc(size);
  if (!packed)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *packed = *round;
  for (uint64_t k = 0; k < round->count; k++)
    ((EventDigest *)(packed + 1))[k] = event_digest(&round->events[k]);
  checkpoint_make_record(model, round, (unsigned char *)packed + record_offset(round));
  free(round);
  *made = (Bytes){packed, size};
  return SK_OK;
}

static sk_status take_round(void *context, Bytes packed, sk_error *error) {
  Generation *run = context;
  if (totals_are_full(&run->totals))
    return SK_OK;
  const Round *round = packed.data;
  const Bytes record = {(char *)packed.data + record_offset(round),
                        packed.size - record_offset(round)};
  unfinished_lock(); /* so that sk_abandon counts the events that the checkpoint has */
  const sk_status status =
      has_files(run) ? checkpoint_write_record(run->files.checkpoint, record, error) : SK_OK;
  if (status == SK_OK) {
    totals_add_digests(&run->totals, round, (const EventDigest *)(round + 1));
    set_holds_work(run, run->totals.events > 0);
  }
  unfinished_unlock();
  return status;
}

static sk_status make_rounds(Generation *run, Generator *generator, sk_error *error) {
  const Totals *totals = &run->totals;
  TRY(team_agree(&run->team, take_survey(run, generator, error), error));
  for (;;) {
    TRY(team_report(&run->team, "generating", (double)totals->events / (double)totals->wanted,
                    error));
    if (totals_are_full(totals))
      return SK_OK;
    TRY(generator_run(generator, totals->rounds, totals->wanted - totals->events,
                      (RoundSink){pack_round, take_round, run}, error));
  }
}

static sk_status make_events(Generation *run, sk_error *error) {
  const GeneratorRequest request = {run->job->seed, run->job->events, run->job->accuracy};
  Generator *generator;
  TRY(generator_create(run->collision, &run->team, request, &generator, error));
  const sk_status status = make_rounds(run, generator, error);
  generator_destroy(generator);
  return status;
}

/* The unit makes the mean weight the cross section exactly. But where an interference cancels much
 * of itself, the sum of the events' signs is mostly noise, which would scale every distribution.
 * The unit then makes the mean |weight| its integral, as in MadEvent. */
static double unit_weight(const Generation *run, const Share *shares) {
  const double least_remainder = 0.5;
  const Totals *totals = &run->totals;
  double absolute = 0;
  for (int k = 0; k < run->collision->info.processes; k++)
    absolute += run->collision->polarisation_factor * shares[k].absolute;
  const double sigma = run->job->sigma_pb, events = (double)totals->events;
  const bool cancels = fabs(sigma) < least_remainder * absolute || sigma * totals->weight_sum <= 0;
  return run->collision->is_signed && cancels ? absolute * (events / totals->size_sum)
                                              : sigma * (events / totals->weight_sum);
}

static sk_status give_results(const Generation *run, sk_error *error) {
  const Totals *totals = &run->totals;
  sk_generate_job *job = run->job;
  const Estimate estimate = totals_estimate(totals);
  job->sigma_pb = run->collision->polarisation_factor * estimate.sigma;
  job->error_pb = run->collision->polarisation_factor * sqrt(estimate.variance);
  job->trials = estimate.trials;
  job->matrix_elements = estimate.passed;
  Share shares[MAX_PROCESSES] = {0};
  for (int k = 0; k < run->collision->info.processes; k++)
    shares[k] = totals_share(totals, k);
  shares_report(run->collision, shares);
  job->unit_weight_pb = unit_weight(run, shares);
  for (int k = 0; k < run->collision->info.processes; k++) {
    CollisionProcess *process = &run->collision->processes[k];
    process->info.events = totals->processes[k].events;
    process->largest_weight = fmax(totals->processes[k].largest, 1);
  }
  job->overweight_events = totals->overweight;
  job->overweight_share = totals->excess_sum / totals->size_sum;
  job->largest_weight = totals->largest;
  job->negative_events = totals->negative;
  if (!isfinite(job->unit_weight_pb) || job->unit_weight_pb <= 0)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "the weights of %" PRIu64 " events, %" PRIu64 " of them negative, cannot have the "
                "cross section %g pb as their mean: ask for more, or use other parton densities",
                totals->events, totals->negative, job->sigma_pb);
  return SK_OK;
}

static sk_status write_files(Generation *run, sk_error *error) {
  const Team *team = &run->team;
  const uint64_t events = run->job->events;
  sk_status status = SK_OK;
  if (has_files(run))
    status = files_start(&run->files, run->collision, run->job, run->totals.most_particles, error);
  for (uint64_t done = 0; done < events;) {
    TRY(team_agree(team, status, error));
    TRY(team_report(team, "writing", (double)done / (double)events, error));
    if (has_files(run))
      status = files_copy(&run->files, events, &done, error);
    TRY(team_share(team, &done, sizeof done, error));
  }
  if (has_files(run) && status == SK_OK)
    status = files_finish(&run->files, run->collision, run->job, error);
  TRY(team_agree(team, status, error));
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
  const sk_status status = give_results(run, error);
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
                    .totals = {.wanted = job->events}};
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
