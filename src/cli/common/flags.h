/* Command lines: a program's own flags, and the flags that choose a kernel in both programs. */
#ifndef SIGMAKIN_CLI_COMMON_FLAGS_H
#define SIGMAKIN_CLI_COMMON_FLAGS_H

#include "sigmakin.h"

#include <getopt.h>

typedef struct {
  int id;               /* the short flag's letter, or FLAG_FIRST_LONG and up */
  const char *name;     /* without the dashes; NULL ends a table */
  const char *argument; /* its name in the help; NULL if the flag takes none */
  const char *help;
} Flag;

enum { FLAG_END = -1, FLAG_OPERAND = 1, FLAG_BAD = '?', FLAG_FIRST_LONG = 256 };

typedef enum {
  KERNEL_PROCESS,
  KERNEL_CARD,
  KERNEL_IGNORE_BLOCK,
  KERNEL_BACKEND,
  KERNEL_PRECISION,
  KERNEL_SPACELIKE_WIDTHS,
  KERNEL_SCHEDULE,
  KERNEL_MAXRREGCOUNT,
  KERNEL_ARCH,
  KERNEL_WAVEFRONT,
  KERNEL_DEVICE,
  KERNEL_RNG,
  KERNEL_TUNINGS,
  KERNEL_LAYOUT,
  KERNEL_WAVEFUNCTIONS,
  KERNEL_MAX_PRIVATE,
  KERNEL_PARAMETERS,
  KERNEL_TABLES,
  KERNEL_SPLIT,
  KERNEL_GRAPH,
  KERNEL_FLAG_COUNT
} KernelFlag;

/* Each flag's value as typed, or NULL. The library validates it. */
typedef struct {
  const char *values[KERNEL_FLAG_COUNT];
} KernelChoice;

enum { MAX_FLAGS = 64 };

typedef struct {
  int argc;
  char **argv;
  struct option long_flags[MAX_FLAGS + 1];
  char short_flags[2 * MAX_FLAGS + 3];
  bool only_operands; /* getopt_long has met "--" or the end */
  KernelChoice kernel;
  int process_flags; /* how often --process came; the last counts */
  char problem[256]; /* what was wrong, after FLAG_BAD */
} CommandLine;

void command_line_start(CommandLine *line, int argc, char **argv, const Flag *own_flags);

/* The id of the next own flag, FLAG_OPERAND, FLAG_BAD or FLAG_END. `text` gets the flag's argument
 * or the operand. Kernel flags on the way go into `line->kernel`. */
int command_line_next(CommandLine *line, const char **text);

void print_flags(const Flag *flags);
void print_kernel_flags(void);

/* A flag that only a GPU takes. */
typedef struct {
  const char *name;    /* NULL if there is none */
  const char *backend; /* NULL if both cuda and hip take it */
} GpuFlag;

GpuFlag kernel_gpu_flag(const KernelChoice *choice);

/* Returns false for NULL. */
bool is_gpu_backend(const char *name);

/* The same matrix element on another back end, with that back end's own tuning. */
KernelChoice kernel_on_backend(const KernelChoice *choice, const char *backend);

/* The library's options, which end with NULL. The caller frees each. */
typedef struct {
  char *at[KERNEL_FLAG_COUNT + 1];
} OptionList;

OptionList kernel_options(const KernelChoice *choice);

sk_status kernel_plan(const KernelChoice *choice, sk_plan **plan, sk_error *error);
sk_status kernel_tune(const KernelChoice *choice, sk_tune_job *job, sk_error *error);

#endif
