#include "job/options.h"

#include <math.h>
#include <string.h>

static void add_setting(Translation *translation, const char *option, const char *setting) {
  add_option(translation, option, text_of(translation, setting));
}

static void add_if_changed(Translation *translation, const char *option, const char *setting) {
  if (!setting_is_preset(translation->run, setting))
    add_setting(translation, option, setting);
}

static void add_switch(Translation *translation, const char *option, const char *setting) {
  if (!setting_is_preset(translation->run, setting))
    add_option(translation, option, number_of(translation, setting) != 0 ? "on" : "off");
}

static void refuse_if_changed(const Translation *translation, const char *setting,
                              const char *advice) {
  if (!setting_is_preset(translation->run, setting))
    refuse_setting(translation, setting, advice);
}

/* MadGraph changes these when it checks the card. */
static void make_consistent(Report *report, RunSettings *run) {
  if (setting_named(run, "ptgmin")->number > 0) {
    run_settings_set(report, run, "pta", "0", NULL);
    run_settings_set(report, run, "draj", "0", NULL);
  }
  if (setting_named(run, "xqcut")->number > 0) {
    run_settings_set(report, run, "drjj", "0", NULL);
    run_settings_set(report, run, "drjl", "0", NULL);
  }
  const RunSetting *factor = setting_named(run, "alpsfact");
  if (setting_named(run, "ickkw")->number > 0 && setting_named(run, "use_syst")->number != 0 &&
      factor->number != 1) {
    report_warning(report, factor->where, "as in MadGraph, use_syst makes alpsfact 1");
    run_settings_set(report, run, "alpsfact", "1", NULL);
  }
}

/* ---- The model */

static void add_model(Translation *translation, const Launch *launch, const ParamCard *card) {
  Arena *arena = translation->report->arena;
  add_option(translation, "model", translation->processes->model_name);
  if (launch->complex_masses)
    add_option(translation, "complex-mass-scheme", "on");
  else if (launch->keeps_widths)
    add_option(translation, "spacelike-widths", "kept");
  if (card->card)
    add_option(translation, "card", card->card);
  for (int k = 0; k < card->assignments.count && !is_overridden(translation, "card"); k++)
    PUSH(
        arena, translation->options,
        formatted(arena, "set=%s=%s", card->assignments.at[k].name, card->assignments.at[k].value));
}

/* ---- Cuts */

static void add_cut(Translation *translation, const char *name) {
  Arena *arena = translation->report->arena;
  const char *value = text_of(translation, name);
  value = is_among(value, "True") ? "true" : is_among(value, "False") ? "false" : value;
  PUSH(arena, translation->options, formatted(arena, "cut=%s=%s", name, value));
}

static unsigned roles_of_class(char letter, double jet_flavours) {
  if (letter == 'a' || letter == 'l')
    return ROLE_BIT(letter == 'a' ? ROLE_PHOTON : ROLE_CHARGED_LEPTON);
  if (jet_flavours != 4)
    return jet_flavours > 5 ? ~0U : PARTON_ROLES;
  return letter == 'b' ? ROLE_BIT(ROLE_BOTTOM) : PARTON_ROLES & ~ROLE_BIT(ROLE_BOTTOM);
}

/* A card lists cuts for particles of every class, and a collision warns of each that is idle. So
 * those are left out, unless the user has changed one that only misses decay products. */
static bool may_apply(const Translation *translation, const SettingRow *cut) {
  for (int k = 0; k < translation->overrides->count; k++)
    if (is_among(translation->overrides->at[k], "cut=*maxjetflavor* cut=*cut_decays*"))
      return true;
  const bool with_decays =
      number_of(translation, "cut_decays") != 0 || !setting_is_preset(translation->run, cut->name);
  for (const char *letter = cut->classes; *letter; letter++) {
    const unsigned roles = roles_of_class(*letter, number_of(translation, "maxjetflavor"));
    if (processes_most_outgoing(translation->processes, roles, with_decays) <
        1 + (letter[1] == *letter))
      return false;
  }
  return true;
}

