/* Each cut adds one side of a range. Once all are there, the ranges that the sampler has a cheaper
 * or better form for move to it: the tables of the usual cuts, and the windows of mass. */
#include "cuts/apply.h"

#include "cuts/implied.h"
#include "cuts/merging.h"
#include "cuts/values.h"
#include "process/veto.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

/* A pair's mass is a window or a veto, depending on which of its bounds is the larger. */
typedef struct {
  CutLegs legs;
  const Parameters *parameters;
  unsigned radiating;
  Cuts *cuts;
  double most_mass[MAX_LEGS][MAX_LEGS];
} Application;

/* A cut and its value. */
typedef struct {
  const CutRule *rule;
  double value;
} Bound;

static void narrow(double *least, double *most, Bound bound) {
  if (bound.rule->side == LEAST)
    *least = fmax(*least, bound.value);
  else
    *most = fmin(*most, bound.value);
}

/* `range` names the observable, whose bounds are filled in here. */
static void add_range(Cuts *cuts, CutRange range, Bound bound) {
  CutRange *same = cuts->ranges;
  const CutRange *end = cuts->ranges + cuts->range_count;
  while (same < end && (same->observed != range.observed || same->legs != range.legs ||
                        same->rank != range.rank || same->is_alternative != range.is_alternative))
    same++;
  if (same == end) {
    range.most = INFINITY;
    cuts->ranges[cuts->range_count++] = range;
  }
  narrow(&same->least, &same->most, bound);
}

static MassWindow *window_of(Cuts *cuts, unsigned legs) {
  for (int k = cuts->decay_windows; k < cuts->window_count; k++)
    if (cuts->windows[k].legs == legs)
      return &cuts->windows[k];
  cuts->windows[cuts->window_count] = (MassWindow){legs, 0, INFINITY};
  return &cuts->windows[cuts->window_count++];
}

/* ---- Particles and pairs */

static void bound_leg(Cuts *cuts, int leg, Bound bound) {
  const CutQuantity quantity = bound.rule->quantity;
  if (quantity == CUT_PT && bound.rule->side == LEAST)
    cuts->least_pt[leg] = fmax(cuts->least_pt[leg], bound.value);
  else if (quantity == CUT_RAPIDITY && bound.rule->side == MOST)
    cuts->most_rapidity[leg] =
        cuts->most_rapidity[leg] > 0 ? fmin(cuts->most_rapidity[leg], bound.value) : bound.value;
  else {
    const Observed observed = quantity == CUT_PT       ? OBSERVE_PT
                              : quantity == CUT_ENERGY ? OBSERVE_ENERGY
                                                       : OBSERVE_RAPIDITY;
    add_range(cuts, (CutRange){.observed = observed, .legs = 1U << leg}, bound);
  }
}

static void bound_pair(Application *application, int i, int j, Bound bound) {
  Cuts *cuts = application->cuts;
  const CutQuantity quantity = bound.rule->quantity;
  if (quantity == CUT_PAIR_PT || (quantity == CUT_DISTANCE && bound.rule->side == MOST)) {
    const Observed observed = quantity == CUT_PAIR_PT ? OBSERVE_PT : OBSERVE_DISTANCE;
    add_range(cuts, (CutRange){.observed = observed, .legs = 1U << i | 1U << j}, bound);
    return;
  }
  double(*table)[MAX_LEGS] = quantity == CUT_DISTANCE    ? cuts->least_distance
                             : bound.rule->side == LEAST ? cuts->least_mass
                                                         : application->most_mass;
  table[i][j] = table[j][i] = fmax(table[i][j], bound.value);
}

static bool are_antiparticles(const Process *process, int i, int j) {
  return process_particle(process, i)->pdg == -process_particle(process, j)->pdg;
}

/* Two charged leptons have their mass and pT cut only if a Z could decay to them. */
static bool pair_counts(const CutLegs *legs, const CutRule *rule, int i, int j) {
  if (rule->first == 0)
    return by_code_value(&legs->named->only_antiparticles, cut_legs_code(legs, i)) == 0 ||
           are_antiparticles(legs->process, i, j);
  return rule->quantity == CUT_DISTANCE || !(legs->classes[i] & legs->classes[j] & LEPTON) ||
         are_antiparticles(legs->process, i, j);
}

/* Applies a cut to each leg of `first`, or to each pair of one from `first` and one from `second`.
 */
