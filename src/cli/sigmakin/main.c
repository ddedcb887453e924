/* The sigmakin program: the table of its commands, and the dispatch to them. */
#include "cli/common/devices.h"
#include "cli/common/help.h"
#include "cli/common/program.h"
#include "cli/common/progress_log.h"
#include "cli/common/ranks.h"
#include "cli/common/watcher.h"
#include "cli/sigmakin/commands.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  const char *name, *summary, *details;
  const char *file;     /* what its operand is; NULL if it takes none */
  const char *word;     /* stands for the operand in the usage, if FILE does not */
  OptionScope scope;    /* selects its flags from the table of options */
  bool reads_events;    /* whether it finds the processes in its file */
  bool file_or_process; /* whether its operand takes the place of --process */
  bool untuned;         /* whether its plan ignores any tuning file */
  bool collides;        /* whether it makes a collision instead of a plan, and runs on all ranks */
  void (*run)(sk_plan *plan, const CommandArguments *arguments);
  void (*run_without_plan)(const CommandArguments *arguments); /* instead of `run` */
} Command;

#define SOME_CUTS                                                                                  \
  "Cuts include ptj, etaj, drjj, mmjj, pta, etaa, dral, ptl, etal, drll, drjl and mmll.\n"

static const Command commands[] = {
    {.name = "run",
     .scope = IN_RUN,
     .summary = "write the events of a MadGraph script or folder of cards",
     .details = "Does what MadGraph would for JOB, which is a script, a proc card or a folder of\n"
                "cards, and writes the events as generate does. Flags override the cards, and the\n"
                "cards override the defaults below.",
     .file = "a MadGraph script, or a folder with a proc card",
     .word = " JOB",
     .collides = true,
     .run_without_plan = command_run},
    {.name = "xsec",
     .scope = IN_XSEC,
     .summary = "integrate a cross section",
     .details =
         "Prints the cross section in pb. The process may have labels such as p, j, l+ and all.\n"
         "Several --process are summed, and one may be 'define v = w+ w- z'.\n" SOME_CUTS
         "It runs on all ranks of mpirun, and with --device all on every GPU.",
     .collides = true,
     .run_without_plan = command_xsec},
    {.name = "generate",
     .scope = IN_GENERATE,
     .summary = "write unweighted events to a Les Houches file",
     .details =
         "Writes --events N unweighted events to -o FILE, which appears whole or not at all.\n"
         "A run that was stopped resumes from FILE.checkpoint. The other flags are "
         "xsec's.\n" SOME_CUTS
         "It runs on all ranks of mpirun, and with --device all on every GPU.",
     .collides = true,
     .run_without_plan = command_generate},
    {.name = "reweight",
     .scope = IN_REWEIGHT,
     .summary = "add weights for other param cards to a Les Houches file",
     .details = "Copies FILE to -o FILE, and gives each event one more weight for each --card, or\n"
                "for each point of --reweight-card: its own, times the ratio of matrix elements.",
     .file = "a Les Houches event file",
     .reads_events = true,
     .run_without_plan = command_reweight},
    {.name = "pack",
     .scope = IN_PACK,
     .summary = "integrate once, and write an archive for the nodes of a farm",
     .details =
         "Writes an archive whose 'run.sh EVENTS SEED' makes ./events.lhe.gz on a node that\n"
         "has neither sigmakin nor a compiler. JOB is as for run, and takes the place of\n"
         "--process. The other flags are generate's.",
     .file = "a MadGraph script or folder",
     .word = " [JOB]",
     .file_or_process = true,
     .collides = true,
     .run_without_plan = command_pack},
    {.name = "merge",
     .scope = IN_MERGE,
     .summary = "join the Les Houches files of several jobs",
     .details =
         "Joins files that differ only in their seeds and numbers of events, and normalises\n"
         "all their weights anew. Other settings and a repeated seed are refused.",
     .file = "Les Houches event files",
     .word = " FILE...",
     .run_without_plan = command_merge},
    {.name = "width",
     .scope = IN_WIDTH,
     .summary = "compute a decay width and branching ratios",
     .details = "Prints the width of a decay in GeV, and with labels, as in 't > all all', each\n"
                "channel's share. A lone particle gives its total width, as Auto in a card does.",
     .run_without_plan = command_width},
    {.name = "eval",
     .scope = IN_EVAL,
     .summary = "print |M|^2 for each row of momenta in a file",
     .details = "Prints |M|^2 for each row of FILE, which is - for standard input. A row holds\n"
                "E px py pz in GeV for each particle, in the order of the process.",
     .file = "a file of momenta, or - for standard input",
     .run = command_eval},
    {.name = "explain",
     .scope = IN_EXPLAIN,
     .summary = "describe a process's kernel",
     .details = "Prints the kernel's schedule, operations and workspace, and for a GPU its\n"
                "registers and spills. Needs no GPU.",
     .run = command_explain},
    {.name = "emit",
     .scope = IN_EMIT,
     .summary = "print a process's kernel as C, CUDA or HIP source",
     .details = "Prints the kernel's C, CUDA or HIP source. Needs no GPU.",
     .run = command_emit},
    {.name = "export",
     .scope = IN_EXPORT,
     .summary = "write a process's kernel as source files that stand alone",
     .details = "Writes NAME.h, and NAME.c for cpu or NAME.cu for cuda, into DIR. They need no\n"
                "part of sigmakin and no compiler at run time. Files that exist are not replaced.",
     .file = "a folder to write to",
     .word = " DIR",
     .run = command_export},
    {.name = "umami",
     .scope = IN_UMAMI,
     .summary = "write a library with MadGraph7's interface for matrix elements",
     .details =
         "Writes a shared library with the UMAMI interface, for cpu or cuda, and a JSON file with\n"
         "its diagrams, helicities and colour flows. It needs no compiler when it runs.",
     .run = command_umami},
    {.name = "tune",
     .scope = IN_TUNE,
     .summary = "time a process's kernels, and keep the fastest for later runs",
     .details =
         "Times kernels with other schedules, block shapes, chunks and register caps, checks\n"
         "their values, and stores the fastest in a file. Later runs with the same kernel\n"
         "flags use it. The machine should be otherwise idle.",
     .untuned = true,
     .run = command_tune},
    {.name = "card",
     .scope = IN_CARD,
     .summary = "print the parameters that a param card gives",
     .details = "Prints the inputs that --card FILE would use, and what is derived from them.\n"
                "FILE is an SLHA param card, or an LHE file with one in its header.",
     .file = "a param card",
     .run_without_plan = command_card},
    {.name = "model",
     .scope = IN_MODEL,
     .summary = "list a model's particles, parameters and orders, or write its card",
     .details = "Lists the particles, parameters and coupling orders of MODEL, which is sm, a UFO\n"
                "folder, or a name in $SIGMAKIN_MODEL_PATH. A restriction may follow after a dash.",
     .file = "a model, such as sm or the path of a UFO folder",
     .word = " MODEL",
     .run_without_plan = command_model},
    {0}};

