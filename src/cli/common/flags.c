#include "cli/common/flags.h"

#include "cli/common/program.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Above the ids of any program's own flags. */
enum { FIRST_KERNEL_ID = 1024 };

/* Apart from --process, each flag is the library's option of the same name. One without an
 * argument sets it to on. */
static const struct {
  const char *name, *argument, *help;
  bool shapes_value; /* whether it changes |M|^2 itself, and not only how it is computed */
} kernel_flags[KERNEL_FLAG_COUNT] = {
    [KERNEL_PROCESS] = {"process", "P", "such as 'g g > t t~, t > b w+' or 'u u~ > t t~ QED=2'",
                        .shapes_value = true},
    [KERNEL_CARD] = {"card", "FILE", "an SLHA param card, or an LHE file with one in its header",
                     .shapes_value = true},
    [KERNEL_IGNORE_BLOCK] = {"ignore-block", "NAME",
                             "leave out a card's block that the model lacks; may be repeated",
                             .shapes_value = true},
    [KERNEL_BACKEND] = {"backend", "B",
                        .help = "cpu, cuda, hip, or ref (an interpreter in long double)"},
    [KERNEL_PRECISION] = {"precision", "X", "double (default), mixed, float-currents or float",
                          .shapes_value = true},
    [KERNEL_SPACELIKE_WIDTHS] = {"spacelike-widths", "W",
                                 "kept (default), zero, or auto (default of xsec and generate)",
                                 .shapes_value = true},
    [KERNEL_SCHEDULE] = {"schedule", "S", .help = "auto (default), fused or staged"},
    [KERNEL_MAXRREGCOUNT] = {"maxrregcount", "N",
                             .help = "cuda, hip: at most N registers a thread"},
    [KERNEL_ARCH] = {"arch", "A", .help = "the instruction set, such as sm_90, gfx90a or avx2"},
    [KERNEL_WAVEFRONT] = {"wavefront", "N",
                          .help = "hip: 32 or 64 threads, where the GPU has both"},
    [KERNEL_DEVICE] = {"device", "N",
                       .help = "cuda, hip: the GPU, from 0; for several, all or (check.exe) N,M"},
    [KERNEL_RNG] = {"rng", "R",
                    .help = "check.exe's generator: philox (default), xorwow or xorwow-full"},
    [KERNEL_TUNINGS] = {"tunings", "DIR", .help = "where sigmakin tune keeps its files, or off"},
    [KERNEL_LAYOUT] = {"layout", "L", .help = "cuda, hip: momenta as aos, soa or aosoa:N"},
    [KERNEL_WAVEFUNCTIONS] = {"wavefunctions", "M",
                              .help = "cuda, hip: in registers, shared or global memory"},
    [KERNEL_MAX_PRIVATE] = {"max-private", "N",
                            .help = "cuda, hip, fused: at most N values a thread in registers"},
    [KERNEL_PARAMETERS] = {"parameters", "M",
                           .help = "cuda, hip: couplings as literal, constant or global"},
    [KERNEL_TABLES] = {"tables", "M",
                       .help = "cuda, hip, staged: operands in shared, constant or global"},
    [KERNEL_SPLIT] = {"split", NULL, .help = "cuda, hip, staged: a kernel for each phase"},
    [KERNEL_GRAPH] = {"graph", NULL, .help = "cuda: replay the launches as a graph"},
};

static Flag kernel_flag(int index) {
  return (Flag){FIRST_KERNEL_ID + index, kernel_flags[index].name, kernel_flags[index].argument,
                kernel_flags[index].help};
}

static void accept_flag(CommandLine *line, int place, Flag flag) {
  assert(place < MAX_FLAGS);
  line->long_flags[place] =
      (struct option){flag.name, flag.argument ? required_argument : no_argument, NULL, flag.id};
  if (flag.id < FLAG_FIRST_LONG)
    sprintf(strchr(line->short_flags, '\0'), "%c%s", flag.id, flag.argument ? ":" : "");
}

void command_line_start(CommandLine *line, int argc, char **argv, const Flag *own_flags) {
  /* '-' returns operands in place, whatever POSIXLY_CORRECT says; ':' silences getopt_long. */
  *line = (CommandLine){.argc = argc, .argv = argv, .short_flags = "-:"};
  int count = 0;
  for (const Flag *flag = own_flags; flag->name; flag++)
    accept_flag(line, count++, *flag);
  for (int index = 0; index < KERNEL_FLAG_COUNT; index++)
    accept_flag(line, count++, kernel_flag(index));
}

/* getopt_long sets optopt for a long flag only if it knows that flag. */
static void explain_problem(CommandLine *line, int id, const char *word) {
  if (id == ':')
    snprintf(line->problem, sizeof line->problem, "%s needs a value", word);
  else if (optopt && strncmp(word, "--", 2) == 0)
    snprintf(line->problem, sizeof line->problem, "%.*s takes no value", (int)strcspn(word, "="),
             word);
  else
    snprintf(line->problem, sizeof line->problem, "unknown flag '%s'", word);
}

