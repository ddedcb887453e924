#include "model/ufo/couplings.h"

#include "model/card_entries.h"
#include "model/ufo/parameters.h"
#include "support/hash.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* As in the Standard Model, so that an amplitude's fractions fit a Factor. */
enum { LARGEST_RATIO_TERM = 12 };

/* They keep the orders of a diagram within the integers of process/orders.h. */
enum { LARGEST_ORDER = 15, LARGEST_WEIGHTED = 1500, LARGEST_STRONG_POWER = 8 };

static const long double tolerance = 2e-16L;

/* A coupling of which others are multiples. */
typedef struct {
  ComplexNumber at[PROBES];
  double shape; /* a number that is equal for multiples, for a quick first test */
  Factor parts[2];
  ParameterSet coefficients;
} CouplingClass;

typedef struct {
  long double inputs[MAX_PARAMETERS], stronger_inputs[MAX_PARAMETERS];
  /* Identities hold for complex values too, so most tests may go on where a mixing angle, say, is
   * no longer real. Only the test of which parts are zero must not. `stronger` has twice the g_s.
   */
  FormulaEvaluator lenient, strict, stronger;
  long double strong_coupling;
} Probe;

struct CouplingProbes {
  UfoTranslation *ufo;
  Probe probe[PROBES];
  ProbedCoupling **couplings; /* by place; NULL until it is asked for */
  ARRAY(CouplingClass) classes;
  ParameterSet coefficients; /* the inputs that may have any value */
  bool *can_fall;            /* by order: whether some coupling has a negative power of it */
};

/* ---- Probes */

static bool is_coefficient(const Parameter *input) {
  return input->is_coupling && !card_block_is(input->place, "SMINPUTS");
}

/* Probes 0 and 1 are close to the default values, at which the model should make sense. The others
 * give each input that may have any value one of order 1, since with its default, which may be
 * tiny, a term could hide in the rounding. They also try both signs, to tell x from abs(x). A
 * term such as v^2 / M^2 could hide too if a mass is extreme, so the last of them has none such. */
static long double probe_value(const Parameter *input, ParameterId id, int probe) {
  const uint64_t bits = hash_pair((uint64_t)id, (uint64_t)probe);
  const long double random = 0.1L + 0.8L * (long double)(bits >> 11) / (1ULL << 53);
  const long double usual = input->default_value;
  const bool is_free = is_coefficient(input);
  const bool may_flip = is_free || (!input->is_coupling && input->may_be_negative);
  if (probe == DEFAULT_PROBE)
    return usual;
  if (probe < 2)
    return usual != 0 ? usual * (1 + (probe ? 1e-3L : -1e-3L) * random) : 1e-3L * random;
  const bool is_tamed = probe == RANDOM_PROBES - 1 && !input->is_coupling;
  const long double scale = is_tamed ? fminl(fmaxl(fabsl(usual), 1e-2L), 1e4L) : fabsl(usual);
  const long double size = is_free || usual == 0 ? random : scale * (1 - 0.05L * random);
  return may_flip && (probe == 3 || (probe == 4 && bits % 2)) ? -size : size;
}

static void set_probe(const ModelBuilder *builder, int number, Probe *probe) {
  for (ParameterId id = 0; id < builder->model->input_count; id++)
    probe->inputs[id] = probe->stronger_inputs[id] =
        probe_value(&builder->parameters.at[id], id, number);
  const ParameterId alpha_s = builder->model->alpha_s, strong = builder->model->strong_coupling;
  probe->stronger_inputs[alpha_s] *= 4;
  probe->lenient = (FormulaEvaluator){.values = probe->inputs, .is_lenient = true};
  probe->strict = (FormulaEvaluator){.values = probe->inputs};
  probe->stronger = (FormulaEvaluator){.values = probe->stronger_inputs, .is_lenient = true};
  probe->strong_coupling = probe->inputs[strong] =
      formula_value(builder->parameters.at[strong].formula, &probe->strict);
}

static double shape_of(const ComplexNumber *at) {
  return (double)(cabsl(at[2]) / cabsl(at[0]));
}

