/* The Lagrangian gains
 *
 *   -1/4 AH h F.F  -  1/4 gs^2 cgh h G.G  +  1/4 gs^2 cgh1 h1 G.dual(G)
 *
 * up to the sign of h1, which nothing can observe. The terms are written as Feynman rules, since
 * the planner could not tell that the permutations of a tensor's fields give equal terms. */
#include "model/built_in/heft.h"

#include "model/standard_model.h"

#define LENGTH(array) (int)(sizeof(array) / sizeof(array)[0])

enum { CODE_PSEUDOSCALAR = 9000006 };

// clang-format off
static const Parameter inputs[HEFT_INPUTS] = {
    {"MP",  .default_value = 125.0001, .place = {"MASS", 1, {CODE_PSEUDOSCALAR}}, .dimension = 1,
     .may_vanish = true},
    {"WH1", .default_value = 6.38233934e-3, .place = {"DECAY", 1, {CODE_PSEUDOSCALAR}},
     .dimension = 1, .may_vanish = true}};

/* The loops of the top quark and the W boson, as series in MH^2 / MT^2 and MH^2 / MW^2 that end
 * where MadGraph's do. As there, the pseudoscalar's series has MH and not its own mass. */
static const struct {
  Parameter parameter;
  const char *formula;
} derived[] = {
    {{"xt", .hidden = true}, "(MH / MT)**2"},
    {{"xw", .hidden = true}, "(MH / MW)**2"},
    {{"AH", .dimension = -1},
     "47 * ee**2 / (72 * pi**2 * vev) * (1 - 14 * xt / 705 - 2 * xt**2 / 987 + 33 * xw / 470"
     " + 57 * xw**2 / 6580 + 87 * xw**3 / 65800 + 41 * xw**4 / 180950 + 5 * xw**5 / 119756"
     " + 213 * xw**6 / 26346320)"},
    {{"cgh", .dimension = -1},
     "-(1 + 7 * xt / 120 + xt**2 / 168 + 13 * xt**3 / 16800) / (12 * pi**2 * vev)"},
    {{"cgh1", .dimension = -1},
     "-(1 + xt / 12 + xt**2 / 90 + xt**3 / 560) / (8 * pi**2 * vev)"}};

/* ---- Lorentz structures, whose last field is the scalar */

#define V(field) {VECTOR_FIELD, field}
#define P(field) {VECTOR_MOMENTUM, field}
#define DOTS(number, a, b, c, d) \
  {.real = (number), .product = {.dot_count = 2, .dots = {{a, b}, {c, d}}}}
#define EPSILON(a, b, c, d) {.real = 1, .product = {.epsilon_count = 1, .epsilons = {{a, b, c, d}}}}

static const TensorTerm two_vectors[] = {
    DOTS(1, V(0), V(1), P(0), P(1)), DOTS(-1, V(0), P(1), V(1), P(0))};

static const TensorTerm three_vectors[] = {
    DOTS(1, V(0), V(1), V(2), P(0)), DOTS(-1, V(0), V(1), V(2), P(1)),
    DOTS(1, V(1), V(2), V(0), P(1)), DOTS(-1, V(1), V(2), V(0), P(2)),
    DOTS(1, V(0), V(2), V(1), P(2)), DOTS(-1, V(0), V(2), V(1), P(0))};

/* Number k is for the colour orders in which field k + 1 lies opposite field 0. */
#define PAIRINGS(first, second, third) \
  {DOTS(first, V(0), V(1), V(2), V(3)), DOTS(second, V(0), V(2), V(1), V(3)), \
   DOTS(third, V(0), V(3), V(1), V(2))}
static const TensorTerm four_vectors[3][3] = {
    PAIRINGS(2, -1, -1), PAIRINGS(-1, 2, -1), PAIRINGS(-1, -1, 2)};

static const TensorTerm two_dual[] = {EPSILON(V(0), V(1), P(0), P(1))};
static const TensorTerm three_dual[] = {EPSILON(V(0), V(1), V(2), P(3))};
// clang-format on

/* ---- Vertices */

/* Returns a vertex of equal vectors and a scalar, which lacks only its colour and its coupling.
 * `order` is that of its effective coupling, and each gluon after the second adds one of QCD. */
static Vertex make_vertex(ModelBuilder *builder, int vectors, const char *vector,
                          const char *scalar, const TensorTerm *terms, int term_count, int order) {
  const Tensor tensor = {.term_count = term_count, .terms = terms, .scalars = 1U << vectors};
  Vertex vertex = {.fields = vectors + 1,
                   .lorentz = LORENTZ_TENSOR,
                   .tensor = builder_add_tensor(builder, tensor),
                   .is_rule = 1,
                   .orders = {{(int16_t)order}, {1}}};
  if (vectors > 2)
    vertex.orders = (VertexOrders){{STANDARD_QCD, (int16_t)order}, {(int16_t)(vectors - 2), 1}};
  for (int field = 0; field < vertex.fields; field++)
    vertex.particle[field] = builder_particle(builder, field < vectors ? vector : scalar);
  return vertex;
}