static void print_overview(void) {
  puts("Usage: sigmakin COMMAND --process P [FLAG]...\n"
       "       sigmakin run|pack SCRIPT|FOLDER [-o FILE] [FLAG]...\n"
       "       sigmakin reweight FILE --card FILE [--card FILE]... -o FILE [FLAG]...\n"
       "       sigmakin merge FILE... -o FILE\n"
       "       sigmakin card FILE [--model MODEL] [--json]\n"
       "       sigmakin model MODEL [--card FILE] [--json | -o FILE]\n"
       "       sigmakin --help | --version\n"
       "\n"
       "Cross sections, events and matrix elements of tree-level processes.\n");
  for (const Command *command = commands; command->name; command++)
    printf("  %-9s %s\n", command->name, command->summary);
  puts("\n'sigmakin COMMAND --help' lists a command's flags.\n"
       "Example: sigmakin explain --process 'g g > t t~ g'");
}

static bool takes_process(const Command *command) {
  return !command->reads_events && option_row(command->scope, OPTION_PROCESS);
}

static bool takes_kernel_flags(const Command *command) {
  return command->scope & IN_PLANNING;
}

static void print_usage(const Command *command) {
  const char *operand = command->word ? command->word : " FILE";
  printf("Usage: sigmakin %s%s [FLAG]...%s\n\n%s\n", command->name,
         takes_process(command) && !command->file_or_process ? " --process P" : "",
         command->file ? operand : "", command->details);
  if (takes_kernel_flags(command))
    puts("A flag that only a GPU takes makes cuda or hip the default back end.");
  putchar('\n');
  print_flags(command->scope);
}

