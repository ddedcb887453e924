#include "helas/propagator.h"

Wave line_momentum(const Wave *line) {
  const Complex *c = line->c;
  return (Wave){{{c[0].re, 0}, {c[0].im, 0}, {c[1].re, 0}, {c[1].im, 0}}};
}

Wave line_with_denominator(Graph *graph, const Wave *line, Value squared_mass, Value mass_width) {
  const Wave momentum = line_momentum(line);
  Wave result = *line;
  const Value real =
      wave_contract(graph, SPIN_VECTOR, &momentum, &momentum, complex_real(-squared_mass)).re;
  if (!mass_width) {
    result.c[LINE_DENOMINATOR].re = graph_inverse(graph, real);
    return result;
  }
  const Value squared = graph_fma(graph, mass_width, mass_width, graph_multiply(graph, real, real));
  const Value inverse = graph_inverse(graph, squared);
  result.c[LINE_DENOMINATOR].re = graph_multiply(graph, real, inverse);
  result.c[LINE_DENOMINATOR].im = graph_multiply(graph, -mass_width, inverse);
  return result;
}

Wave propagate(Graph *graph, Spin spin, const Wave *source, const Wave *line, Value constant) {
  const Wave momentum = line_momentum(line);
  Wave numerator = *source;
  if (spin_is_fermion(spin)) {
    const Value mass = spin == SPIN_COLUMN ? constant : -constant;
    const Wave mass_term = wave_scale(graph, complex_real(mass), source);
    numerator = wave_slash(graph, spin, CHIRALITY_BOTH, source, &momentum, mass_term);
  } else if (spin == SPIN_VECTOR && constant) {
    const Complex along = wave_contract(graph, spin, &momentum, source, (Complex){0});
    const Complex weight = complex_fma(graph, complex_real(-constant), along, (Complex){0});
    numerator = wave_fma(graph, weight, &momentum, numerator);
  }
  return wave_scale(graph, line->c[LINE_DENOMINATOR], &numerator);
}

int propagator_sign(Spin spin) {
  return spin == SPIN_SCALAR || spin == SPIN_COLUMN ? -1 : 1;
}
