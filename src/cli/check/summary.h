/* The figures and phrases of a finished run that the report and the JSON file share. */
#ifndef SIGMAKIN_CLI_CHECK_SUMMARY_H
#define SIGMAKIN_CLI_CHECK_SUMMARY_H

#include "cli/check/run.h"

/* The statistics that the report gives for values or weights. All are NaN if none was finite. */
typedef struct {
  double mean, standard_error, standard_deviation, min, max;
} Distribution;

typedef struct {
  uint64_t events;
  double seconds[TOTAL_COUNT], events_per_second[TOTAL_COUNT];
  double wall_clock_rate;
  Distribution values, weights;
  bool is_float; /* whether the currents are in single precision */
  const char *precision, *precision_tag, *complex_type;
  const char *generator_tag, *reproducible_by;
  char random_layout[32], momenta_layout[32], generator[64];
} Summary;

Summary summarise(const CheckRun *run);

/* |M|^2 is in GeV to this power. */
int gev_power(const sk_plan_info *info);

#endif
