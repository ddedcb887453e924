/* The command that times a process's kernels. */
#include "cli/common/program.h"
#include "cli/common/progress_log.h"
#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/json.h"

typedef struct {
  const sk_plan_info *info;
  FILE *stream;
  json_t *trials;
  double seconds;
} TuneLog;

static void record(json_t *trials, const sk_trial *trial) {
  json_t *facts = json_object();
  add_fact(facts, "number", json_integer(trial->number));
  add_fact(facts, "retimed", json_boolean(trial->retimed));
  add_fact(facts, "settings", json_string(trial->settings));
  if (trial->problem) {
    add_fact(facts, "problem", json_of_text(trial->problem));
  } else {
    add_fact(facts, "rate", json_real(trial->rate));
    add_fact(facts, "speedup", json_real(trial->speedup));
  }
  if (json_array_append_new(trials, facts) != 0)
    die("out of memory");
}

static bool show(const sk_trial *trial, void *context) {
  TuneLog *progress = context;
  const sk_plan_info *info = progress->info;
  FILE *stream = progress->stream;
  if (trial->number == 0)
    fprintf(stream, "Tuning %s for %s (%s) in %s%s.\n\n%7s %9s %10s %8s  %s\n", info->process,
            info->backend, info->arch, info->precision, info->warp_threads ? "" : ", on one core",
            "seconds", "kernel", "events/s", "speedup", "settings");
  char name[32] = "default";
  if (trial->number)
    snprintf(name, sizeof name, trial->retimed ? "%d again" : "%d", trial->number);
  fprintf(stream, "%7.1f %9s ", trial->seconds, name);
  if (trial->problem)
    fprintf(stream, "%19s  %s: %s\n", "skipped", trial->settings, trial->problem);
  else
    fprintf(stream, "%10.3e %8.3f  %s\n", trial->rate, trial->speedup, trial->settings);
  fflush(stream);
  record(progress->trials, trial);
  progress->seconds = trial->seconds;
  return true;
}

static void print_summary(const sk_tune_job *job) {
  printf("\ntried          %d kernels, %d skipped; %s\n", job->tried, job->skipped,
         job->complete ? "no promising one is left" : "a longer search would try more");
  printf("default        %.3e events/s, in batches of %zu\n", job->default_rate, job->events);
  printf("tuned          %.3e events/s\n", job->best_rate);
  printf("default/tuned  %.3f\n", job->default_rate / job->best_rate);
  printf("winner         %s%s\n",
         job->best_rate > job->default_rate ? "" : "the default: ", job->settings);
  printf("stored in      %s\n", job->file);
}

static void print_json(const sk_tune_job *job, const TuneLog *progress) {
  json_t *facts = json_object();
  add_fact(facts, "process", json_string(progress->info->process));
  add_fact(facts, "backend", json_string(progress->info->backend));
  add_fact(facts, "arch", json_string(progress->info->arch));
  add_fact(facts, "precision", json_string(progress->info->precision));
  add_fact(facts, "tried", json_integer(job->tried));
  add_fact(facts, "skipped", json_integer(job->skipped));
  add_fact(facts, "complete", json_boolean(job->complete));
  add_fact(facts, "seconds", json_real(progress->seconds));
  add_fact(facts, "events", json_integer((json_int_t)job->events));
  add_fact(facts, "default_rate", json_real(job->default_rate));
  add_fact(facts, "tuned_rate", json_real(job->best_rate));
  add_fact(facts, "default_over_tuned", json_real(job->default_rate / job->best_rate));
  add_fact(facts, "settings", json_string(job->settings));
  add_fact(facts, "file", json_of_text(job->file));
  add_fact(facts, "trials", json_incref(progress->trials));
  json_dumpf(facts, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  putchar('\n');
  json_decref(facts);
}

void command_tune(sk_plan *plan, const CommandArguments *arguments) {
  TuneLog progress = {.info = sk_plan_describe(plan),
                      .stream = arguments->json ? stderr : stdout,
                      .trials = json_array()};
  sk_tune_job job = {.size = sizeof job,
                     .seconds = flag_value(&arguments->flags, OPTION_SECONDS).number,
                     .candidates = (int)flag_value(&arguments->flags, OPTION_CANDIDATES).whole,
                     .progress = show,
                     .context = &progress};
  sk_error error;
  progress_log_stage("tuning", 0);
  require(kernel_tune(&arguments->flags, &job, &error), &error);
  if (arguments->json)
    print_json(&job, &progress);
  else
    print_summary(&job);
  json_decref(progress.trials);
}
