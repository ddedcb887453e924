#include "cli/sigmakin/collision.h"

#include "cli/common/program.h"
#include "cli/sigmakin/json.h"

#include <inttypes.h>
#include <math.h>

static void print_new_warnings(CollisionRun *run) {
  for (const char *text; (text = sk_collision_warning(run->collision, run->warnings));
       run->warnings++)
    print_warning(text);
}

sk_script *read_script(const char *path, Flags flags) {
  flags.values[OPTION_JSON] = NULL;
  const char **options = job_options(&flags, IN_RUN);
  sk_script *script;
  sk_error error;
  const sk_status status = sk_script_read(path, options, &script, &error);
  job_options_free(options);
  require(status, &error);
  for (int k = 0; sk_script_warning(script, k); k++)
    print_warning(sk_script_warning(script, k));
  return script;
}

sk_status collision_run_create(CollisionRun *run, const char *process, const char *const *options,
                               sk_error *error) {
  const sk_status status = sk_collision_create(process, options, &run->collision, error);
  if (status == SK_OK) {
    print_new_warnings(run);
    progress_start(&run->bar);
  }
  return status;
}

void collision_run_start(CollisionRun *run, const CommandArguments *arguments) {
  *run = (CollisionRun){.writes_events = arguments->flags.command == IN_GENERATE};
  const char **options = job_options(&arguments->flags, IN_COLLISION);
  sk_error error;
  const sk_status status =
      collision_run_create(run, flag_text(&arguments->flags, OPTION_PROCESS), options, &error);
  job_options_free(options);
  require(status, &error);
}

void collision_run_end(CollisionRun *run, sk_status status, const sk_error *error) {
  progress_finish(&run->bar, status, error);
  print_new_warnings(run);
}

void collision_run_finish(CollisionRun *run, sk_status status, const sk_error *error) {
  collision_run_end(run, status, error);
  require(status, error);
}

static void print_picobarns(FILE *stream, double sigma, double error) {
  const double decimals = error > 0 ? 1 - floor(log10(error)) : 0; /* for two digits of the error */
  if (decimals <= 9)
    fprintf(stream, "%.*f +- %.*f pb", (int)fmax(decimals, 0), sigma, (int)fmax(decimals, 0),
            error);
  else
    fprintf(stream, "%.6e +- %.1e pb", sigma, error);
}

static void print_processes(FILE *stream, const sk_collision *collision) {
  const sk_process_info *process;
  for (int k = 0; (process = sk_collision_process(collision, k)); k++) {
    fprintf(stream, "  @%-14d ", process->number);
    print_picobarns(stream, process->sigma_pb, process->error_pb);
    if (process->events)
      fprintf(stream, ", %" PRIu64 " event%s", process->events, process->events == 1 ? "" : "s");
    fprintf(stream, ": %s\n", process->process);
  }
}

static void print_scales(FILE *stream, const sk_collision_info *info) {
  fprintf(stream, "scale             ");
  if (info->scale_factor != 1)
    fprintf(stream, "%.10g times ", info->scale_factor);
  if (info->scale > 0)
    fprintf(stream, "%.10g GeV", info->scale);
  else
    fprintf(stream, "%s", info->scale_name);
  if (info->renormalisation_scale > 0)
    fprintf(stream, "; %.10g GeV for alpha_s", info->renormalisation_scale);
  for (int side = 0; side < 2; side++)
    if (info->factorisation_scales[side] > 0)
      fprintf(stream, "; %.10g GeV for beam %d", info->factorisation_scales[side], side + 1);
  fprintf(stream, "\n");
}

static json_t *positive_or_null(double number) {
  return number > 0 ? json_real(number) : json_null();
}

