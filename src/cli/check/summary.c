#include "cli/check/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* --common draws its numbers in pages of this many events, on any back end. */
enum { COMMON_PAGE_EVENTS = 8 };

/* The variance is divided by n, not n - 1, as in madgraph4gpu. */
static Distribution distribution(const sk_statistics *statistics) {
  if (statistics->count == 0)
    return (Distribution){NAN, NAN, NAN, NAN, NAN};
  const double count = (double)statistics->count;
  const double deviation = sqrt(statistics->squared_deviations / count);
  return (Distribution){statistics->mean, deviation / sqrt(count), deviation, statistics->min,
                        statistics->max};
}

Summary summarise(const CheckRun *run) {
  const bool is_mixed = strcmp(run->info->precision, "mixed") == 0;
  const bool is_guarded = strcmp(run->info->precision, "guarded") == 0;
  const bool is_float = !is_mixed && !is_guarded && strcmp(run->info->precision, "double") != 0;
  const CheckOptions *options = run->options;
  Summary summary = {.events = options->blocks * options->threads * options->iterations,
                     .values = distribution(&run->values),
                     .weights = distribution(&run->weights),
                     .is_float = is_float,
                     .precision = is_float     ? "FLOAT"
                                  : is_mixed   ? "MIXED"
                                  : is_guarded ? "GUARDED"
                                               : "DOUBLE",
                     .precision_tag = is_float     ? "FLT"
                                      : is_mixed   ? "MIX"
                                      : is_guarded ? "GRD"
                                                   : "DBL",
                     .complex_type = "NONE"};
  for (Total total = 0; total < TOTAL_COUNT; total++) {
    summary.seconds[total] = timers_total(&run->timers, total);
    summary.events_per_second[total] = (double)summary.events / summary.seconds[total];
  }
  summary.wall_clock_rate = (double)summary.events / run->wall_seconds;
  const bool common = options->common;
  const int page = run->info->page_events;
  snprintf(summary.random_layout, sizeof summary.random_layout, "AOSOA[%d]",
           common ? COMMON_PAGE_EVENTS : page);
  snprintf(summary.momenta_layout, sizeof summary.momenta_layout, "AOSOA[%d]%s", page,
           page == 1 ? " == AOS" : "");
  if (strcmp(run->info->layout, "soa") == 0) {
    snprintf(summary.momenta_layout, sizeof summary.momenta_layout, "SOA");
    if (!common)
      snprintf(summary.random_layout, sizeof summary.random_layout, "SOA");
  }
  const bool philox = strcmp(run->info->rng, "philox") == 0;
  const bool full = strcmp(run->info->rng, "xorwow-full") == 0;
  const char *generator = common   ? "COMMON RANDOM"
                          : philox ? "PHILOX"
                          : full   ? "XORWOW-FULL"
                                   : "XORWOW";
  summary.generator_tag = common ? "COMMON" : philox ? "PHX" : full ? "XWF" : "XOW";
  summary.reproducible_by = common ? "HARDCODED" : philox ? "COUNTER-BASED" : "SUBSEQUENCES";
  snprintf(summary.generator, sizeof summary.generator, "%s %s (%s code)%s", generator,
           run->random_place == SK_DEVICE ? "DEVICE" : "HOST",
           run->on_gpu ? run_platform(run) : "C",
           run_draws_in_rambo(run) ? " [timed with RAMBO]" : "");
  return summary;
}

int gev_power(const sk_plan_info *info) {
  return 8 - 2 * info->legs;
}
