/* The eval command: rows of momenta in, one |M|^2 a line out. */
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"
#include "cli/sigmakin/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_EVENTS = 4096 };

/* Events that are evaluated together. */
typedef struct {
  size_t events;
  uint64_t lines[BLOCK_EVENTS];
  double values[BLOCK_EVENTS];
  double momenta[];
} EventBlock;

/* Returns false once the file has ended. */
static bool read_block(Rows *rows, const sk_plan *plan, EventBlock *block) {
  const int legs = sk_plan_describe(plan)->legs;
  /* Someone who types a row waits for its value. */
  const size_t capacity = lines_are_typed(&rows->lines) ? 1 : BLOCK_EVENTS;
  for (block->events = 0; block->events < capacity; block->events++) {
    double *momenta = block->momenta + block->events * 4 * (size_t)legs;
    if (!rows_next(rows, momenta))
      return false;
    sk_error error;
    if (sk_put_on_shell(plan, momenta, &error) != SK_OK)
      lines_die(&rows->lines, rows->lines.number, "%s", error.message);
    block->lines[block->events] = rows->lines.number;
  }
  return true;
}

static void print_values(const Rows *rows, sk_plan *plan, EventBlock *block) {
  sk_error error;
  require(sk_evaluate(plan, block->events, block->momenta, block->values, &error), &error);
  for (size_t event = 0; event < block->events; event++) {
    if (!isfinite(block->values[event]))
      lines_die(
          &rows->lines, block->lines[event],
          "|M|^2 is not finite: the event lies on a pole, or outside the range of precision %s",
          sk_plan_describe(plan)->precision);
    printf("%.16e\n", block->values[event]);
  }
  flush_output();
}

void command_eval(sk_plan *plan, const CommandArguments *arguments) {
  Rows rows;
  rows_open(&rows, arguments->file, sk_plan_describe(plan)->legs);
  const size_t event_bytes = 4 * (size_t)sk_plan_describe(plan)->legs * sizeof(double);
  EventBlock *block = allocate(1, sizeof *block + BLOCK_EVENTS * event_bytes);
  bool more = true, any_event = false;
  while (more) {
    more = read_block(&rows, plan, block);
    if (block->events > 0) {
      print_values(&rows, plan, block);
      any_event = true;
    }
  }
  free(block);
  if (!any_event)
    die("%s has no row of momenta%s", rows.lines.name, rows.heading ? ", only lines of text" : "");
  rows_close(&rows);
}
