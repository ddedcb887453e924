/* The command that adds weights for other param cards to an event file. */
#include "cli/common/program.h"
#include "cli/sigmakin/collision.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char *id, *card; /* the second is a path, or for a reweight card's point what it changes */
  double ratio, error;
} Result;

typedef struct {
  ProgressBar bar;
  const char *const *cards;
  Result *results;
  int count;
} Watcher;

static bool show_progress(const sk_progress *progress, void *watcher) {
  return progress_show(progress, &((Watcher *)watcher)->bar);
}

static void show_warning(const char *text, void *watcher) {
  progress_finish(&((Watcher *)watcher)->bar, SK_OK, NULL);
  print_warning(text);
}

static void keep_result(const sk_named_weight *weight, void *context) {
  Watcher *watcher = context;
  const char *card = *watcher->cards ? watcher->cards[watcher->count] : weight->description;
  const Result result = {strdup(weight->id), strdup(card), weight->ratio, weight->error};
  watcher->results = reallocarray(watcher->results, (size_t)watcher->count + 1, sizeof result);
  if (!watcher->results || !result.id || !result.card)
    die("out of memory");
  watcher->results[watcher->count++] = result;
}

static void print_summary(FILE *stream, const sk_reweight_job *job, const Watcher *watcher) {
  fprintf(stream, "events            %" PRIu64 "\n", job->events);
  fprintf(stream, "subprocesses      %d\n", job->subprocesses);
  fprintf(stream, "spacelike widths  %s\n", job->spacelike_widths);
  if (isfinite(job->sigma_pb))
    fprintf(stream, "cross section     %.7g pb\n\n", job->sigma_pb);
  else
    fprintf(stream,
            "cross section     unknown: the file states none, and its weights do not tell\n\n");
  int width = 12;
  for (int k = 0; k < watcher->count; k++)
    width = (int)fmax(width, (double)strlen(watcher->results[k].id));
  fprintf(stream, "%-*s %12s %23s%s\n", width, "weight", "pb", "new/old",
          job->reweight_card ? "" : "  card");
  for (int k = 0; k < watcher->count; k++) {
    const Result *weight = &watcher->results[k];
    char sigma[32] = "unknown";
    if (isfinite(job->sigma_pb))
      snprintf(sigma, sizeof sigma, "%.7g", job->sigma_pb * weight->ratio);
    if (isfinite(weight->ratio))
      fprintf(stream, "%-*s %12s %11.7g +- %-*.2g", width, weight->id, sigma, weight->ratio,
              job->reweight_card ? 0 : 8, weight->error);
    else
      fprintf(stream, "%-*s %36s", width, weight->id, "the old weights add up to 0");
    if (!job->reweight_card)
      fprintf(stream, "  %s", weight->card);
    fputc('\n', stream);
  }
}

static void print_json(FILE *stream, const sk_reweight_job *job, const Watcher *watcher) {
  json_t *facts = json_object(), *weights = json_array();
  add_fact(facts, "events", json_integer((json_int_t)job->events));
  add_fact(facts, "subprocesses", json_integer(job->subprocesses));
  add_fact(facts, "spacelike_widths", json_string(job->spacelike_widths));
  add_fact(facts, "sigma_pb", json_of_number(job->sigma_pb));
  add_fact(facts, "weights", weights);
  for (int k = 0; k < watcher->count; k++) {
    json_t *weight = json_object();
    add_fact(weight, "id", json_string(watcher->results[k].id));
    add_fact(weight, "card", json_of_text(watcher->results[k].card));
    add_fact(weight, "sigma_pb", json_of_number(job->sigma_pb * watcher->results[k].ratio));
    add_fact(weight, "ratio", json_of_number(watcher->results[k].ratio));
    add_fact(weight, "ratio_error", json_of_number(watcher->results[k].error));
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
  const char *reweight_card = flag_text(flags, OPTION_REWEIGHT_CARD);
  if (!count && !reweight_card)
    die("reweight needs a card to reweight to, as in --card new.dat or --reweight-card FILE");
  const char *output = output_path(flag_text(flags, OPTION_OUTPUT));
  FILE *stream = is_standard_output(output) ? stderr : stdout;
  const char *input = strcmp(arguments->file, "-") == 0 ? "/dev/stdin" : arguments->file;
  const char **options = job_options(flags, IN_REWEIGHTING);

  Watcher watcher = {.cards = cards};
  sk_reweight_job job = {.size = sizeof job,
                         .cards = cards,
                         .from = flag_text(flags, OPTION_FROM),
                         .progress = show_progress,
                         .warning = show_warning,
                         .context = &watcher,
                         .reweight_card = reweight_card,
                         .weight = keep_result};
  sk_error error;
  progress_start(&watcher.bar);
  const sk_status status = sk_reweight(input, output, options, &job, &error);
  progress_finish(&watcher.bar, status, &error);
  require(status, &error);
  (arguments->json ? print_json : print_summary)(stream, &job, &watcher);
  job_options_free(options);
  for (int k = 0; k < watcher.count; k++) {
    free(watcher.results[k].id);
    free(watcher.results[k].card);
  }
  free(watcher.results);
  free(cards);
}
