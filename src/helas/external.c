#include "helas/external.h"

#include "helas/spin_two.h"

#include <math.h>

enum { E, X, Y, Z };

int external_states(ExternalKind kind) {
  if (kind == EXTERNAL_SCALAR)
    return 1;
  if (kind == EXTERNAL_MASSIVE_SPIN_TWO)
    return 5;
  return kind == EXTERNAL_MASSIVE_VECTOR ? 3 : 2;
}

/* Returns E + |pz|, which is a safe divisor, because it is at least E in every direction. */
static Value large_component(Graph *graph, const Value *p) {
  return graph_add(graph, p[E], graph_select(graph, p[Z], -p[Z], p[Z]));
}

/* A polarisation is the x axis (state 0) or the y axis (state 1), rotated so that the nearer end of
 * the z axis comes to lie along the momentum. The two have no time component, and span the same
 * plane as MadGraph's polarisations. */
static Wave massless_vector(Graph *graph, int state, const Value *p) {
  const Value large = large_component(graph, p);
  const Value inverse = graph_inverse(graph, graph_multiply(graph, p[E], large));
  const Value scaled = graph_multiply(graph, p[X + state], inverse);
  const Value scaled_x = graph_multiply(graph, p[X], inverse);
  Wave wave = {0};
  wave.c[X + state].re = graph_fma(graph, -scaled, p[X + state], VALUE_ONE);
  wave.c[Y - state].re = graph_multiply(graph, -scaled_x, p[Y]);
  wave.c[Z].re = graph_multiply(graph, -scaled, graph_select(graph, p[Z], -large, large));
  return wave;
}

/* A polarisation is the x, y or z axis of the rest frame, boosted to the momentum. */
static Wave massive_vector(Graph *graph, int state, const Value *p, Value mass) {
  Wave wave = {0};
  wave.c[E].re = graph_multiply(graph, p[X + state], graph_inverse(graph, mass));
  const Value inverse = graph_inverse(graph, graph_add(graph, p[E], mass));
  const Value along = graph_multiply(graph, wave.c[E].re, inverse);
  for (int i = X; i <= Z; i++)
    wave.c[i].re = graph_fma(graph, along, p[i], i == X + state ? VALUE_ONE : 0);
  return wave;
}

/* The states are real traceless tensors of the polarisations x, y and z of a vector: xy, xx - yy,
 * xz, yz and xx + yy - 2 zz. A massless particle has the first two. */
static Wave spin_two(Graph *graph, int state, const Value *p, Value mass) {
  static const struct {
    int first, second;
    long double signed_square; /* of the coefficient */
  } terms[5][3] = {{{0, 1, 2}},
                   {{0, 0, 0.5L}, {1, 1, -0.5L}},
                   {{0, 2, 2}},
                   {{1, 2, 2}},
                   {{0, 0, 1.0L / 6}, {1, 1, 1.0L / 6}, {2, 2, -2.0L / 3}}};
  Wave axes[3] = {0}, sum = {0};
  for (int k = 0; k < (mass ? 3 : 2); k++)
    axes[k] = mass ? massive_vector(graph, k, p, mass) : massless_vector(graph, k, p);
  for (int k = 0; k < 3; k++) {
    const long double square = terms[state][k].signed_square;
    const Value coefficient = graph_constant(graph, copysignl(sqrtl(fabsl(square)), square));
    const Wave scaled = wave_scale(graph, complex_real(coefficient), &axes[terms[state][k].first]);
    sum = spin_two_add_product(graph, &scaled, &axes[terms[state][k].second], true, sum);
  }
  return sum;
}

static Wave pure_gauge(Graph *graph, const Value *p) {
  const Wave momentum = {{{p[E], 0}, {p[X], 0}, {p[Y], 0}, {p[Z], 0}}};
  return wave_scale(graph, complex_real(graph_inverse(graph, p[E])), &momentum);
}

