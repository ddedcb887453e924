#include "job/cards.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  Report *report;
  const char *folder;
  RunSettings defaults;
  Cards cards;
  const char *madspin_where; /* of a card for MadSpin, or NULL */
} Editor;

/* ---- "set" */

/* Each stands for pairs of a setting and its value, in which % is the shortcut's argument. */
static const struct {
  const char *names, *settings;
} shortcuts[] = {
    {"ebeam", "ebeam1 % ebeam2 %"},
    {"lpp", "lpp1 % lpp2 %"},
    {"lhc lcc", "lpp1 1 lpp2 1 ebeam1 %*500 ebeam2 %*500"},
    {"lep ilc", "lpp1 0 lpp2 0 ebeam1 %/2 ebeam2 %/2"},
    {"fixed_scale",
     "fixed_fac_scale True fixed_ren_scale True scale % dsqrt_q2fact1 % dsqrt_q2fact2 %"},
    {"pp", "lpp1 1 lpp2 1 nb_proton1 1 nb_proton2 1 nb_neutron1 0 nb_neutron2 0 mass_ion1 -1 "
           "mass_ion2 -1"}};

/* The cards and settings of the programs that MadGraph starts after the events are written. */
static const char later_programs[] =
    "pythia_card pythia8_card shower_card delphes_card pgs_card rivet_card madanalysis5_* "
    "madloop_card qcut showerkt simplepy8 mpi fast_rivet *:*";

static bool set_shortcut(Editor *editor, Pieces words, const char *where) {
  Report *report = editor->report;
  for (size_t k = 0; k < sizeof shortcuts / sizeof *shortcuts; k++) {
    if (!is_among(words.at[0], shortcuts[k].names))
      continue;
    if (words.count != 1 + (strchr(shortcuts[k].settings, '%') != NULL)) {
      report_problem(report, where, "'set %s' takes %s", words.at[0],
                     strchr(shortcuts[k].settings, '%') ? "one number" : "no value");
      return true;
    }
    const Pieces pairs = words_split(report->arena, shortcuts[k].settings);
    for (int i = 0; i < pairs.count; i += 2) {
      const char *value = pairs.at[i + 1];
      if (*value == '%')
        value = formatted(report->arena, "%s%s", words.at[1], value + 1);
      run_settings_set(report, &editor->cards.run, pairs.at[i], value, where);
    }
    return true;
  }
  return false;
}

static bool set_in_run_card(Editor *editor, Pieces words, const char *where) {
  Report *report = editor->report;
  RunSettings *run = &editor->cards.run;
  const char *name = words.at[0], *value = words_join(report->arena, words, 1);
  if (is_among(name, "no_parton_cut nocut no_cut")) {
    run_settings_remove_cuts(report, run, where);
    return true;
  }
  if (is_among(value, "default")) {
    const int row = run_settings_find(
        is_among(name, "pdlabel fixed_fac_scale") ? formatted(report->arena, "%s1", name) : name);
    value = row < 0 ? value : editor->defaults.at[row].text;
  }
  return run_settings_set(report, run, name, value, where);
}

/* "name=value" and "name = value" mean the same as "name value". */
static Pieces words_of_set(Arena *arena, const char *text) {
  char *copy = formatted(arena, "%s", text);
  char *equals = copy + strcspn(copy, "=[{'\"-");
  if (*equals == '=')
    *equals = ' ';
  return words_split(arena, copy);
}

static void apply_set(Editor *editor, const char *text, const char *where) {
  Report *report = editor->report;
  ParamCard *parameters = &editor->cards.parameters;
  Pieces words = words_of_set(report->arena, text);
  const bool is_for_run = words.count && is_among(words.at[0], "run_card");
  const bool is_for_parameters = words.count && is_among(words.at[0], "param_card");
  if (is_for_run || is_for_parameters)
    words = (Pieces){.at = words.at + 1, .count = words.count - 1};
  const char *first = words.count ? words.at[0] : "";
  if (is_for_run && is_among(first, "default")) {
    editor->cards.run = editor->defaults;
  } else if (is_for_parameters && is_among(first, "default")) {
    param_card_replace(parameters, NULL, NULL);
  } else if (!is_for_run && !is_for_parameters && is_among(first, later_programs)) {
    report_warning(report, where, "'set %.60s' is passed over: run that program on the event file",
                   text);
  } else if (is_among(first, "spinmode madspin_card")) {
    editor->madspin_where = where;
  } else if (is_among(first, "pbp pbpb cm_velocity")) {
    report_problem(report, where, "'set %s' is not supported", first);
  } else if (words.count && !is_for_parameters && set_shortcut(editor, words, where)) {
    return;
  } else if (words.count < 2 && !is_among(first, "no_parton_cut nocut no_cut")) {
    report_problem(report, where, "'set %.60s' needs a name and a value", text);
  } else if ((is_for_parameters || !set_in_run_card(editor, words, where)) &&
             (is_for_run || (parameters->model && !param_card_set(parameters, words, where)))) {
    /* MadGraph would go on, and give a result without the change that the user meant. */
    report_problem(report, where, "'%.60s' is no %s%s%s%s", first,
                   is_for_parameters ? "" : "setting of the run card",
                   is_for_run || is_for_parameters ? "" : ", and no ",
                   is_for_run ? "" : "parameter or block of ",
                   is_for_run ? "" : parameters->model->name);
  }
}

