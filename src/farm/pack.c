#include "farm/pack.h"

#include "backend/cache.h"
#include "farm/archive.h"
#include "farm/pack_inputs.h"
#include "farm/pack_program.h"
#include "farm/run_script.h"
#include "generate/grids.h"
#include "generate/reweighting.h"
#include "integrate/settings.h"
#include "options/lookup.h"
#include "support/c_locale.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define FORMAT_LINE "sigmakin pack 1"

enum { USUAL_EVENTS = 1000000 };

typedef struct {
  sk_collision *collision;
  sk_pack_job *job;
  Team team;
  jmp_buf exhausted;
  Arena arena;
  Output *output;
  WorkFolder folder;
  bool has_folder;
  Staging staging;
  Words flags, instruction_sets;
  Bytes grids;
  int tried; /* of the instruction sets */
} Packing;

/* ---- The steps of the first rank */

/* Does all that can fail early, before the integration. */
static sk_status collect_files(Packing *run, sk_error *error) {
  const sk_collision *collision = run->collision;
  const char *suffix = strrchr(run->job->output, '.');
  if (suffix && strcmp(suffix, ".tgz") == 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "cannot write %s: the name must end in .tar.gz or .tar",
                run->job->output);
  TRY(archive_check(error));
  TRY(reweighting_check(collision, error));
  Words inputs = {0};
  for (const char *const *option = collision->typed_options; *option; option++)
    PUSH(&run->arena, inputs, strchr(*option, '=') + 1);
  PUSH(&run->arena, inputs, NULL);
  TRY(output_open(run->job->output, inputs.at, &run->output, error));
  TRY(cache_scratch_create(&run->folder, error));
  run->has_folder = true;
  char *root = NEW(&run->arena, char, PATH_MAX);
  if (!realpath(run->folder.path.text, root))
    return FAIL(error, SK_ERROR_IO, "cannot use %s: %s", run->folder.path.text, strerror(errno));
  run->staging = (Staging){&run->arena, root};
  PUSH(&run->arena, run->flags,
       formatted(&run->arena, "--%s=%s", option_name(OPTION_PROCESS), collision->typed_process));
  TRY(pack_inputs(&run->staging, collision->typed_options, &run->flags, error));
  return pack_program(&run->staging, run->job->program, error);
}

static sk_status write_text(const Packing *run, const char *name, const Text *text, bool is_program,
                            sk_error *error) {
  return staging_write(&run->staging, name, (Bytes){text->data, text->length}, is_program, error);
}

static sk_status lend_compiler(Packing *run, sk_error *error) {
  const char *named = getenv("SIGMAKIN_CC");
  Path here = {""};
  if (named && *named != '/' && strchr(named, '/') && !getcwd(here.text, sizeof here.text))
    return FAIL(error, SK_ERROR_IO, "cannot find the current folder: %s", strerror(errno));
  Text script = {.arena = &run->arena};
  text_add(&script, "#!/bin/sh\nexec ");
  shell_quote(&script, formatted(&run->arena, "%s%s%s", here.text, *here.text ? "/" : "",
                                 named && *named ? named : "cc"));
  text_add(&script, " \"$@\"\n");
  return write_text(run, PACKED_COMPILER, &script, true, error);
}

/* The name of the grids tells one pack from another, and enters the header of each event file. */
static sk_status write_script(Packing *run, sk_error *error) {
  const Staging *staging = &run->staging;
  const char *grids =
      formatted(staging->arena, "grids-%08lx", adler32_z(1, run->grids.data, run->grids.size));
  TRY(staging_write(staging, grids, run->grids, false, error));
  PUSH(&run->arena, run->flags,
       formatted(staging->arena, "--%s=%s", option_name(OPTION_GRIDS), grids));
  if (strcmp(run->collision->info.backend, "ref") != 0)
    run->instruction_sets =
        run_script_instruction_sets(&run->arena, typed_option(run->collision, OPTION_ARCH));
  const char *line = formatted(staging->arena, FORMAT_LINE " %s", grids);
  Text version = {.arena = &run->arena}, script = version;
  text_add(&version, "%s\nsigmakin " SK_VERSION "\n", line);
  TRY(write_text(run, PACK_VERSION_FILE, &version, false, error));
  run_script_print(&script, line, &run->instruction_sets, &run->flags);
  TRY(write_text(run, "../run.sh", &script, true, error));
  return lend_compiler(run, error);
}

