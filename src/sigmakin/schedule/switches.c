/* Checks a request's design switches against each other, and derives what they imply. */
#include "sigmakin/schedule/switches.h"

#include "support/error.h"

#include <string.h>

bool switches_any(const Switches *switches) {
  return memcmp(switches, &(Switches){0}, sizeof *switches) != 0;
}

const char *memory_name(Memory memory) {
  static const char *const names[] = {
      [MEMORY_DEFAULT] = "",        [MEMORY_REGISTERS] = "registers",
      [MEMORY_LITERAL] = "literal", [MEMORY_CONSTANT] = "constant",
      [MEMORY_SHARED] = "shared",   [MEMORY_GLOBAL] = "global"};
  return names[memory];
}

const char *switch_needing(const Switches *switches, ScheduleKind schedule) {
  if (schedule == SCHEDULE_STAGED)
    return switches->split ? "split" : switches->tables ? "tables" : NULL;
  if (switches->wavefunctions == MEMORY_REGISTERS)
    return "wavefunctions=registers";
  return switches->has_max_private ? "max-private" : NULL;
}

static sk_status resolve_schedule(Request *request, sk_error *error) {
  const char *fused = switch_needing(&request->switches, SCHEDULE_FUSED);
  const char *staged = switch_needing(&request->switches, SCHEDULE_STAGED);
  if (fused && staged)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s needs the fused schedule, and %s the staged one",
                fused, staged);
  if (fused && request->schedule == SCHEDULE_STAGED)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s needs the fused schedule, not schedule=staged",
                fused);
  if (staged && request->schedule == SCHEDULE_FUSED)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s needs the staged schedule, not schedule=fused",
                staged);
  if (fused || staged)
    request->schedule = fused ? SCHEDULE_FUSED : SCHEDULE_STAGED;
  return SK_OK;
}

sk_status switches_resolve(Request *request, sk_error *error) {
  const Switches *switches = &request->switches;
  if (switches->split && switches->wavefunctions == MEMORY_SHARED)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "split cannot have wavefunctions=shared: shared memory does not outlast a kernel");
  if (switches->split && switches->tables == MEMORY_SHARED)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "split cannot have tables=shared: each of its blocks reads a table only once");
  if (switches->has_max_private && switches->wavefunctions == MEMORY_REGISTERS)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "max-private cannot have wavefunctions=registers: the values past its budget need "
                "shared or global memory");
  if (switches->layout > 0)
    request->machine.page_events = switches->layout;
  return resolve_schedule(request, error);
}

Request switches_for_search(const Request *request) {
  Request plain = *request;
  const Switches *switches = &request->switches;
  if (switches->layout)
    plain.machine.page_events = plain.machine.warp;
  plain.switches =
      (Switches){.wavefunctions = switches->split ? MEMORY_GLOBAL : switches->wavefunctions};
  return plain;
}