static bool bound_each(Application *application, unsigned first, unsigned second, Bound bound) {
  bool acts = false;
  for (; first; first &= first - 1) {
    const int i = lowest_bit(first);
    if (bound.rule->quantity < CUT_DISTANCE) {
      bound_leg(application->cuts, i, bound);
      acts = true;
      continue;
    }
    for (unsigned rest = second & ~(1U << i); rest; rest &= rest - 1)
      if (pair_counts(&application->legs, bound.rule, i, lowest_bit(rest))) {
        bound_pair(application, i, lowest_bit(rest), bound);
        acts = true;
      }
  }
  return acts;
}

static bool bound_by_code(Application *application, const CutRule *rule, const ByCode *values) {
  const CutLegs *legs = &application->legs;
  bool acts = false;
  for (int k = 0; k < values->count; k++) {
    unsigned own = 0;
    for (unsigned rest = legs->unspared; rest; rest &= rest - 1)
      if (cut_legs_code(legs, lowest_bit(rest)) == values->code[k])
        own |= 1U << lowest_bit(rest);
    acts |= bound_each(application, own, own, (Bound){rule, values->value[k]});
  }
  return acts;
}

/* As in MadEvent, a lower bound above the upper one keeps the masses that are not between them. */
static void settle_pair_masses(Application *application) {
  Cuts *cuts = application->cuts;
  for (int i = 0; i < MAX_LEGS; i++)
    for (int j = 0; j < i; j++) {
      const double least = cuts->least_mass[i][j], most = application->most_mass[i][j];
      const unsigned pair = 1U << i | 1U << j;
      if (most > 0 && least <= most) {
        MassWindow *window = window_of(cuts, pair);
        window->most = fmin(window->most, most);
      } else if (most > 0) {
        cuts->ranges[cuts->range_count++] =
            (CutRange){.observed = OBSERVE_VETOED_MASS, .legs = pair, .least = most, .most = least};
        cuts->least_mass[i][j] = cuts->least_mass[j][i] = 0;
      }
    }
}

/* ---- Classes */

/* For a quantity that is the same in every event. Returns whether the cut acts. */
static bool bound_constant(Cuts *cuts, double constant, Bound bound) {
  const bool fails = bound.rule->side == LEAST ? constant < bound.value : constant > bound.value;
  cuts->rejects_all |= fails;
  return fails;
}

static bool bound_mass(const Application *application, unsigned own, Bound bound) {
  if (bit_count(own) < 2)
    return bound_constant(application->cuts, own ? application->legs.mass[lowest_bit(own)] : 0,
                          bound) ||
           own == application->legs.outgoing;
  MassWindow *window = window_of(application->cuts, own);
  narrow(&window->least, &window->most, bound);
  return true;
}

static bool has_ranked_cut(const NamedCuts *named, int rank) {
  for (int cut = 0; cut < CUT_COUNT; cut++) {
    const CutRule *rule = &cut_rules[cut];
    if (rule->quantity == CUT_RANKED_PT && rule->first == JET && rule->rank == rank &&
        cut_is_on(named, cut))
      return true;
  }
  return false;
}

/* With cutuse=1, one of the four hardest jets has to pass, which one without a cut always does. */
static bool bound_ranked(const Application *application, unsigned own, Bound bound) {
  const NamedCuts *named = application->legs.named;
  const CutRule *rule = bound.rule;
  if (bit_count(own) < rule->rank)
    return bound_constant(application->cuts, 0, bound);
  const bool is_alternative = rule->first == JET && cuts_modifier(named, MODIFIER_ANY_JET) != 0;
  for (int rank = 1; rank <= smaller(bit_count(own), 4) && is_alternative; rank++)
    if (!has_ranked_cut(named, rank))
      return false;
  add_range(application->cuts,
            (CutRange){.observed = OBSERVE_RANKED_PT,
                       .legs = own,
                       .rank = rule->rank,
                       .is_alternative = is_alternative},
            bound);
  return true;
}

/* Does nothing if the class has fewer than `fewest` legs. */
static bool bound_class(Cuts *cuts, CutRange range, int fewest, Bound bound) {
  if (bit_count(range.legs) < fewest)
    return false;
  add_range(cuts, range, bound);
  return true;
}

