#include "job/script.h"

#include "job/lines.h"
#include "process/commands.h"

#include <string.h>
#include <strings.h>

enum { MOST_LAUNCHES = 1000, NO_OUTPUT = -1 };

/* The options of MadGraph's "set" that change neither the diagrams' sum nor the events. */
static const char idle_options[] =
    "group_subprocesses stdout_level *_compiler f2py_compiler_py? loop_* nb_core run_mode "
    "cluster_* automatic_html_opening auto_update auto_convert_model *_path lhapdf lhapdf_py? "
    "crash_on_error timeout notification_center text_editor web_browser eps_viewer "
    "nlo_mixed_expansion low_mem_multicore_nlo_generation max_npoint_for_channel max_t_for_channel "
    "output_dependencies acknowledged_v3.1_syntax include_lepton_initiated_processes olp fastjet "
    "ninja collier golem samurai pjfry pineappl applgrid amcfast emela";

typedef struct {
  Report *report;
  const char *where;
  Edits cards;
  Launch next;      /* as the commands so far define it */
  Launches outputs; /* each with its cards as the last launch has left them */
  Launches launches;
  int output;      /* the one that holds the present processes, or NO_OUTPUT */
  bool is_editing; /* the lines are the answers to the questions of the last launch */
  int edited;      /* that launch's output */
  bool has_quit;
} Script;

static Launch copy_launch(Arena *arena, const Launch *launch) {
  Launch copy = *launch;
  copy.commands.at = NULL;
  copy.commands.count = copy.commands.capacity = 0;
  copy.edits = (Edits){0};
  for (int k = 0; k < launch->commands.count; k++)
    PUSH(arena, copy.commands, launch->commands.at[k]);
  for (int k = 0; k < launch->edits.count; k++)
    PUSH(arena, copy.edits, launch->edits.at[k]);
  return copy;
}

static bool has_process(const Launch *launch) {
  for (int k = 0; k < launch->commands.count; k++)
    if (command_process(launch->commands.at[k].text))
      return true;
  return false;
}

/* ---- Outputs and launches */

static void finish_launch(Script *script) {
  Arena *arena = script->report->arena;
  if (script->is_editing)
    PUSH(arena, script->launches, copy_launch(arena, &script->outputs.at[script->edited]));
  script->is_editing = false;
}

static bool add_output(Script *script, const char *name) {
  Report *report = script->report;
  if (!has_process(&script->next)) {
    report_problem(report, script->where, "a process is needed, as in 'generate p p > t t~'");
    return false;
  }
  Launch output = copy_launch(report->arena, &script->next);
  output.name = name;
  output.edits = (Edits){0};
  for (int k = 0; k < script->cards.count; k++)
    PUSH(report->arena, output.edits, script->cards.at[k]);
  for (int k = 0; k < script->next.edits.count; k++)
    PUSH(report->arena, output.edits, script->next.edits.at[k]);
  script->output = script->outputs.count;
  PUSH(report->arena, script->outputs, output);
  return true;
}

/* Returns the last part of the first word that is no flag, nor a flag's value, or NULL. */
static const char *folder_among(Pieces words, int first) {
  for (int k = first; k < words.count; k++) {
    char *word = words.at[k];
    if (*word == '-') {
      k += is_among(word, "-n --name -s --laststep");
      continue;
    }
    for (char *end = strchr(word, '\0'); end > word + 1 && end[-1] == '/';)
      *--end = '\0';
    return strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
  }
  return NULL;
}

static void run_output(Script *script, Pieces words) {
  if (words.count > 1 && is_among(words.at[1], "standalone standalone_* pythia8 madweight matrix "
                                               "matchbox matchbox_* aloha"))
    report_problem(script->report, script->where,
                   "'output %.40s' makes code and no events: see 'sigmakin export'", words.at[1]);
  const bool has_format = words.count > 1 && is_among(words.at[1], "madevent madevent_*");
  add_output(script, folder_among(words, 1 + has_format));
}

static void run_launch(Script *script, Pieces words) {
  const char *name = folder_among(words, 1);
  int output = script->output;
  for (int k = 0; name && k < script->outputs.count; k++)
    if (script->outputs.at[k].name && strcmp(script->outputs.at[k].name, name) == 0)
      output = k;
  if (output == NO_OUTPUT && name && !has_process(&script->next)) {
    report_problem(script->report, script->where,
                   "'%.100s' is no output of this script: run that folder itself, or put its "
                   "'generate' here",
                   name);
    script->has_quit = true;
    return;
  }
  if (output == NO_OUTPUT && !add_output(script, name))
    return;
  script->edited = output == NO_OUTPUT ? script->output : output;
  script->is_editing = true;
  Launch *launch = &script->outputs.at[script->edited];
  for (int k = 1; k < words.count; k++) {
    if (is_among(words.at[k], "-i --interactive"))
      report_problem(script->report, script->where,
                     "MadEvent's own shell is not supported: use 'launch' without %s", words.at[k]);
    if (strcmp(words.at[k], "-M") == 0 || is_among(words.at[k], "--madspin")) {
      launch->madspin = SWITCH_ON;
      launch->madspin_where = script->where;
    }
  }
}