/* The planner never divides by a coupling. It might by a parameter, and would then have to scale up
 * all the diagrams that lack it. */
static ParameterId as_coupling(ModelBuilder *builder, const char *parameter) {
  return builder_add_coupling(builder, parameter, builder_formula(builder, parameter));
}

/* Adds the vertex with one trace of its gluons. Each gluon brings a power of g_s. */
static void add_trace(ModelBuilder *builder, Vertex vertex, const char *trace, int number,
                      ParameterId coefficient) {
  const int gluons = vertex.fields - 1;
  const Factor strong =
      factor_with(factor_fraction(number, 1), builder->model->strong_coupling, gluons);
  vertex.coupling = factor_with(strong, coefficient, 1);
  vertex.colour = colour_of_string(gluons == 2 ? COLOUR_OCTET_PAIR : COLOUR_CHAIN, trace);
  builder_add_vertex(builder, vertex);
}

static void add_gluons(ModelBuilder *b, int order) {
  const ParameterId even_coupling = as_coupling(b, "cgh"), odd_coupling = as_coupling(b, "cgh1");
  add_trace(b, make_vertex(b, 2, "g", "h", two_vectors, LENGTH(two_vectors), order), "010", 2,
            even_coupling);
  add_trace(b, make_vertex(b, 2, "g", "h1", two_dual, 1, order), "010", -2, odd_coupling);
  const Vertex even = make_vertex(b, 3, "g", "h", three_vectors, LENGTH(three_vectors), order);
  const Vertex odd = make_vertex(b, 3, "g", "h1", three_dual, 1, order);
  for (int sign = 1; sign >= -1; sign -= 2) {
    add_trace(b, even, sign > 0 ? "0120" : "0210", 2 * sign, even_coupling);
    add_trace(b, odd, sign > 0 ? "0120" : "0210", -2 * sign, odd_coupling);
  }
  static const char *const traces[3][2] = {
      {"02130", "03120"}, {"01230", "03210"}, {"01320", "02310"}};
  for (int k = 0; k < LENGTH(traces); k++) {
    const Vertex vertex = make_vertex(b, 4, "g", "h", four_vectors[k], 3, order);
    add_trace(b, vertex, traces[k][0], 2, even_coupling);
    add_trace(b, vertex, traces[k][1], 2, even_coupling);
  }
}

static void add_photons(ModelBuilder *b, int order) {
  Vertex vertex = make_vertex(b, 2, "a", "h", two_vectors, LENGTH(two_vectors), order);
  vertex.colour = colour_of_string(COLOUR_GENERAL, "");
  vertex.coupling = factor_with(factor_fraction(1, 1), as_coupling(b, "AH"), 1);
  builder_add_vertex(b, vertex);
}

/* For the reason given at as_coupling, g g > b b~ with its Higgs diagram takes 6% fewer operations
 * if the Yukawa couplings are couplings too. A Yukawa mass of zero then removes no vertex. */
static void convert_yukawa_couplings(ModelBuilder *b) {
  for (Vertex *v = b->vertices.at; v < b->vertices.at + b->vertices.count; v++) {
    const ParameterId mass = b->particles.at[v->particle[0]].yukawa_mass;
    if (mass == PARAMETER_NONE || !factor_power(&v->coupling, mass))
      continue;
    Parameter *input = &b->parameters.at[mass];
    input->is_coupling = true;
    Text formula = {.arena = &b->model->memory};
    text_add(&formula, "%s / vev", input->name);
    const ParameterId coupling =
        builder_add_coupling(b, input->name, builder_formula(b, formula.data));
    v->coupling = factor_with(factor_fraction(v->coupling.numerator, 1), coupling, 1);
  }
}

/* ---- The whole */

Parameter heft_input(int index) {
  return inputs[index];
}

void heft_rest(ModelBuilder *builder) {
  for (int k = 0; k < LENGTH(derived); k++)
    builder_add_derived(builder, derived[k].parameter, derived[k].formula);
  builder_add_particle(builder,
                       (Particle){.name = "h1",
                                  .pdg = CODE_PSEUDOSCALAR,
                                  .spin = SPIN_SCALAR,
                                  .colours = 1,
                                  .mass = builder_parameter(builder, "MP"),
                                  .width = builder_parameter(builder, "WH1"),
                                  .yukawa_mass = PARAMETER_NONE},
                       NULL);
  convert_yukawa_couplings(builder);
  /* A diagram may have one effective vertex of each kind. */
  add_gluons(builder, builder_add_order(builder, (CouplingOrder){"HIG", .hierarchy = 2, .cap = 1}));
  add_photons(builder,
              builder_add_order(builder, (CouplingOrder){"HIW", .hierarchy = 2, .cap = 1}));
}
