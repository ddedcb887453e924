#include "width/decay_space.h"

#include "process/trees.h"

#include <math.h>

typedef enum { MASS_FLAT, MASS_PEAK, MASS_TAIL } MassShape;

/* One way to split a set of legs, or one distribution of its squared mass s. */
typedef struct {
  unsigned first, second; /* the parts of a split; the mass of the first is drawn first */
  MassShape shape;
  long double pole;   /* the peak's s, or for a tail 1 / (s - pole) a value below the threshold */
  long double spread; /* of a peak: mass times width */
  double probability, tally;
} Choice;

/* A range of the space's choices, of which a point takes one. */
typedef struct {
  int start, count;
} Alternatives;

typedef struct {
  long double least; /* the sum of the legs' masses */
  Alternatives splits, masses;
} LegSet;

struct DecaySpace {
  unsigned products;
  long double mass;
  LegSet *sets;
  ARRAY(Choice) choices;
};

typedef struct {
  long double low, high;
} Range;

long double two_body_momentum(long double mass, long double first, long double second) {
  const long double sum = first + second, difference = first - second;
  const long double square =
      (mass - sum) * (mass + sum) * (mass - difference) * (mass + difference);
  return mass > sum && square > 0 ? sqrtl(square) / (2 * mass) : 0;
}

/* ---- Choices */

static void add_choice(Arena *arena, DecaySpace *space, Alternatives *among, Choice choice) {
  if (!among->count)
    among->start = space->choices.count;
  for (const Choice *known = space->choices.at + among->start;
       known < space->choices.at + space->choices.count; known++)
    if (known->first == choice.first && known->shape == choice.shape &&
        known->pole == choice.pole && known->spread == choice.spread)
      return;
  PUSH(arena, space->choices, choice);
  among->count++;
}

/* A vertex with more than two branches takes them on one at a time. */
static void add_splits(Arena *arena, DecaySpace *space, const Decay *decay, unsigned legs) {
  Alternatives *splits = &space->sets[legs].splits;
  for (int k = 0; k < decay->vertices.count; k++) {
    const DecayVertex *vertex = &decay->vertices.at[k];
    unsigned earlier = vertex->legs[0];
    for (int branch = 1; branch < vertex->count; earlier |= vertex->legs[branch++]) {
      const unsigned last = vertex->legs[branch];
      if ((earlier | last) != legs)
        continue;
      if (bit_count(earlier) > 1 || bit_count(last) == 1)
        add_choice(arena, space, splits, (Choice){.first = earlier, .second = last});
      if (bit_count(last) > 1)
        add_choice(arena, space, splits, (Choice){.first = last, .second = earlier});
    }
  }
}

/* A propagator far above the highest mass of its legs is nearly flat, and adds no choice. */
static void add_masses(Arena *arena, DecaySpace *space, const Parent *parent, const Decay *decay,
                       unsigned legs) {
  LegSet *set = &space->sets[legs];
  const long double most = space->mass - space->sets[space->products & ~legs].least;
  const long double threshold = set->least * set->least, closest = 1e-16L * most * most;
  add_choice(arena, space, &set->masses, (Choice){.shape = MASS_FLAT});
  for (const DecayLine *line = decay->lines.at; line < decay->lines.at + decay->lines.count;
       line++) {
    const long double mass = particle_mass(line->particle, &parent->parameters);
    const long double spread =
        fmaxl(mass * particle_width(line->particle, &parent->parameters), closest);
    if (line->legs != legs || mass > 2 * most)
      continue;
    const Choice peak = {.shape = MASS_PEAK, .pole = mass * mass, .spread = spread};
    const Choice tail = {.shape = MASS_TAIL, .pole = fminl(mass * mass, threshold - spread)};
    add_choice(arena, space, &set->masses, mass > set->least ? peak : tail);
  }
}

/* Every choice keeps some probability, so that a region which the tallies missed is still found. */
static void share_out(DecaySpace *space, Alternatives among) {
  const double even_share = 0.1;
  Choice *choices = space->choices.at + among.start;
  double sum = 0;
  for (int k = 0; k < among.count; k++)
    sum += choices[k].tally;
  for (int k = 0; k < among.count; k++) {
    const double own = sum > 0 ? choices[k].tally / sum : 1.0 / among.count;
    choices[k].probability = (1 - even_share) * own + even_share / among.count;
    choices[k].tally = 0;
  }
}

void decay_space_adapt(DecaySpace *space) {
  for (unsigned legs = 2; legs <= space->products; legs += 2) {
    share_out(space, space->sets[legs].splits);
    share_out(space, space->sets[legs].masses);
  }
}

