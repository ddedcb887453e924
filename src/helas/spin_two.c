#include "helas/spin_two.h"

static Complex component(Graph *graph, const Wave *tensor, int mu, int nu) {
  if (mu == nu)
    return tensor->c[4 * mu + nu];
  const Complex own = tensor->c[4 * mu + nu], transposed = tensor->c[4 * nu + mu];
  return mu > nu ? complex_add(graph, transposed, own)
                 : complex_add(graph, own, complex_negate(transposed));
}

Wave spin_two_times_vector(Graph *graph, const Wave *tensor, int side, const Wave *vector) {
  Wave result = {0};
  for (int mu = 0; mu < 4; mu++) {
    Wave row = {0};
    for (int nu = 0; nu < 4; nu++)
      row.c[nu] = side ? component(graph, tensor, mu, nu) : component(graph, tensor, nu, mu);
    result.c[mu] = wave_contract(graph, SPIN_VECTOR, &row, vector, (Complex){0});
  }
  return result;
}

Complex spin_two_trace(Graph *graph, const Wave *tensor) {
  Complex trace = tensor->c[0];
  for (int mu = 1; mu < 4; mu++)
    trace = complex_add(graph, trace, complex_negate(tensor->c[4 * mu + mu]));
  return trace;
}

Wave spin_two_add_product(Graph *graph, const Wave *a, const Wave *b, bool symmetric, Wave sum) {
  const Wave half = wave_scale(graph, complex_real(graph_constant(graph, 0.5L)), b);
  for (int mu = 0; mu < 4; mu++)
    for (int nu = 0; nu < 4; nu++) {
      Complex *to = &sum.c[4 * mu + nu];
      if (mu == nu) {
        *to = complex_fma(graph, a->c[mu], b->c[mu], *to);
      } else if (mu < nu || !symmetric) {
        *to = complex_fma(graph, a->c[mu], half.c[nu], *to);
        *to = complex_fma(graph, mu < nu ? a->c[nu] : complex_negate(a->c[nu]), half.c[mu], *to);
      }
    }
  return sum;
}

Wave spin_two_add_metric(Graph *graph, Complex factor, Wave sum) {
  for (int mu = 0; mu < 4; mu++)
    sum.c[4 * mu + mu] =
        complex_add(graph, sum.c[4 * mu + mu], mu ? complex_negate(factor) : factor);
  return sum;
}

static Complex times(Graph *graph, long double number, Complex z, Complex sum) {
  return complex_fma(graph, complex_real(graph_constant(graph, number)), z, sum);
}

/* With the symmetric source S, its trace t, and r = p / m^2, the massive numerator gives
 *
 *   S - (S.p) r - r (S.p) + g (r.S.p - t) / 3 + p r (t + 2 r.S.p) / 3. */
Wave spin_two_sum_over_states(Graph *graph, const Wave *source, const Wave *momentum,
                              Complex inverse_squared_mass) {
  const Complex zero = {0}, trace = spin_two_trace(graph, source);
  if (complex_is_zero(inverse_squared_mass))
    return spin_two_add_metric(graph, times(graph, -0.5L, trace, zero), *source);
  const Wave r = wave_scale(graph, inverse_squared_mass, momentum);
  const Wave along = spin_two_times_vector(graph, source, 0, momentum);
  const Complex both = wave_contract(graph, SPIN_VECTOR, &r, &along, zero);
  const Complex of_metric =
      times(graph, 1.0L / 3, complex_add(graph, both, complex_negate(trace)), zero);
  const Complex of_momenta = complex_add(graph, both, complex_negate(of_metric));
  const Wave twice = wave_scale(graph, complex_real(graph_constant(graph, -2)), &along);
  const Wave partner = wave_fma(graph, of_momenta, momentum, twice);
  return spin_two_add_product(graph, &partner, &r, true,
                              spin_two_add_metric(graph, of_metric, *source));
}
