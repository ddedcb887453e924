/* The sigmakin program: the table of its commands and their flags, and the dispatch to them. */
#include "cli/common/devices.h"
#include "cli/common/flags.h"
#include "cli/common/program.h"
#include "cli/common/progress_log.h"
#include "cli/common/ranks.h"
#include "cli/common/watcher.h"
#include "cli/sigmakin/commands.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
  FLAG_JSON = FLAG_FIRST_LONG,
  FLAG_NAME,
  FLAG_SECONDS,
  FLAG_CANDIDATES,
  FLAG_SQRTS,
  FLAG_BEAMS,
  FLAG_PDF,
  FLAG_SCALE,
  FLAG_ALPHAS,
  FLAG_ALPHAS_MZ,
  FLAG_CUT,
  FLAG_PHASE_SPACE,
  FLAG_ACCURACY,
  FLAG_SEED,
  FLAG_EVENTS,
  FLAG_PLOT,
  FLAG_CARD,
  FLAG_FROM,
  FLAG_HELICITIES,
  FLAG_PROCESS,
  FLAG_WIDTHS
};

static const Flag plain_flags[] = {{'h', "help", NULL, "print this text"}, {0}};
static const Flag json_flags[] = {{FLAG_JSON, "json", NULL, "print one JSON object"},
                                  {'h', "help", NULL, "print this text"},
                                  {0}};
static const Flag export_flags[] = {
    {FLAG_NAME, "name", "NAME", "of the files and functions (default: gg_ttx for g g > t t~)"},
    {'h', "help", NULL, "print this text"},
    {0}};
static const Flag tune_flags[] = {
    {FLAG_SECONDS, "seconds", "S", "the time for the search (default 60)"},
    {FLAG_CANDIDATES, "candidates", "N", "try at most N kernels beside the default"},
    {FLAG_JSON, "json", NULL, "print one JSON object, and the progress on standard error"},
    {'h', "help", NULL, "print this text"},
    {0}};

/* xsec takes these flags too, except for the first three. */
static const Flag generate_flags[] = {
    {FLAG_EVENTS, "events", "N", "how many, such as 10000 or 1e6"},
    {'o', "output", "FILE", "a Les Houches file, gzipped if the name ends in .gz"},
    {FLAG_PLOT, "plot", "FILE", "an SVG file with distributions of pT, rapidity and mass"},
    {FLAG_SQRTS, "sqrts", "E", "the energy of both beams together, in GeV"},
    {FLAG_BEAMS, "beams", "E1,E2", "or that of each; the first moves along +z"},
    {FLAG_PDF, "pdf", "SET",
     "parton densities: an LHAPDF set's name, ID or folder, or a grid file"},
    {FLAG_SCALE, "scale", "S", "GeV, max-mt (default), ht/2, or sqrts (default without colour)"},
    {FLAG_ALPHAS, "alphas", "X", "a fixed alpha_s (default: the set's, or else the card's)"},
    {FLAG_ALPHAS_MZ, "alphas-mz", "X", "or one that runs from X at MZ, as a lone grid file needs"},
    {FLAG_CUT, "cut", "NAME=VALUE", "such as ptj=20, as in MadGraph's run card; may be repeated"},
    {FLAG_ACCURACY, "accuracy", "X", "the cross section's relative error (xsec: default 1e-3)"},
    {FLAG_SEED, "seed", "S", "from 0 to 2^64 - 1 (default 1)"},
    {FLAG_PHASE_SPACE, "phase-space", "M", "channels (default), or rambo as a cross-check"},
    {FLAG_JSON, "json", NULL, "print one JSON object"},
    {'h', "help", NULL, "print this text"},
    {0}};

/* A flag here that has the name of a kernel flag, such as --card, replaces that flag. */
static const Flag reweight_flags[] = {
    {FLAG_CARD, "card", "FILE", "a param card to reweight to; may be repeated"},
    {FLAG_FROM, "from", "FILE", "the card that made the events (default: the banner's)"},
    {'o', "output", "FILE", "a Les Houches file, gzipped if the name ends in .gz"},
    {FLAG_HELICITIES, "helicities", "H", "given (default): each event's own; or summed"},
    {FLAG_PROCESS, "process", "P[;P]...", "in place of the banner's process lines"},
    {FLAG_WIDTHS, "spacelike-widths", "W",
     "kept, zero or auto (default: as the banner shows, or kept)"},
    {FLAG_JSON, "json", NULL, "print one JSON object"},
    {'h', "help", NULL, "print this text"},
    {0}};