static sk_status try_next_set(Packing *run, sk_error *error) {
  const Words *sets = &run->instruction_sets;
  const char *set = sets->count ? sets->at[run->tried] : "";
  char *printed;
  sk_error cause;
  /* With few events, the weights of an interference could cancel by chance. */
  const sk_status status =
      staging_run(&run->staging, "SIGMAKIN_ARCH=$1 SIGMAKIN_PROGRESS=off ./run.sh 101 1", set,
                  &printed, &cause);
  if (status != SK_OK)
    return FAIL(error, status, "the pack fails when it is tried%s%s: %s", *set ? " with " : "", set,
                cause.message);
  unlink(staging_path(&run->staging, "../events.lhe.gz"));
  char *names = run->job->instruction_sets;
  const size_t used = strlen(names);
  snprintf(names + used, sizeof run->job->instruction_sets - used, "%s%s", used ? " " : "", set);
  return SK_OK;
}

static sk_status write_archive(Packing *run, sk_error *error) {
  unlink(staging_path(&run->staging, PACKED_COMPILER));
  tree_remove(staging_path(&run->staging, PACKED_CACHE "/sigmakin/work"));
  TRY(archive_write(&run->staging, run->output, error));
  Output *finished = run->output;
  run->output = NULL;
  return output_close(finished, SK_OK, error);
}

/* ---- The whole team */

typedef sk_status Step(Packing *run, sk_error *error);

static sk_status guard(Packing *run, Step *step, sk_error *error) {
  if (setjmp(run->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return step(run, error);
}

static sk_status in_c_locale(Packing *run, Step *step, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  const sk_status status = guard(run, step, error);
  c_locale_leave(&locale);
  return status;
}

static sk_status on_first_rank(Packing *run, Step *step, sk_error *error) {
  return team_agree(&run->team, run->team.ranks.rank ? SK_OK : in_c_locale(run, step, error),
                    error);
}

static sk_status pack(Packing *run, sk_error *error) {
  sk_pack_job *job = run->job;
  const sk_generate_job sizes = {.seed = job->seed,
                                 .accuracy = job->accuracy,
                                 .events = job->events ? job->events : USUAL_EVENTS};
  TRY(team_start(&run->team, error));
  TRY(settings_compare(&run->team, run->collision, &sizes, error));
  TRY(on_first_rank(run, collect_files, error));
  Estimate estimate;
  TRY(grids_make(run->collision, &run->team, job->seed,
                 (Goal){sizes.accuracy, (double)sizes.events}, &run->grids, &estimate, error));
  job->sigma_pb = estimate.sigma;
  job->error_pb = sqrt(estimate.variance);
  TRY(on_first_rank(run, write_script, error));
  int tries = larger(run->instruction_sets.count, 1);
  TRY(team_share(&run->team, &tries, sizeof tries, error));
  for (; run->tried < tries; run->tried++) {
    TRY(team_report(&run->team, "packing", (double)run->tried / tries, error));
    TRY(on_first_rank(run, try_next_set, error));
  }
  TRY(on_first_rank(run, write_archive, error));
  return team_share(&run->team, job->instruction_sets, sizeof job->instruction_sets, error);
}

sk_status pack_run(sk_collision *collision, sk_pack_job *job, sk_error *error) {
  collision_drop_former(collision);
  shares_report(collision, NULL);
  *job->instruction_sets = '\0';
  Packing run = {.collision = collision,
                 .job = job,
                 .team = {.ranks = job->ranks,
                          .progress = job->progress,
                          .context = job->context,
                          .last = &(LastReport){0}}};
  run.arena.exhausted = &run.exhausted;
  const sk_status status = pack(&run, error);
  output_close(run.output, SK_ERROR_STOPPED, NULL);
  if (run.has_folder)
    work_folder_remove(&run.folder);
  free(run.grids.data);
  arena_clear(&run.arena);
  return status;
}
