#include "cluster/shortcuts.h"

#include "support/bits.h"

/* ---- Formulas */

static bool line_has_colour(const DiagramSet *set, const TreeLine *line) {
  return line->particle == NO_PARTICLE ||
         set->process->model->particles[line->particle].colours > 1;
}

static bool leg_has_colour(const DiagramSet *set, int leg) {
  return process_particle(set->process, leg)->colours > 1;
}

/* Without a t-channel, the beams take part only in the last merging, whose scale is sqrt(s) unless
 * that is an s-channel of QCD. */
static bool only_annihilates(const DiagramSet *set) {
  const bool coloured_beams = leg_has_colour(set, 0) && leg_has_colour(set, 1);
  for (const Tree *tree = set->trees; tree < set->trees + set->count; tree++)
    for (int k = 0; k < set->line_count; k++)
      if (!line_is_timelike(&tree->lines[k]) ||
          (k == set->line_count - 1 && coloured_beams && line_has_colour(set, &tree->lines[k])))
        return false;
  return true;
}

/* In 2 -> 2 with equal masses, a t-channel gives the transverse mass for both its mergings, and so
 * does an s-channel of QCD. Any other s-channel must lose to a t-channel, which it does unless it
 * is a resonance or has more radiated jets or another order. */
static bool has_one_transverse_mass(const DiagramSet *set) {
  if (set->process->legs != 4 || set->mass[2] != set->mass[3] || set->settings->has_fixed_energy)
    return false;
  bool all_coloured = true, has_t_channel = false, t_channel_wins = set->power_count == 1;
  for (int leg = 0; leg < 4; leg++)
    all_coloured &= leg_has_colour(set, leg);
  for (const Tree *tree = set->trees; tree < set->trees + set->count; tree++) {
    const TreeLine *line = tree->lines;
    const double reach = line->mass + set->settings->resonance_range * line->width;
    has_t_channel |= !line_is_timelike(line);
    all_coloured &= !line_is_timelike(line) || line_has_colour(set, line);
    t_channel_wins &= !line->is_parent && !(line->has_peak && reach > 2 * set->mass[2]) &&
                      tree->jets == set->trees->jets;
  }
  return all_coloured || (has_t_channel && t_channel_wins);
}

ScaleFormula clustered_formula(const DiagramSet *set) {
  if (only_annihilates(set))
    return FORMULA_ENERGY;
  return has_one_transverse_mass(set) ? FORMULA_TRANSVERSE_MASS : FORMULA_NONE;
}

/* ---- The diagram's part in a history */

/* A line that radiates on its way to a leg is further from its mass at each step back. */
static bool twin_always_wins(const Tree *tree, const TreeLine *line) {
  if (line->twin >= 0 && tree->lines[line->twin].is_parent)
    return true;
  while (line->twin >= 0)
    line = &tree->lines[line->twin];
  return line->twin == TWIN_IS_LEG;
}

/* The diagram enters by its order, its jets and its resonances, and by its particles where another
 * one has the same tree. */
bool history_depends_on_diagram(Arena *scratch, const DiagramSet *set) {
  Table shapes = {0};
  for (int number = 0; number < set->count; number++) {
    const Tree *tree = &set->trees[number];
    unsigned shape[MAX_LEGS - 3] = {0};
    for (int k = 0; k < set->line_count; k++) {
      const TreeLine *line = &tree->lines[k];
      if (line->has_peak && !twin_always_wins(tree, line))
        return set->count > 1;
      shape[k] = line->legs;
    }
    if (tree->jets != set->trees->jets ||
        table_intern(scratch, &shapes, shape, sizeof shape) != number)
      return true;
  }
  return set->power_count > 1;
}

/* ---- Powers of alpha_s */

typedef struct {
  bool is_set;
  int least, most;
} PowerRange;

static void widen(PowerRange *range, int least, int most) {
  *range = (PowerRange){true, range->is_set ? smaller(range->least, least) : least,
                        range->is_set ? larger(range->most, most) : most};
}

void strong_power_range(Arena *scratch, const Process *process, const Trees *trees, int range[2]) {
  const Model *model = process->model;
  PowerRange(*below)[model->particle_count] =
      arena_allocate(scratch, sizeof *below << process->legs);
  PowerRange whole = {0};
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++) {
    PowerRange own = {0};
    for (int k = 0; k < fork->interaction->terms.count; k++) {
      const int power = model_strong_power(model, &fork->interaction->terms.at[k]->coupling);
      widen(&own, power, power);
    }
    for (int field = 1; field < fork->fields; field++) {
      own.least += below[fork->legs[field]][fork->particle[field]].least;
      own.most += below[fork->legs[field]][fork->particle[field]].most;
    }
    const unsigned legs = trees->all & ~fork->legs[0];
    const int particle = model->particles[fork->particle[0]].antiparticle;
    widen(legs == trees->branch_legs ? &whole : &below[legs][particle], own.least, own.most);
  }
  range[0] = whole.least;
  range[1] = whole.most;
}
