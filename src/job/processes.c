#include "job/processes.h"

#include "job/lines.h"
#include "model/ufo/ufo.h"
#include "system/files.h"

#include <ctype.h>
#include <string.h>

/* ---- The model */

static bool has_model_files(Arena *arena, const char *name) {
  const char *dash = strrchr(name, '-');
  struct stat status;
  return stat(formatted(arena, "%s/particles.py", name), &status) == 0 ||
         (dash &&
          stat(formatted(arena, "%.*s/particles.py", (int)(dash - name), name), &status) == 0);
}

static void open_model(Report *report, const Launch *launch, const char *folder,
                       JobProcesses *processes) {
  Arena *arena = report->arena;
  /* MadGraph's sm has its restriction whatever the card says, which ours has only by this name. */
  const char *name = !launch->model || is_among(launch->model, "sm") ? "sm-default" : launch->model;
  if (is_among(name, "mssm mssm-*")) /* its name up to MadGraph 2.4 */
    name = formatted(arena, "MSSM_SLHA2%s", name + strlen("mssm"));
  sk_error error;
  sk_status status = model_open(name, &processes->model, &error);
  if (status != SK_OK && is_among(name, "sm-* loop_sm loop_sm-* heft heft-*")) {
    char *lower = formatted(arena, "%s", name);
    for (char *c = lower; *c; c++)
      *c = (char)tolower((unsigned char)*c);
    status = model_open(name = lower, &processes->model, &error);
  }
  static const char *const places[] = {"", "models/"};
  for (int k = 0; k < 2 && status != SK_OK; k++) {
    const char *beside = formatted(arena, "%s/%s%s", folder, places[k], name);
    if (has_model_files(arena, beside))
      status = model_open(name = beside, &processes->model, &error);
  }
  processes->model_name = name;
  if (status == SK_OK)
    return;
  processes->model = NULL;
  report_problem(report, launch->model_where, "%s%s", error.message,
                 strstr(error.message, "was not found")
                     ? ". MadGraph's own models are in its folder 'models', and most others at "
                       "https://feynrules.irmp.ucl.ac.be/wiki/ModelDatabaseMainPage"
                     : "");
}

/* ---- The commands */

/* MadGraph settles whether p and j hold the b quark when it imports the model, also for earlier
 * definitions, and no card changes that. So they are defined in full at that point. */
static void settle_partons(JobProcesses *processes, Text *text) {
  const Model *model = processes->model;
  ProcessList *list = &processes->list;
  for (const ModelLabel *own = model->labels; own < model->labels + model->label_count; own++) {
    const size_t length = strlen(own->name);
    const Label *usual = labels_find(list->defaults, own->name, length);
    const Label *now = labels_find(list->labels, own->name, length);
    if (!own->partons || !usual || !now)
      continue;
    Text definition = {.arena = list->arena};
    text_add(&definition, "define %s =", own->name);
    for (int id = 0; id < model->particle_count; id++) {
      const Label *label = model->particles[id].role == ROLE_BOTTOM ? usual : now;
      if (particle_set_has(&label->particles, id))
        text_add(&definition, " %s", model->particles[id].name);
    }
    if (process_list_run(list, definition.data, NULL) == SK_OK)
      text_add(text, "%s; ", definition.data);
  }
}

