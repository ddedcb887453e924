/* The commands that show a kernel instead of running it. */
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/json.h"

#include <stdio.h>

static json_t *list_placements(const sk_plan_info *info) {
  json_t *steps = json_object();
  for (int k = 0; k < info->placement_count; k++) {
    const sk_placement *row = &info->placements[k];
    add_fact(steps, row->step,
             json_pack("{s:i, s:i, s:i, s:i}", "private_values", row->private_values,
                       "private_reads", row->private_reads, "stored_values", row->stored_values,
                       "stored_reads", row->stored_reads));
  }
  return steps;
}

static void add_design(json_t *facts, const sk_plan_info *info) {
  add_fact(facts, "switches", json_string(*info->switches ? info->switches : "none"));
  add_fact(facts, "layout", json_string(info->layout));
  add_fact(facts, "parameters", json_string(info->parameters));
  if (*info->tables) {
    add_fact(facts, "tables", json_string(info->tables));
    add_fact(facts, "kernels", json_integer(info->kernels));
  } else {
    add_fact(facts, "max_private", json_integer(info->max_private));
    add_fact(facts, "placement", list_placements(info));
  }
}

static json_t *gather_facts(const sk_plan_info *info, bool on_gpu) {
  json_t *facts = json_object();
  add_fact(facts, "process", json_string(info->process));
  add_fact(facts, "backend", json_string(info->backend));
  add_fact(facts, "arch", json_string(info->arch));
  add_fact(facts, "precision", json_string(info->precision));
  add_fact(facts, "spacelike_widths", json_string(info->spacelike_widths));
  add_fact(facts, "schedule", json_string(info->schedule));
  add_fact(facts, "tuning", json_of_text(*info->tuning ? info->tuning : "none"));
  add_fact(facts, "helicities", json_integer(info->helicities));
  add_fact(facts, "nonzero_helicities", json_integer(info->nonzero_helicities));
  add_fact(facts, "colour_structures", json_integer(info->colour_structures));
  add_fact(facts, "operations", json_integer((json_int_t)info->operations));
  add_fact(facts, "workspace", json_string(info->workspace));
  add_fact(facts, "workspace_bytes", json_integer((json_int_t)info->workspace_bytes));
  add_fact(facts, "page_events", json_integer(info->page_events));
  if (on_gpu) {
    add_fact(facts, "compiler", json_string(info->compiler));
    add_fact(facts, "warp_threads", json_integer(info->warp_threads));
    add_fact(facts, "block_threads", json_integer(info->block_threads));
    add_fact(facts, "block_events", json_integer(info->block_events));
    add_fact(facts, "block_shared_bytes", json_integer(info->block_shared_bytes));
    add_fact(facts, "registers", json_integer(info->registers));
    add_fact(facts, "spill_bytes", json_integer(info->spill_bytes));
    add_design(facts, info);
  }
  return facts;
}

static void print_placements(const char *key, const sk_plan_info *info) {
  for (int k = 0; k < info->placement_count; k++) {
    const sk_placement *row = &info->placements[k];
    printf("%-19s %-27s %4d in registers (%d reads)", key, row->step, row->private_values,
           row->private_reads);
    if (row->stored_values)
      printf(", %d in %s memory (%d reads)", row->stored_values, info->workspace,
             row->stored_reads);
    putchar('\n');
  }
}

static void print_as_text(json_t *facts, const sk_plan_info *info) {
  const char *key;
  json_t *value;
  json_object_foreach(facts, key, value) {
    if (json_is_object(value))
      print_placements(key, info);
    else if (json_is_string(value))
      printf("%-19s %s\n", key, json_string_value(value));
    else
      printf("%-19s %" JSON_INTEGER_FORMAT "\n", key, json_integer_value(value));
  }
}

void command_explain(sk_plan *plan, const CommandArguments *arguments) {
  const sk_plan_info *info = sk_plan_describe(plan);
  const bool on_gpu = info->warp_threads > 0;
  sk_error error;
  if (on_gpu) /* only the compiler knows the registers and spills */
    require(sk_plan_compile(plan, &error), &error);
  json_t *facts = gather_facts(info, on_gpu);
  if (arguments->json) {
    json_dumpf(facts, stdout, JSON_INDENT(2));
    putchar('\n');
  } else {
    print_as_text(facts, info);
  }
  json_decref(facts);
}

void command_emit(sk_plan *plan, const CommandArguments *arguments) {
  (void)arguments;
  const char *source;
  sk_error error;
  require(sk_plan_source(plan, &source, &error), &error);
  fputs(source, stdout);
}