typedef struct {
  const char *name, *summary, *details;
  const Flag *flags;
  const char *file;  /* what its operand is; NULL if it takes none */
  bool folder;       /* whether that is a folder */
  bool reads_events; /* whether it takes the kernel flags, and finds the processes in its file */
  bool untuned;      /* whether its plan ignores any tuning file */
  bool collides;     /* whether it takes the kernel flags without a plan, and runs on all ranks */
  void (*run)(sk_plan *plan, const CommandArguments *arguments);
  void (*run_without_plan)(const CommandArguments *arguments); /* instead of `run` */
} Command;

#define CUT_NAMES                                                                                  \
  "Cuts include ptj, etaj, drjj, mmjj, pta, etaa, dral, ptl, etal, drll, drjl and mmll.\n"

static const Command commands[] = {
    {.name = "xsec",
     .summary = "integrate a cross section",
     .details =
         "Prints the cross section in pb. The process may have the labels p, p~, j, l+ and "
         "l-.\n" CUT_NAMES "It runs on all ranks of mpirun, and with --device all on every GPU.",
     .flags = generate_flags + 3,
     .collides = true,
     .run_without_plan = command_xsec},
    {.name = "generate",
     .summary = "write unweighted events to a Les Houches file",
     .details =
         "Writes --events N unweighted events to -o FILE, which appears whole or not at all.\n"
         "A run that was stopped resumes from FILE.checkpoint. The other flags are "
         "xsec's.\n" CUT_NAMES
         "It runs on all ranks of mpirun, and with --device all on every GPU.",
     .flags = generate_flags,
     .collides = true,
     .run_without_plan = command_generate},
    {.name = "reweight",
     .summary = "add weights for other param cards to a Les Houches file",
     .details =
         "Copies FILE to -o FILE, and gives each event one more weight for each --card: its\n"
         "own, times the ratio of matrix elements. It also takes the kernel flags that\n"
         "'sigmakin eval --help' lists, such as --backend.",
     .flags = reweight_flags,
     .file = "a Les Houches event file",
     .reads_events = true,
     .run_without_plan = command_reweight},
    {.name = "eval",
     .summary = "print |M|^2 for each row of momenta in a file",
     .details = "Prints |M|^2 for each row of FILE, which is - for standard input. A row holds\n"
                "E px py pz in GeV for each particle, in the order of the process.",
     .flags = plain_flags,
     .file = "a file of momenta, or - for standard input",
     .run = command_eval},
    {.name = "explain",
     .summary = "describe a process's kernel",
     .details = "Prints the kernel's schedule, operations and workspace, and for a GPU its\n"
                "registers and spills. Needs no GPU.",
     .flags = json_flags,
     .run = command_explain},
    {.name = "emit",
     .summary = "print a process's kernel as C, CUDA or HIP source",
     .details = "Prints the kernel's C, CUDA or HIP source. Needs no GPU.",
     .flags = plain_flags,
     .run = command_emit},
    {.name = "export",
     .summary = "write a process's kernel as source files that stand alone",
     .details = "Writes NAME.h, and NAME.c for cpu or NAME.cu for cuda, into DIR. They need no\n"
                "part of sigmakin and no compiler at run time. Files that exist are not replaced.",
     .flags = export_flags,
     .file = "a folder to write to",
     .folder = true,
     .run = command_export},
    {.name = "tune",
     .summary = "time a process's kernels, and keep the fastest for later runs",
     .details =
         "Times kernels with other schedules, block shapes, chunks and register caps, checks\n"
         "their values, and stores the fastest in a file. Later runs with the same kernel\n"
         "flags use it. The machine should be otherwise idle.",
     .flags = tune_flags,
     .untuned = true,
     .run = command_tune},
    {.name = "card",
     .summary = "print the parameters that a param card gives",
     .details = "Prints the inputs that --card FILE would use, and what is derived from them.\n"
                "FILE is an SLHA param card, or an LHE file with one in its header.",
     .flags = json_flags,
     .file = "a param card",
     .run_without_plan = command_card},
    {0}};

static void print_overview(void) {
  puts("Usage: sigmakin COMMAND --process P [FLAG]...\n"
       "       sigmakin reweight FILE --card FILE [--card FILE]... -o FILE [FLAG]...\n"
       "       sigmakin card FILE [--json]\n"
       "       sigmakin --help | --version\n"
       "\n"
       "Cross sections, events and matrix elements of tree-level Standard Model processes.\n");
  for (const Command *command = commands; command->name; command++)
    printf("  %-9s %s\n", command->name, command->summary);
  puts("\n'sigmakin COMMAND --help' lists a command's flags.\n"
       "Example: sigmakin explain --process 'g g > t t~ g'");
}

static bool takes_process(const Command *command) {
  return command->run || command->collides;
}

