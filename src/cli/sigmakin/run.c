/* The command that runs a MadGraph job. */
#include "cli/common/program.h"
#include "cli/common/ranks.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_words(FILE *stream, const char *label, const char *const *words) {
  fprintf(stream, "%-17s", label);
  for (; *words; words++)
    fprintf(stream, " %s", *words);
  fputc('\n', stream);
}

static void print_heading(FILE *stream, const sk_script *script, int index) {
  if (sk_script_get(script, 1))
    fprintf(stream, "%srun               %d\n", index ? "\n" : "", index + 1);
  if (*sk_script_get(script, index)->scan)
    print_words(stream, "scan", sk_script_get(script, index)->scan);
}

/* Adds what the JSON of a run has beyond that of generate. */
static void add_run_facts(json_t *facts, const sk_script *script, const sk_script_run *run) {
  json_t *options = json_array(), *scan = json_object();
  for (const char *const *option = run->options; *option; option++)
    append_fact(options, json_of_text(*option));
  for (const char *const *value = run->scan; *value; value++) {
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(*value, "="), *value);
    add_fact(scan, name, json_real(strtod(strchr(*value, '=') + 1, NULL)));
  }
  add_fact(facts, "options", options);
  add_fact(facts, "scan", scan);
  for (int k = 0; sk_script_warning(script, k); k++)
    json_array_insert_new(json_object_get(facts, "warnings"), (size_t)k,
                          json_of_text(sk_script_warning(script, k)));
}

static void take_warning(const char *text, void *warnings) {
  print_warning(text);
  append_fact(warnings, json_of_text(text));
}

/* As in MadGraph, a scan goes on past a point that has no events, such as one below threshold.
 * Returns the facts of such a run, and dies of any other failure. */
static json_t *failure_facts(const sk_script *script, int index, sk_status status,
                             const sk_error *error) {
  if (!sk_script_get(script, 1))
    die("%s", error->message);
  char text[sizeof error->message + 32];
  snprintf(text, sizeof text, "run %d: %s", index + 1, error->message);
  if (status != SK_ERROR_KINEMATICS)
    die("%s", text);
  print_warning(text);
  json_t *facts = json_pack("{s[]}", "warnings");
  add_fact(facts, "error", json_of_text(error->message));
  return facts;
}

/* This and the next print a summary to `lines` unless it is NULL, and return the same as JSON. */
static json_t *check(FILE *lines, const sk_script *script, int index) {
  const sk_script_run *run = sk_script_get(script, index);
  json_t *warnings = json_array();
  sk_error error;
  const sk_status status = sk_script_check(script, index, take_warning, warnings, &error);
  if (status != SK_OK) {
    json_decref(warnings);
    return failure_facts(script, index, status, &error);
  }
  json_t *facts = json_object();
  if (lines) {
    print_heading(lines, script, index);
    fprintf(lines, "process           %s\n", run->title);
    print_words(lines, "options", run->options);
    fprintf(lines, "seed              %" PRIu64 "\n", run->seed);
    fprintf(lines, "would write       %" PRIu64 " events to %s\n", run->events, run->output);
  }
  add_fact(facts, "process", json_of_text(run->title));
  add_fact(facts, "seed", json_sprintf("%" PRIu64, run->seed));
  add_fact(facts, "warnings", warnings);
  add_fact(facts, "events", json_integer((json_int_t)run->events));
  add_fact(facts, "output", json_of_text(run->output));
  return facts;
}

static json_t *generate(FILE *lines, const sk_script *script, int index) {
  const sk_script_run *given = sk_script_get(script, index);
  CollisionRun run = {.writes_events = true};
  sk_generate_job job = {.size = sizeof job,
                         .seed = given->seed,
                         .ranks = ranks_world(),
                         .progress = progress_show,
                         .context = &run.bar,
                         .events = given->events,
                         .output = given->output};
  sk_error error;
  sk_status status = collision_run_create(&run, given->process, given->options, &error);
  if (status == SK_OK) {
    status = sk_generate(run.collision, &job, &error);
    collision_run_end(&run, status, &error);
  }
  if (status != SK_OK) {
    sk_collision_destroy(run.collision);
    return failure_facts(script, index, status, &error);
  }
  if (lines) {
    print_heading(lines, script, index);
    print_sample(lines, &run, &job);
    fflush(lines);
  }
  json_t *facts = sample_facts(&run, &job);
  sk_collision_destroy(run.collision);
  return facts;
}

void command_run(const CommandArguments *arguments) {
  Flags flags = arguments->flags;
  flags.values[OPTION_OUTPUT] = output_path(flags.values[OPTION_OUTPUT]);
  sk_script *script = read_script(arguments->file, flags);
  const bool only_checks = arguments->flags.values[OPTION_CHECK] != NULL;
  const bool is_taken = !only_checks && ranks_world().rank == 0 &&
                        is_standard_output(sk_script_get(script, 0)->output);
  FILE *stream = is_taken ? stderr : stdout;
  json_t *runs = json_array();
  int failures = 0;
  for (int index = 0; sk_script_get(script, index); index++) {
    json_t *facts =
        (only_checks ? check : generate)(arguments->json ? NULL : stream, script, index);
    add_run_facts(facts, script, sk_script_get(script, index));
    failures += json_object_get(facts, "error") != NULL;
    append_fact(runs, facts);
  }
  if (arguments->json)
    print_facts(stream, json_incref(json_array_size(runs) > 1 ? runs : json_array_get(runs, 0)));
  const size_t count = json_array_size(runs);
  json_decref(runs);
  sk_script_destroy(script);
  flush_output();
  if (failures)
    die("%d of the %zu runs %s no events", failures, count, failures == 1 ? "has" : "have");
}