static const Command *find_command(const char *name) {
  for (const Command *command = commands; command->name; command++)
    if (strcmp(command->name, name) == 0)
      return command;
  die("unknown command '%s'; 'sigmakin --help' lists the commands", name);
}

/* What a user who typed one word too many most likely meant. */
static const char *hint_for_extra(const Command *command, int previous_flag, const char *word) {
  if (command->reads_events)
    return "; each card needs its own --card";
  if (previous_flag == OPTION_CUT && strchr(word, '='))
    return "; each cut needs its own --cut";
  return takes_process(command) ? "; a process needs quotes, as in --process 'g g > t t~'" : "";
}

static void check_arguments(const Command *command, const CommandArguments *arguments) {
  const Flags *flags = &arguments->flags;
  if (command->file_or_process) {
    if (!arguments->file == !flags->values[OPTION_PROCESS])
      die("%s needs either %s or --process, which takes quotes, as in --process 'g g > t t~'",
          command->name, command->file);
    return;
  }
  FOR_EACH_OPTION(row, command->scope) {
    if (row->required && !flags->values[row->id])
      die("%s needs %s", command->name, row->required);
  }
  if (command->file && !arguments->file)
    die("%s needs %s", command->name, command->file);
}

/* `argv` starts at the command's name. `files` has room for `argc` operands. */
static CommandArguments parse(const Command *command, int argc, char **argv, const char **files) {
  CommandLine line;
  command_line_start(&line, command->scope, argc, argv);
  const char *operand = NULL, **end = files;
  for (int id, previous = FLAG_END; (id = command_line_next(&line, &operand)) != FLAG_END;
       previous = id) {
    if (id == FLAG_BAD && !takes_kernel_flags(command))
      die("%s; %s takes no kernel flag, and 'sigmakin %s --help' lists its flags", line.problem,
          command->name, command->name);
    if (id == FLAG_BAD)
      die("%s; 'sigmakin %s --help' lists the flags", line.problem, command->name);
    if (id == OPTION_HELP) {
      print_usage(command);
      succeed();
    }
    if (id == FLAG_OPERAND) {
      if (!command->file || (end > files && command->scope != IN_MERGE))
        die("unexpected argument '%s'%s", operand, hint_for_extra(command, previous, operand));
      *end++ = operand;
    }
  }
  *end = NULL;
  return (CommandArguments){.flags = line.flags,
                            .file = *files,
                            .files = files,
                            .json = line.flags.values[OPTION_JSON] != NULL};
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
  const char *files[argc];
  CommandArguments arguments = parse(command, argc - 1, argv + 1, files);
  check_arguments(command, &arguments);
  if (command->collides || command->reads_events || command->scope == IN_WIDTH)
    flags_join(&arguments.flags, OPTION_PROCESS, "\n;");
  const GpuFlag gpu_flag = kernel_gpu_flag(&arguments.flags);
  if (!arguments.flags.values[OPTION_BACKEND] && gpu_flag.name)
    arguments.flags.values[OPTION_BACKEND] = gpu_flag.backend ? gpu_flag.backend : "cuda";
  devices_spread(&arguments.flags);
  if (command->collides || command->reads_events || command->untuned)
    progress_log_stage("planning", 0);
  if (!command->run) {
    command->run_without_plan(&arguments);
    succeed();
  }
  Flags kernel = arguments.flags;
  if (command->untuned)
    kernel.values[OPTION_TUNINGS] = "off";

  sk_plan *plan;
  sk_error error;
  require(kernel_plan(&kernel, &plan, &error), &error);
  print_plan_warnings(plan);
  command->run(plan, &arguments);
  sk_plan_destroy(plan);
  succeed();
}