Wave spinor_mirror(const Wave *spinor) {
  Wave image = {0};
  for (int i = 0; i < 4; i++) {
    const Complex opposite = complex_conjugate(spinor->c[3 - i]);
    image.c[i] = i % 2 ? opposite : complex_negate(opposite);
  }
  return image;
}

/* State 0 is the column (mass, 0, a, b), and state 1 is its mirror image. */
static Wave column_spinor(int state, Complex a, Complex b, Value mass) {
  const Wave spinor = {{{mass, 0}, {0, 0}, a, b}};
  return state ? spinor_mirror(&spinor) : spinor;
}

static External massless_column(Graph *graph, int state, const Value *p) {
  const Value large = large_component(graph, p);
  Complex a;
  Complex b;
  a.re = graph_select(graph, p[Z], p[X], large);
  a.im = graph_select(graph, p[Z], -p[Y], 0);
  b.re = graph_select(graph, p[Z], large, p[X]);
  b.im = graph_select(graph, p[Z], 0, p[Y]);
  return (External){column_spinor(state, a, b, 0), large};
}

/* A light-cone spinor: (slash(p) + m) times a constant massless spinor, divided by E + pz. For pz <
 * 0 that sum would lose digits, so it is computed as (m^2 + pT^2) / (E - pz). */
static External massive_column(Graph *graph, int state, const Value *p, Value mass) {
  const Value large = large_component(graph, p);
  Value transverse = graph_multiply(graph, mass, mass);
  transverse = graph_fma(graph, p[X], p[X], transverse);
  transverse = graph_fma(graph, p[Y], p[Y], transverse);
  const Value numerator = graph_select(graph, p[Z], large, VALUE_ONE);
  const Value denominator = graph_select(graph, p[Z], transverse, large);
  const Value inverse = graph_multiply(graph, numerator, graph_inverse(graph, denominator));
  const Complex b = complex_fma(graph, complex_real(inverse), (Complex){p[X], p[Y]}, (Complex){0});
  const Value scaled_mass = graph_multiply(graph, mass, inverse);
  return (External){column_spinor(state, complex_real(VALUE_ONE), b, scaled_mass), inverse};
}

Wave dirac_adjoint(Wave column) {
  Wave row = {0};
  for (int i = 0; i < 4; i++)
    row.c[i] = complex_conjugate(column.c[i ^ 2]);
  return row;
}

External external_wave(Graph *graph, ExternalKind kind, Spin spin, int state,
                       const Value momentum[4], Value mass) {
  External external = {.squared_norm = VALUE_ONE};
  switch (kind) {
  case EXTERNAL_SCALAR:
    external.wave.c[0].re = VALUE_ONE;
    break;
  case EXTERNAL_MASSLESS_VECTOR:
    external.wave = massless_vector(graph, state, momentum);
    break;
  case EXTERNAL_MASSIVE_VECTOR:
    external.wave = massive_vector(graph, state, momentum, mass);
    break;
  case EXTERNAL_PURE_GAUGE:
    external.wave = pure_gauge(graph, momentum);
    break;
  case EXTERNAL_MASSLESS_FERMION:
    external = massless_column(graph, state, momentum);
    break;
  case EXTERNAL_MASSIVE_FERMION:
    external = massive_column(graph, state, momentum, mass);
    break;
  case EXTERNAL_MASSIVE_ANTIFERMION:
    external = massive_column(graph, state, momentum, -mass);
    break;
  case EXTERNAL_MASSLESS_SPIN_TWO:
  case EXTERNAL_MASSIVE_SPIN_TWO:
    external.wave = spin_two(graph, state, momentum, kind == EXTERNAL_MASSIVE_SPIN_TWO ? mass : 0);
    break;
  }
  if (spin == SPIN_ROW)
    external.wave = dirac_adjoint(external.wave);
  return external;
}

Wave external_normalised(Graph *graph, const External *external) {
  if (external->squared_norm == VALUE_ONE)
    return external->wave;
  const Value scale = graph_inverse(graph, graph_sqrt(graph, external->squared_norm));
  return wave_scale(graph, complex_real(scale), &external->wave);
}
