/* The model command: a model's particles, parameters and coupling orders, or its default card. */
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/json.h"

#include <math.h>
#include <stdio.h>

static json_t *add_list(json_t *facts, const char *key) {
  json_t *list = json_array();
  add_fact(facts, key, list);
  return list;
}

static void append(json_t *list, json_t *value) {
  if (json_array_append_new(list, value) != 0)
    die("out of memory");
}

static void print_as_json(const sk_model *model) {
  json_t *facts = json_object(), *list = add_list(facts, "particles");
  const sk_particle_info *particle;
  for (int k = 0; (particle = sk_model_particle(model, k)); k++)
    append(list, json_pack("{ss ss si ss ss}", "name", particle->name, "antiparticle",
                           particle->antiparticle, "pdg", particle->pdg, "mass", particle->mass,
                           "width", particle->width));
  list = add_list(facts, "parameters");
  const sk_parameter_info *parameter;
  for (int k = 0; (parameter = sk_model_parameter(model, k)); k++) {
    json_t *keys = json_array();
    for (int key = 0; key < parameter->key_count; key++)
      append(keys, json_integer(parameter->keys[key]));
    append(list,
           json_pack("{ss ss so ss so}", "name", parameter->name, "kind", parameter->kind, "value",
                     isfinite(parameter->value) ? json_real(parameter->value) : json_null(),
                     "block", parameter->block, "keys", keys));
  }
  list = add_list(facts, "orders");
  const char *order;
  for (int k = 0, hierarchy, cap; (order = sk_model_order(model, k, &hierarchy, &cap)); k++)
    append(list, json_pack("{ss si si}", "name", order, "hierarchy", hierarchy, "cap", cap));
  json_dumpf(facts, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(facts);
}

static void print_as_text(const sk_model *model) {
  printf("%-12s %-12s %9s  %-12s %s\n", "particle", "antiparticle", "PDG code", "mass", "width");
  const sk_particle_info *particle;
  for (int k = 0; (particle = sk_model_particle(model, k)); k++)
    printf("%-12s %-12s %9d  %-12s %s\n", particle->name, particle->antiparticle, particle->pdg,
           *particle->mass ? particle->mass : "0", *particle->width ? particle->width : "0");
  printf("\n%-12s %-22s %-10s %s\n", "parameter", "value", "kind", "in a card");
  const sk_parameter_info *parameter;
  for (int k = 0; (parameter = sk_model_parameter(model, k)); k++) {
    printf("%-12s %-22.15g ", parameter->name, parameter->value);
    if (*parameter->block)
      printf("%-10s %s", parameter->kind, parameter->block);
    else
      fputs(parameter->kind, stdout);
    for (int key = 0; key < parameter->key_count; key++)
      printf(" %d", parameter->keys[key]);
    putchar('\n');
  }
  printf("\n%-12s %9s  %s\n", "order", "hierarchy", "cap");
  const char *order;
  for (int k = 0, hierarchy, cap; (order = sk_model_order(model, k, &hierarchy, &cap)); k++)
    if (cap)
      printf("%-12s %9d  %d\n", order, hierarchy, cap);
    else
      printf("%-12s %9d  none\n", order, hierarchy);
}

void command_model(const CommandArguments *arguments) {
  const char *card = output_path(flag_text(&arguments->flags, OPTION_OUTPUT));
  if (card && arguments->json)
    die("model writes a card with -o or lists the model with --json, but not both at once");
  sk_model *model;
  sk_error error;
  require(sk_model_open(arguments->file, &model, &error), &error);
  if (card)
    require(sk_model_write_card(model, card, &error), &error);
  else if (arguments->json)
    print_as_json(model);
  else
    print_as_text(model);
  sk_model_destroy(model);
}
