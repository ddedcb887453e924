#include "cli/check/events.h"

#include "cli/check/report.h"
#include "cli/check/summary.h"
#include "cli/common/program.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void print_parameters(const CheckRun *run) {
  printf("# iterations: %" PRIu64 "\n", run->options->iterations);
  puts("sm model parameters:");
  const char *name;
  double value;
  for (int index = 0; sk_plan_parameter(run->plan, index, &name, &value); index++)
    if (isnan(value))
      printf("%17s = unknown, and not needed\n", name);
    else
      printf("%17s = %.6e\n", name, value);
}

void print_events(CheckRun *run, uint64_t iteration, double seconds) {
  print_rule('*');
  printf("Iteration #%" PRIu64 " of %" PRIu64 "\n", iteration + 1, run->options->iterations);
  if (run->options->performance)
    printf("Wave function time: %g\n", seconds);

  sk_error *error = &run->error;
  double(*momenta)[4] = allocate((size_t)run->info->legs, sizeof *momenta);
  for (size_t event = 0; event < run->share.batch_events; event++) {
    double value;
    require(sk_batch_read(run->batch, SK_MOMENTA, event, 1, (double *)momenta, error), error);
    require(sk_batch_read(run->batch, SK_VALUES, event, 1, &value, error), error);
    puts("Momenta:");
    for (int leg = 0; leg < run->info->legs; leg++) {
      const double *p = momenta[leg];
      printf("%4d%14.6e%14.6e%14.6e%14.6e\n", leg + 1, p[0], p[1], p[2], p[3]);
    }
    print_rule('-');
    printf(" Matrix element = %g GeV^%d\n", value, gev_power(run->info));
    print_rule('-');
  }
  free(momenta);
}