static bool isolate_photons(const Application *application, unsigned photons, double least_pt) {
  const CutLegs *legs = &application->legs;
  Cuts *cuts = application->cuts;
  for (unsigned rest = photons; rest; rest &= rest - 1)
    cuts->least_pt[lowest_bit(rest)] = least_pt;
  const bool from_charges = cuts_modifier(legs->named, MODIFIER_ISOLATES_CHARGES) != 0;
  const Isolation isolation = {
      photons,
      {cut_legs_in(legs, JET), from_charges ? cut_legs_in(legs, PHOTON | LEPTON) : 0},
      cuts_modifier(legs->named, MODIFIER_ISOLATION_RADIUS),
      cuts_modifier(legs->named, MODIFIER_ISOLATION_FRACTION),
      fabs(cuts_modifier(legs->named, MODIFIER_ISOLATION_POWER))};
  if (photons && isolation.radius > 0)
    cuts->isolation = isolation;
  return photons;
}

static bool add_decay_windows(const Application *application, double widths) {
  const Process *process = application->legs.process;
  Cuts *cuts = application->cuts;
  for (int number = CORE_STAGE + 1; number < process->stage_count; number++) {
    const Stage *stage = &process->stages[number];
    const double mass = particle_mass(stage->parent, application->parameters);
    const double range = widths * particle_width(stage->parent, application->parameters);
    if (range > 0)
      cuts->windows[cuts->window_count++] =
          (MassWindow){stage->legs, fmax(0, mass - range), mass + range};
  }
  cuts->decay_windows = cuts->window_count;
  return cuts->window_count > 0 || process_has_veto(process);
}

/* ---- All cuts */

/* Returns whether the cut acts. */
static bool apply(Application *application, Bound bound) {
  const CutLegs *legs = &application->legs;
  const CutRule *rule = bound.rule;
  Cuts *cuts = application->cuts;
  const unsigned own = cut_legs_in(legs, rule->first);
  CutRange range = {.legs = own, .rank = rule->rank};
  switch (rule->quantity) {
  case CUT_PAIR_PT:
    return bound_each(application, own, own, bound);
  case CUT_SUMMED_PT:
    range.observed = OBSERVE_PT;
    return bound_class(cuts, range, 1, bound);
  case CUT_SUMMED_MASS:
    return bound_mass(application, own, bound);
  case CUT_LARGEST_PT:
    range.observed = OBSERVE_RANKED_PT;
    return bound_class(cuts, range, 1, bound);
  case CUT_RANKED_PT:
    return bound_ranked(application, own, bound);
  case CUT_HT:
    if (!own && !rule->rank)
      return bound_constant(cuts, 0, bound);
    range.observed = OBSERVE_HT;
    range.rank = rule->rank ? rule->rank : bit_count(own);
    return bound_class(cuts, range, range.rank, bound);
  case CUT_RAPIDITY_GAP:
  case CUT_TAG_RAPIDITY:
    range.observed =
        rule->quantity == CUT_RAPIDITY_GAP ? OBSERVE_RAPIDITY_GAP : OBSERVE_TAG_RAPIDITY;
    return bound_class(cuts, range, 2, bound);
  case CUT_ISOLATED_PT:
    return isolate_photons(application, own, bound.value);
  case CUT_KT:
    return merging_add_kt(legs, application->radiating, bound.value, cuts);
  case CUT_LUND_PT:
    return merging_add_lund_pt(legs, application->radiating, bound.value, cuts);
  case CUT_PARTONS_ENERGY:
    return bound_mass(application, legs->outgoing, bound);
  case CUT_WINDOW:
    return add_decay_windows(application, bound.value);
  default:
    return bound_each(application, own & legs->light, cut_legs_in(legs, rule->second) & legs->light,
                      bound);
  }
}

bool cuts_apply(const NamedCuts *named, const Process *process, const Parameters *parameters,
                unsigned radiating, Cuts *cuts, CutSet *acting) {
  memset(cuts, 0, sizeof *cuts);
  Application application = {.legs = cut_legs_find(named, process, parameters),
                             .parameters = parameters,
                             .radiating = radiating,
                             .cuts = cuts};
  bool any_acts = false;
  for (int cut = 0; cut < ALL_CUTS; cut++) {
    if (!cut_is_on(named, cut) || cut_yields_to_isolation(named, cut))
      continue;
    const CutRule *rule = &cut_rules[cut];
    const bool acts = cut < CUT_COUNT
                          ? apply(&application, (Bound){rule, named->value[cut]})
                          : bound_by_code(&application, rule, &named->by_code[cut - CUT_COUNT]);
    acting->has[cut] |= acts;
    any_acts |= acts;
  }
  settle_pair_masses(&application);
  cuts->has_further = cuts->range_count || cuts->isolation.photons || cuts->merging.legs;
  if (cuts->has_further)
    cuts_add_implied(&application.legs, cuts);
  return any_acts;
}
