#include "plan/switch_options.h"

#include "options/lookup.h"
#include "sigmakin/schedule/switches.h"
#include "support/error.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sk_status parse_layout(const OptionValue *value, int *layout, sk_error *error) {
  static const char paged[] = "aosoa:";
  const char *text = value->text;
  if (strcmp(text, "aos") == 0 || strcmp(text, "soa") == 0) {
    *layout = *text == 'a' ? 1 : LAYOUT_SOA;
    return SK_OK;
  }
  if (strncmp(text, paged, strlen(paged)) == 0 && isdigit((unsigned char)text[strlen(paged)])) {
    char *end;
    const long events = strtol(text + strlen(paged), &end, 10);
    if (!*end && events >= 1 && events <= MOST_PAGE_EVENTS && !(events & (events - 1))) {
      *layout = (int)events;
      return SK_OK;
    }
  }
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown %s '%s': use %s", value->row->name, text,
              value->row->values);
}

static Memory chosen_memory(const OptionValue *value) {
  Memory memory = MEMORY_GLOBAL;
  while (memory != MEMORY_DEFAULT && !option_chose(value, memory_name(memory)))
    memory--;
  return memory;
}

sk_status switches_store(const OptionValue *value, Switches *switches, sk_error *error) {
  switch (value->row->id) {
  case OPTION_LAYOUT:
    return parse_layout(value, &switches->layout, error);
  case OPTION_WAVEFUNCTIONS:
    switches->wavefunctions = chosen_memory(value);
    return SK_OK;
  case OPTION_MAX_PRIVATE:
    switches->has_max_private = 1;
    switches->max_private = (int)value->whole;
    return SK_OK;
  case OPTION_PARAMETERS:
    switches->parameters = chosen_memory(value);
    return SK_OK;
  case OPTION_TABLES:
    switches->tables = chosen_memory(value);
    return SK_OK;
  case OPTION_SPLIT:
    switches->split = value->on;
    return SK_OK;
  case OPTION_GRAPH:
    switches->graph = value->on;
    return SK_OK;
  default:
    return option_refuse_unused(value, error);
  }
}

SwitchText layout_text(int layout) {
  SwitchText name;
  if (layout > 1)
    snprintf(name.text, sizeof name.text, "aosoa:%d", layout);
  else
    snprintf(name.text, sizeof name.text, "%s", layout == LAYOUT_SOA ? "soa" : "aos");
  return name;
}

/* Adds "name=value" to the list, unless the value is empty. */
static void add_word(SwitchText *list, OptionId id, const char *value) {
  const size_t length = strlen(list->text);
  if (*value)
    snprintf(list->text + length, sizeof list->text - length, "%s%s=%.16s", length ? " " : "",
             option_name(id), value);
}

static void add_number(SwitchText *list, OptionId id, int number) {
  char digits[16];
  snprintf(digits, sizeof digits, "%d", number);
  add_word(list, id, digits);
}

static SwitchText switches_text(const Switches *switches) {
  SwitchText list = {""};
  if (switches->layout)
    add_word(&list, OPTION_LAYOUT, layout_text(switches->layout).text);
  add_word(&list, OPTION_WAVEFUNCTIONS, memory_name(switches->wavefunctions));
  if (switches->has_max_private)
    add_number(&list, OPTION_MAX_PRIVATE, switches->max_private);
  add_word(&list, OPTION_PARAMETERS, memory_name(switches->parameters));
  add_word(&list, OPTION_TABLES, memory_name(switches->tables));
  add_word(&list, OPTION_SPLIT, switches->split ? "on" : "");
  add_word(&list, OPTION_GRAPH, switches->graph ? "on" : "");
  return list;
}

SwitchText switches_and_cap_text(const Request *request) {
  SwitchText list = switches_text(&request->switches);
  const int cap = request->machine.thread_registers;
  if (cap && cap < GPU_THREAD_REGISTERS)
    add_number(&list, OPTION_MAXRREGCOUNT, cap);
  return list;
}

sk_status switches_refuse(const Switches *switches, const char *job, sk_error *error) {
  if (!switches_any(switches))
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "%s takes no design switch: leave out %s", job,
              switches_text(switches).text);
}