static void add_cuts(Translation *translation) {
  static const struct {
    const char *name, *modified; /* a setting, and the cuts that it modifies */
  } modifiers[] = {{"cutuse", "ptj?m??"},
                   {"r0gamma", "ptgmin"},
                   {"xn", "ptgmin"},
                   {"epsgamma", "ptgmin"},
                   {"isoem", "ptgmin"},
                   {"dparameter", "ktdurham ptlund"},
                   {"pdgs_for_merging_cut", "ktdurham ptlund"},
                   {"mxx_only_part_antipart", "mxx_min_pdg"}};
  for (int row = 0; row < setting_row_count; row++) {
    const SettingRow *cut = &setting_rows[row];
    if (!setting_cuts(translation->run, row) || !may_apply(translation, cut))
      continue;
    add_cut(translation, cut->name);
    for (size_t k = 0; k < sizeof modifiers / sizeof *modifiers; k++)
      if (is_among(cut->name, modifiers[k].modified))
        add_cut(translation, modifiers[k].name);
  }
  add_cut(translation, "maxjetflavor");
  add_cut(translation, "cut_decays");
  if (processes_have_decays(translation->processes) ||
      !setting_is_preset(translation->run, "bwcutoff"))
    add_cut(translation, "bwcutoff");
}

/* ---- Scales and merging */

static const char *dynamic_scale(const Translation *translation) {
  static const char *const names[] = {"et", "ht", "ht/2", "sqrts"};
  const double choice = number_of(translation, "dynamical_scale_choice");
  if (choice >= 1 && choice <= 4)
    return names[(int)choice - 1];
  if (choice != -1)
    refuse_setting(translation, "dynamical_scale_choice", "use -1, 1, 2, 3 or 4");
  return "clustered";
}

/* Where a proton meets an elastic photon or a lepton's density, MadGraph answers the common setting
 * fixed_fac_scale, whatever its value, by fixing only the latter's scale. */
static bool has_fixed_factorisation(const RunSettings *run, int side) {
  const double own = fabs(setting_of_beam(run, "lpp", side)->number);
  const double other = fabs(setting_of_beam(run, "lpp", !side)->number);
  if (run->has_common_fixed_scale && fmin(own, other) == 1 && own != other)
    return own > 1;
  return setting_of_beam(run, "fixed_fac_scale", side)->number != 0;
}

static void add_scales(Translation *translation) {
  const RunSettings *run = translation->run;
  if (is_overridden(translation, "scale"))
    return;
  const char *fixed[2];
  int fixed_count = 0;
  for (int side = 0; side < 2; side++) {
    const bool is_fixed = has_fixed_factorisation(run, side);
    fixed[side] = is_fixed ? setting_of_beam(run, "dsqrt_q2fact", side)->text : "0";
    fixed_count += is_fixed;
  }
  const bool has_fixed_coupling = number_of(translation, "fixed_ren_scale") != 0;
  const char *usual = "0";
  if (has_fixed_coupling && fixed_count == 2 && number_of(translation, "ickkw") == 0) {
    add_option(translation, "scale", usual = text_of(translation, "scale"));
  } else {
    add_option(translation, "scale", dynamic_scale(translation));
    add_if_changed(translation, "scale-factor", "scalefact");
    if (has_fixed_coupling)
      add_setting(translation, "renormalisation-scale", "scale");
  }
  if (strcmp(fixed[0], fixed[1]) != 0)
    add_option(translation, "factorisation-scale",
               formatted(translation->report->arena, "%s,%s", fixed[0], fixed[1]));
  else if (fixed_count && strcmp(fixed[0], usual) != 0)
    add_option(translation, "factorisation-scale", fixed[0]);
}

