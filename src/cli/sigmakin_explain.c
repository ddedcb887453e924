/* The commands that show a kernel instead of running it. */
#include "program.h"
#include "sigmakin_commands.h"

#include <jansson.h>
#include <stdio.h>

static void add(json_t *facts, const char *key, json_t *value) {
  if (json_object_set_new(facts, key, value) != 0)
    die("cannot record the kernel's %s", key);
}

static json_t *gather_facts(const sk_plan_info *info, bool on_gpu) {
  json_t *facts = json_object();
  add(facts, "process", json_string(info->process));
  add(facts, "backend", json_string(info->backend));
  add(facts, "arch", json_string(info->arch));
  add(facts, "precision", json_string(info->precision));
  add(facts, "spacelike_widths", json_string(info->spacelike_widths));
  add(facts, "schedule", json_string(info->schedule));
  add(facts, "helicities", json_integer(info->helicities));
  add(facts, "nonzero_helicities", json_integer(info->nonzero_helicities));
  add(facts, "colour_structures", json_integer(info->colour_structures));
  add(facts, "operations", json_integer((json_int_t)info->operations));
  add(facts, "workspace_bytes", json_integer((json_int_t)info->workspace_bytes));
  add(facts, "page_events", json_integer(info->page_events));
  if (on_gpu) {
    add(facts, "compiler", json_string(info->compiler));
    add(facts, "warp_threads", json_integer(info->warp_threads));
    add(facts, "block_threads", json_integer(info->block_threads));
    add(facts, "block_events", json_integer(info->block_events));
    add(facts, "block_shared_bytes", json_integer(info->block_shared_bytes));
    add(facts, "registers", json_integer(info->registers));
    add(facts, "spill_bytes", json_integer(info->spill_bytes));
  }
  return facts;
}

static void print_as_text(json_t *facts) {
  const char *key;
  json_t *value;
  json_object_foreach(facts, key, value) {
    if (json_is_string(value))
      printf("%-19s %s\n", key, json_string_value(value));
    else
      printf("%-19s %" JSON_INTEGER_FORMAT "\n", key, json_integer_value(value));
  }
}

void command_explain(sk_plan *plan, const Arguments *arguments) {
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
    print_as_text(facts);
  }
  json_decref(facts);
}

void command_emit(sk_plan *plan, const Arguments *arguments) {
  (void)arguments;
  const char *source;
  sk_error error;
  require(sk_plan_source(plan, &source, &error), &error);
  fputs(source, stdout);
}