void processes_read(Report *report, const Launch *launch, const char *folder,
                    JobProcesses *processes) {
  *processes = (JobProcesses){0};
  open_model(report, launch, folder, processes);
  if (!processes->model)
    return;
  const Parameters parameters = parameters_default(processes->model);
  const ParameterSet zeros = parameters_zeros(&parameters);
  processes->list = process_list_start(report->arena, processes->model, &zeros);
  Text text = {.arena = report->arena};
  bool is_settled = false, has_failed = false;
  for (int k = 0; k < launch->commands.count; k++) {
    const ProcessCommand *command = &launch->commands.at[k];
    if (!command->precedes_model && !is_settled)
      settle_partons(processes, &text);
    is_settled = !command->precedes_model;
    sk_error error;
    if (process_list_run(&processes->list, command->text, &error) == SK_OK) {
      text_add(&text, "%s; ", command->text);
    } else if (!command->precedes_model) { /* MadGraph drops a label that the new model lacks */
      report_problem(report, command->where, "%s", error.message);
      has_failed = true;
    }
  }
  for (int k = 0; k < processes->list.processes.count; k++) {
    const ListedProcess *process = &processes->list.processes.at[k];
    if (process->syntax.reactions->incoming == 2)
      continue;
    report_problem(report, NULL, "'%s' is a decay, which has no events: see 'sigmakin width'",
                   process->text);
    has_failed = true;
  }
  if (has_failed || !text.length) {
    processes->list.processes.count = 0;
    return;
  }
  text.data[text.length - strlen("; ")] = '\0';
  processes->text = text.data;
  Text title = {.arena = report->arena};
  process_list_spell(&processes->list, &title);
  processes->title = title.data;
}

/* ---- What they hold */

ParticleSet processes_incoming(const JobProcesses *processes, int side) {
  ParticleSet all = {0};
  for (int k = 0; k < processes->list.processes.count; k++) {
    const ParticleSet own = syntax_choices(processes->list.processes.at[k].syntax.reactions, side);
    particle_set_add_all(&all, &own);
  }
  return all;
}

bool has_role(const Model *model, ParticleSet particles, unsigned roles) {
  for (int id = -1; particle_set_next(&particles, &id);)
    if (roles & ROLE_BIT(model->particles[id].role))
      return true;
  return false;
}

int processes_most_outgoing(const JobProcesses *processes, unsigned roles, bool with_decays) {
  int most = 0;
  for (int k = 0; k < processes->list.processes.count; k++) {
    const Syntax *syntax = &processes->list.processes.at[k].syntax;
    int count = 0;
    /* One decay may serve for several parents, so its products count twice. */
    const Reaction *end = syntax->reactions + (with_decays ? syntax->count : 1);
    for (const Reaction *r = syntax->reactions; r < end; r++)
      for (int leg = r->incoming; leg < r->count; leg++)
        count += has_role(processes->model, syntax_choices(r, leg), roles) * (3 - r->incoming);
    most = count > most ? count : most;
  }
  return most;
}

bool processes_are_polarised(const JobProcesses *processes) {
  for (int k = 0; k < processes->list.processes.count; k++)
    if (strchr(processes->list.processes.at[k].text, '{'))
      return true;
  return false;
}

bool processes_have_decays(const JobProcesses *processes) {
  for (int k = 0; k < processes->list.processes.count; k++)
    if (processes->list.processes.at[k].syntax.count > 1)
      return true;
  return false;
}

static bool overlap(ParticleSet a, ParticleSet b) {
  for (int id = -1; particle_set_next(&a, &id);)
    if (particle_set_has(&b, id))
      return true;
  return false;
}

/* Whether the legs that `large` has beyond those of `small` are all jets. */
static bool adds_only_jets(const Model *model, const Reaction *small, const Reaction *large) {
  bool is_used[MAX_LEGS] = {false};
  for (int leg = 0; leg < large->count; leg++) {
    const ParticleSet choices = syntax_choices(large, leg);
    if (has_role(model, choices, PARTON_ROLES))
      continue;
    int partner = 0;
    while (partner < small->count &&
           (is_used[partner] || !overlap(choices, syntax_choices(small, partner))))
      partner++;
    if (partner == small->count)
      return false;
    is_used[partner] = true;
  }
  return true;
}

static bool has_jet_multiplicities(const ProcessList *list) {
  const Reaction *smallest = list->processes.at[0].syntax.reactions;
  int most = 0;
  for (int k = 0; k < list->processes.count; k++) {
    const Reaction *core = list->processes.at[k].syntax.reactions;
    smallest = core->count < smallest->count ? core : smallest;
    most = core->count > most ? core->count : most;
  }
  for (int k = 0; k < list->processes.count && most > smallest->count; k++) {
    const Reaction *core = list->processes.at[k].syntax.reactions;
    if (core->count == most && adds_only_jets(list->model, smallest, core))
      return true;
  }
  return false;
}

