#include "collision/cuts.h"

#include "plan/options.h"
#include "process/veto.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef enum { NO_CLASS, JET, BOTTOM, PHOTON, LEPTON } CutClass;
typedef enum { CUT_PT, CUT_RAPIDITY, CUT_DISTANCE, CUT_MASS, CUT_WINDOW } CutQuantity;

typedef struct {
  const char *name;
  CutQuantity quantity;
  CutClass first, second;
} CutRule;

static const CutRule rules[] = {{"ptj", CUT_PT, JET, NO_CLASS},
                                {"ptb", CUT_PT, BOTTOM, NO_CLASS},
                                {"pta", CUT_PT, PHOTON, NO_CLASS},
                                {"ptl", CUT_PT, LEPTON, NO_CLASS},
                                {"etaj", CUT_RAPIDITY, JET, NO_CLASS},
                                {"etab", CUT_RAPIDITY, BOTTOM, NO_CLASS},
                                {"etaa", CUT_RAPIDITY, PHOTON, NO_CLASS},
                                {"etal", CUT_RAPIDITY, LEPTON, NO_CLASS},
                                {"drjj", CUT_DISTANCE, JET, JET},
                                {"drbb", CUT_DISTANCE, BOTTOM, BOTTOM},
                                {"draa", CUT_DISTANCE, PHOTON, PHOTON},
                                {"drll", CUT_DISTANCE, LEPTON, LEPTON},
                                {"drbj", CUT_DISTANCE, BOTTOM, JET},
                                {"draj", CUT_DISTANCE, PHOTON, JET},
                                {"drjl", CUT_DISTANCE, JET, LEPTON},
                                {"drab", CUT_DISTANCE, PHOTON, BOTTOM},
                                {"drbl", CUT_DISTANCE, BOTTOM, LEPTON},
                                {"dral", CUT_DISTANCE, PHOTON, LEPTON},
                                {"mmjj", CUT_MASS, JET, JET},
                                {"mmbb", CUT_MASS, BOTTOM, BOTTOM},
                                {"mmaa", CUT_MASS, PHOTON, PHOTON},
                                {"mmll", CUT_MASS, LEPTON, LEPTON},
                                {"bwcutoff", CUT_WINDOW, NO_CLASS, NO_CLASS}};
_Static_assert(sizeof rules / sizeof *rules == CUT_COUNT, "each cut has a rule");
_Static_assert(CUT_COUNT <= 32, "sets of cuts are masks of 32 bits");

enum { BWCUTOFF = CUT_COUNT - 1 };

const char *cut_name(int cut) {
  return rules[cut].name;
}

static sk_status refuse_name(const char *setting, sk_error *error) {
  char names[CUT_COUNT * 10] = "";
  for (size_t cut = 0, used = 0; cut < CUT_COUNT; cut++)
    used += (size_t)snprintf(names + used, sizeof names - used, " %s", rules[cut].name);
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown cut '%.*s': use one of%s cut_decays",
              (int)strcspn(setting, "="), setting, names);
}

/* As a run card spells it, or as a number. */
static sk_status set_cut_decays(NamedCuts *cuts, const char *text, sk_error *error) {
  static const char *const words[] = {"false", "true", "f", "t", "0", "1", "0.0", "1.0"};
  for (size_t k = 0; k < sizeof words / sizeof *words; k++)
    if (strcasecmp(text, words[k]) == 0) {
      cuts->spares_decays = k % 2 == 0;
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_ARGUMENT, "cut_decays must be True or False, not '%s'", text);
}

sk_status cuts_set(NamedCuts *cuts, const char *setting, sk_error *error) {
  const size_t length = strcspn(setting, "=");
  if (!setting[length])
    return FAIL(error, SK_ERROR_ARGUMENT, "the cut '%s' is not of the form NAME=VALUE", setting);
  const char *text = setting + length + 1;
  if (strncasecmp(setting, "cut_decays=", length + 1) == 0)
    return set_cut_decays(cuts, text, error);
  const CutRule *rule = rules;
  while (strlen(rule->name) != length || strncasecmp(setting, rule->name, length) != 0)
    if (++rule == rules + CUT_COUNT)
      return refuse_name(setting, error);
  double value;
  TRY(options_number(rule->name, text, &value, error));
  if (rule->quantity == CUT_RAPIDITY && value <= 0 && value != -1)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "no particle passes %s=%s: give a positive bound, or -1 for none", rule->name,
                text);
  if (rule->quantity != CUT_RAPIDITY && value < 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be positive, or 0 for no cut, not '%s'",
                rule->name, text);
  cuts->value[rule - rules] = value > 0 ? value : 0;
  return SK_OK;
}

