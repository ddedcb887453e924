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

/* All diagrams get the same chance if theirs are of no use, as where only those with larger
 * vertices contribute. */
static DiagramChances sum_chances(const DiagramSet *set, const double *at, size_t stride) {
  static const double one = 1;
  double sum = 0;
  for (int k = 0; k < set->count; k++)
    sum += at[(size_t)k * stride];
  return sum > 0 && isfinite(sum) ? (DiagramChances){at, stride, sum}
                                  : (DiagramChances){&one, 0, set->count};
}

sk_status diagrams_weigh(const DiagramSet *set, const DiagramSquares *squares, double beams_s,
                         const DiagramPoint *points, int count, ChancesUse *use, void *context,
                         sk_error *error) {
  void *scratch =
      squares ? diagram_squares_scratch(squares) : malloc((size_t)set->count * sizeof(double));
  if (!scratch)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int first = 0; squares && first < count; first += DIAGRAM_LANES) {
    const int lanes = smaller(count - first, DIAGRAM_LANES);
    const double *values = diagram_squares_run(squares, points + first, lanes, scratch);
    for (int lane = 0; lane < lanes; lane++)
      use(context, first + lane, sum_chances(set, values + lane, DIAGRAM_LANES));
  }
  for (int k = 0; !squares && k < count; k++) {
    fill_denominators(set, &points[k], beams_s, scratch);
    use(context, k, sum_chances(set, scratch, 1));
  }
  free(scratch);
  return SK_OK;
}

/* `below` ends as the very same sum as that of the chances, so every mark is reached. */
bool draws_next(const DiagramSet *set, DiagramDraws *draws, int *diagram, double *share) {
  const DiagramChances *chances = &draws->chances;
  while (draws->next < set->count && draws->done < draws->draws) {
    *diagram = draws->next++;
    draws->below += chances->at[(size_t)*diagram * chances->stride];
    const double reach = draws->below / chances->sum * draws->draws - draws->uniform;
    const int marks = reach < 0 ? 0 : smaller((int)reach + 1, draws->draws);
    if (marks > draws->done) {
      *share = (double)(marks - draws->done) / draws->draws;
      draws->done = marks;
      return true;
    }
  }
  return false;
}

void drawn_sum_powers(const DiagramSet *set, DiagramChances chances, DrawnDiagram *drawn) {
  for (int k = 0; k < set->count && chances.stride; k++)
    drawn->by_power[set->trees[k].power] += chances.at[(size_t)k * chances.stride] / chances.sum;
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
