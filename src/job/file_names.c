#include "job/file_names.h"

#include "system/files.h"

#include <string.h>
#include <unistd.h>

/* Several runs have their numbers before the name's ending, as in events_01.lhe.gz. */
static const char *numbered(sk_script *job, const char *path, int run) {
  if (job->runs.count == 1)
    return path;
  const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
  const char *ending = strcasestr(name, ".lhe") ? strcasestr(name, ".lhe") : strrchr(name, '.');
  ending = ending ? ending : strchr(name, '\0');
  return formatted(&job->arena, "%.*s_%02d%s", (int)(ending - path), path, run + 1, ending);
}

static const char *default_name(sk_script *job, int run, int attempt) {
  const char *name = job->runs.at[run].name ? job->runs.at[run].name : "events";
  return numbered(job,
                  attempt == 1 ? formatted(&job->arena, "%s.lhe.gz", name)
                               : formatted(&job->arena, "%s_run_%02d.lhe.gz", name, attempt),
                  run);
}

static bool exists(const char *path) {
  return access(path, F_OK) == 0;
}

static bool is_attempt_taken(sk_script *job, int attempt) {
  for (int run = 0; run < job->runs.count; run++)
    if (exists(default_name(job, run, attempt)))
      return true;
  return false;
}

/* A run that was stopped gets the name of its checkpoint, so that it resumes. */
static const char *free_name(sk_script *job, int run, int free_attempt) {
  for (int attempt = 1; attempt < free_attempt; attempt++) {
    const char *name = default_name(job, run, attempt);
    if (!exists(name) && exists(formatted(&job->arena, "%s.checkpoint", name)))
      return name;
  }
  return default_name(job, run, free_attempt);
}

static void spare_inputs(Report *report, const char *output) {
  struct stat old, input;
  for (int k = 0; k < report->files.count && stat(output, &old) == 0; k++)
    if (stat(report->files.at[k], &input) == 0 && S_ISREG(input.st_mode) &&
        is_same_file(&old, &input))
      report_problem(report, NULL, "the output %s would replace the job's own %s", output,
                     report->files.at[k]);
}

/* Like MadGraph, this keeps every file of an earlier job unless the user names it. */
void file_names_choose(sk_script *job, const char *given) {
  if (given && job->runs.count > 1 && is_among(given, "/dev/*"))
    report_problem(&job->report, NULL, "the job has %d runs, which need a file each and not %s",
                   job->runs.count, given);
  int attempt = 1;
  while (!given && is_attempt_taken(job, attempt))
    attempt++;
  for (int run = 0; run < job->runs.count; run++) {
    const char *name = given ? numbered(job, given, run) : free_name(job, run, attempt);
    spare_inputs(&job->report, name);
    job->runs.at[run].shown.output = name;
  }
}