CouplingProbes *couplings_probe(UfoTranslation *ufo) {
  CouplingProbes *probes = NEW(ufo->scratch, CouplingProbes, 1);
  probes->ufo = ufo;
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  probes->couplings = NEW(ufo->scratch, ProbedCoupling *, ufo->objects.couplings.count);
  CouplingClass one = {.shape = 1, .parts = {factor_fraction(1, 1), factor_fraction(0, 1)}};
  for (int k = 0; k < PROBES; k++) {
    set_probe(ufo->builder, k, &probes->probe[k]);
    one.at[k] = 1;
  }
  PUSH(ufo->scratch, probes->classes, one);
  for (ParameterId id = 0; id < ufo->builder->model->input_count; id++)
    if (is_coefficient(&ufo->builder->parameters.at[id]))
      parameter_set_add(&probes->coefficients, id);
  probes->can_fall = NEW(ufo->scratch, bool, ufo->objects.orders.count);
  for (int place = 0; place < ufo->objects.couplings.count; place++) {
    const UfoCoupling *coupling = &ufo->objects.couplings.at[place];
    for (int k = 0; k < coupling->orders.count; k++)
      probes->can_fall[coupling->orders.at[k].order] |= coupling->orders.at[k].power < 0;
  }
  /* MadGraph takes an expansion order of 99, or one below 1, for no limit. */
  for (int k = 0; k < ufo->objects.orders.count; k++) {
    const UfoOrder *order = &ufo->objects.orders.at[k];
    const int cap = order->expansion_order;
    builder_add_order(ufo->builder,
                      (CouplingOrder){ufo_harmless_name(ufo, *order->name ? order->name : "_", "",
                                                        MAX_NAME_BYTES),
                                      order->hierarchy, cap > 0 && cap < 99 ? cap : 0});
  }
  return probes;
}

/* ---- The file's couplings */

static bool is_finite(ComplexNumber z) {
  return isfinite(creall(z)) && isfinite(cimagl(z));
}

static bool are_close(ComplexNumber a, ComplexNumber b) {
  return cabsl(a - b) <= tolerance * (cabsl(a) + cabsl(b));
}

/* Whether the coupling alone has more of an order than the model allows a whole diagram. */
static bool exceeds_cap(const CouplingProbes *probes, const UfoCoupling *declared) {
  for (int k = 0; k < declared->orders.count && !declared->origin.fault; k++) {
    const UfoOrderPower given = declared->orders.at[k];
    const int cap = probes->ufo->builder->orders.at[given.order].cap;
    if (cap && given.power > cap && !probes->can_fall[given.order])
      return true;
  }
  return false;
}

/* Returns why the coupling's orders cannot be stored, or NULL. */
static const char *read_orders(const UfoTranslation *ufo, const UfoCoupling *declared,
                               VertexOrders *orders) {
  long long weighted = 0;
  int count = 0;
  for (int k = 0; k < declared->orders.count; k++) {
    const UfoOrderPower given = declared->orders.at[k];
    if (!given.power)
      continue;
    const UfoOrder *order = &ufo->objects.orders.at[given.order];
    if (order->origin.fault)
      return ufo_fault(ufo, order->origin, order->name, "%s", order->origin.fault);
    weighted += llabs((long long)given.power * order->hierarchy);
    if (count == MAX_VERTEX_ORDERS || llabs(given.power) > LARGEST_ORDER ||
        weighted > LARGEST_WEIGHTED)
      return ufo_fault(ufo, declared->origin, declared->name,
                       "it has more than %d orders, a power above %d or a weighted sum above %d",
                       MAX_VERTEX_ORDERS, LARGEST_ORDER, LARGEST_WEIGHTED);
    int place = count++;
    for (; place && orders->order[place - 1] > given.order; place--) {
      orders->order[place] = orders->order[place - 1];
      orders->power[place] = orders->power[place - 1];
    }
    orders->order[place] = (int16_t)given.order;
    orders->power[place] = (int16_t)given.power;
  }
  return NULL;
}

