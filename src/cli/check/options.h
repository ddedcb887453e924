/* check.exe's command line. */
#ifndef SIGMAKIN_CLI_CHECK_OPTIONS_H
#define SIGMAKIN_CLI_CHECK_OPTIONS_H

#include "cli/common/job_options.h"

typedef enum { WHERE_DEFAULT, WHERE_HOST, WHERE_DEVICE } Where;

typedef struct {
  Flags flags;
  bool verbose, debug, performance, json;
  bool common; /* madgraph4gpu's random numbers instead of the plan's */
  bool bridge;
  Where random, rambo;
  const char *device_flag; /* a flag that put `random` or `rambo` on the device, or NULL */
  double sqrts;            /* 0 if not given */
  uint64_t seed;
  uint64_t blocks, threads, iterations, json_date, json_run;
} CheckOptions;

/* Exits after --help and --version, and on a faulty command line. */
CheckOptions check_options_parse(int argc, char **argv);

#endif
