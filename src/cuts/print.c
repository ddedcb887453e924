#include "cuts/print.h"

#include "cuts/rules.h"
#include "support/compose.h"

static const char *truth(bool value) {
  return value ? "True" : "False";
}

static void print_dictionary(Text *text, const ByCode *dictionary, bool of_truths) {
  text_add(text, "{");
  if (of_truths)
    text_add(text, "'default':%s", truth(dictionary->otherwise != 0));
  for (int k = 0; k < dictionary->count; k++) {
    text_add(text, "%s%d:", k || of_truths ? "," : "", dictionary->code[k]);
    if (of_truths)
      text_add(text, "%s", truth(dictionary->value[k] != 0));
    else
      text_add_exact(text, dictionary->value[k]);
  }
  text_add(text, "}");
}

static void print_codes(Text *text, const CodeList *list) {
  if (!list->count)
    text_add(text, "[]");
  for (int k = 0; k < list->count; k++)
    text_add(text, "%s%d", k ? "," : "", list->code[k]);
}

static void print_modifier(Text *text, int modifier, double value) {
  if (modifier_rules[modifier].kind == IS_TRUTH)
    text_add(text, "%s", truth(value != 0));
  else
    text_add_exact(text, value);
}

static void start_setting(Text *text, const char *name) {
  text_add(text, "%s%s=", text->length ? " " : "", name);
}

void cuts_spell(Text *text, const void *cuts) {
  const NamedCuts *named = cuts;
  text_add(text, "%s", "");
  for (int cut = 0; cut < ALL_CUTS; cut++) {
    if (!cut_is_on(named, cut))
      continue;
    start_setting(text, cut_name(cut));
    if (cut < CUT_COUNT)
      text_add(text, "%.15g", named->value[cut]);
    else
      print_dictionary(text, &named->by_code[cut - CUT_COUNT], false);
  }
  if (named->spares_decays && text->length)
    text_add(text, " cut_decays=False");
  /* The default of maxjetflavor depends on the model, so any value may differ from it. */
  for (int modifier = 0; modifier < MODIFIER_COUNT; modifier++)
    if (named->has_modifier[modifier] &&
        (modifier == MODIFIER_JET_FLAVOUR ||
         named->modifier[modifier] != modifier_rules[modifier].preset)) {
      start_setting(text, modifier_rules[modifier].name);
      print_modifier(text, modifier, named->modifier[modifier]);
    }
  if (named->only_antiparticles.count || named->only_antiparticles.otherwise != 0) {
    start_setting(text, "mxx_only_part_antipart");
    print_dictionary(text, &named->only_antiparticles, true);
  }
  if (named->has_merged &&
      (cut_is_on(named, cut_find("ktdurham")) || cut_is_on(named, cut_find("ptlund")))) {
    start_setting(text, "pdgs_for_merging_cut");
    print_codes(text, &named->merged);
  }
}

static CodeList coloured_codes(const Model *model) {
  CodeList list = {0};
  for (int id = 0; id < model->particle_count; id++)
    if (model->particles[id].colours > 1 && model->particles[id].pdg > 0)
      list.code[list.count++] = model->particles[id].pdg;
  return list;
}

void cuts_print_run_card(Text *text, const NamedCuts *cuts, const Parameters *parameters) {
  for (int modifier = 0; modifier < MODIFIER_COUNT; modifier++) {
    print_modifier(text, modifier,
                   modifier == MODIFIER_JET_FLAVOUR ? cuts_jet_flavour(cuts, parameters)
                                                    : cuts_modifier(cuts, (CutModifier)modifier));
    text_add(text, " = %s\n", modifier_rules[modifier].name);
  }
  text_add(text, "%s = cut_decays\n", truth(!cuts->spares_decays));
  for (int cut = 0; cut < ALL_CUTS; cut++) {
    if (cut < CUT_COUNT)
      text_add_exact(text, cut_in_run_card(cuts, cut));
    else
      print_dictionary(text, &cuts->by_code[cut - CUT_COUNT], false);
    text_add(text, " = %s\n", cut_name(cut));
  }
  print_dictionary(text, &cuts->only_antiparticles, true);
  text_add(text, " = mxx_only_part_antipart\n");
  const CodeList merged = cuts->has_merged ? cuts->merged : coloured_codes(parameters->model);
  print_codes(text, &merged);
  text_add(text, " = pdgs_for_merging_cut\n");
}
