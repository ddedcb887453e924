#include "helas/custom_propagator.h"

#include "helas/tensor_rule.h"

enum { LINE_COEFFICIENTS = LINE_DENOMINATOR + 1 };

_Static_assert(LINE_COEFFICIENTS + MAX_PROPAGATOR_TERMS <= WAVE_COMPONENTS,
               "a line has room for every coefficient");

static Value squared_modulus(Graph *graph, Complex z) {
  return graph_fma(graph, z.im, z.im, graph_multiply(graph, z.re, z.re));
}

static Complex inverse(Graph *graph, Complex z) {
  if (!z.im)
    return complex_real(graph_inverse(graph, z.re));
  return complex_multiply(graph, complex_real(graph_inverse(graph, squared_modulus(graph, z))),
                          complex_conjugate(z));
}

/* The principal root, which is i sqrt(-x) for a negative real x. Its smaller part comes from a
 * quotient, since a difference would lose digits. */
static Complex square_root(Graph *graph, Complex z) {
  if (complex_is_zero(z))
    return z;
  const Value half = graph_constant(graph, 0.5L), size = graph_select(graph, z.re, -z.re, z.re);
  const Value squared =
      !z.im ? size
            : graph_multiply(graph, half,
                             graph_add(graph, size, graph_sqrt(graph, squared_modulus(graph, z))));
  const Value large = graph_sqrt(graph, squared);
  const Value divisor = graph_select(graph, -large, large, VALUE_ONE);
  const Value small =
      graph_multiply(graph, graph_multiply(graph, half, z.im), graph_inverse(graph, divisor));
  const Value sign = z.im ? graph_select(graph, z.im, -VALUE_ONE, VALUE_ONE) : VALUE_ONE;
  const Value re = graph_select(graph, z.re, graph_multiply(graph, sign, small), large);
  return (Complex){re, graph_select(graph, z.re, graph_multiply(graph, sign, large), small)};
}

static Complex operate(Graph *graph, const PropagatorOperation *operation, const Complex *earlier,
                       const PropagatorValues *values, Value squared_momentum) {
  const int a = operation->operand[0], b = operation->operand[1];
  switch (operation->kind) {
  case PROPAGATOR_NUMBER: {
    const Value re = graph_constant(graph, operation->real);
    return (Complex){re, graph_constant(graph, operation->imaginary)};
  }
  case PROPAGATOR_COUPLING:
    return (Complex){a < 0 ? 0 : values->couplings[a], b < 0 ? 0 : values->couplings[b]};
  case PROPAGATOR_MOMENTUM:
    return complex_real(squared_momentum);
  case PROPAGATOR_WIDTH:
    return complex_real(values->peak
                            ? only_near_peak(graph, values->width, values->peak,
                                             graph_add(graph, squared_momentum, -values->peak))
                            : values->width);
  case PROPAGATOR_SUM:
    return complex_add(graph, earlier[a], earlier[b]);
  case PROPAGATOR_PRODUCT:
    return complex_multiply(graph, earlier[a], earlier[b]);
  case PROPAGATOR_INVERSE:
    return inverse(graph, earlier[a]);
  case PROPAGATOR_ROOT:
    return square_root(graph, earlier[a]);
  default:
    return complex_conjugate(earlier[a]);
  }
}

Wave custom_line(Graph *graph, const CustomPropagator *propagator, const Wave *line,
                 const PropagatorValues *values) {
  const Wave momentum = line_momentum(line);
  const Value squared = wave_contract(graph, SPIN_VECTOR, &momentum, &momentum, (Complex){0}).re;
  Complex results[MAX_PROPAGATOR_OPERATIONS] = {0};
  for (int k = 0; k < propagator->operation_count; k++)
    results[k] = operate(graph, &propagator->operations[k], results, values, squared);
  Wave result = *line;
  result.c[LINE_DENOMINATOR] = results[propagator->inverse_denominator];
  for (int k = 0; k < propagator->numerator.term_count; k++)
    result.c[LINE_COEFFICIENTS + k] = results[propagator->coefficient[k]];
  return result;
}

/* The usual propagators come to minus their numerators over their denominators, once the caller has
 * multiplied by propagator_sign. The axial gauge acts on the side of the photon that is away from
 * the pair, so that the numerator always meets a conserved current. */
Wave custom_propagate(Graph *graph, const CustomPropagator *propagator, Spin spin, Gauge gauge,
                      const Wave *source, const Wave *line) {
  const Complex denominator = line->c[LINE_DENOMINATOR];
  const Complex common = propagator_sign(spin) > 0 ? complex_negate(denominator) : denominator;
  Complex factors[MAX_PROPAGATOR_TERMS];
  for (int k = 0; k < propagator->numerator.term_count; k++)
    factors[k] = complex_multiply(graph, common, line->c[LINE_COEFFICIENTS + k]);
  const bool from_pair = gauge == GAUGE_AXIAL_FROM_PAIR;
  const Wave before = source_in_gauge(graph, from_pair ? GAUGE_USUAL : gauge, source, line);
  const TensorOperands operands = {.result = spin != SPIN_COLUMN,
                                   .count = 1,
                                   .waves = &before,
                                   .lines = &line,
                                   .factors = factors,
                                   .keeps_antisymmetric = true};
  const Wave after = tensor_rule(graph, &propagator->numerator, &operands);
  return source_in_gauge(graph, from_pair ? gauge : GAUGE_USUAL, &after, line);
}
