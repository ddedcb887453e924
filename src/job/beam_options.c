#include "job/beam_options.h"

#include <math.h>
#include <string.h>

/* The sizes of the run card's lpp. */
enum { LPP_FIXED, LPP_PROTON, LPP_ELASTIC, LPP_ELECTRON, LPP_MUON };

/* The densities that MadEvent has built in. It does not take their alpha_s from the set, but runs
 * it at two loops from this value at MZ. The last one's runs at one loop, as its set's does. */
static const struct {
  const char *label, *set, *alpha_s_mz;
} built_in_sets[] = {{"nn23lo1", "NNPDF23_lo_as_0130_qed", "0.13"},
                     {"nn23lo", "NNPDF23_lo_as_0119_qed", "0.119"},
                     {"nn23nlo", "NNPDF23_nlo_as_0119_qed", "0.119"},
                     {"cteq6_m", "cteq6", "0.118"},
                     {"cteq6l1", "cteq6l1", NULL}};

typedef struct {
  int lpp;
  const char *particle, *density, *energy;
  const char *alpha_s_mz; /* NULL unless the density is built into MadEvent */
} JobBeam;

bool density_is_set(const char *density) {
  return !is_among(density, "none isronlyll iww");
}

const char *densities_option(Arena *arena, Densities densities) {
  if (strcmp(densities.of[0], densities.of[1]) != 0)
    return formatted(arena, "pdf=%s,%s", densities.of[0], densities.of[1]);
  return is_among(densities.of[0], "none") ? NULL : formatted(arena, "pdf=%s", densities.of[0]);
}

static void refuse_for_beam(const Translation *translation, const char *stem, int side,
                            const char *advice) {
  /* A card mostly has one pdlabel for both beams, which then gets one message. */
  const RunSetting *own = setting_of_beam(translation->run, stem, side);
  if (side == 0 || own->where != own[-1].where || strcmp(own->text, own[-1].text) != 0)
    refuse_setting(translation, formatted(translation->report->arena, "%s%d", stem, side + 1),
                   advice);
}

/* ---- Densities */

static const char *set_of_lhaid(const Translation *translation) {
  const RunSetting *id = setting_named(translation->run, "lhaid");
  if (strcmp(id->text, CMS_NUCLEAR_SET) == 0)
    refuse_setting(translation, "lhaid", "name the set with the option pdf");
  if (strcmp(id->text, CMS_PROTON_SET) != 0)
    return id->text;
  const bool has_bottom = number_of(translation, "maxjetflavor") >= 5;
  const char *set =
      has_bottom ? "NNPDF31_nnlo_as_0118_mc_hessian_pdfas" : "NNPDF31_nnlo_as_0118_nf_4_mc_hessian";
  report_warning(translation->report, id->where,
                 "%s is taken as %s, CMS's set for %d flavours since 2017: the option pdf names "
                 "another",
                 CMS_PROTON_SET, set, 4 + has_bottom);
  return set;
}

static void choose_hadron_set(const Translation *translation, int side, const char *given,
                              JobBeam *beam) {
  const char *label = setting_of_beam(translation->run, "pdlabel", side)->text;
  beam->density = given;
  for (size_t k = 0; k < sizeof built_in_sets / sizeof *built_in_sets; k++)
    if (is_among(label, built_in_sets[k].label) &&
        (!given || strstr(given, built_in_sets[k].set))) {
      beam->density = given ? given : built_in_sets[k].set;
      beam->alpha_s_mz = built_in_sets[k].alpha_s_mz;
    }
  if (!given && beam->density && !setting_is_preset(translation->run, "lhaid"))
    report_warning(translation->report, setting_named(translation->run, "lhaid")->where,
                   "as in MadGraph, lhaid has no effect unless pdlabel is lhapdf");
  if (!beam->density && is_among(label, "lhapdf"))
    beam->density = set_of_lhaid(translation);
  if (!beam->density)
    refuse_for_beam(translation, "pdlabel", side,
                    "a proton takes nn23lo1, or lhapdf with an lhaid, or the option pdf");
}

static void choose_lepton_density(const Translation *translation, int side, JobBeam *beam) {
  const char *label = setting_of_beam(translation->run, "pdlabel", side)->text;
  if (!density_is_set(label))
    beam->density = label;
  else
    refuse_for_beam(translation, "pdlabel", side, "a lepton beam takes isronlyll, iww or none");
}

/* ---- Particles */

static const char *choose_nucleon(const Translation *translation, int side, bool is_anti) {
  const double protons = setting_of_beam(translation->run, "nb_proton", side)->number;
  const double neutrons = setting_of_beam(translation->run, "nb_neutron", side)->number;
  const double mass = setting_of_beam(translation->run, "mass_ion", side)->number;
  const char *advice = "a beam is one proton or one neutron, and a nucleus needs a set of its own";
  if (protons + neutrons != 1 || protons * neutrons != 0)
    refuse_for_beam(translation, neutrons != 0 ? "nb_neutron" : "nb_proton", side, advice);
  else if (mass >= 0 && fabs(mass - 0.939) > 0.01)
    refuse_for_beam(translation, "mass_ion", side, advice);
  return neutrons == 1 ? is_anti ? "n~" : "n" : is_anti ? "p~" : "p";
}

