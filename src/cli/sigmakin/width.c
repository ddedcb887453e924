/* The width command: a decay's width, and the branching ratios of its channels. */
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library's calls collect these arrays, from which the table is printed too. */
typedef struct {
  json_t *channels, *warnings;
} WidthLists;

static void add_channel(const sk_partial_width *channel, void *context) {
  const WidthLists *lists = context;
  json_t *products = json_array();
  for (int k = 0; k < channel->product_count; k++)
    append_fact(products, json_integer(channel->products[k]));
  append_fact(lists->channels,
              json_pack("{so so sf sf so}", "process", json_of_text(channel->process), "products",
                        products, "width_gev", channel->width_gev, "error_gev", channel->error_gev,
                        "branching_ratio", json_of_number(channel->branching_ratio)));
}

static void add_warning(const char *text, void *context) {
  const WidthLists *lists = context;
  print_warning(text);
  append_fact(lists->warnings, json_of_text(text));
}

static void print_as_json(const char *process, const sk_width_job *job, const WidthLists *lists) {
  json_t *facts = json_object();
  add_fact(facts, "process", json_of_text(process));
  add_fact(facts, "mass_gev", json_real(job->mass_gev));
  add_fact(facts, "alpha_s", json_of_number(job->alpha_s_used));
  add_fact(facts, "width_gev", json_real(job->width_gev));
  add_fact(facts, "error_gev", json_real(job->error_gev));
  add_fact(facts, "channels", json_incref(lists->channels));
  add_fact(facts, "warnings", json_incref(lists->warnings));
  json_dumpf(facts, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(facts);
}

static double number_at(const json_t *channel, const char *key) {
  return json_real_value(json_object_get(channel, key));
}

static void print_as_text(const char *process, const sk_width_job *job, const json_t *channels) {
  printf("process  %s\n", process);
  printf("mass     %.10g GeV\n", job->mass_gev);
  if (!isnan(job->alpha_s_used))
    printf("alpha_s  %.6g\n", job->alpha_s_used);
  if (job->error_gev > 0)
    printf("width    %.7g +- %.2g GeV\n", job->width_gev, job->error_gev);
  else
    printf("width    %.7g GeV\n", job->width_gev);
  if (job->channels)
    printf("\n%-15s  %-12s  %-8s  %s\n", "branching ratio", "width (GeV)", "error", "decay");
  for (size_t k = 0; k < json_array_size(channels); k++) {
    const json_t *channel = json_array_get(channels, k);
    printf("%-15.6g  %.6e  %-8.2g  %s\n", number_at(channel, "branching_ratio"),
           number_at(channel, "width_gev"), number_at(channel, "error_gev"),
           json_string_value(json_object_get(channel, "process")));
  }
}

/* Several --process flags arrive with a line break and a semicolon between them. */
static char *on_one_line(const char *process) {
  char *line = strdup(process);
  if (!line)
    die("out of memory");
  for (char *gap = line; (gap = strstr(gap, "\n;"));) {
    gap[0] = ';';
    gap[1] = ' ';
  }
  return line;
}

void command_width(const CommandArguments *arguments) {
  const Flags *flags = &arguments->flags;
  const char *process = flag_text(flags, OPTION_PROCESS);
  WidthLists lists = {json_array(), json_array()};
  sk_width_job job = {.size = sizeof job,
                      .seed = flag_value(flags, OPTION_SEED).whole,
                      .accuracy = flag_value(flags, OPTION_ACCURACY).number,
                      .alpha_s = flag_value(flags, OPTION_ALPHAS).number,
                      .channel = add_channel,
                      .warning = add_warning,
                      .context = &lists};
  const char **options = job_options(flags, IN_PLAN);
  sk_error error;
  const sk_status status = sk_width(process, options, &job, &error);
  job_options_free(options);
  require(status, &error);
  char *line = on_one_line(process);
  if (arguments->json)
    print_as_json(line, &job, &lists);
  else
    print_as_text(line, &job, lists.channels);
  free(line);
  json_decref(lists.channels);
  json_decref(lists.warnings);
}
