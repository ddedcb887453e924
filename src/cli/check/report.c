#include "cli/check/report.h"

#include "cli/common/process_word.h"
#include "cli/common/ranks.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RULE_WIDTH = 79 };

/* A number alone, as wide as a number with its error. */
#define LONE_NUMBER "( %.6e                 )"
#define NUMBER_RANGE "[ %.6e ,  %.6e ]"

void print_rule(char mark) {
  char rule[RULE_WIDTH + 1] = {0};
  puts(memset(rule, mark, RULE_WIDTH));
}

static void print_label(const char *label) {
  printf("%-27s = ", label);
}

__attribute__((format(printf, 2, 3))) static void print_line(const char *label, const char *format,
                                                             ...) {
  print_label(label);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
}

static void print_process_name(const char *process) {
  char *word = process_word(process);
  for (const char *c = word; *c; c++)
    putchar(toupper((unsigned char)*c));
  free(word);
}

static void print_grid(const CheckRun *run) {
  print_label("Process");
  fputs("SIGMA_", stdout);
  /* As in madgraph4gpu, the model's name is without its restriction. */
  for (const char *c = run->info->model; *c && *c != '-'; c++)
    putchar(toupper((unsigned char)*c));
  putchar('_');
  print_process_name(run->info->process);
  printf("_%s [%s] [inlineHel=0] [hardcodePARAM=%d]\n", run_platform(run),
         *run->info->compiler ? run->info->compiler : "interpreter",
         strcmp(run->info->parameters, "literal") == 0);
  print_line("NumBlocksPerGrid", "%" PRIu64, run->options->blocks);
  print_line("NumThreadsPerBlock", "%" PRIu64, run->options->threads);
  print_line("NumIterations", "%" PRIu64, run->options->iterations);
}

static const char *simd_tag(const CheckRun *run) {
  if (run->on_gpu || run->info->page_events == 1)
    return "none";
  return strcmp(run->info->arch, "avx512") == 0 ? "512z" : run->info->arch;
}

static const char *place_tag(bool on_device) {
  return on_device ? "DEV" : "HST";
}

static void print_workflow(const CheckRun *run, const Summary *summary) {
  const CheckOptions *options = run->options;
  print_line("Workflow summary", "%.3s:%s+NON:%s%s+RMB%s+%s%s/%s+NAVBRK", run_platform(run),
             summary->precision_tag, summary->generator_tag,
             options->common ? "" : place_tag(run->random_place == SK_DEVICE),
             place_tag(run->rambo_place == SK_DEVICE), options->bridge ? "BRD" : "MES",
             place_tag(run->on_gpu), simd_tag(run));
}

static void print_simd(const CheckRun *run, const Summary *summary) {
  const int lanes = run->info->page_events;
  print_label("Internal loops fptype_sv");
  if (lanes == 1) {
    puts("SCALAR ('none': ~vector[1], no SIMD)");
    return;
  }
  printf("VECTOR[%d] ('%s': ", lanes, simd_tag(run));
  for (const char *c = run->info->arch; *c; c++)
    putchar(toupper((unsigned char)*c));
  printf(", %dbit) [cxtype_ref=NO]\n", lanes * (summary->is_float ? 32 : 64));
}

static void print_configuration(const CheckRun *run, const Summary *summary) {
  print_workflow(run, summary);
  print_line("FP precision", "%s (NaN/abnormal=%" PRIu64 ", zero=%" PRIu64 ")", summary->precision,
             run->values.abnormal, run->values.zeros);
  print_line("Complex type", "%s", summary->complex_type);
  print_line("RanNumb memory layout", "%s [%s FOR REPRODUCIBILITY]", summary->random_layout,
             summary->reproducible_by);
  print_line("Momenta memory layout", "%s", summary->momenta_layout);
  if (!run->on_gpu)
    print_simd(run, summary);
  print_line("Random number generation", "%s", summary->generator);
  if (!run->on_gpu)
    print_line("OMP threads / `nproc --all`", "%d / %ld", run->info->host_threads,
               sysconf(_SC_NPROCESSORS_CONF));
}

static void print_seconds(const char *label, double seconds) {
  print_line(label, LONE_NUMBER "  sec", seconds);
}

static void print_times(const CheckRun *run, const Summary *summary) {
  const double *seconds = summary->seconds, iterations = (double)run->timed_iterations;
  print_line("NumberOfEntries", "%" PRIu64, run->options->iterations);
  print_seconds("TotalTime[Rnd+Rmb+ME] (123)", seconds[TOTAL_123]);
  print_seconds("TotalTime[Rambo+ME]    (23)", seconds[TOTAL_23]);
  print_seconds("TotalTime[RndNumGen]    (1)", seconds[TOTAL_1]);
  print_seconds("TotalTime[Rambo]        (2)", seconds[TOTAL_2]);
  print_seconds("TotalTime[MatrixElems]  (3)", seconds[TOTAL_3]);
  print_seconds("MeanTimeInMatrixElems", seconds[TOTAL_3] / iterations);
  print_line("[Min,Max]TimeInMatrixElems", NUMBER_RANGE "  sec", run->seconds_3.min,
             run->seconds_3.max);
  print_seconds("TotalTime[MECalcOnly]  (3a)", seconds[TOTAL_3A]);
  print_seconds("MeanTimeInMECalcOnly", seconds[TOTAL_3A] / iterations);
  print_line("[Min,Max]TimeInMECalcOnly", NUMBER_RANGE "  sec", run->seconds_3a.min,
             run->seconds_3a.max);
}