/* ---- The model and the processes */

/* Definitions outlast the processes, and the model too. */
static void drop_processes(Script *script) {
  int kept = 0;
  for (int k = 0; k < script->next.commands.count; k++)
    if (!command_process(script->next.commands.at[k].text))
      script->next.commands.at[kept++] = script->next.commands.at[k];
  script->next.commands.count = kept;
}

static void run_import(Script *script, Pieces words) {
  int place = words.count > 1 && is_among(words.at[1], "model") ? 2 : 1;
  while (place < words.count && is_among(words.at[place], "--modelname -modelname"))
    place++;
  script->output = NO_OUTPUT;
  if (place == words.count) {
    report_problem(script->report, script->where, "import needs a model, as in 'import model sm'");
  } else if (place == 1 && is_among(words.at[1], "model_v4 proc_v4 command banner")) {
    report_problem(script->report, script->where,
                   "'import %s' is not supported, only 'import model' with a UFO model",
                   words.at[1]);
  } else {
    script->next.model = words.at[place];
    script->next.model_where = script->where;
    drop_processes(script);
    for (int k = 0; k < script->next.commands.count; k++)
      script->next.commands.at[k].precedes_model = true;
  }
}

/* A process may be followed by flags. Those that are known only speed MadGraph up. */
static void run_process_command(Script *script, char *command) {
  if (command_after(command, "generate")) {
    if (script->output == NO_OUTPUT && has_process(&script->next))
      report_warning(script->report, script->where,
                     "as in MadGraph, 'generate' drops the processes before it: 'add process' "
                     "keeps them");
    drop_processes(script);
  }
  char *flags = command_process(command) ? strstr(command, " --") : NULL;
  if (flags && is_among(trimmed(flags), "--no_warning=duplicate --optimize"))
    *flags = '\0';
  if (command_process(command))
    script->output = NO_OUTPUT;
  PUSH(script->report->arena, script->next.commands,
       (ProcessCommand){.text = command, .where = script->where});
}

/* Returns false if "set" is followed by none of MadGraph's own options. */
static bool set_option(Script *script, Pieces words) {
  if (words.count < 2)
    return false;
  const char *name = words.at[1];
  const int place = words.count > 2 && strcmp(words.at[2], "=") == 0 ? 3 : 2;
  const char *value = words.count > place ? words.at[place] : "True";
  if (is_among(name, "complex_mass_scheme zerowidth_tchannel")) {
    const bool on = is_among(value, "true t .true. 1 on");
    if (!on && !is_among(value, "false f .false. 0 off"))
      report_problem(script->report, script->where, "%s takes True or False, not '%.40s'", name,
                     value);
    if (is_among(name, "complex_mass_scheme"))
      script->next.complex_masses = on;
    else
      script->next.keeps_widths = !on;
  } else if (is_among(name, "gauge")) {
    if (!is_among(value, "unitary"))
      report_warning(script->report, script->where,
                     "the gauge stays unitary, which matters only for a part of the diagrams");
  } else if (is_among(name, "ignore_six_quark_processes default_unset_couplings ewscheme")) {
    if (!is_among(value, "false 99 external"))
      report_problem(script->report, script->where, "'set %s %.40s' is not supported", name, value);
  } else {
    return is_among(name, idle_options);
  }
  return true;
}

/* ---- The answers to the questions of a launch */

static bool set_switch(Script *script, Launch *launch, const char *word) {
  const char *equals = strchr(word, '=');
  const bool on = equals && !is_among(equals + 1, "off false");
  if (is_among(word, "madspin=*")) {
    launch->madspin = on ? SWITCH_ON : SWITCH_OFF;
    launch->madspin_where = script->where;
  } else if (is_among(word, "reweight=*")) {
    launch->reweight = on ? SWITCH_ON : SWITCH_OFF;
  } else if (is_among(word, "shower=* detector=* analysis=* pythia=* pythia8=* pgs=* delphes=* "
                            "madanalysis*=* rivet=*")) {
    if (on)
      report_warning(script->report, script->where,
                     "%.40s is passed over: run that program on the event file", word);
  } else {
    return is_among(word, "order=LO fixed_order=off");
  }
  return true;
}

/* Several may share a line, as in "shower=OFF madspin = OFF". */
static bool set_switches(Script *script, Launch *launch, const char *command) {
  char *packed = formatted(script->report->arena, "%s", command), *end = packed;
  for (const char *c = command; *c; c++)
    if (*c != ' ' || (c[1] != ' ' && c[1] != '=' && end > packed && end[-1] != '='))
      *end++ = *c;
  *end = '\0';
  const Pieces words = words_split(script->report->arena, packed);
  for (int k = 0; k < words.count; k++)
    if (!set_switch(script, launch, words.at[k]))
      return false;
  return true;
}