void print_cross_section(FILE *stream, const CollisionRun *run, uint64_t seed, double sigma,
                         double error) {
  const sk_collision_info *info = sk_collision_describe(run->collision);
  fprintf(stream, "process           %s\n", info->process);
  fprintf(stream, "subprocesses      %d, in %d kernel%s on %s in %s\n", info->subprocesses,
          info->kernels, info->kernels == 1 ? "" : "s", info->backend, info->precision);
  fprintf(stream, "beams             %.10g and %.10g GeV\n", info->beams[0], info->beams[1]);
  if (info->polarisation[0] != 0 || info->polarisation[1] != 0)
    fprintf(stream, "polarisation      %.10g%% and %.10g%%\n", info->polarisation[0],
            info->polarisation[1]);
  fprintf(stream, "parton densities  %s\n", *info->pdf ? info->pdf : "none");
  print_scales(stream, info);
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
  if (*info->helicity_frame)
    fprintf(stream, "helicities        in %s\n", info->helicity_frame);
  fprintf(stream, "seed              %" PRIu64 "\n", seed);
  fprintf(stream, "cross section     ");
  print_picobarns(stream, sigma, error);
  fprintf(stream, " (%.2g%%)\n", 100 * error / fabs(sigma));
  if (info->processes > 1)
    print_processes(stream, run->collision);
}

static json_t *process_facts(const sk_collision *collision, bool has_events) {
  json_t *list = json_array();
  const sk_process_info *process;
  for (int k = 0; (process = sk_collision_process(collision, k)); k++) {
    json_t *facts = json_object();
    add_fact(facts, "process", json_string(process->process));
    add_fact(facts, "number", json_integer(process->number));
    add_fact(facts, "subprocesses", json_integer(process->subprocesses));
    add_fact(facts, "sigma_pb", json_real(process->sigma_pb));
    add_fact(facts, "error_pb", json_real(process->error_pb));
    if (has_events)
      add_fact(facts, "events", json_integer((json_int_t)process->events));
    json_array_append_new(list, facts);
  }
  return list;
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
  add_fact(facts, "beam_particles",
           json_pack("[ii]", info->beam_particles[0], info->beam_particles[1]));
  add_fact(facts, "polarisation", json_pack("[ff]", info->polarisation[0], info->polarisation[1]));
  add_fact(facts, "pdf", *info->pdf ? json_of_text(info->pdf) : json_null());
  add_fact(facts, "scale",
           info->scale > 0 ? json_real(info->scale) : json_string(info->scale_name));
  add_fact(facts, "scale_factor", json_real(info->scale_factor));
  add_fact(facts, "renormalisation_scale", positive_or_null(info->renormalisation_scale));
  add_fact(facts, "factorisation_scales",
           json_pack("[oo]", positive_or_null(info->factorisation_scales[0]),
                     positive_or_null(info->factorisation_scales[1])));
  add_fact(facts, "alpha_s", info->alpha_s > 0 ? json_real(info->alpha_s) : json_null());
  add_fact(facts, "alpha_s_mz", info->alpha_s_mz > 0 ? json_real(info->alpha_s_mz) : json_null());
  add_fact(facts, "cuts", json_string(info->cuts));
  add_fact(facts, "spacelike_widths", json_string(info->spacelike_widths));
  add_fact(facts, "widths", *info->widths ? json_string(info->widths) : json_null());
  add_fact(facts, "helicity_frame",
           *info->helicity_frame ? json_string(info->helicity_frame) : json_null());
  /* A string, since JSON's readers do not all keep 64 bits. */
  add_fact(facts, "seed", json_sprintf("%" PRIu64, seed));
  for (int k = 0; k < run->warnings; k++)
    json_array_append_new(warnings, json_of_text(sk_collision_warning(run->collision, k)));
  add_fact(facts, "warnings", warnings);
  add_fact(facts, "sigma_pb", json_real(sigma));
  add_fact(facts, "error_pb", json_real(error));
  add_fact(facts, "processes", process_facts(run->collision, run->writes_events));
  return facts;
}

void print_facts(FILE *stream, json_t *facts) {
  json_dumpf(facts, stream, JSON_INDENT(2));
  fputc('\n', stream);
  json_decref(facts);
}
