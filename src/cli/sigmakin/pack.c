/* The command that writes an archive for the nodes of a farm. */
#include "cli/common/program.h"
#include "cli/common/ranks.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

static void print_summary(FILE *stream, const CollisionRun *run, const sk_pack_job *job) {
  print_cross_section(stream, run, job->seed, job->sigma_pb, job->error_pb);
  if (*job->instruction_sets)
    fprintf(stream, "kernels for       %s\n", job->instruction_sets);
  fprintf(stream, "pack              %s: unpack it on a node, and start ./run.sh EVENTS SEED\n",
          job->output);
}

static void print_json(FILE *stream, const CollisionRun *run, const sk_pack_job *job) {
  json_t *facts = cross_section_facts(run, job->seed, job->sigma_pb, job->error_pb);
  add_fact(facts, "instruction_sets", json_string(job->instruction_sets));
  add_fact(facts, "output", json_of_text(job->output));
  print_facts(stream, facts);
}

/* The events, the seed and the accuracy are the pack's own, and no settings of the job. */
static void start_from_script(CollisionRun *run, const CommandArguments *arguments) {
  Flags flags = arguments->flags;
  flags.values[OPTION_EVENTS] = flags.values[OPTION_SEED] = NULL;
  flags.values[OPTION_ACCURACY] = NULL;
  sk_script *script = read_script(arguments->file, flags);
  if (sk_script_get(script, 1))
    die("%s has several launches or a scan, and a pack holds one run", arguments->file);
  const sk_script_run *given = sk_script_get(script, 0);
  sk_error error;
  require(collision_run_create(run, given->process, given->options, &error), &error);
  sk_script_destroy(script);
}

void command_pack(const CommandArguments *arguments) {
  const Flags *flags = &arguments->flags;
  CollisionRun run = {0};
  sk_pack_job job = {.size = sizeof job,
                     .seed = flag_value(flags, OPTION_SEED).whole,
                     .accuracy = flag_value(flags, OPTION_ACCURACY).number,
                     .ranks = ranks_world(),
                     .progress = progress_show,
                     .context = &run.bar,
                     .events = flag_value(flags, OPTION_EVENTS).whole,
                     .output = output_path(flag_text(flags, OPTION_OUTPUT)),
                     .program = "/proc/self/exe"};
  const bool is_taken = job.ranks.rank == 0 && is_standard_output(job.output);
  (arguments->file ? start_from_script : collision_run_start)(&run, arguments);
  sk_error error;
  collision_run_finish(&run, sk_pack(run.collision, &job, &error), &error);
  (arguments->json ? print_json : print_summary)(is_taken ? stderr : stdout, &run, &job);
  sk_collision_destroy(run.collision);
}
