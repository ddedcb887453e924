#include "cuts/cuts.h"

#include "cuts/rules.h"
#include "cuts/values.h"
#include "process/veto.h"
#include "support/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *cut_name(int cut) {
  return cut_rules[cut].name;
}

int cut_find(const char *name) {
  for (int cut = 0; cut < ALL_CUTS; cut++)
    if (strcasecmp(name, cut_rules[cut].name) == 0)
      return cut;
  return -1;
}

/* ---- Setting */

static sk_status refuse_name(const char *setting, sk_error *error) {
  char names[USUAL_CUTS * 10] = "";
  for (size_t cut = 0, used = 0; cut < USUAL_CUTS; cut++)
    used += (size_t)snprintf(names + used, sizeof names - used, " %s", cut_rules[cut].name);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "unknown cut '%.*s': use one of%s cut_decays, or another cut of MadGraph's run card",
              (int)strcspn(setting, "="), setting, names);
}

static bool is_off_at_minus_one(const CutRule *rule) {
  return rule->side == MOST || rule->quantity == CUT_KT || rule->quantity == CUT_LUND_PT;
}

/* Takes a value as a run card has it, and makes it zero if it switches the cut off. */
static sk_status check_bound(const CutRule *rule, double *value, sk_error *error) {
  if (*value == -1 && is_off_at_minus_one(rule))
    *value = 0;
  else if (rule->side == MOST && *value <= 0)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "no particle passes %s=%g: give a positive bound, or -1 for none", rule->name,
                *value);
  else if (*value < 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be positive, or 0 for no cut, not '%g'",
                rule->name, *value);
  return SK_OK;
}

sk_status cuts_set_number(NamedCuts *cuts, const char *name, double value, sk_error *error) {
  const int cut = cut_find(name);
  if (cut < 0 || cut >= CUT_COUNT)
    return refuse_name(name, error);
  TRY(check_bound(&cut_rules[cut], &value, error));
  cuts->value[cut] = fabs(value);
  return SK_OK;
}

static sk_status set_by_code(NamedCuts *cuts, int cut, const char *text, sk_error *error) {
  const CutRule *rule = &cut_rules[cut];
  ByCode read = cuts->by_code[cut - CUT_COUNT], kept = {0};
  TRY(cut_read_dictionary(rule->name, text, false, &read, error));
  for (int k = 0; k < read.count; k++) {
    TRY(check_bound(rule, &read.value[k], error));
    kept.code[kept.count] = read.code[k];
    kept.value[kept.count] = read.value[k];
    kept.count += read.value[k] > 0;
  }
  cuts->by_code[cut - CUT_COUNT] = kept;
  return SK_OK;
}

static sk_status set_modifier(NamedCuts *cuts, int modifier, const char *text, sk_error *error) {
  const ModifierRule *rule = &modifier_rules[modifier];
  double value;
  TRY((rule->kind == IS_TRUTH ? cut_read_truth : cut_read_number)(rule->name, text, &value, error));
  if (value < rule->least || value > rule->most ||
      (rule->kind == IS_WHOLE && value != floor(value)))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be %s, not '%s'", rule->name, rule->values,
                text);
  cuts->has_modifier[modifier] = true;
  cuts->modifier[modifier] = value;
  return SK_OK;
}

sk_status cuts_set(NamedCuts *cuts, const char *setting, sk_error *error) {
  const size_t length = strcspn(setting, "=");
  if (!setting[length])
    return FAIL(error, SK_ERROR_ARGUMENT, "the cut '%s' is not of the form NAME=VALUE", setting);
  const char *text = setting + length + 1;
  char name[32];
  if (length >= sizeof name)
    return refuse_name(setting, error);
  snprintf(name, sizeof name, "%.*s", (int)length, setting);
  double value;
  if (strcasecmp(name, "cut_decays") == 0) {
    TRY(cut_read_truth("cut_decays", text, &value, error));
    cuts->spares_decays = value == 0;
    return SK_OK;
  }
  if (strcasecmp(name, "mxx_only_part_antipart") == 0)
    return cut_read_dictionary(name, text, true, &cuts->only_antiparticles, error);
  if (strcasecmp(name, "pdgs_for_merging_cut") == 0) {
    cuts->has_merged = true;
    return cut_read_codes(name, text, &cuts->merged, error);
  }
  for (int modifier = 0; modifier < MODIFIER_COUNT; modifier++)
    if (strcasecmp(name, modifier_rules[modifier].name) == 0)
      return set_modifier(cuts, modifier, text, error);
  const int cut = cut_find(name);
  if (cut < 0)
    return refuse_name(setting, error);
  if (cut >= CUT_COUNT)
    return set_by_code(cuts, cut, text, error);
  TRY(cut_read_number(cut_name(cut), text, &value, error));
  return cuts_set_number(cuts, name, value, error);
}

/* ---- Asking */

bool cut_is_on(const NamedCuts *cuts, int cut) {
  return cut < CUT_COUNT ? cuts->value[cut] > 0 : cuts->by_code[cut - CUT_COUNT].count > 0;
}

bool cut_is_placeholder(const NamedCuts *cuts, int cut) {
  const CutRule *rule = &cut_rules[cut];
  const bool is_angular = rule->quantity == CUT_RAPIDITY || rule->quantity == CUT_DISTANCE;
  return cut < CUT_COUNT && rule->side == MOST && cuts->value[cut] >= (is_angular ? 1e2 : 1e5);
}

bool cut_yields_to_isolation(const NamedCuts *cuts, int cut) {
  return cut_is_on(cuts, cut) && (cut == cut_find("pta") || cut == cut_find("draj")) &&
         cut_is_on(cuts, cut_find("ptgmin"));
}

double cuts_modifier(const NamedCuts *cuts, CutModifier modifier) {
  return cuts->has_modifier[modifier] ? cuts->modifier[modifier] : modifier_rules[modifier].preset;
}

int cuts_jet_flavour(const NamedCuts *cuts, const Parameters *parameters) {
  const Model *model = parameters->model;
  for (int id = 0; id < model->particle_count && !cuts->has_modifier[MODIFIER_JET_FLAVOUR]; id++)
    if (model->particles[id].role == ROLE_BOTTOM && model->particles[id].pdg > 0 &&
        particle_mass(id, parameters) == 0)
      return model->particles[id].pdg;
  return (int)cuts_modifier(cuts, MODIFIER_JET_FLAVOUR);
}

double cut_mild_value(int cut) {
  const CutQuantity quantity = cut_rules[cut].quantity;
  return quantity == CUT_WINDOW ? USUAL_BWCUTOFF : quantity == CUT_RAPIDITY ? 1 : 1e-6;
}

double cuts_resonance_range(const NamedCuts *cuts) {
  return cuts->value[BWCUTOFF] > 0 ? cuts->value[BWCUTOFF] : USUAL_BWCUTOFF;
}

double cut_in_run_card(const NamedCuts *cuts, int cut) {
  if (cut == BWCUTOFF)
    return cuts_resonance_range(cuts);
  return is_off_at_minus_one(&cut_rules[cut]) && cuts->value[cut] == 0 ? -1 : cuts->value[cut];
}
