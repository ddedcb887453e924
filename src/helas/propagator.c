#include "helas/propagator.h"

#include "helas/spin_two.h"

Wave line_momentum(const Wave *line) {
  const Complex *c = line->c;
  return (Wave){{{c[0].re, 0}, {c[0].im, 0}, {c[1].re, 0}, {c[1].im, 0}}};
}

Value only_near_peak(Graph *graph, Value width, Value squared_mass, Value off_shell) {
  const Value below = graph_fma(graph, graph_constant(graph, 3), squared_mass, -off_shell);
  width = graph_select(graph, below, 0, width);
  return graph_select(graph, graph_add(graph, off_shell, squared_mass), 0, width);
}

Wave line_with_denominator(Graph *graph, const Wave *line, Denominator denominator) {
  const Wave momentum = line_momentum(line);
  const Value squared_mass = denominator.squared_mass;
  const Value last = denominator.shares_square ? squared_mass : 0;
  Value mass_width = denominator.mass_width;
  Wave result = *line;
  const Complex first = complex_real(denominator.shares_square ? 0 : -squared_mass);
  const Value real =
      graph_add(graph, wave_contract(graph, SPIN_VECTOR, &momentum, &momentum, first).re, -last);
  if (!mass_width) {
    result.c[LINE_DENOMINATOR].re = graph_inverse(graph, real);
    return result;
  }
  if (denominator.near_peak)
    mass_width = only_near_peak(graph, mass_width, squared_mass, real);
  const Value squared = graph_fma(graph, mass_width, mass_width, graph_multiply(graph, real, real));
  const Value inverse = graph_inverse(graph, squared);
  result.c[LINE_DENOMINATOR].re = graph_multiply(graph, real, inverse);
  result.c[LINE_DENOMINATOR].im = graph_multiply(graph, -mass_width, inverse);
  return result;
}

Wave line_with_veto(Graph *graph, const Wave *line, Value mass, Value range) {
  const Wave momentum = line_momentum(line);
  const Value square = wave_contract(graph, SPIN_VECTOR, &momentum, &momentum, (Complex){0}).re;
  const Value lowest = graph_add(graph, mass, -range), highest = graph_add(graph, mass, range);
  const Value below =
      graph_fma(graph, -graph_select(graph, lowest, -lowest, lowest), lowest, square);
  const Value above = graph_fma(graph, -highest, highest, square);
  Wave result = *line;
  Value *const parts[] = {&result.c[LINE_DENOMINATOR].re, &result.c[LINE_DENOMINATOR].im};
  for (int k = 0; k < 2; k++)
    if (*parts[k])
      *parts[k] = graph_select(graph, below, *parts[k], graph_select(graph, above, 0, *parts[k]));
  return result;
}

Wave propagate(Graph *graph, Spin spin, const Wave *source, const Wave *line, Complex constant) {
  const Wave momentum = line_momentum(line);
  const Complex negated = {-constant.re, -constant.im};
  Wave numerator = *source;
  if (spin_is_fermion(spin)) {
    const Wave mass_term = wave_scale(graph, spin == SPIN_COLUMN ? constant : negated, source);
    numerator = wave_slash(graph, spin, CHIRALITY_BOTH, source, &momentum, mass_term);
  } else if (spin == SPIN_VECTOR && constant.re) {
    const Complex along = wave_contract(graph, spin, &momentum, source, (Complex){0});
    const Complex weight = complex_fma(graph, negated, along, (Complex){0});
    numerator = wave_fma(graph, weight, &momentum, numerator);
  } else if (spin == SPIN_TWO) {
    const Wave sum = spin_two_sum_over_states(graph, source, &momentum, constant);
    numerator = wave_scale(graph, complex_real(-VALUE_ONE), &sum);
  }
  return wave_scale(graph, line->c[LINE_DENOMINATOR], &numerator);
}

/* An almost real photon's current is nearly a multiple of its momentum k. That large part cancels
 * only if the amplitude is gauge invariant, which widths spoil, so the axial gauge removes it
 * first. The vector n is light-like, and opposes the photon along z. */
Wave source_in_gauge(Graph *graph, Gauge gauge, const Wave *source, const Wave *line) {
  if (gauge == GAUGE_USUAL)
    return *source;
  const Wave k = line_momentum(line);
  Wave n = {0};
  n.c[0].re = graph_select(graph, k.c[0].re, -VALUE_ONE, VALUE_ONE);
  n.c[3].re = graph_select(graph, k.c[3].re, VALUE_ONE, -VALUE_ONE);
  const Value inverse =
      graph_inverse(graph, wave_contract(graph, SPIN_VECTOR, &n, &k, (Complex){0}).re);
  const bool from_pair = gauge == GAUGE_AXIAL_FROM_PAIR;
  const Complex along =
      wave_contract(graph, SPIN_VECTOR, from_pair ? &n : &k, source, (Complex){0});
  const Complex weight = complex_fma(graph, complex_real(-inverse), along, (Complex){0});
  return wave_fma(graph, weight, from_pair ? &k : &n, *source);
}

int propagator_sign(Spin spin) {
  return spin == SPIN_SCALAR || spin == SPIN_COLUMN ? -1 : 1;
}
