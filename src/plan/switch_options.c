#include "plan/switch_options.h"

#include "sigmakin/schedule/switches.h"
#include "support/error.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_CHOICES = 3, MOST_PRIVATE = 100000 };

typedef enum { KIND_LAYOUT, KIND_MEMORY, KIND_BUDGET, KIND_ON_OFF } Kind;

typedef struct {
  const char *name;
  size_t offset; /* of the field that is 0 unless it is set */
  Kind kind;
  Memory choices[MEMORY_CHOICES];
} Switch;

#define AT(field) offsetof(Switches, field)

static const Switch all[] = {
    {"layout", AT(layout), KIND_LAYOUT, {0}},
    {"wavefunctions",
     AT(wavefunctions),
     KIND_MEMORY,
     {MEMORY_REGISTERS, MEMORY_SHARED, MEMORY_GLOBAL}},
    {"max-private", AT(has_max_private), KIND_BUDGET, {0}},
    {"parameters", AT(parameters), KIND_MEMORY, {MEMORY_LITERAL, MEMORY_CONSTANT, MEMORY_GLOBAL}},
    {"tables", AT(tables), KIND_MEMORY, {MEMORY_SHARED, MEMORY_CONSTANT, MEMORY_GLOBAL}},
    {"split", AT(split), KIND_ON_OFF, {0}},
    {"graph", AT(graph), KIND_ON_OFF, {0}},
    {0}};

_Static_assert(sizeof(Memory) == sizeof(int), "every field is read as an int");

static const Switch *find(const char *name) {
  const Switch *found = all;
  while (found->name && strcmp(found->name, name) != 0)
    found++;
  return found;
}

bool is_switch(const char *name) {
  return find(name)->name != NULL;
}

/* -1 unless `text` is a whole number up to `most`. */
static int whole_number(const char *text, int most) {
  char *end;
  const long number = strtol(text, &end, 10);
  return isdigit((unsigned char)*text) && !*end && number <= most ? (int)number : -1;
}

static sk_status parse_layout(const char *value, int *layout, sk_error *error) {
  static const char paged[] = "aosoa:";
  if (strcmp(value, "aos") == 0 || strcmp(value, "soa") == 0) {
    *layout = *value == 'a' ? 1 : LAYOUT_SOA;
    return SK_OK;
  }
  *layout = strncmp(value, paged, strlen(paged)) == 0
                ? whole_number(value + strlen(paged), MOST_PAGE_EVENTS)
                : -1;
  if (*layout < 1 || *layout & (*layout - 1))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "unknown layout '%s': use aos, soa, or aosoa:N with N a power of two up to %d",
                value, MOST_PAGE_EVENTS);
  return SK_OK;
}

static sk_status parse_memory(const Switch *which, const char *value, int *memory,
                              sk_error *error) {
  const Memory *choices = which->choices;
  for (int k = 0; k < MEMORY_CHOICES; k++)
    if (strcmp(value, memory_name(choices[k])) == 0) {
      *memory = (int)choices[k];
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown %s '%s': use one of %s, %s, %s", which->name,
              value, memory_name(choices[0]), memory_name(choices[1]), memory_name(choices[2]));
}

sk_status switch_parse(const char *name, const char *value, Switches *switches, sk_error *error) {
  const Switch *which = find(name);
  int setting = 1;
  switch (which->kind) {
  case KIND_LAYOUT:
    TRY(parse_layout(value, &setting, error));
    break;
  case KIND_MEMORY:
    TRY(parse_memory(which, value, &setting, error));
    break;
  case KIND_BUDGET:
    switches->max_private = whole_number(value, MOST_PRIVATE);
    if (switches->max_private < 0)
      return FAIL(error, SK_ERROR_ARGUMENT, "%s must be a whole number from 0 to %d, not '%s'",
                  name, MOST_PRIVATE, value);
    break;
  case KIND_ON_OFF:
    setting = strcmp(value, "on") == 0;
    if (!setting && strcmp(value, "off") != 0)
      return FAIL(error, SK_ERROR_ARGUMENT, "%s must be on or off, not '%s'", name, value);
  }
  memcpy((char *)switches + which->offset, &setting, sizeof setting);
  return SK_OK;
}

SwitchText layout_text(int layout) {
  SwitchText name;
  if (layout > 1)
    snprintf(name.text, sizeof name.text, "aosoa:%d", layout);
  else
    snprintf(name.text, sizeof name.text, "%s", layout == LAYOUT_SOA ? "soa" : "aos");
  return name;
}

static SwitchText switches_text(const Switches *switches) {
  SwitchText list = {""};
  for (const Switch *which = all; which->name; which++) {
    int setting;
    memcpy(&setting, (const char *)switches + which->offset, sizeof setting);
    if (!setting)
      continue;
    SwitchText value = {"on"};
    if (which->kind == KIND_LAYOUT)
      value = layout_text(setting);
    else if (which->kind == KIND_MEMORY)
      snprintf(value.text, sizeof value.text, "%s", memory_name((Memory)setting));
    else if (which->kind == KIND_BUDGET)
      snprintf(value.text, sizeof value.text, "%d", switches->max_private);
    const size_t length = strlen(list.text);
    snprintf(list.text + length, sizeof list.text - length, "%s%s=%.16s", length ? " " : "",
             which->name, value.text);
  }
  return list;
}

SwitchText switches_and_cap_text(const Request *request) {
  SwitchText list = switches_text(&request->switches);
  const size_t length = strlen(list.text);
  const int cap = request->machine.thread_registers;
  if (cap && cap < GPU_THREAD_REGISTERS)
    snprintf(list.text + length, sizeof list.text - length, "%smaxrregcount=%d", length ? " " : "",
             cap);
  return list;
}

sk_status switches_check_backend(const Switches *switches, const Backend *backend,
                                 sk_error *error) {
  if (switches->graph && backend != &cuda_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "graph applies to the cuda back end, not to %s",
                backend->name);
  if (switches_any(switches) && backend != &cuda_backend && backend != &hip_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s applies to the cuda and hip back ends, not to %s",
                switches_text(switches).text, backend->name);
  return SK_OK;
}

sk_status switches_refuse(const Switches *switches, const char *job, sk_error *error) {
  if (!switches_any(switches))
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "%s takes no design switch: leave out %s", job,
              switches_text(switches).text);
}