double cut_mild_value(int cut) {
  const CutQuantity quantity = rules[cut].quantity;
  return quantity == CUT_WINDOW ? USUAL_BWCUTOFF : quantity == CUT_RAPIDITY ? 1 : 1e-6;
}

double cuts_resonance_range(const NamedCuts *cuts) {
  return cuts->value[BWCUTOFF] > 0 ? cuts->value[BWCUTOFF] : USUAL_BWCUTOFF;
}

double cut_in_run_card(const NamedCuts *cuts, int cut) {
  if (cut == BWCUTOFF)
    return cuts_resonance_range(cuts);
  return rules[cut].quantity == CUT_RAPIDITY && cuts->value[cut] == 0 ? -1 : cuts->value[cut];
}

static CutClass class_of(int id, const Parameters *parameters) {
  switch (parameters->model->particles[id].role) {
  case ROLE_GLUON:
  case ROLE_LIGHT_QUARK:
    return JET;
  case ROLE_BOTTOM:
    return particle_mass(id, parameters) > 0 ? BOTTOM : JET;
  case ROLE_PHOTON:
    return PHOTON;
  case ROLE_CHARGED_LEPTON:
    return LEPTON;
  default:
    return NO_CLASS;
  }
}

const char *cut_on_pt(int particle, const Parameters *parameters) {
  for (const CutRule *rule = rules; rule < rules + CUT_COUNT; rule++)
    if (rule->quantity == CUT_PT && rule->first == class_of(particle, parameters))
      return rule->name;
  return NULL;
}

static bool add_windows(double widths, const Process *process, const Parameters *parameters,
                        Cuts *cuts) {
  for (int number = CORE_STAGE + 1; number < process->stage_count; number++) {
    const Stage *stage = &process->stages[number];
    const double mass = particle_mass(stage->parent, parameters);
    const double range = widths * particle_width(stage->parent, parameters);
    if (range > 0)
      cuts->windows[cuts->window_count++] =
          (MassWindow){stage->legs, fmax(0, mass - range), mass + range};
  }
  return cuts->window_count > 0;
}

static bool apply(const CutRule *rule, double value, const Process *process,
                  const CutClass *classes, Cuts *cuts) {
  bool acts = false;
  for (int i = process->incoming; i < process->legs; i++) {
    if (classes[i] != rule->first)
      continue;
    if (rule->second == NO_CLASS) {
      (rule->quantity == CUT_PT ? cuts->least_pt : cuts->most_rapidity)[i] = value;
      acts = true;
      continue;
    }
    const bool needs_antiparticle = rule->quantity == CUT_MASS && rule->first == LEPTON;
    double(*table)[MAX_LEGS] = rule->quantity == CUT_MASS ? cuts->least_mass : cuts->least_distance;
    for (int j = process->incoming; j < process->legs; j++)
      if (j != i && classes[j] == rule->second &&
          (!needs_antiparticle ||
           process->particle[j] == process_particle(process, i)->antiparticle)) {
        table[i][j] = table[j][i] = value;
        acts = true;
      }
  }
  return acts;
}

unsigned cuts_apply(const NamedCuts *named, const Process *process, const Parameters *parameters,
                    Cuts *cuts) {
  memset(cuts, 0, sizeof *cuts);
  unsigned spared = 0, acting = 0;
  for (int stage = CORE_STAGE + 1; stage < process->stage_count && named->spares_decays; stage++)
    spared |= process->stages[stage].legs;
  CutClass classes[MAX_LEGS] = {NO_CLASS};
  for (int leg = process->incoming; leg < process->legs; leg++)
    classes[leg] = has_bit(spared, leg) ? NO_CLASS : class_of(process->particle[leg], parameters);
  for (int cut = 0; cut < CUT_COUNT; cut++) {
    const double value = named->value[cut];
    if (value > 0 && (cut == BWCUTOFF ? add_windows(value, process, parameters, cuts) ||
                                            process_has_veto(process)
                                      : apply(&rules[cut], value, process, classes, cuts)))
      acting |= 1U << cut;
  }
  return acting;
}