/* ---- Cards */

static const char *find_card(const Editor *editor, const char *path) {
  Arena *arena = editor->report->arena;
  const char *home = getenv("HOME");
  if (home && strncmp(path, "~/", 2) == 0)
    return formatted(arena, "%s%s", home, path + 1);
  const char *beside =
      formatted(arena, "%s%s%s", editor->folder, is_among(editor->folder, "*/") ? "" : "/", path);
  return access(path, F_OK) != 0 && access(beside, F_OK) == 0 ? beside : path;
}

/* Tells a card by its lines, as MadGraph does. Returns EDIT_CARD for one of another program. */
static EditKind kind_of_card(Arena *arena, const char *text) {
  const Pieces lines = lines_split(arena, text);
  bool has_launch = false, has_decay = false;
  for (int k = 0; k < lines.count; k++) {
    lines.at[k][strcspn(lines.at[k], "#!")] = '\0';
    const char *equals = strrchr(lines.at[k], '=');
    if (equals && is_among(trimmed(formatted(arena, "%s", equals + 1)), "nevents ebeam? lpp?"))
      return EDIT_RUN_CARD;
    const Pieces words = words_split(arena, lines.at[k]);
    if (!words.count)
      continue;
    if (is_among(words.at[0], "block"))
      return EDIT_PARAM_CARD;
    has_launch |= is_among(words.at[0], "launch");
    has_decay |= (is_among(words.at[0], "decay") && strchr(lines.at[k], '>')) ||
                 (words.count > 1 && is_among(words.at[1], "spinmode"));
  }
  return has_decay ? EDIT_MADSPIN_CARD : has_launch ? EDIT_REWEIGHT_CARD : EDIT_CARD;
}

static void take_card(Editor *editor, EditKind kind, const char *path, const char *text) {
  Cards *cards = &editor->cards;
  if (kind == EDIT_RUN_CARD)
    cards->run = run_settings_read(editor->report, path, text);
  else if (kind == EDIT_PARAM_CARD && cards->parameters.model)
    param_card_replace(&cards->parameters, path, text);
  else if (kind == EDIT_REWEIGHT_CARD)
    cards->reweight_card = path;
  else if (kind == EDIT_MADSPIN_CARD)
    editor->madspin_where = path;
}

/* A banner, or the header of an event file, has both the run card and the param card. */
static bool take_banner(Editor *editor, const char *path, const char *text) {
  const char *start = strcasestr(text, "<MGRunCard>");
  const char *end = start ? strcasestr(start, "</MGRunCard>") : NULL;
  if (end)
    take_card(editor, EDIT_RUN_CARD, path,
              formatted(editor->report->arena, "%.*s", (int)(end - start), start));
  const bool has_parameters = strcasestr(text, "<slha>");
  if (has_parameters)
    take_card(editor, EDIT_PARAM_CARD, path, NULL);
  return end || has_parameters;
}

static void apply_card(Editor *editor, const Edit *edit) {
  Report *report = editor->report;
  const bool is_named = edit->kind == EDIT_CARD;
  const char *path = is_named ? find_card(editor, edit->text) : edit->text;
  const char *text = lines_load(report, is_named ? edit->where : NULL, path);
  if (!text || (is_named && take_banner(editor, path, text)))
    return;
  const EditKind kind = is_named ? kind_of_card(report->arena, text) : edit->kind;
  if (kind != EDIT_CARD)
    take_card(editor, kind, path, text);
  else if (is_among(path, "*pythia* *py8* *shower* *delphes* *pgs* *madanalysis* *rivet* *.tcl "
                          "*.cmd *.cmnd"))
    report_warning(report, edit->where, "%s is passed over: run that program on the event file",
                   path);
  else
    report_problem(report, edit->where, "%s is no run card, param card or reweight card", path);
}

static void apply_switches(Editor *editor, const Launch *launch) {
  const char *madspin = editor->madspin_where ? editor->madspin_where : launch->madspin_where;
  if (madspin && launch->madspin != SWITCH_OFF)
    report_problem(editor->report, madspin,
                   "MadSpin is not run: put the decays in the process as a decay chain, as in "
                   "'p p > t t~, t > b w+', or give the option skip-madspin and run MadSpin on the "
                   "event file");
  if (launch->reweight == SWITCH_OFF)
    editor->cards.reweight_card = NULL;
  if (launch->reweight == SWITCH_ON && !editor->cards.reweight_card)
    report_problem(editor->report, NULL, "reweight=ON needs a line with a reweight card's path");
}

Cards cards_make(Report *report, const Launch *launch, const JobProcesses *processes,
                 const char *folder) {
  Editor editor = {.report = report,
                   .folder = folder,
                   .defaults = processes_defaults(report, processes),
                   .cards.parameters = {.report = report, .model = processes->model}};
  editor.cards.run = editor.defaults;
  for (int k = 0; k < launch->edits.count; k++) {
    const Edit *edit = &launch->edits.at[k];
    if (edit->kind == EDIT_SET)
      apply_set(&editor, edit->text, edit->where);
    else if (edit->kind != EDIT_WIDTHS)
      apply_card(&editor, edit);
    else if (processes->model)
      param_card_compute_widths(&editor.cards.parameters, words_split(report->arena, edit->text),
                                edit->where);
  }
  apply_switches(&editor, launch);
  return editor.cards;
}
