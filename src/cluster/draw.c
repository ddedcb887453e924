#include "cluster/draw.h"

#include "process/veto.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- MadGraph's default */

static bool forbids_qcd(const Process *process) {
  const Stage *core = &process->stages[CORE_STAGE];
  for (int slot = 0; slot < core->tracked.count; slot++)
    if (strcmp(process->model->orders[core->tracked.order[slot]].name, "QCD") == 0)
      return core->orders[slot].most == 0;
  return false;
}

static bool makes_only_leptons_from_partons(const Process *process) {
  for (int leg = 0; leg < process->legs; leg++) {
    const Particle *particle = process_particle(process, leg);
    const bool fits = leg < 2
                          ? particle->colours > 1
                          : particle->role == ROLE_CHARGED_LEPTON ||
                                particle->role == ROLE_NEUTRINO || particle->role == ROLE_PHOTON;
    if (!fits)
      return false;
  }
  return process->stage_count == 1;
}

/* An octet between triplets brings a colour flow that is suppressed by 1 / N. */
static bool has_octet_line(const DiagramSet *set) {
  for (const Tree *tree = set->trees; tree < set->trees + set->count; tree++)
    for (const TreeLine *line = tree->lines; line < tree->lines + set->line_count; line++)
      if (line->particle != NO_PARTICLE &&
          set->process->model->particles[line->particle].colours == 8)
        return true;
  return false;
}

int draw_strategy(const DiagramSet *set) {
  const Process *process = set->process;
  if (set->settings->strategy)
    return set->settings->strategy;
  if (process_has_veto(process))
    return 1;
  if (has_octet_line(set))
    return process_has_squared_orders(process) ? 2 : 1;
  return forbids_qcd(process) && !makes_only_leptons_from_partons(process) ? 2 : 1;
}

/* ---- Drawing */

/* MadEvent has (p^2)^2 - M^2 where a propagator has p^2 - M^2, and its results depend on that. */
static double denominators(const DiagramSet *set, const Tree *tree, const double *invariants,
                           double beams_s) {
  double product = 1;
  for (const TreeLine *line = tree->lines; line < tree->lines + set->line_count; line++) {
    const double p2 = invariants[line->legs], offset = (p2 - line->mass) * (p2 + line->mass);
    const double square = offset * offset, width = whole_power(line->mass * line->width, 2);
    product *= line_is_timelike(line) ? fabs(square - width) / whole_power(square + width, 2)
                                      : whole_power(offset + 1e-10 * beams_s, -2);
  }
  return product;
}

static void fill_denominators(const DiagramSet *set, const DiagramPoint *point, double beams_s,
                              double *chances) {
  double invariants[LEG_SETS];
  for (unsigned legs = 0; legs < 1U << set->process->legs; legs++)
    invariants[legs] = set->with_line[legs] ? legs_invariant(point->momenta, legs) : 0;
  for (int k = 0; k < set->count; k++)
    chances[k] = denominators(set, &set->trees[k], invariants, beams_s);
}

/* Diagram k has the chance chances[k * stride]. All have the same if those are of no use, as where
 * only the diagrams with larger vertices contribute. */
static DrawnDiagram draw_one(const DiagramSet *set, const double *chances, size_t stride,
                             double uniform) {
  DrawnDiagram drawn = {smaller((int)(uniform * set->count), set->count - 1), {0}};
  double sum = 0;
  for (int k = 0; k < set->count; k++)
    sum += chances[(size_t)k * stride];
  if (!(sum > 0 && isfinite(sum)))
    return drawn;
  double left = uniform * sum;
  for (int k = 0; k < set->count; k++) {
    const double chance = chances[(size_t)k * stride];
    if (left > 0 && chance > 0)
      drawn.diagram = k;
    left -= chance;
    drawn.by_power[set->trees[k].power] += chance / sum;
  }
  return drawn;
}

sk_status diagrams_draw(const DiagramSet *set, const DiagramSquares *squares, double beams_s,
                        const DiagramPoint *points, const double *uniforms, int count,
                        DrawnDiagram *drawn, sk_error *error) {
  void *scratch =
      squares ? diagram_squares_scratch(squares) : malloc((size_t)set->count * sizeof(double));
  if (!scratch)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int first = 0; squares && first < count; first += DIAGRAM_LANES) {
    const int lanes = smaller(count - first, DIAGRAM_LANES);
    const double *values = diagram_squares_run(squares, points + first, lanes, scratch);
    for (int lane = 0; lane < lanes; lane++)
      drawn[first + lane] = draw_one(set, values + lane, DIAGRAM_LANES, uniforms[first + lane]);
  }
  for (int k = 0; !squares && k < count; k++) {
    fill_denominators(set, &points[k], beams_s, scratch);
    drawn[k] = (DrawnDiagram){draw_one(set, scratch, 1, uniforms[k]).diagram, {0}};
  }
  free(scratch);
  return SK_OK;
}

double drawn_chance_ratio(const DiagramSet *set, const DrawnDiagram *drawn, double ratio) {
  const int own = set->powers[set->trees[drawn->diagram].power];
  double sum = 0;
  for (int k = 0; k < set->power_count; k++)
    sum += drawn->by_power[k] * whole_power(ratio, set->powers[k] - own);
  return sum > 0 ? 1 / sum : 1;
}

double whole_power(double base, int exponent) {
  double product = 1;
  for (int k = 0; k < abs(exponent); k++)
    product *= base;
  return exponent < 0 ? 1 / product : product;
}