/* Returns the power of g_s to which the formula is proportional, or -1 if there is none. */
static int find_strong_power(CouplingProbes *probes, const Formula *formula,
                             const ComplexNumber *at) {
  int power = -1;
  for (int k = 0; k < PROBES; k++) {
    /* The defaults may leave mere rounding, so they count only if nothing else does. */
    if (!is_finite(at[k]) || at[k] == 0 || (k == DEFAULT_PROBE && power >= 0))
      continue;
    const ComplexNumber ratio = formula_complex_value(formula, &probes->probe[k].stronger) / at[k];
    int own = 0;
    while (own <= LARGEST_STRONG_POWER && !(cabsl(ratio / (1 << own) - 1) < 1e-9L))
      own++;
    if (own > LARGEST_STRONG_POWER || (power >= 0 && own != power))
      return -1;
    power = own;
  }
  return power;
}

static void probe_coupling(CouplingProbes *probes, const UfoCoupling *declared,
                           ProbedCoupling *coupling) {
  UfoTranslation *ufo = probes->ufo;
  coupling->is_zero = exceeds_cap(probes, declared);
  if (coupling->is_zero)
    return;
  const char *order_fault = read_orders(ufo, declared, &coupling->orders);
  const UfoValue value = ufo_formula(ufo, declared->origin, declared->name, declared->value);
  coupling->fault = order_fault ? order_fault : value.fault;
  if (coupling->fault)
    return;
  CouplingSum *sum = &coupling->value;
  bool is_known = false;
  coupling->is_zero = true;
  for (int k = 0; k < PROBES; k++) {
    sum->at[k] = formula_complex_value(value.formula, &probes->probe[k].lenient);
    /* A default of zero may well be a divisor, in which case that probe says nothing. */
    if (k == DEFAULT_PROBE && !is_finite(sum->at[k]))
      sum->at[k] = 0;
    coupling->is_zero &= sum->at[k] == 0;
    is_known |= is_finite(sum->at[k]) && sum->at[k] != 0;
  }
  if (coupling->is_zero)
    return;
  const int power = coupling->strong_power = find_strong_power(probes, value.formula, sum->at);
  if (power < 0) {
    coupling->fault = ufo_fault(ufo, declared->origin, declared->name, "%s",
                                is_known ? "it depends on aS other than through a power of g_s"
                                         : "it is infinite or undefined");
    return;
  }
  sum->name = declared->name;
  sum->formula = value.formula;
  formula_parameters(value.formula, &sum->coefficients);
  parameter_set_keep(&sum->coefficients, &probes->coefficients);
  for (int times = 0; times < power; times++) {
    sum->formula =
        formula_combine(ufo->kept, sum->formula, '/',
                        formula_parameter(ufo->kept, ufo->builder->model->strong_coupling));
    for (int k = 0; k < PROBES; k++)
      sum->at[k] /= probes->probe[k].strong_coupling;
  }
  for (int k = 0; k < PROBES; k++)
    sum->size[k] = cabsl(sum->at[k]);
}

const ProbedCoupling *couplings_get(CouplingProbes *probes, int place) {
  if (!probes->couplings[place]) {
    probes->couplings[place] = NEW(probes->ufo->scratch, ProbedCoupling, 1);
    probe_coupling(probes, &probes->ufo->objects.couplings.at[place], probes->couplings[place]);
  }
  return probes->couplings[place];
}

/* ---- Sums, and their classes */

void coupling_sum_add(Arena *arena, CouplingSum *sum, ComplexNumber factor,
                      const CouplingSum *term) {
  const Formula *scaled = formula_combine(arena, formula_number(arena, factor), '*', term->formula);
  sum->formula = sum->formula ? formula_combine(arena, sum->formula, '+', scaled) : scaled;
  sum->name = sum->name ? sum->name : term->name;
  parameter_set_add_all(&sum->coefficients, &term->coefficients);
  for (int k = 0; k < PROBES; k++) {
    sum->at[k] += factor * term->at[k];
    sum->size[k] += cabsl(factor) * term->size[k];
  }
}

