/* A running alpha_s from its value at MZ alone, for a grid that has none and for beams without a
 * grid. It runs as MadEvent's does: at two loops, with at most five flavours. */
#include "pdf/alpha_s.h"
#include "pdf/pdf.h"
#include "pdf/running.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In GeV. */
static const double z_mass = 91.1876, charm_mass = 1.42, bottom_mass = 4.7;

/* Each threshold is listed twice, so that no cubic spans the kink there. */
static PdfNumbers list_knots(Arena *arena) {
  const double ends[] = {0.5, charm_mass, bottom_mass, z_mass, 1e12};
  const double knots_in_e_fold = 16;
  PdfNumbers knots = {0};
  for (int part = 0; part < 4; part++) {
    const double span = log(ends[part + 1] / ends[part]);
    const int steps = (int)ceil(knots_in_e_fold * span);
    for (int step = ends[part] == z_mass; step < steps; step++)
      PUSH(arena, knots, ends[part] * exp(span * step / steps));
    PUSH(arena, knots, ends[part + 1]);
  }
  return knots;
}

static sk_status extend_table(Arena *arena, Pdf *pdf, double alpha_s_mz, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Running running = {.loops = 2, .fewest_flavours = 3, .most_flavours = 5, .continuous = true};
  running.threshold[4] = charm_mass;
  running.threshold[5] = bottom_mass;
  const PdfNumbers knots = list_knots(arena);
  const PdfNumbers values = running_solve(&running, z_mass, alpha_s_mz, knots, arena);
  PdfNumbers table = {0};
  for (size_t k = 0; k < pdf->table_count; k++)
    PUSH(arena, table, pdf->table[k]);
  if (!alpha_s_add_solution(knots, values, arena, &table, &pdf->grid))
    return FAIL(error, SK_ERROR_ARGUMENT, "alpha_s = %g at MZ is too large to run", alpha_s_mz);
  double *longer = realloc(pdf->table, (size_t)table.count * sizeof *longer);
  if (!longer)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  pdf->table_count = (size_t)table.count;
  pdf->table = memcpy(longer, table.at, pdf->table_count * sizeof *longer);
  pdf->has_alpha_s = true;
  return SK_OK;
}

sk_status pdf_set_running(Pdf **pdf, double alpha_s_mz, sk_error *error) {
  if (!*pdf && !(*pdf = calloc(1, sizeof **pdf)))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = extend_table(&arena, *pdf, alpha_s_mz, error);
  arena_clear(&arena);
  return status;
}
