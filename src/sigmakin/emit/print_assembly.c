/* Prints a CPU kernel with its codelets in inline assembly. C compilers neither reorder long
 * straight-line code to fit the vector registers, nor keep the order that they are given. */
#include "sigmakin/emit/print_target.h"

#include "sigmakin/emit/lower.h"
#include "sigmakin/emit/print_codelet.h"
#include "sigmakin/emit/print_x86.h"
#include "simd/arrange.h"

#include <math.h>

/* The search for good orders schedules about SEARCH_BUDGET nodes in all, which takes about a
 * second, and tries at most MOST_TRIES orders of one codelet. */
enum { SEARCH_BUDGET = 1500000, MOST_TRIES = 300 };

extern const char embedded_target_assembly[];

static ElementSizes sizes_of(const Request *request) {
  return (ElementSizes){request_current_bytes(request) * request->machine.page_events,
                        request->real_bytes};
}

static int entry_bytes(const Request *request, ColumnKind kind) {
  const ElementSizes sizes = sizes_of(request);
  if (kind == COLUMN_LEG)
    return 4 * request_halves(request) * sizes.vector;
  return kind == COLUMN_PLACE ? sizes.vector : sizes.scalar;
}

/* Prints the codelet's table with its entries scaled to bytes, ready to be added to an address. */
static void print_offsets(Text *text, const Request *request, const Codelet *codelet, int number) {
  int *bytes = NEW(text->arena, int, codelet->entries);
  for (int column = 0; column < codelet->column_count; column++)
    if (codelet->columns[column].entry != NO_COLUMN)
      bytes[codelet->columns[column].entry] = entry_bytes(request, codelet->columns[column].kind);
  text_add(text, "static const unsigned offsets%d[%d][%d] = {\n", number, codelet->tasks,
           codelet->entries);
  unsigned *row = NEW(text->arena, unsigned, codelet->entries);
  for (int task = 0; task < codelet->tasks; task++) {
    for (int entry = 0; entry < codelet->entries; entry++)
      row[entry] = (unsigned)(codelet->table[entry * codelet->tasks + task] * bytes[entry]);
    print_row(text, row, codelet->entries, false);
  }
  text_add(text, "};\n");
}

/* A codelet's share of the search budget is its share of the kernel's work. */
static int tries_for(const Schedule *schedule, const Codelet *codelet) {
  double work = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    work += (double)schedule->codelets.at[k].executions * schedule->codelets.at[k].code.nodes.count;
  return (int)fmin(MOST_TRIES, SEARCH_BUDGET / work * codelet->executions);
}

static void print_in_assembly(Text *text, Arena *scratch, const Schedule *schedule, int number,
                              int tries, ConstantPool *constants) {
  const Request *request = schedule->instances->dag->request;
  const Codelet *codelet = &schedule->codelets.at[number];
  const VectorUnit unit = {request->machine.vector_registers, sizes_of(request).vector == 64};
  const SimdNodes nodes = lower_codelet(text->arena, request, codelet, constants);
  const Listing listing = arrange(text->arena, scratch, &nodes, unit, tries);
  if (codelet->entries)
    print_offsets(text, request, codelet, number);
  text_add(text, "%s TASKS(codelet%d) {\n  BEGIN(%d);\n",
           schedule->codelets.count == 1 ? "INLINE" : "SEPARATE", number, listing.frame_vectors);
  if (codelet->entries)
    text_add(text, "  EACH_ROW(offsets%d)\n", number);
  else
    text_add(text, "  while (tasks--)\n");
  print_x86(text, &listing, codelet->entries, sizes_of(request));
  text_add(text, "  END;\n}\n");
}

static void print_constants(Text *text, const ConstantPool *constants) {
  text_add(text, "\nstatic const scalar constants[] = {\n");
  for (int k = 0; k < constants->numbers.keys.count; k++) {
    const double number = *(const double *)constants->numbers.keys.at[k].data;
    int exponent;
    /* The hexadecimal literal has no decimal point, which printf would take from the locale. */
    const double digits = ldexp(frexp(fabs(number), &exponent), 53);
    text_add(text, "  %s0x%llxp%d,\n", signbit(number) ? "-" : "", (unsigned long long)digits,
             exponent - 53);
  }
  text_add(text, "};\n");
}

void print_cpu_assembly(Text *text, Arena *scratch, const Schedule *schedule, bool searches) {
  Text codelets = {.arena = text->arena};
  ConstantPool constants = constants_create(text->arena, schedule->instances->dag->request);
  bool *looping = NEW(text->arena, bool, schedule->codelets.count);
  for (int k = 0; k < schedule->codelets.count; k++) {
    looping[k] = lower_accepts(&schedule->codelets.at[k].code);
    print_codelet_title(&codelets, schedule, &schedule->codelets.at[k]);
    const int tries = searches ? tries_for(schedule, &schedule->codelets.at[k]) : 0;
    if (looping[k])
      print_in_assembly(&codelets, scratch, schedule, k, tries, &constants);
    else
      print_cpu_codelet(&codelets, schedule, k);
  }
  print_cpu_prelude(text, schedule);
  text_add(text, "\n%s", embedded_target_assembly);
  print_constants(text, &constants);
  text_add(text, "%s", codelets.data);
  print_cpu_phases(text, schedule, looping);
}
