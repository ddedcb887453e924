#include "helas/wave.h"

#include "support/bits.h"

static Complex times_i(Complex z) {
  return (Complex){-z.im, z.re};
}

static Complex complex_subtract(Graph *graph, Complex a, Complex b) {
  return complex_add(graph, a, complex_negate(b));
}

Complex complex_add(Graph *graph, Complex a, Complex b) {
  const Value re = graph_add(graph, a.re, b.re);
  return (Complex){re, graph_add(graph, a.im, b.im)};
}

Complex complex_fma(Graph *graph, Complex a, Complex b, Complex sum) {
  sum.re = graph_fma(graph, a.re, b.re, sum.re);
  sum.im = graph_fma(graph, a.re, b.im, sum.im);
  sum.re = graph_fma(graph, -a.im, b.im, sum.re);
  sum.im = graph_fma(graph, a.im, b.re, sum.im);
  return sum;
}

Complex complex_multiply(Graph *graph, Complex a, Complex b) {
  return complex_fma(graph, a, b, (Complex){0});
}

Value *wave_real(Wave *wave, int bit) {
  return bit % 2 ? &wave->c[bit / 2].im : &wave->c[bit / 2].re;
}

Pattern wave_pattern(Wave wave) {
  Pattern pattern = 0;
  for (int bit = 0; bit < WAVE_REALS; bit++)
    pattern |= (Pattern)(*wave_real(&wave, bit) != 0) << bit;
  return pattern;
}

Wave wave_load(Graph *graph, Pattern pattern, int column) {
  Wave wave = {0};
  for (int offset = 0; pattern; pattern &= pattern - 1)
    *wave_real(&wave, lowest_bit(pattern)) = graph_input(graph, OP_LOAD, column, offset++);
  return wave;
}

void wave_store(Graph *graph, Wave wave, Pattern pattern, int column) {
  for (int offset = 0; pattern; pattern &= pattern - 1)
    graph_store(graph, *wave_real(&wave, lowest_bit(pattern)), column, offset++);
}

Wave wave_fma(Graph *graph, Complex factor, const Wave *wave, Wave sum) {
  for (int i = 0; i < WAVE_COMPONENTS; i++)
    if (!complex_is_zero(wave->c[i]))
      sum.c[i] = complex_fma(graph, factor, wave->c[i], sum.c[i]);
  return sum;
}

Wave wave_scale(Graph *graph, Complex factor, const Wave *wave) {
  return wave_fma(graph, factor, wave, (Wave){0});
}

/* Whether the product is a mere copy of one factor. It costs nothing as the first term of a sum,
 * but an addition anywhere else, so sum_of_products takes such terms first. */
static bool is_copy(Complex a, Complex b) {
  return a.re == VALUE_ONE || a.re == -VALUE_ONE || b.re == VALUE_ONE || b.re == -VALUE_ONE;
}

static Complex sum_of_products(Graph *graph, int count, const Complex *a, const Complex *b,
                               Complex sum) {
  for (int copies = 1; copies >= 0; copies--)
    for (int i = 0; i < count; i++)
      if (is_copy(a[i], b[i]) == copies)
        sum = complex_fma(graph, a[i], b[i], sum);
  return sum;
}

/* Each component off the diagonal stands for two. */
static Complex contract_spin_two(Graph *graph, const Wave *a, const Wave *b, Complex sum) {
  Complex off_diagonal = {0};
  for (int mu = 0; mu < 4; mu++)
    for (int nu = 0; nu < 4; nu++) {
      const Complex own = a->c[4 * mu + nu];
      Complex *to = mu == nu ? &sum : &off_diagonal;
      *to = complex_fma(graph, !mu == !nu ? own : complex_negate(own), b->c[4 * mu + nu], *to);
    }
  return complex_fma(graph, complex_real(graph_constant(graph, 2)), off_diagonal, sum);
}