static void add_clustering(Translation *translation) {
  const double merging = number_of(translation, "ickkw");
  if (merging != 0 && merging != 1)
    refuse_setting(translation, "ickkw", "use 1 for MLM, or 0 with ktdurham or ptlund for CKKW-L");
  if (merging == 1) {
    add_option(translation, "merging", "mlm");
    add_if_changed(translation, "alpsfact", "alpsfact");
    add_setting(translation, "asrwgtflavor", "asrwgtflavor");
    add_switch(translation, "pdfwgt", "pdfwgt");
  }
  const bool has_cut = number_of(translation, "xqcut") > 0;
  if (has_cut) {
    add_setting(translation, "xqcut", "xqcut");
    add_switch(translation, "auto-ptj-mjj", "auto_ptj_mjj");
  }
  add_option(translation, "flows", "madevent");
  add_if_changed(translation, "sde-strategy", "sde_strategy");
  if (merging != 1 && !has_cut && !strings_have(&translation->options, "scale=clustered"))
    return;
  add_option(translation, "least-factorisation-scale", "2");
  add_option(translation, "beam-scales", "madevent");
  const char *advice = "events are clustered only in MadEvent's default way";
  refuse_if_changed(translation, "ktscheme", advice);
  refuse_if_changed(translation, "chcluster", advice);
  refuse_if_changed(translation, "xmtcentral", advice);
  refuse_if_changed(translation, "d", advice);
}

/* ---- Weights and the file */

static void add_weights(Translation *translation, const Cards *cards) {
  if (number_of(translation, "use_syst") != 0) {
    add_option(translation, "systematics", "on");
    /* Without a program, MadGraph leaves in each event only what one needs to vary the scales. */
    if (is_among(text_of(translation, "systematics_program"), "none"))
      add_option(translation, "systematics-arguments", "--mur=1 --muf=1 --dyn=-1 --pdf=central");
    else if (*text_of(translation, "systematics_arguments"))
      add_setting(translation, "systematics-arguments", "systematics_arguments");
  }
  if (cards->reweight_card)
    add_option(translation, "reweight-card", cards->reweight_card);
  const char *norm = text_of(translation, "event_norm");
  if (is_among(norm, "sum unity"))
    add_option(translation, "event-norm", norm);
  else if (!is_among(norm, "average bias")) /* without a bias, the two are the same */
    refuse_setting(translation, "event_norm", "use average, sum or unity");
}

static void refuse_others(const Translation *translation) {
  const char *code = "sigmakin runs no code of the user's";
  refuse_if_changed(translation, "custom_fcts", code);
  if (!is_among(text_of(translation, "bias_module"), "none dummy"))
    refuse_setting(translation, "bias_module", "events are generated without a bias");
  if (!is_among(text_of(translation, "boost_event"), "false .false. f"))
    refuse_setting(translation, "boost_event", code);
  if (number_of(translation, "time_of_flight") >= 0)
    refuse_setting(translation, "time_of_flight",
                   "set it to -1, and let the shower displace the decays");
  if (processes_are_polarised(translation->processes) &&
      !is_among(text_of(translation, "me_frame"), "1,2 2,1"))
    refuse_setting(translation, "me_frame",
                   "helicities are in the rest frame of the incoming particles, 1, 2");
  if (number_of(translation, "gridpack") != 0)
    report_warning(translation->report, setting_named(translation->run, "gridpack")->where,
                   "gridpack has no effect: 'sigmakin run' writes the job's events, and 'sigmakin "
                   "pack' an archive for a farm");
}

JobOptions job_options_make(Report *report, const Launch *launch, const JobProcesses *processes,
                            const Cards *cards, const Strings *overrides) {
  RunSettings run = cards->run;
  make_consistent(report, &run);
  Translation translation = {report, processes, &run, overrides, {0}};
  add_model(&translation, launch, &cards->parameters);
  const Densities densities = beam_options_add(&translation);
  add_cuts(&translation);
  add_scales(&translation);
  add_clustering(&translation);
  add_weights(&translation, cards);
  refuse_others(&translation);
  for (int k = 0; k < overrides->count; k++)
    if (strncmp(overrides->at[k], "pdf=", strlen("pdf=")) != 0)
      PUSH(report->arena, translation.options, overrides->at[k]);
  return (JobOptions){translation.options, densities};
}
