/* The model command: a model's particles, parameters and coupling orders, or its card. */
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

static void print_as_json(const sk_model *model) {
  json_t *facts = json_object(), *list = add_list(facts, "particles");
  const sk_particle_info *particle;
  for (int k = 0; (particle = sk_model_particle(model, k)); k++)
    append_fact(list,
                json_pack("{ss ss si sf si sf ss so ss so}", "name", particle->name, "antiparticle",
                          particle->antiparticle, "pdg", particle->pdg, "spin",
                          (particle->spin_states - 1) / 2.0, "colour", particle->colour, "charge",
                          particle->charge, "mass", particle->mass, "mass_gev",
                          json_of_number(particle->mass_gev), "width", particle->width, "width_gev",
                          json_of_number(particle->width_gev)));
  list = add_list(facts, "parameters");
  const sk_parameter_info *parameter;
  for (int k = 0; (parameter = sk_model_parameter(model, k)); k++) {
    json_t *keys = json_array();
    for (int key = 0; key < parameter->key_count; key++)
      append_fact(keys, json_integer(parameter->keys[key]));
    append_fact(list, json_pack("{ss ss so ss so}", "name", parameter->name, "kind",
                                parameter->kind, "value", json_of_number(parameter->value), "block",
                                parameter->block, "keys", keys));
  }
  list = add_list(facts, "orders");
  const char *order;
  for (int k = 0, hierarchy, cap; (order = sk_model_order(model, k, &hierarchy, &cap)); k++)
    append_fact(list, json_pack("{ss si si}", "name", order, "hierarchy", hierarchy, "cap", cap));
  json_dumpf(facts, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(facts);
}

typedef struct {
  char text[64];
} Cell;

static Cell fraction_cell(int numerator, int denominator) {
  Cell cell;
  if (numerator % denominator)
    snprintf(cell.text, sizeof cell.text, "%d/%d", numerator, denominator);
  else
    snprintf(cell.text, sizeof cell.text, "%d", numerator / denominator);
  return cell;
}

static Cell parameter_cell(const char *name, double value) {
  Cell cell = {"0"};
  if (*name && isnan(value))
    snprintf(cell.text, sizeof cell.text, "%s unknown", name);
  else if (*name)
    snprintf(cell.text, sizeof cell.text, "%s = %.7g", name, value);
  return cell;
}

static void print_particles(const sk_model *model) {
  printf("%-12s %-12s %9s %5s %7s %7s  %-22s %s\n", "particle", "antiparticle", "PDG code", "spin",
         "colour", "charge", "mass", "width");
  const sk_particle_info *particle;
  for (int k = 0; (particle = sk_model_particle(model, k)); k++)
    printf("%-12s %-12s %9d %5s %7d %7s  %-22s %s\n", particle->name, particle->antiparticle,
           particle->pdg, fraction_cell(particle->spin_states - 1, 2).text, particle->colour,
           fraction_cell((int)lround(3 * particle->charge), 3).text,
           parameter_cell(particle->mass, particle->mass_gev).text,
           parameter_cell(particle->width, particle->width_gev).text);
}

static void print_as_text(const sk_model *model) {
  print_particles(model);
  printf("\n%-12s %-22s %-10s %s\n", "parameter", "value", "kind", "in a card");
  const sk_parameter_info *parameter;
  for (int k = 0; (parameter = sk_model_parameter(model, k)); k++) {
    if (isnan(parameter->value))
      printf("%-12s %-22s ", parameter->name, "unknown");
    else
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
  Flags flags = arguments->flags;
  flags.values[OPTION_MODEL] = arguments->file;
  const char **options = job_options(&flags, IN_PLAN);
  const sk_status status = sk_model_create(options, &model, &error);
  job_options_free(options);
  require(status, &error);
  for (int k = 0; sk_model_warning(model, k); k++)
    print_warning(sk_model_warning(model, k));
  if (card)
    require(sk_model_write_card(model, card, &error), &error);
  else if (arguments->json)
    print_as_json(model);
  else
    print_as_text(model);
  sk_model_destroy(model);
}
