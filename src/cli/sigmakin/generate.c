/* The command that writes unweighted events. */
#include "cli/common/program.h"
#include "cli/common/ranks.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void print_uncertainties(FILE *stream, const sk_collision *collision) {
  const sk_uncertainty *one;
  for (int k = 0; (one = sk_collision_uncertainty(collision, k)); k++) {
    const double per_cent = 100 / fabs(one->sigma_pb);
    fprintf(stream, "%-17s +%.2f%% -%.2f%% ", k ? "" : "uncertainties", one->up_pb * per_cent,
            one->down_pb * per_cent);
    if (strcmp(one->type, "envelope") == 0)
      fprintf(stream, "from the %s\n", one->name);
    else
      fprintf(stream, "of %.6g pb from %s (%s)\n", one->sigma_pb, one->name, one->type);
  }
}

static json_t *uncertainty_facts(const sk_collision *collision) {
  json_t *list = json_array();
  const sk_uncertainty *one;
  for (int k = 0; (one = sk_collision_uncertainty(collision, k)); k++) {
    json_t *facts = json_object();
    add_fact(facts, "name", json_of_text(one->name));
    add_fact(facts, "type", json_string(one->type));
    add_fact(facts, "sigma_pb", json_real(one->sigma_pb));
    add_fact(facts, "up_pb", json_real(one->up_pb));
    add_fact(facts, "down_pb", json_real(one->down_pb));
    json_array_append_new(list, facts);
  }
  return list;
}

void print_sample(FILE *stream, const CollisionRun *run, const sk_generate_job *job) {
  print_cross_section(stream, run, job->seed, job->sigma_pb, job->error_pb);
  print_uncertainties(stream, run->collision);
  fprintf(stream, "events            %" PRIu64 " in %s, from %" PRIu64 " trials\n", job->events,
          job->output, job->trials);
  if (job->resumed_events)
    fprintf(stream, "resumed           %" PRIu64 " events from the checkpoint\n",
            job->resumed_events);
  if (job->overweight_events)
    fprintf(stream,
            "overweight        %" PRIu64 " event%s, of weight up to %.3g; the excess is %.2g%% of "
            "the cross section\n",
            job->overweight_events, job->overweight_events == 1 ? "" : "s", job->largest_weight,
            100 * job->overweight_share);
  else
    fprintf(stream, "overweight        none\n");
  if (job->negative_events)
    fprintf(stream, "negative weight   %" PRIu64 " of the events\n", job->negative_events);
  if (job->plot)
    fprintf(stream, "plot              %s\n", job->plot);
}

json_t *sample_facts(const CollisionRun *run, const sk_generate_job *job) {
  json_t *facts = cross_section_facts(run, job->seed, job->sigma_pb, job->error_pb);
  add_fact(facts, "events", json_integer((json_int_t)job->events));
  add_fact(facts, "trials", json_integer((json_int_t)job->trials));
  add_fact(facts, "matrix_elements", json_integer((json_int_t)job->matrix_elements));
  add_fact(facts, "unit_weight_pb", json_real(job->unit_weight_pb));
  add_fact(facts, "overweight_events", json_integer((json_int_t)job->overweight_events));
  add_fact(facts, "overweight_share", json_real(job->overweight_share));
  add_fact(facts, "largest_weight", json_real(job->largest_weight));
  add_fact(facts, "negative_events", json_integer((json_int_t)job->negative_events));
  add_fact(facts, "uncertainties", uncertainty_facts(run->collision));
  add_fact(facts, "resumed_events", json_integer((json_int_t)job->resumed_events));
  add_fact(facts, "output", json_of_text(job->output));
  add_fact(facts, "plot", job->plot ? json_of_text(job->plot) : json_null());
  return facts;
}

static void print_json(FILE *stream, const CollisionRun *run, const sk_generate_job *job) {
  print_facts(stream, sample_facts(run, job));
}

void command_generate(const CommandArguments *arguments) {
  const Flags *flags = &arguments->flags;
  CollisionRun run;
  sk_generate_job job = {.size = sizeof job,
                         .seed = flag_value(flags, OPTION_SEED).whole,
                         .accuracy = flag_value(flags, OPTION_ACCURACY).number,
                         .ranks = ranks_world(),
                         .progress = progress_show,
                         .context = &run.bar,
                         .events = flag_value(flags, OPTION_EVENTS).whole,
                         .output = output_path(flag_text(flags, OPTION_OUTPUT)),
                         .plot = output_path(flag_text(flags, OPTION_PLOT))};
  const bool is_taken =
      job.ranks.rank == 0 && (is_standard_output(job.output) || is_standard_output(job.plot));
  collision_run_start(&run, arguments);
  sk_error error;
  collision_run_finish(&run, sk_generate(run.collision, &job, &error), &error);
  (arguments->json ? print_json : print_sample)(is_taken ? stderr : stdout, &run, &job);
  sk_collision_destroy(run.collision);
}