/* Joins repeated --ignore-block flags into the one list that the library takes. The list is static
 * because it must outlive the CommandLine: callers keep a copy of its KernelChoice. */
static const char *add_block(const char *earlier, const char *name) {
  static char *list;
  char *longer;
  if (!earlier)
    return name;
  if (asprintf(&longer, "%s,%s", earlier, name) < 0)
    die("out of memory");
  free(list);
  return list = longer;
}

int command_line_next(CommandLine *line, const char **text) {
  while (!line->only_operands) {
    const char *word = line->argv[optind];
    const int id = getopt_long(line->argc, line->argv, line->short_flags, line->long_flags, NULL);
    if (id == FLAG_END) {
      line->only_operands = true;
    } else if (id == FIRST_KERNEL_ID + KERNEL_IGNORE_BLOCK) {
      const char **blocks = &line->kernel.values[KERNEL_IGNORE_BLOCK];
      *blocks = add_block(*blocks, optarg);
    } else if (id >= FIRST_KERNEL_ID) {
      line->kernel.values[id - FIRST_KERNEL_ID] = optarg ? optarg : "on";
      line->process_flags += id - FIRST_KERNEL_ID == KERNEL_PROCESS;
    } else if (id == '?' || id == ':') {
      explain_problem(line, id, word);
      return FLAG_BAD;
    } else {
      *text = optarg;
      return id;
    }
  }
  if (optind >= line->argc)
    return FLAG_END;
  *text = line->argv[optind++];
  return FLAG_OPERAND;
}

static void print_flag(Flag flag) {
  char usage[64];
  snprintf(usage, sizeof usage, "--%s %s", flag.name, flag.argument ? flag.argument : "");
  if (flag.id < FLAG_FIRST_LONG)
    printf("  -%c, %-21s %s\n", flag.id, usage, flag.help);
  else
    printf("      %-21s %s\n", usage, flag.help);
}

void print_flags(const Flag *flags) {
  for (const Flag *flag = flags; flag->name; flag++)
    print_flag(*flag);
}

void print_kernel_flags(void) {
  for (int index = 0; index < KERNEL_FLAG_COUNT; index++)
    print_flag(kernel_flag(index));
}

GpuFlag kernel_gpu_flag(const KernelChoice *choice) {
  static const struct {
    KernelFlag flag;
    const char *prefix, *backend;
  } signs[] = {{KERNEL_ARCH, "sm_", "cuda"},     {KERNEL_ARCH, "gfx", "hip"},
               {KERNEL_WAVEFRONT, "", "hip"},    {KERNEL_GRAPH, "", "cuda"},
               {KERNEL_DEVICE, "", NULL},        {KERNEL_LAYOUT, "", NULL},
               {KERNEL_WAVEFUNCTIONS, "", NULL}, {KERNEL_MAX_PRIVATE, "", NULL},
               {KERNEL_PARAMETERS, "", NULL},    {KERNEL_TABLES, "", NULL},
               {KERNEL_SPLIT, "", NULL},         {KERNEL_MAXRREGCOUNT, "", NULL}};
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
    const char *value = choice->values[signs[i].flag];
    if (value && strncmp(value, signs[i].prefix, strlen(signs[i].prefix)) == 0)
      return (GpuFlag){kernel_flags[signs[i].flag].name, signs[i].backend};
  }
  return (GpuFlag){0};
}

bool is_gpu_backend(const char *name) {
  return name && (strcmp(name, "cuda") == 0 || strcmp(name, "hip") == 0);
}

KernelChoice kernel_on_backend(const KernelChoice *choice, const char *backend) {
  KernelChoice other = {
      .values = {[KERNEL_BACKEND] = backend, [KERNEL_TUNINGS] = choice->values[KERNEL_TUNINGS]}};
  for (int index = 0; index < KERNEL_FLAG_COUNT; index++)
    if (kernel_flags[index].shapes_value)
      other.values[index] = choice->values[index];
  return other;
}

OptionList kernel_options(const KernelChoice *choice) {
  OptionList options = {0};
  int count = 0;
  for (int index = 0; index < KERNEL_FLAG_COUNT; index++) {
    const char *name = kernel_flags[index].name, *value = choice->values[index];
    if (!value || index == KERNEL_PROCESS)
      continue;
    const size_t size = strlen(name) + strlen(value) + sizeof "=";
    options.at[count] = allocate(size, 1);
    snprintf(options.at[count++], size, "%s=%s", name, value);
  }
  return options;
}

static void free_options(OptionList *options) {
  for (char **option = options->at; *option; option++)
    free(*option);
}

sk_status kernel_plan(const KernelChoice *choice, sk_plan **plan, sk_error *error) {
  OptionList options = kernel_options(choice);
  const sk_status status =
      sk_plan_create(choice->values[KERNEL_PROCESS], (const char *const *)options.at, plan, error);
  free_options(&options);
  return status;
}

sk_status kernel_tune(const KernelChoice *choice, sk_tune_job *job, sk_error *error) {
  OptionList options = kernel_options(choice);
  const sk_status status =
      sk_tune(choice->values[KERNEL_PROCESS], (const char *const *)options.at, job, error);
  free_options(&options);
  return status;
}