/* ---- Defaults */

/* `assignments` is like "lpp1 0 lpp2 0". */
static void set_defaults(Report *report, RunSettings *settings, const char *assignments) {
  const Pieces words = words_split(report->arena, assignments);
  for (int k = 0; k + 1 < words.count; k += 2)
    run_settings_set(report, settings, words.at[k], words.at[k + 1], NULL);
}

static void set_beam_defaults(Report *report, const JobProcesses *processes,
                              RunSettings *settings) {
  const Model *model = processes->model;
  Arena *arena = report->arena;
  bool has_parton = false, has_bottom = false, is_lepton[2];
  for (int side = 0; side < 2; side++) {
    const ParticleSet beam = processes_incoming(processes, side);
    has_parton |= has_role(model, beam, PARTON_ROLES | ROLE_BIT(ROLE_PHOTON));
    has_bottom |= has_role(model, beam, ROLE_BIT(ROLE_BOTTOM));
    is_lepton[side] = has_role(model, beam, ROLE_BIT(ROLE_CHARGED_LEPTON));
  }
  if (has_parton)
    set_defaults(report, settings, has_bottom ? "maxjetflavor 5" : "asrwgtflavor 4");
  if (has_parton && (is_lepton[0] || is_lepton[1]))
    set_defaults(report, settings, is_lepton[0] ? "lpp1 0 ebeam1 1000" : "lpp2 0 ebeam2 1000");
  else if (is_lepton[0] || is_lepton[1])
    set_defaults(report, settings, "lpp1 0 lpp2 0 ebeam1 500 ebeam2 500 use_syst False");
  for (int side = 1; side <= 2; side++) {
    const ParticleSet beam = processes_incoming(processes, side - 1);
    const Particle *first = &model->particles[particle_set_first(&beam)];
    if (first->role == ROLE_OTHER && first->spin == SPIN_VECTOR && first->colours == 1)
      set_defaults(report, settings, formatted(arena, "lpp%d 3 pdlabel%d eva", side, side));
    if (first->role == ROLE_NEUTRINO)
      set_defaults(report, settings,
                   formatted(arena, "lpp%d 0 ebeam%d 1000 polbeam%d %d", side, side, side,
                             first->pdg > 0 ? -100 : 100));
  }
}

static void set_merging_defaults(Report *report, RunSettings *settings) {
  set_defaults(report, settings, "ickkw 1 xqcut 30 drjj 0 drjl 0");
  run_settings_set(report, settings, "systematics_arguments",
                   formatted(report->arena, "%s --alps=0.5,1,2",
                             setting_named(settings, "systematics_arguments")->text),
                   NULL);
}

static void set_merged_particles(Report *report, const Model *model, RunSettings *settings) {
  Text coloured = {.arena = report->arena};
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (p->colours > 1 && p->pdg > 0)
      text_add(&coloured, "%d ", p->pdg);
  if (coloured.length)
    run_settings_set(report, settings, "pdgs_for_merging_cut", coloured.data, NULL);
}

RunSettings processes_defaults(Report *report, const JobProcesses *processes) {
  RunSettings settings = run_settings_default(report);
  const ProcessList *list = &processes->list;
  if (!list->processes.count)
    return settings;
  set_beam_defaults(report, processes, &settings);
  if (has_jet_multiplicities(list))
    set_merging_defaults(report, &settings);
  set_merged_particles(report, processes->model, &settings);
  for (int k = 0; k < list->processes.count; k++)
    if (reaction_has_squared_orders(list->processes.at[k].syntax.reactions))
      set_defaults(report, &settings,
                   "use_syst False systematics_program none dynamical_scale_choice 3");
  return settings;
}
