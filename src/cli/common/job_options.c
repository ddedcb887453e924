#include "cli/common/job_options.h"

#include "cli/common/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *spell_option(const OptionRow *row, const char *value) {
  char *option;
  if (asprintf(&option, "%s=%s", row->name, value) < 0)
    die("out of memory");
  return option;
}

const char **job_options(const Flags *flags, OptionScope job) {
  const char **options = allocate(OPTION_COUNT + (size_t)flags->given_count + 1, sizeof *options);
  int count = 0;
  FOR_EACH_OPTION(row, job) {
    if (!flags->values[row->id])
      continue;
    if (!row->repeats)
      options[count++] = spell_option(row, flags->values[row->id]);
    for (int k = 0; row->repeats && k < flags->given_count; k++)
      if (flags->given[k].id == row->id)
        options[count++] = spell_option(row, flags->given[k].text);
  }
  return options;
}

void job_options_free(const char **options) {
  for (const char **option = options; *option; option++)
    free((void *)*option);
  free(options);
}

sk_status kernel_plan(const Flags *flags, sk_plan **plan, sk_error *error) {
  const char **options = job_options(flags, IN_PLAN);
  const sk_status status = sk_plan_create(flag_text(flags, OPTION_PROCESS), options, plan, error);
  job_options_free(options);
  return status;
}

sk_status kernel_tune(const Flags *flags, sk_tune_job *job, sk_error *error) {
  const char **options = job_options(flags, IN_PLAN);
  const sk_status status = sk_tune(flag_text(flags, OPTION_PROCESS), options, job, error);
  job_options_free(options);
  return status;
}

GpuFlag kernel_gpu_flag(const Flags *flags) {
  const char *arch = flags->values[OPTION_ARCH];
  if (arch && strncmp(arch, "sm_", 3) == 0)
    return (GpuFlag){option_name(OPTION_ARCH), "cuda"};
  if (arch && strncmp(arch, "gfx", 3) == 0)
    return (GpuFlag){option_name(OPTION_ARCH), "hip"};
  GpuFlag found = {0};
  FOR_EACH_OPTION(row, flags->command) {
    if (!row->gpus || !flags->values[row->id])
      continue;
    if (row->gpus != ON_GPUS)
      return (GpuFlag){row->name, row->gpus == ON_CUDA ? "cuda" : "hip"};
    found.name = row->name;
  }
  return found;
}

bool is_gpu_backend(const char *name) {
  return name && (strcmp(name, "cuda") == 0 || strcmp(name, "hip") == 0);
}

Flags kernel_on_backend(const Flags *flags, const char *backend) {
  Flags other = *flags;
  FOR_EACH_OPTION(row, IN_PLAN) {
    if (!row->changes_values && row->id != OPTION_TUNINGS)
      other.values[row->id] = NULL;
  }
  other.values[OPTION_BACKEND] = backend;
  return other;
}