bool coupling_sums_equal(const CouplingSum *a, const CouplingSum *b) {
  bool equal =
      !a->formula || !b->formula || parameter_set_equal(&a->coefficients, &b->coefficients);
  for (int k = 0; k < PROBES; k++)
    equal &= cabsl(a->at[k] - b->at[k]) <= tolerance * (a->size[k] + b->size[k]);
  return equal;
}

/* Whether the sum is the class's coupling times a small fraction, or times i and such a fraction.
 */
static bool find_ratio(const CouplingSum *sum, const CouplingClass *known, Factor *fraction,
                       bool *is_imaginary) {
  const ComplexNumber ratio = sum->at[0] / known->at[0];
  *is_imaginary = fabsl(cimagl(ratio)) > fabsl(creall(ratio));
  const long double size = *is_imaginary ? cimagl(ratio) : creall(ratio);
  for (int denominator = 1; denominator <= LARGEST_RATIO_TERM; denominator++) {
    const long double numerator = roundl(size * denominator);
    bool fits = numerator != 0 && fabsl(numerator) <= LARGEST_RATIO_TERM;
    for (int k = 0; k < PROBES && fits; k++)
      fits =
          are_close(sum->at[k], known->at[k] * numerator / denominator * (*is_imaginary ? I : 1));
    if (fits) {
      *fraction = factor_fraction((int)numerator, denominator);
      return true;
    }
  }
  return false;
}

/* A part that is zero at all probes is left out. Should other inputs give it a value, the part that
 * is kept becomes NaN, so that the process is refused rather than wrong. */
static CouplingClass new_class(CouplingProbes *probes, const CouplingSum *sum) {
  UfoTranslation *ufo = probes->ufo;
  CouplingClass added = {.shape = shape_of(sum->at), .coefficients = sum->coefficients};
  memcpy(added.at, sum->at, sizeof added.at);
  bool has_part[2] = {false, false};
  for (int k = 0; k < PROBES; k++) {
    const ComplexNumber z = formula_complex_value(sum->formula, &probes->probe[k].strict);
    has_part[0] |= is_finite(z) && fabsl(creall(z)) > tolerance * sum->size[k];
    has_part[1] |= is_finite(z) && fabsl(cimagl(z)) > tolerance * sum->size[k];
  }
  const bool has_both = has_part[0] == has_part[1];
  for (int part = 0; part < 2; part++) {
    added.parts[part] = factor_fraction(has_both || has_part[part], 1);
    if (!added.parts[part].numerator)
      continue;
    const Formula *turned =
        formula_combine(ufo->kept, formula_number(ufo->kept, part ? -I : 1), '*', sum->formula);
    const Formula *formula = has_both
                                 ? formula_apply(ufo->kept, ".real", turned)
                                 : formula_must_be_real(ufo->kept, turned, 1e-15L * sum->size[0]);
    const char *name = ufo_harmless_name(ufo, *sum->name ? sum->name : "_", "", MAX_NAME_BYTES);
    added.parts[part] =
        factor_with(added.parts[part], builder_add_coupling(ufo->builder, name, formula), 1);
  }
  return added;
}

void couplings_factor(CouplingProbes *probes, const CouplingSum *sum, Factor parts[2]) {
  parts[0] = parts[1] = factor_fraction(0, 1);
  if (coupling_sums_equal(sum, &(CouplingSum){0}))
    return;
  const double shape = shape_of(sum->at);
  for (int k = 0; k < probes->classes.count; k++) {
    const CouplingClass *known = &probes->classes.at[k];
    Factor fraction;
    bool is_imaginary;
    if (!(fabs(known->shape - shape) <= 1e-12 * shape) ||
        !parameter_set_equal(&known->coefficients, &sum->coefficients) ||
        !find_ratio(sum, known, &fraction, &is_imaginary))
      continue;
    parts[is_imaginary] = factor_multiply(fraction, known->parts[0]);
    parts[!is_imaginary] =
        factor_scale(factor_multiply(fraction, known->parts[1]), is_imaginary ? -1 : 1, 1);
    return;
  }
  const CouplingClass added = new_class(probes, sum);
  PUSH(probes->ufo->scratch, probes->classes, added);
  memcpy(parts, added.parts, sizeof added.parts);
}
