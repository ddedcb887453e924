#include "helas/helicity.h"

#include "helas/propagator.h"
#include "helas/spin_two.h"
#include "process/stage.h"

#include <math.h>
#include <string.h>

enum { E, X, Y, Z };

/* A light-like vector along a leg's three-momentum, and that momentum's length. For a leg at rest
 * the vector is (1, 0, 0, 1). */
typedef struct {
  Value vector[4];
  Value length;
} Direction;

int helicity_of_state(ExternalKind kind, int state) {
  const int states = external_states(kind);
  if (kind == EXTERNAL_MASSLESS_SPIN_TWO)
    return 4 * state - 2;
  return states == 2 ? 2 * state - 1 : state - states / 2;
}

static Direction direction_of(Graph *graph, const Value *p, bool massive) {
  Direction direction = {.length = p[E]};
  memcpy(direction.vector, p, sizeof direction.vector);
  if (!massive)
    return direction;
  Value squared = 0;
  for (int i = X; i <= Z; i++)
    squared = graph_fma(graph, p[i], p[i], squared);
  direction.length = graph_sqrt(graph, squared);
  direction.vector[E] = graph_select(graph, -squared, direction.length, VALUE_ONE);
  direction.vector[Z] = graph_select(graph, -squared, p[Z], VALUE_ONE);
  return direction;
}

/* Returns (e1 + i h e2) / sqrt(2), where e1, e2 and the direction are a right-handed triad. */
static External transverse_vector(Graph *graph, const Direction *direction, int helicity) {
  External external = {.squared_norm = graph_constant(graph, 2)};
  const Value *n = direction->vector;
  const Wave e1 = external_wave(graph, EXTERNAL_MASSLESS_VECTOR, SPIN_VECTOR, 0, n, 0).wave;
  const Wave e2 = external_wave(graph, EXTERNAL_MASSLESS_VECTOR, SPIN_VECTOR, 1, n, 0).wave;
  for (int i = X; i <= Z; i++)
    external.wave.c[i] =
        (Complex){e1.c[i].re, helicity * graph_select(graph, n[Z], -e2.c[i].re, e2.c[i].re)};
  return external;
}

static External longitudinal_vector(Graph *graph, const Direction *direction, Value energy,
                                    Value mass) {
  External external = {.squared_norm = graph_multiply(graph, mass, mass)};
  const Value scale = graph_multiply(graph, energy, graph_inverse(graph, direction->vector[E]));
  external.wave.c[E].re = direction->length;
  for (int i = X; i <= Z; i++)
    external.wave.c[i].re = graph_multiply(graph, scale, direction->vector[i]);
  return external;
}

static External vector_of_helicity(Graph *graph, const Direction *direction, int helicity,
                                   Value energy, Value mass) {
  return helicity ? transverse_vector(graph, direction, helicity)
                  : longitudinal_vector(graph, direction, energy, mass);
}

/* Couples two vectors to spin 2. The usual phases would give helicity 1 a minus sign, which
 * transverse_vector leaves out, so helicity 0 has one in its place. */
static External spin_two_of_helicity(Graph *graph, const Direction *direction, int helicity,
                                     Value energy, Value mass) {
  External sum = {.squared_norm = VALUE_ONE};
  for (int first = -1; first <= 1; first++) {
    const int second = helicity - first;
    if (second < first || second > 1)
      continue;
    const External a = vector_of_helicity(graph, direction, first, energy, mass);
    const External b = vector_of_helicity(graph, direction, second, energy, mass);
    const long double coefficient =
        helicity ? (first == second ? 1 : sqrtl(2)) : (first == second ? 1 : -1) * sqrtl(2.0L / 3);
    const Wave unit[2] = {external_normalised(graph, &a), external_normalised(graph, &b)};
    const Wave scaled = wave_scale(graph, complex_real(graph_constant(graph, coefficient)), unit);
    sum.wave = spin_two_add_product(graph, &scaled, &unit[1], true, sum.wave);
  }
  return sum;
}

/* One chiral half of the result is E + |p| times the massless spinor of the direction, and the
 * other half is m times it. */