void decay_space_tally(DecaySpace *space, const DecayPoint *point, double value) {
  for (int k = 0; k < point->choice_count; k++)
    space->choices.at[point->choices[k]].tally += fabs(value);
}

DecaySpace *decay_space_create(Arena *arena, const Parent *parent, const Decay *decay) {
  DecaySpace *space = NEW(arena, DecaySpace, 1);
  space->products = decay_products(decay);
  space->sets = NEW(arena, LegSet, space->products + 2);
  space->mass = parent->mass;
  for (unsigned legs = 2; legs <= space->products; legs += 2)
    space->sets[legs].least =
        space->sets[legs & (legs - 1)].least + decay_least_mass(parent, decay, legs & -legs);
  for (unsigned legs = 2; legs <= space->products; legs += 2) {
    add_splits(arena, space, decay, legs);
    if (space->sets[legs].splits.count && legs != space->products)
      add_masses(arena, space, parent, decay, legs);
  }
  decay_space_adapt(space);
  return space;
}

/* ---- Distributions of a squared mass */

/* A peak outside the range is widened to its distance. Its shape there stays nearly the same, and
 * the arctangents of the two ends stay apart. */
static long double peak_spread(const Choice *choice, Range range) {
  return fmaxl(choice->spread, fmaxl(range.low - choice->pole, choice->pole - range.high));
}

/* The ends of the range, in the variable in which the distribution is flat. */
static Range flattened(const Choice *choice, Range range) {
  const long double low = range.low - choice->pole, high = range.high - choice->pole;
  if (choice->shape == MASS_PEAK) {
    const long double spread = peak_spread(choice, range);
    return (Range){atanl(low / spread), atanl(high / spread)};
  }
  return choice->shape == MASS_TAIL ? (Range){logl(low), logl(high)} : range;
}

static long double draw_square(const Choice *choice, Range range, long double number) {
  const Range ends = flattened(choice, range);
  const long double flat = ends.low + number * (ends.high - ends.low);
  const long double s = choice->shape == MASS_PEAK
                            ? choice->pole + peak_spread(choice, range) * tanl(flat)
                        : choice->shape == MASS_TAIL ? choice->pole + expl(flat)
                                                     : flat;
  return fminl(fmaxl(s, range.low), range.high);
}

static long double square_density(const Choice *choice, Range range, long double s) {
  const Range ends = flattened(choice, range);
  const long double distance = s - choice->pole, spread = peak_spread(choice, range);
  const long double slope = choice->shape == MASS_PEAK
                                ? spread / (distance * distance + spread * spread)
                            : choice->shape == MASS_TAIL ? 1 / distance
                                                         : 1;
  return slope / (ends.high - ends.low);
}

static Range square_range(const LegSet *set, long double most) {
  return (Range){set->least * set->least, most * most};
}

/* ---- Drawing */

typedef struct {
  const DecaySpace *space;
  const double *numbers;
  DecayPoint *point;
  int splits_done;
} Drawing;

typedef struct {
  double first_mass, second_mass, polar, azimuth;
} SplitNumbers;

/* Quasi-random points are most even in their first numbers, so those go to what |M|^2 depends on
 * most. That is each mass and the polar angle of its decay, but not the first split's angle. */
static SplitNumbers next_numbers(Drawing *drawing) {
  const int half = 2 * (bit_count(drawing->space->products) - 1), own = 2 * drawing->splits_done++;
  const double *numbers = drawing->numbers;
  return (SplitNumbers){.first_mass = numbers[own],
                        .polar = numbers[own ? own - 1 : half - 1],
                        .second_mass = numbers[half + own],
                        .azimuth = numbers[half + own + 1]};
}

/* Takes one of the alternatives, and stretches the number to fill (0, 1) again. */
static const Choice *choose(Drawing *drawing, Alternatives among, long double *number) {
  const Choice *choices = drawing->space->choices.at;
  int k = among.start;
  for (; k + 1 < among.start + among.count && *number > choices[k].probability; k++)
    *number -= choices[k].probability;
  *number = fminl(*number / choices[k].probability, 1);
  drawing->point->choices[drawing->point->choice_count++] = k;
  return &choices[k];
}

static long double draw_mass(Drawing *drawing, unsigned legs, long double most,
                             long double number) {
  const LegSet *set = &drawing->space->sets[legs];
  if (bit_count(legs) == 1)
    return set->least;
  const Choice *choice = choose(drawing, set->masses, &number);
  return sqrtl(draw_square(choice, square_range(set, most), number));
}

typedef struct {
  long double cos_theta, sin_theta, cos_phi, sin_phi;
} Direction;

