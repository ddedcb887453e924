/* The command that adds weights for other param cards to an event file. */
#include "cli/common/program.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void show_warning(const char *text, void *bar) {
  progress_finish(bar, SK_OK, NULL);
  print_warning(text);
}

static void print_summary(FILE *stream, const sk_reweight_job *job) {
  fprintf(stream, "events            %" PRIu64 "\n", job->events);
  fprintf(stream, "subprocesses      %d\n", job->subprocesses);
  fprintf(stream, "spacelike widths  %s\n", job->spacelike_widths);
  if (isfinite(job->sigma_pb))
    fprintf(stream, "cross section     %.7g pb\n\n", job->sigma_pb);
  else
    fprintf(stream,
            "cross section     unknown: the file states none, and its weights do not tell\n\n");
  fprintf(stream, "%-12s %12s %23s  %s\n", "weight", "pb", "new/old", "card");
  for (int k = 0; job->cards[k]; k++) {
    const sk_new_weight *weight = &job->weights[k];
    char sigma[32] = "unknown";
    if (isfinite(job->sigma_pb))
      snprintf(sigma, sizeof sigma, "%.7g", job->sigma_pb * weight->ratio);
    if (isfinite(weight->ratio))
      fprintf(stream, "%-12s %12s %11.7g +- %-8.2g  %s\n", weight->id, sigma, weight->ratio,
              weight->error, job->cards[k]);
    else
      fprintf(stream, "%-12s %36s  %s\n", weight->id, "the old weights add up to 0", job->cards[k]);
  }
}

static void print_json(FILE *stream, const sk_reweight_job *job) {
  json_t *facts = json_object(), *weights = json_array();
  add_fact(facts, "events", json_integer((json_int_t)job->events));
  add_fact(facts, "subprocesses", json_integer(job->subprocesses));
  add_fact(facts, "spacelike_widths", json_string(job->spacelike_widths));
  add_fact(facts, "sigma_pb", json_of_number(job->sigma_pb));
  add_fact(facts, "weights", weights);
  for (int k = 0; job->cards[k]; k++) {
    json_t *weight = json_object();
    add_fact(weight, "id", json_string(job->weights[k].id));
    add_fact(weight, "card", json_of_text(job->cards[k]));
    add_fact(weight, "sigma_pb", json_of_number(job->sigma_pb * job->weights[k].ratio));
    add_fact(weight, "ratio", json_of_number(job->weights[k].ratio));
    add_fact(weight, "ratio_error", json_of_number(job->weights[k].error));
    if (json_array_append_new(weights, weight) != 0)
      die("out of memory");
  }
  print_facts(stream, facts);
}

void command_reweight(const CommandArguments *arguments) {
  const Flags *flags = &arguments->flags;
  const char **cards = allocate((size_t)flags->given_count + 1, sizeof *cards);
  size_t count = 0;
  for (int k = 0; k < flags->given_count; k++)
    if (flags->given[k].id == OPTION_CARD)
      cards[count++] = flags->given[k].text;
  const char *output = output_path(flag_text(flags, OPTION_OUTPUT));
  FILE *stream = is_standard_output(output) ? stderr : stdout;
  const char *input = strcmp(arguments->file, "-") == 0 ? "/dev/stdin" : arguments->file;
  const char **options = job_options(flags, IN_REWEIGHTING);

  ProgressBar bar;
  sk_reweight_job job = {.size = sizeof job,
                         .cards = cards,
                         .from = flag_text(flags, OPTION_FROM),
                         .progress = progress_show,
                         .warning = show_warning,
                         .context = &bar,
                         .weights = allocate(count, sizeof(sk_new_weight))};
  sk_error error;
  progress_start(&bar);
  const sk_status status = sk_reweight(input, output, options, &job, &error);
  progress_finish(&bar, status, &error);
  require(status, &error);
  (arguments->json ? print_json : print_summary)(stream, &job);
  job_options_free(options);
  free(job.weights);
  free(cards);
}