Complex wave_contract(Graph *graph, Spin spin, const Wave *a, const Wave *b, Complex sum) {
  if (spin == SPIN_TWO)
    return contract_spin_two(graph, a, b, sum);
  Wave lowered = spin == SPIN_COLUMN ? wave_conjugate(spin, a) : *a;
  for (int i = 1; i < 4 && spin == SPIN_VECTOR; i++)
    lowered.c[i] = complex_negate(a->c[i]);
  return sum_of_products(graph, 4, lowered.c, b->c, sum);
}

Wave wave_slash(Graph *graph, Spin spin, Chirality chirality, const Wave *spinor,
                const Wave *vector, Wave sum) {
  const Complex *v = vector->c;
  const Complex plus = complex_add(graph, v[0], v[3]);
  const Complex minus = complex_subtract(graph, v[0], v[3]);
  const Complex raising = complex_add(graph, v[1], times_i(v[2]));
  const Complex lowering = complex_subtract(graph, v[1], times_i(v[2]));
  /* slash(v) consists of two 2 x 2 blocks, and block[h] maps half h of a column to the other
   * half. */
  const Complex block[2][2][2] = {
      {{plus, lowering}, {raising, minus}},
      {{minus, complex_negate(lowering)}, {complex_negate(raising), plus}}};
  const bool row = spin == SPIN_ROW;
  for (int half = 0; half < 2; half++) {
    if (chirality == (half ? CHIRALITY_LEFT : CHIRALITY_RIGHT))
      continue;
    const int from = 2 * (row ? 1 - half : half);
    for (int i = 0; i < 2; i++) {
      const Complex transposed[2] = {block[half][0][i], block[half][1][i]};
      Complex *to = &sum.c[2 - from + i];
      *to = sum_of_products(graph, 2, row ? transposed : block[half][i], &spinor->c[from], *to);
    }
  }
  return sum;
}

Wave wave_project(Chirality chirality, Wave spinor) {
  for (int i = 0; i < 4; i++)
    if (chirality == (i < 2 ? CHIRALITY_RIGHT : CHIRALITY_LEFT))
      spinor.c[i] = (Complex){0};
  return spinor;
}

Wave wave_conjugate(Spin spin, const Wave *spinor) {
  Wave conjugate = {0};
  for (int i = 0; i < 4; i++) {
    const bool is_positive = (i == 0 || i == 3) == (spin == SPIN_ROW);
    conjugate.c[i] = is_positive ? spinor->c[i ^ 1] : complex_negate(spinor->c[i ^ 1]);
  }
  return conjugate;
}

LightCone wave_add_bilinear(Graph *graph, Chirality chirality, const Wave *row, const Wave *column,
                            LightCone sum) {
  const Complex *r = row->c;
  const Complex rows[4][2] = {
      {r[3], r[0]}, {r[2], r[1]}, {complex_negate(r[2]), r[0]}, {complex_negate(r[3]), r[1]}};
  const Wave kept = wave_project(chirality, *column);
  const Complex *c = kept.c;
  const Complex columns[4][2] = {{c[1], c[2]}, {c[0], c[3]}, {c[1], c[3]}, {c[0], c[2]}};
  for (int i = 0; i < 4; i++)
    sum.c[i] = sum_of_products(graph, 2, rows[i], columns[i], sum.c[i]);
  return sum;
}

Wave wave_of_light_cone(Graph *graph, LightCone cone) {
  Wave vector = {0};
  vector.c[0] = complex_add(graph, cone.c[0], cone.c[1]);
  vector.c[3] = complex_subtract(graph, cone.c[0], cone.c[1]);
  vector.c[1] = complex_add(graph, cone.c[2], cone.c[3]);
  vector.c[2] = times_i(complex_subtract(graph, cone.c[3], cone.c[2]));
  return vector;
}

Wave wave_bilinear(Graph *graph, Chirality chirality, const Wave *row, const Wave *column) {
  return wave_of_light_cone(graph,
                            wave_add_bilinear(graph, chirality, row, column, (LightCone){0}));
}