static void print_usage(const Command *command) {
  const char *operand = command->folder ? " DIR" : " FILE";
  printf("Usage: sigmakin %s%s [FLAG]...%s\n\n%s\n", command->name,
         takes_process(command) ? " --process P" : "", command->file ? operand : "",
         command->details);
  if (takes_process(command))
    puts("The default back end is cpu, or cuda or hip with a flag that only a GPU takes.\n");
  print_flags(command->flags);
  if (takes_process(command)) {
    puts("\nThe process and its kernel:");
    print_kernel_flags();
  }
}

static const Command *find_command(const char *name) {
  for (const Command *command = commands; command->name; command++)
    if (strcmp(command->name, name) == 0)
      return command;
  die("unknown command '%s'; 'sigmakin --help' lists the commands", name);
}

static const char *flag_name(const Command *command, int id) {
  const Flag *flag = command->flags;
  while (flag->id != id)
    flag++;
  return flag->name;
}

/* What a user who typed one word too many most likely meant. */
static const char *hint_for_extra(const Command *command, int previous_flag, const char *word) {
  if (command->reads_events)
    return "; each card needs its own --card";
  if (previous_flag == FLAG_CUT && strchr(word, '='))
    return "; each cut needs its own --cut";
  return takes_process(command) ? "; a process needs quotes, as in --process 'g g > t t~'" : "";
}

/* `argv` starts at the command's name. */
static KernelChoice parse(const Command *command, int argc, char **argv,
                          CommandArguments *arguments) {
  CommandLine line;
  command_line_start(&line, argc, argv, command->flags);
  const char *text = NULL;
  for (int id, previous = 0; (id = command_line_next(&line, &text)) != FLAG_END; previous = id) {
    switch (id) {
    case FLAG_OPERAND:
      if (!command->file || arguments->file)
        die("unexpected argument '%s'%s", text, hint_for_extra(command, previous, text));
      arguments->file = text;
      break;
    case FLAG_JSON:
      arguments->json = true;
      break;
    case 'h':
      print_usage(command);
      succeed();
    case FLAG_BAD:
      die("%s; 'sigmakin %s --help' lists the flags", line.problem, command->name);
    default:
      if (id == FLAG_PROCESS && flag_value(arguments, "process"))
        die("%s takes one --process: join several processes with ';'", command->name);
      arguments->flag_values[arguments->flag_value_count++] =
          (FlagValue){flag_name(command, id), text};
    }
  }
  for (int index = 0; index < KERNEL_FLAG_COUNT; index++)
    if (!takes_process(command) && !command->reads_events && line.kernel.values[index])
      die("%s takes no kernel flag; 'sigmakin %s --help' lists the flags", command->name,
          command->name);
  if (takes_process(command) && !line.kernel.values[KERNEL_PROCESS])
    die("%s needs a process, as in --process 'g g > t t~'", command->name);
  if (command->collides && line.process_flags > 1)
    die("%s takes one --process: sum with labels such as j and l+, or run each by itself",
        command->name);
  if (command->file && !arguments->file)
    die("%s needs %s", command->name, command->file);
  return line.kernel;
}

int main(int argc, char **argv) {
  program_start("sigmakin");
  if (argc < 2)
    die("no command given; 'sigmakin --help' lists the commands");
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
    print_overview();
    succeed();
  }
  if (strcmp(argv[1], "--version") == 0) {
    print_version();
    succeed();
  }
  signal(SIGXFSZ, SIG_IGN); /* so that a limit on file sizes gets a message, as a full disk does */
  const Command *command = find_command(argv[1]);
  watcher_start();
  ranks_start(argc, argv);
  if (!command->collides && ranks_world().count > 1)
    die("%s runs as one process: start it without mpirun, or set SIGMAKIN_MPI=off to run each rank "
        "as a job of its own",
        command->name);
  FlagValue flag_values[argc];
  CommandArguments arguments = {.flag_values = flag_values};
  KernelChoice kernel = parse(command, argc - 1, argv + 1, &arguments);
  const GpuFlag gpu_flag = kernel_gpu_flag(&kernel);
  if (!kernel.values[KERNEL_BACKEND] && gpu_flag.name)
    kernel.values[KERNEL_BACKEND] = gpu_flag.backend ? gpu_flag.backend : "cuda";
  devices_spread(&kernel);
  arguments.kernel = kernel;
  if (command->collides || command->reads_events || command->untuned)
    progress_log_stage("planning", 0);
  if (!command->run) {
    command->run_without_plan(&arguments);
    succeed();
  }
  if (command->untuned)
    kernel.values[KERNEL_TUNINGS] = "off";

  sk_plan *plan;
  sk_error error;
  require(kernel_plan(&kernel, &plan, &error), &error);
  print_plan_warnings(plan);
  command->run(plan, &arguments);
  sk_plan_destroy(plan);
  succeed();
}