static void run_answer(Script *script, Launch *launch, const char *command, Pieces words) {
  Report *report = script->report;
  const char *first = words.at[0], *rest = words_join(report->arena, words, 1);
  if (is_among(first, "set compute_widths")) {
    if (!set_switches(script, launch, rest) || !*rest)
      PUSH(report->arena, launch->edits,
           (Edit){is_among(first, "set") ? EDIT_SET : EDIT_WIDTHS, rest, script->where});
  } else if (is_among(command, "0 done auto") || set_switches(script, launch, command) ||
             (is_among(first, "update") && !is_among(rest, "to_slha? missing"))) {
    return;
  } else if (is_among(command, "decay?* madspin 4")) {
    launch->madspin = SWITCH_ON;
    launch->madspin_where = script->where;
  } else if (is_among(command, "[1-9] pythia pythia8 pgs delphes")) {
    report_warning(report, script->where, "the choice '%s' from MadGraph's menu is passed over",
                   command);
  } else if (words.count == 1 || strpbrk(first, "/.")) {
    PUSH(report->arena, launch->edits, (Edit){EDIT_CARD, command, script->where});
  } else {
    report_problem(report, script->where, "the command '%.60s' is not supported", command);
  }
}

/* ---- Lines */

/* Returns false for a command that is not MadGraph's, and may be an answer to a launch. */
static bool run_main_command(Script *script, char *command, Pieces words) {
  const char *first = words.at[0];
  const bool is_process = command_process(command) || is_among(first, "define");
  if (is_process || is_among(first, "import output launch quit exit"))
    finish_launch(script);
  if (is_process)
    run_process_command(script, command);
  else if (is_among(first, "import"))
    run_import(script, words);
  else if (is_among(first, "output"))
    run_output(script, words);
  else if (is_among(first, "launch"))
    run_launch(script, words);
  else if (is_among(first, "quit exit"))
    script->has_quit = true;
  else if (is_among(first, "shell !* install open convert"))
    report_warning(script->report, script->where, "'%.100s' is not run", command);
  else
    return is_among(first, "display history help tutorial save check print_results") ||
           (is_among(first, "set") && set_option(script, words));
  return true;
}

static void run_command(Script *script, char *command, bool only_answers) {
  const Pieces words = words_split(script->report->arena, command);
  if (!only_answers && run_main_command(script, command, words))
    return;
  if (script->is_editing)
    run_answer(script, &script->outputs.at[script->edited], command, words);
  else if (only_answers || is_among(words.at[0], "set"))
    run_answer(script,
               script->output == NO_OUTPUT ? &script->next : &script->outputs.at[script->output],
               command, words);
  else
    report_problem(script->report, script->where, "the command '%.60s' is not supported", command);
}

static void run_lines(Script *script, const char *path, const char *text, bool only_answers) {
  Arena *arena = script->report->arena;
  const Pieces lines = lines_split(arena, text);
  for (int k = 0; k < lines.count && !script->has_quit; k++) {
    script->where = formatted(arena, "%s, line %d", path, k + 1);
    Text line = {.arena = arena};
    text_add(&line, "%s\n", lines.at[k]);
    while (k + 1 < lines.count && !strchr(lines.at[k], '#') &&
           is_among(trimmed(lines.at[k]), "*\\\\"))
      text_add(&line, "%s\n", lines.at[++k]);
    const Commands commands = commands_split(arena, line.data);
    for (int i = 0; i < commands.count && !script->has_quit; i++) {
      run_command(script, commands.at[i], only_answers);
      if (script->outputs.count > MOST_LAUNCHES || script->launches.count >= MOST_LAUNCHES) {
        report_problem(script->report, script->where, "a script may have %d launches",
                       MOST_LAUNCHES);
        script->has_quit = true;
      }
    }
  }
}

Launches script_read(Report *report, const char *path, const char *text, Edits cards) {
  Script script = {.report = report, .cards = cards, .output = NO_OUTPUT};
  run_lines(&script, path, text, false);
  finish_launch(&script);
  script.where = path;
  if (!script.launches.count && (has_process(&script.next) || !report->problems.count) &&
      (script.output != NO_OUTPUT || add_output(&script, NULL)))
    PUSH(report->arena, script.launches, script.outputs.at[script.output]);
  return script.launches;
}

void script_read_edits(Report *report, const char *path, const char *text, Edits *edits) {
  Script script = {.report = report, .next.edits = *edits, .output = NO_OUTPUT};
  run_lines(&script, path, text, true);
  *edits = script.next.edits;
  if (script.next.madspin == SWITCH_ON)
    PUSH(report->arena, *edits, (Edit){EDIT_MADSPIN_CARD, path, script.next.madspin_where});
}
