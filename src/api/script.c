/* MadGraph's jobs in the public interface. */
#include "api/arguments.h"
#include "collision/collision.h"
#include "job/check.h"

sk_status sk_script_read(const char *path, const char *const *options, sk_script **script,
                         sk_error *error) {
  REQUIRE(script, error);
  *script = NULL;
  REQUIRE(path, error);
  return job_read(path, options, script, error);
}

void sk_script_destroy(sk_script *script) {
  job_destroy(script);
}

const sk_script_run *sk_script_get(const sk_script *script, int index) {
  return script && index >= 0 && index < script->runs.count ? &script->runs.at[index].shown : NULL;
}

const char *sk_script_warning(const sk_script *script, int index) {
  const bool listed = script && index >= 0 && index < script->report.warnings.count;
  return listed ? script->report.warnings.at[index] : NULL;
}

sk_status sk_script_check(const sk_script *script, int index,
                          void (*warning)(const char *text, void *context), void *context,
                          sk_error *error) {
  REQUIRE(script, error);
  if (!sk_script_get(script, index))
    return FAIL(error, SK_ERROR_ARGUMENT, "the script has no run %d", index);
  sk_collision *collision;
  TRY(job_plan(&script->runs.at[index], &collision, error));
  for (int k = 0; warning && k < collision->warning_count; k++)
    warning(collision->warnings[k], context);
  collision_destroy(collision);
  return SK_OK;
}

static sk_status generate_only_run(const sk_script *script, sk_generate_job *job, sk_error *error) {
  const sk_script_run *run = sk_script_get(script, 0);
  if (script->runs.count > 1)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job has %d runs, which sk_script_read lists",
                script->runs.count);
  if (script->only_checks)
    return sk_script_check(script, 0, NULL, NULL, error);
  sk_collision *collision;
  TRY(sk_collision_create(run->process, run->options, &collision, error));
  const char *output = job->output;
  job->events = job->events ? job->events : run->events;
  job->seed = job->seed ? job->seed : run->seed;
  job->output = output ? output : run->output;
  const sk_status status = sk_generate(collision, job, error);
  job->output = output; /* the script owns its own name */
  sk_collision_destroy(collision);
  return status;
}

sk_status sk_run(const char *path, const char *const *options, sk_generate_job *job,
                 sk_error *error) {
  REQUIRE(job, error);
  sk_generate_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_generate_job, resumed_events), job, &spare, &known, error));
  sk_script *script;
  TRY(sk_script_read(path, options, &script, error));
  const sk_status status = generate_only_run(script, known, error);
  sk_script_destroy(script);
  return job_close(job, known, status);
}
