/* Hands a command's flags to the library, and works out what they say about the back end. */
#ifndef SIGMAKIN_CLI_COMMON_JOB_OPTIONS_H
#define SIGMAKIN_CLI_COMMON_JOB_OPTIONS_H

#include "cli/common/flags.h"

/* Returns a "name=value" for each given flag that is also an option of `job`, and then NULL. */
const char **job_options(const Flags *flags, OptionScope job);
void job_options_free(const char **options);

/* Call sk_plan_create and sk_tune with the flags' process and options. */
sk_status kernel_plan(const Flags *flags, sk_plan **plan, sk_error *error);
sk_status kernel_tune(const Flags *flags, sk_tune_job *job, sk_error *error);

/* A given flag that only a GPU takes. */
typedef struct {
  const char *name;    /* NULL if there is none */
  const char *backend; /* NULL if both cuda and hip take it */
} GpuFlag;

/* Of several such flags, returns one that tells the back end, if any does. */
GpuFlag kernel_gpu_flag(const Flags *flags);

/* Returns false for NULL. */
bool is_gpu_backend(const char *name);

/* Returns the flags of the same matrix element on another back end, with that one's own tuning. */
Flags kernel_on_backend(const Flags *flags, const char *backend);

#endif