static void rotate(long double *p, Direction to) {
  const long double x = to.cos_theta * p[1] + to.sin_theta * p[3], y = p[2];
  p[3] = to.cos_theta * p[3] - to.sin_theta * p[1];
  p[1] = to.cos_phi * x - to.sin_phi * y;
  p[2] = to.sin_phi * x + to.cos_phi * y;
}

static void draw_split(Drawing *drawing, unsigned legs, long double mass);

/* Gives a part the momentum along the direction. Its own angles are thus measured from its line of
 * flight, and |M|^2 depends on fewer of the numbers. */
static void draw_part(Drawing *drawing, unsigned legs, long double mass, long double momentum,
                      Direction direction) {
  const long double energy = sqrtl(mass * mass + momentum * momentum);
  if (bit_count(legs) > 1)
    draw_split(drawing, legs, mass);
  for (unsigned rest = legs; rest; rest &= rest - 1) {
    long double *p = drawing->point->momenta[lowest_bit(rest)];
    if (bit_count(legs) == 1) {
      p[0] = energy;
      p[3] = momentum;
    } else {
      const long double at_rest = p[0];
      p[0] = (energy * at_rest + momentum * p[3]) / mass;
      p[3] = (momentum * at_rest + energy * p[3]) / mass;
    }
    rotate(p, direction);
  }
}

/* Gives the legs their momenta in their common rest frame. */
static void draw_split(Drawing *drawing, unsigned legs, long double mass) {
  const LegSet *sets = drawing->space->sets;
  const SplitNumbers numbers = next_numbers(drawing);
  long double number = numbers.first_mass;
  const Choice *split = choose(drawing, sets[legs].splits, &number);
  const long double first =
      draw_mass(drawing, split->first, mass - sets[split->second].least, number);
  const long double second = draw_mass(drawing, split->second, mass - first, numbers.second_mass);
  const long double momentum = two_body_momentum(mass, first, second);
  const long double half = numbers.polar, phi = 2 * M_PIl * numbers.azimuth;
  const Direction direction = {2 * half - 1, 2 * sqrtl(half * (1 - half)), cosl(phi), sinl(phi)};
  draw_part(drawing, split->first, first, momentum, direction);
  draw_part(drawing, split->second, second, -momentum, direction);
}

/* ---- The density of a point, which is a sum over all ways to draw it */

static long double invariant_mass(const LegSet *set, const DecayPoint *point, unsigned legs) {
  long double p[4] = {0};
  for (; legs; legs &= legs - 1)
    for (int mu = 0; mu < 4; mu++)
      p[mu] += point->momenta[lowest_bit(legs)][mu];
  return sqrtl(
      fmaxl(p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3], set->least * set->least));
}

/* With respect to the measure ds / (2 pi). */
static long double mass_density(const DecaySpace *space, unsigned legs, long double mass,
                                long double most) {
  const LegSet *set = &space->sets[legs];
  if (bit_count(legs) == 1)
    return 1;
  long double sum = 0;
  for (int k = set->masses.start; k < set->masses.start + set->masses.count; k++)
    sum += space->choices.at[k].probability *
           square_density(&space->choices.at[k], square_range(set, most), mass * mass);
  return 2 * M_PIl * sum;
}

static long double point_density(const DecaySpace *space, const DecayPoint *point) {
  long double mass[space->products + 1], density[space->products + 1];
  for (unsigned legs = 2; legs <= space->products; legs += 2) {
    const LegSet *set = &space->sets[legs];
    density[legs] = bit_count(legs) == 1;
    mass[legs] = set->splits.count ? invariant_mass(set, point, legs) : set->least;
    for (int k = set->splits.start; k < set->splits.start + set->splits.count; k++) {
      const Choice *split = &space->choices.at[k];
      const unsigned a = split->first, b = split->second;
      const long double two_body =
          two_body_momentum(mass[legs], mass[a], mass[b]) / (4 * M_PIl * mass[legs]);
      density[legs] += split->probability * density[a] * density[b] / two_body *
                       mass_density(space, a, mass[a], mass[legs] - space->sets[b].least) *
                       mass_density(space, b, mass[b], mass[legs] - mass[a]);
    }
  }
  return density[space->products];
}

/* Rounding can put a point on an edge of phase space, where its density is infinite or undefined.
 */
void decay_space_draw(const DecaySpace *space, const double *numbers, DecayPoint *point) {
  *point = (DecayPoint){.momenta = {{space->mass}}};
  draw_split(&(Drawing){space, numbers, point, 0}, space->products, space->mass);
  const long double density = point_density(space, point);
  point->weight = density > 0 ? 1 / density : 0;
}