static void print_rates(const Summary *summary) {
  const double *rates = summary->events_per_second;
  print_line("TotalEventsComputed", "%" PRIu64, summary->events);
  print_line("EvtsPerSec[Rnd+Rmb+ME](123)", LONE_NUMBER "  sec^-1", rates[TOTAL_123]);
  print_line("EvtsPerSec[Rmb+ME]     (23)", LONE_NUMBER "  sec^-1", rates[TOTAL_23]);
  print_line("EvtsPerSec[MatrixElems] (3)", LONE_NUMBER "  sec^-1", rates[TOTAL_3]);
  print_line("EvtsPerSec[MECalcOnly] (3a)", LONE_NUMBER "  sec^-1", rates[TOTAL_3A]);
}

static void print_statistics(const CheckRun *run, const Summary *summary) {
  const Distribution *values = &summary->values, *weights = &summary->weights;
  const int power = gev_power(run->info);
  print_line("NumMatrixElems(notAbnormal)", "%" PRIu64, run->values.count);
  print_line("MeanMatrixElemValue", "( %.6e +- %.6e )  GeV^%d", values->mean,
             values->standard_error, power);
  print_line("[Min,Max]MatrixElemValue", NUMBER_RANGE "  GeV^%d", values->min, values->max, power);
  print_line("StdDevMatrixElemValue", LONE_NUMBER "  GeV^%d", values->standard_deviation, power);
  /* The bracket stays open, as in madgraph4gpu. */
  print_line("MeanWeight", "( %.6e +- %.6e", weights->mean, weights->standard_error);
  print_line("[Min,Max]Weight", NUMBER_RANGE, weights->min, weights->max);
  print_line("StdDevWeight", LONE_NUMBER, weights->standard_deviation);
}

void print_report(const CheckRun *run, const Summary *summary) {
  print_rule('*');
  print_grid(run);
  print_rule('-');
  print_configuration(run, summary);
  print_rule('-');
  print_line("HelicityComb Good/Tot", "%d/%d", run->info->nonzero_helicities,
             run->info->helicities);
  print_rule('-');
  print_times(run, summary);
  print_rule('-');
  print_rates(summary);
  print_rule('*');
  print_statistics(run, summary);
  print_rule('*');
}

static void print_timer(const char *key, double seconds) {
  printf("%11s : %12.6f sec\n", key, seconds);
}

void print_timers(const Timers *timers) {
  for (Timer timer = 0; timer < TIMER_COUNT; timer++)
    if (timers->ran[timer])
      print_timer(timer_key(timer), timers->seconds[timer]);
  for (Total total = 0; total < TOTAL_COUNT; total++)
    print_timer(total_key(total), timers_total(timers, total));
  print_rule('*');
}

static void print_workers(const CheckRun *run, const Summary *summary) {
  print_line("MPI ranks", "%d", ranks_world().count);
  if (run->on_gpu)
    print_line("Devices", "%d (GPUs %s)", run->workers, run->device_numbers);
  print_line("Rate by the wall clock", "%.6e sec^-1", summary->wall_clock_rate);
  if (run->shares_gpu)
    print_line("Shared GPU", "by number; on one card, trust only the wall clock");
}

void print_settings(const CheckRun *run, const Summary *summary) {
  const sk_plan_info *info = run->info;
  print_line("Reaction", "%s", info->process);
  print_line("Collision energy", "%.15g GeV", run->sqrts);
  const Flags *flags = &run->options->flags;
  if (flags->values[OPTION_MODEL] && strcmp(flags->values[OPTION_MODEL], "sm") != 0)
    print_line("Model", "%s", flags->values[OPTION_MODEL]);
  if (flags->values[OPTION_CARD])
    print_line("Param card", "%s", flags->values[OPTION_CARD]);
  for (int k = 0; k < flags->given_count; k++)
    if (flags->given[k].id == OPTION_SET)
      print_line("Parameter", "%s", flags->given[k].text);
  print_line("Spacelike widths", "%s", info->spacelike_widths);
  print_line("Seed", "%" PRIu64, run->options->seed);
  if (run->on_gpu)
    print_line("Back end", "%s (%s, %s)", info->backend, info->device, info->arch);
  else
    print_line("Back end", "%s", info->backend);
  print_line("Schedule", "%s (%" PRIu64 " operations an event)", info->schedule, info->operations);
  if (*info->switches)
    print_line("Switches", "%s", info->switches);
  if (run->workers > 1)
    print_workers(run, summary);
  print_rule('*');
}
