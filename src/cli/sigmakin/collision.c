#include "cli/sigmakin/collision.h"

#include "cli/common/program.h"
#include "cli/sigmakin/json.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEED = 1 };

/* Whether a flag is passed on as the library's option of the same name. */
static bool is_option(const char *name) {
  static const char *const options[] = {"sqrts",  "beams",     "pdf", "scale",
                                        "alphas", "alphas-mz", "cut", "phase-space"};
  for (size_t k = 0; k < sizeof options / sizeof *options; k++)
    if (strcmp(name, options[k]) == 0)
      return true;
  return false;
}

uint64_t parse_whole(const char *flag, const char *text, uint64_t least) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, 10);
  bool sound = isdigit((unsigned char)*text) && errno == 0;
  if (sound && *end) {
    const double real = strtod(text, &end);
    sound = !*end && !strpbrk(text, "xX") && real == floor(real) && real < 0x1p53;
    number = sound ? (uint64_t)real : 0;
  }
  if (!sound || number < least)
    die("--%s takes a whole number from %" PRIu64 " to 2^64 - 1, not '%s'", flag, least, text);
  return number;
}

uint64_t run_seed(const CommandArguments *arguments) {
  const char *text = flag_value(arguments, "seed");
  return text ? parse_whole("seed", text, 0) : DEFAULT_SEED;
}

double run_accuracy(const CommandArguments *arguments) {
  const char *text = flag_value(arguments, "accuracy");
  if (!text)
    return 0;
  char *end;
  const double accuracy = strtod(text, &end);
  if (*end || !(accuracy > 0 && accuracy < 1))
    die("--accuracy takes a relative error between 0 and 1, such as 1e-3, not '%s'", text);
  return accuracy;
}

static void print_new_warnings(CollisionRun *run) {
  for (const char *text; (text = sk_collision_warning(run->collision, run->warnings));
       run->warnings++)
    print_warning(text);
}

void collision_run_start(CollisionRun *run, const CommandArguments *arguments) {
  *run = (CollisionRun){0};
  OptionList kernel = kernel_options(&arguments->kernel);
  char **options =
      allocate(KERNEL_FLAG_COUNT + (size_t)arguments->flag_value_count + 1, sizeof(char *));
  int count = 0;
  for (; kernel.at[count]; count++)
    options[count] = kernel.at[count];
  for (const FlagValue *setting = arguments->flag_values;
       setting < arguments->flag_values + arguments->flag_value_count; setting++)
    if (is_option(setting->name) &&
        asprintf(&options[count++], "%s=%s", setting->name, setting->value) < 0)
      die("out of memory");
  sk_error error;
  const sk_status status =
      sk_collision_create(arguments->kernel.values[KERNEL_PROCESS], (const char *const *)options,
                          &run->collision, &error);
  while (count > 0)
    free(options[--count]);
  free(options);
  require(status, &error);
  print_new_warnings(run);
  progress_start(&run->bar);
}

void collision_run_finish(CollisionRun *run, sk_status status, const sk_error *error) {
  progress_finish(&run->bar, status, error);
  print_new_warnings(run);
  require(status, error);
}

void print_cross_section(FILE *stream, const CollisionRun *run, uint64_t seed, double sigma,
                         double error) {
  const sk_collision_info *info = sk_collision_describe(run->collision);
  fprintf(stream, "process           %s\n", info->process);
  fprintf(stream, "subprocesses      %d, in %d kernel%s on %s in %s\n", info->subprocesses,
          info->kernels, info->kernels == 1 ? "" : "s", info->backend, info->precision);
  fprintf(stream, "beams             %.10g and %.10g GeV\n", info->beams[0], info->beams[1]);
  fprintf(stream, "parton densities  %s\n", *info->pdf ? info->pdf : "none");
  if (info->scale > 0)
    fprintf(stream, "scale             %.10g GeV\n", info->scale);
  else
    fprintf(stream, "scale             %s\n", info->scale_name);
  if (info->alpha_s == 0 && info->alpha_s_mz > 0)
    fprintf(stream, "alpha_s           %.6g at MZ, running to each event's scale\n",
            info->alpha_s_mz);
  else if (info->alpha_s == 0)
    fprintf(stream, "alpha_s           the set's, at each event's scale\n");
  else
    fprintf(stream, "alpha_s           %.6g\n", info->alpha_s);
  fprintf(stream, "cuts              %s\n", *info->cuts ? info->cuts : "none");
  fprintf(stream, "spacelike widths  %s%s%s\n", info->spacelike_widths, *info->widths ? ": " : "",
          info->widths);
  fprintf(stream, "seed              %" PRIu64 "\n", seed);
  const double decimals = 1 - floor(log10(error)); /* for two digits of the error */
  if (decimals <= 9)
    fprintf(stream, "cross section     %.*f +- %.*f pb", (int)fmax(decimals, 0), sigma,
            (int)fmax(decimals, 0), error);
  else
    fprintf(stream, "cross section     %.6e +- %.1e pb", sigma, error);
  fprintf(stream, " (%.2g%%)\n", 100 * error / fabs(sigma));
}

json_t *cross_section_facts(const CollisionRun *run, uint64_t seed, double sigma, double error) {
  const sk_collision_info *info = sk_collision_describe(run->collision);
  json_t *facts = json_object(), *warnings = json_array();
  add_fact(facts, "process", json_string(info->process));
  add_fact(facts, "subprocesses", json_integer(info->subprocesses));
  add_fact(facts, "kernels", json_integer(info->kernels));
  add_fact(facts, "backend", json_string(info->backend));
  add_fact(facts, "precision", json_string(info->precision));
  add_fact(facts, "beams", json_pack("[ff]", info->beams[0], info->beams[1]));
  add_fact(facts, "pdf", *info->pdf ? json_of_text(info->pdf) : json_null());
  add_fact(facts, "scale",
           info->scale > 0 ? json_real(info->scale) : json_string(info->scale_name));
  add_fact(facts, "alpha_s", info->alpha_s > 0 ? json_real(info->alpha_s) : json_null());
  add_fact(facts, "alpha_s_mz", info->alpha_s_mz > 0 ? json_real(info->alpha_s_mz) : json_null());
  add_fact(facts, "cuts", json_string(info->cuts));
  add_fact(facts, "spacelike_widths", json_string(info->spacelike_widths));
  add_fact(facts, "widths", *info->widths ? json_string(info->widths) : json_null());
  /* A string, since JSON's readers do not all keep 64 bits. */
  add_fact(facts, "seed", json_sprintf("%" PRIu64, seed));
  for (int k = 0; k < run->warnings; k++)
    json_array_append_new(warnings, json_of_text(sk_collision_warning(run->collision, k)));
  add_fact(facts, "warnings", warnings);
  add_fact(facts, "sigma_pb", json_real(sigma));
  add_fact(facts, "error_pb", json_real(error));
  return facts;
}

void print_facts(FILE *stream, json_t *facts) {
  json_dumpf(facts, stream, JSON_INDENT(2));
  fputc('\n', stream);
  json_decref(facts);
}