static External massive_column(Graph *graph, const Direction *direction, bool right_handed,
                               Value energy, Value mass) {
  const External massless = external_wave(graph, EXTERNAL_MASSLESS_FERMION, SPIN_COLUMN,
                                          !right_handed, direction->vector, 0);
  const Value large = graph_add(graph, energy, direction->length);
  Wave swapped = {0};
  for (int i = 0; i < 4; i++)
    swapped.c[i] = massless.wave.c[i ^ 2];
  const Wave small = wave_scale(graph, complex_real(mass), &swapped);
  const Value twice = graph_add(graph, direction->vector[E], direction->vector[E]);
  const Value squared_length = graph_multiply(graph, twice, massless.squared_norm);
  return (External){wave_fma(graph, complex_real(large), &massless.wave, small),
                    graph_multiply(graph, large, squared_length)};
}

External helicity_wave(Graph *graph, ExternalKind kind, Spin spin, bool outgoing, int state,
                       const Value momentum[4], Value mass) {
  const int helicity = helicity_of_state(kind, state);
  const bool antifermion = (spin == SPIN_COLUMN) == outgoing;
  const bool right_handed = (helicity > 0) != antifermion;
  if (kind == EXTERNAL_SCALAR || kind == EXTERNAL_PURE_GAUGE)
    return external_wave(graph, kind, spin, state, momentum, mass);
  if (kind == EXTERNAL_MASSLESS_FERMION)
    return external_wave(graph, kind, spin, !right_handed, momentum, mass);
  const Direction direction = direction_of(
      graph, momentum, kind != EXTERNAL_MASSLESS_VECTOR && kind != EXTERNAL_MASSLESS_SPIN_TWO);
  if (!spin_is_fermion(spin))
    return (spin == SPIN_TWO ? spin_two_of_helicity : vector_of_helicity)(
        graph, &direction, outgoing ? -helicity : helicity, momentum[E], mass);
  External external =
      massive_column(graph, &direction, right_handed, momentum[E], antifermion ? -mass : mass);
  if (spin == SPIN_ROW)
    external.wave = dirac_adjoint(external.wave);
  return external;
}

External wave_of_state(Graph *graph, bool is_helicity, ExternalKind kind, Spin spin, bool outgoing,
                       int state, const Value momentum[4], Value mass) {
  return is_helicity ? helicity_wave(graph, kind, spin, outgoing, state, momentum, mass)
                     : external_wave(graph, kind, spin, state, momentum, mass);
}

/* For every spin, the numerator that propagator.c uses is minus the sum over the states of the
 * outgoing wavefunction times the incoming one. */
Wave polarised_numerator(Graph *graph, Spin spin, unsigned helicities, const Wave *source,
                         const Wave *line, Value mass) {
  const Wave incoming = line_momentum(line);
  const Value momentum[4] = {-incoming.c[E].re, -incoming.c[X].re, -incoming.c[Y].re,
                             -incoming.c[Z].re};
  Value own_mass =
      graph_sqrt(graph, wave_contract(graph, SPIN_VECTOR, &incoming, &incoming, (Complex){0}).re);
  if (mass && spin_is_fermion(spin))
    own_mass = graph_select(graph, mass, -own_mass, own_mass);
  const ExternalKind kind = spin == SPIN_VECTOR ? EXTERNAL_MASSIVE_VECTOR
                            : spin == SPIN_TWO  ? EXTERNAL_MASSIVE_SPIN_TWO
                                                : EXTERNAL_MASSIVE_FERMION;
  Wave sum = {0};
  for (int state = 0; state < external_states(kind); state++) {
    if (!(helicities & helicity_bit(helicity_of_state(kind, state))))
      continue;
    const External made = helicity_wave(graph, kind, spin, true, state, momentum, own_mass);
    Wave decayed = dirac_adjoint(made.wave);
    for (int i = 0; i < WAVE_COMPONENTS && !spin_is_fermion(spin); i++)
      decayed.c[i] = complex_conjugate(made.wave.c[i]);
    const Complex amplitude = wave_contract(graph, spin, &decayed, source, (Complex){0});
    const Complex weight = complex_fma(
        graph, complex_real(-graph_inverse(graph, made.squared_norm)), amplitude, (Complex){0});
    sum = wave_fma(graph, weight, &made.wave, sum);
  }
  return sum;
}