static JobBeam choose_beam(const Translation *translation, int side, const char *given) {
  const double lpp = setting_of_beam(translation->run, "lpp", side)->number;
  const RunSetting *energy = setting_of_beam(translation->run, "ebeam", side);
  JobBeam beam = {.lpp = (int)fmin(fabs(lpp), LPP_MUON + 1), .energy = energy->text};
  if (beam.lpp == LPP_PROTON) {
    beam.particle = choose_nucleon(translation, side, lpp < 0);
    beam.energy = energy->number == 0 ? "0.938" : beam.energy; /* MadGraph's fixed target */
    choose_hadron_set(translation, side, given, &beam);
  } else if (beam.lpp == LPP_ELECTRON || beam.lpp == LPP_MUON) {
    beam.particle = formatted(translation->report->arena, "%s%c",
                              beam.lpp == LPP_ELECTRON ? "e" : "mu", lpp < 0 ? '+' : '-');
    choose_lepton_density(translation, side, &beam);
  } else if (beam.lpp == LPP_ELASTIC &&
             is_among(setting_of_beam(translation->run, "pdlabel", side)->text, "iww none")) {
    beam.particle = choose_nucleon(translation, side, lpp < 0);
    beam.density = "iww";
  } else if (beam.lpp != LPP_FIXED) {
    refuse_for_beam(translation, "lpp", side,
                    "a beam has a fixed energy (0), or is a proton (1), electron (3) or muon (4); "
                    "elastic photons (2) need the pdlabel iww, since edff and chff are lacking");
  }
  if (!beam.density || is_among(beam.density, "none")) {
    beam.density = "none";
    beam.particle = "none";
  }
  return beam;
}

/* Whether a collision would take the same particle from the process alone. */
static bool is_implied(const Translation *translation, int side, const JobBeam *beam) {
  const JobProcesses *processes = translation->processes;
  if (is_among(beam->density, "none") || !processes->text)
    return true;
  const Label *label = processes->list.processes.at[0].syntax.reactions->label[side];
  return is_among(beam->particle, "p") && density_is_set(beam->density) &&
         !(label && is_among(label->name, "p~")) &&
         has_role(processes->model, processes_incoming(processes, side), PARTON_ROLES);
}

/* A collision gives a neutrino its one helicity without being asked. */
static const char *choose_polarisation(const Translation *translation, int side) {
  const JobProcesses *processes = translation->processes;
  const RunSetting *given = setting_of_beam(translation->run, "polbeam", side);
  if (!processes->text ||
      !has_role(processes->model, processes_incoming(processes, side), ROLE_BIT(ROLE_NEUTRINO)))
    return given->text;
  if (fabs(given->number) != 100)
    report_warning(translation->report, given->where,
                   "polbeam%d = %s is passed over: a neutrino beam is always fully polarised",
                   side + 1, given->text);
  return "0";
}

/* ---- Options */

static void add_pair(Translation *translation, const char *name, const char *a, const char *b) {
  add_option(translation, name, formatted(translation->report->arena, "%s,%s", a, b));
}

static void add_alpha_s(Translation *translation, const JobBeam *beams) {
  if (is_overridden(translation, "alphas") || is_overridden(translation, "alphas-mz"))
    return;
  const JobBeam *hadron = density_is_set(beams[0].density) ? &beams[0] : &beams[1];
  if (!density_is_set(hadron->density))
    add_option(translation, "alphas-running", "on");
  else if (hadron->alpha_s_mz)
    add_option(translation, "alphas-mz", hadron->alpha_s_mz);
}

Densities beam_options_add(Translation *translation) {
  Arena *arena = translation->report->arena;
  const char *given[2];
  given[0] = given[1] = options_last(translation->overrides, "pdf");
  const char *comma = given[0] ? strchr(given[0], ',') : NULL;
  if (comma) {
    given[0] = formatted(arena, "%.*s", (int)(comma - given[0]), given[0]);
    given[1] = comma + 1;
  }
  JobBeam beams[2];
  for (int side = 0; side < 2; side++)
    beams[side] = choose_beam(translation, side, given[side]);
  /* One set is for the hadrons, if the card has any. */
  if (comma || (given[0] && beams[0].lpp != LPP_PROTON && beams[1].lpp != LPP_PROTON))
    for (int side = 0; side < 2; side++)
      beams[side].density = given[side];
  if (!is_overridden(translation, "sqrts"))
    add_pair(translation, "beams", beams[0].energy, beams[1].energy);
  if (!is_implied(translation, 0, &beams[0]) || !is_implied(translation, 1, &beams[1]))
    add_pair(translation, "beam-particles", beams[0].particle, beams[1].particle);
  const char *first = choose_polarisation(translation, 0);
  const char *second = choose_polarisation(translation, 1);
  if (strcmp(first, "0") != 0 || strcmp(second, "0") != 0)
    add_pair(translation, "polarisation", first, second);
  add_alpha_s(translation, beams);
  return (Densities){{beams[0].density, beams[1].density}};
}
