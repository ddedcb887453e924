/* Prints the table of options as JSON, for manuals.py. */
#include "options/lookup.h"
#include "options/value.h"

#include <jansson.h>

/* The words by which a manual selects rows. */
static const struct {
  OptionScope scope;
  const char *name;
} scopes[] = {
    {IN_PLAN, "plan"},         {IN_COLLISION, "collision"}, {IN_REWEIGHTING, "reweighting"},
    {IN_CHECK, "check"},       {IN_XSEC, "xsec"},           {IN_GENERATE, "generate"},
    {IN_REWEIGHT, "reweight"}, {IN_EVAL, "eval"},           {IN_EXPLAIN, "explain"},
    {IN_EMIT, "emit"},         {IN_EXPORT, "export"},       {IN_TUNE, "tune"},
    {IN_CARD, "card"},         {IN_MODEL, "model"},         {IN_WIDTH, "width"},
    {IN_RUN, "run"},           {IN_PACK, "pack"},           {IN_MERGE, "merge"},
    {IN_UMAMI, "umami"}};
static const char *const topics[] = {[TOPIC_OWN] = "own",
                                     [TOPIC_GENERAL] = "general",
                                     [TOPIC_KERNEL] = "kernel",
                                     [TOPIC_DESIGN_SWITCH] = "switch"};

static void set(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value ? value : json_null());
}

static json_t *describe(const OptionRow *row) {
  json_t *object = json_object(), *takers = json_array(), *choices = json_array();
  json_t *gpus = json_array();
  for (size_t k = 0; k < sizeof scopes / sizeof *scopes; k++)
    if (option_row(scopes[k].scope, row->id) == row)
      json_array_append_new(takers, json_string(scopes[k].name));
  for (const char *const *choice = row->choices; *choice; choice++)
    json_array_append_new(choices, json_string(*choice));
  if (row->gpus & ON_CUDA)
    json_array_append_new(gpus, json_string("cuda"));
  if (row->gpus & ON_HIP)
    json_array_append_new(gpus, json_string("hip"));
  set(object, "name", json_string(row->name));
  set(object, "letter", json_stringn(&row->letter, row->letter != 0));
  set(object, "scopes", takers);
  set(object, "gpus", gpus);
  set(object, "topic", json_string(topics[row->topic]));
  set(object, "on_off", json_boolean(row->type == TAKES_ON_OFF));
  set(object, "only_choices", json_boolean(row->type == TAKES_CHOICE));
  set(object, "argument", json_string(row->argument));
  set(object, "choices", choices);
  set(object, "values", json_string(option_values_text(row).text));
  set(object, "repeats", json_boolean(row->repeats));
  set(object, "preset", json_string(row->preset));
  set(object, "otherwise", json_string(row->otherwise));
  set(object, "required", json_boolean(row->required));
  set(object, "manual", json_string(row->manual));
  return object;
}

int main(void) {
  json_t *rows = json_array();
  for (int k = 0; k < option_row_count; k++)
    json_array_append_new(rows, describe(&option_rows[k]));
  const int failed = json_dumpf(rows, stdout, JSON_INDENT(1));
  json_decref(rows);
  return failed != 0;
}
