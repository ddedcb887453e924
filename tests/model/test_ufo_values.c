/* The values of the models in tests/model/ufo, against the built-in model, textbook formulas and
 * identities. The constants are those of toy/parameters.py. */
#include "fixture.h"

#define MINI "model=tests/model/ufo/mini"
#define TOY "model=tests/model/ufo/toy"
#define REF "backend=ref"

enum { EVENTS = 4 };

static sk_error error;
static const double gs2 = 4 * M_PI * 0.118, e2 = 4 * M_PI / 132.507, lambda = 1000;
static const double m_higgs = 125, m_squark = 400, m_gluino = 300, m_singlet = -150, m_octet = 200;
static const double y_gluino = 0.7, c_even = 0.02, c_odd = 0.03;

static double square(double x) {
  return x * x;
}

/* (p_a + sign p_b)^2 */
static double invariant(const double *event, int a, int sign, int b) {
  double result = square(event[4 * a] + sign * event[4 * b]);
  for (int mu = 1; mu < 4; mu++)
    result -= square(event[4 * a + mu] + sign * event[4 * b + mu]);
  return result;
}

typedef double Textbook(double s, double t, double u);

static void check_formula(const char *process, const char *const *options, Textbook *formula) {
  fprintf(stderr, "  %s\n", process);
  sk_plan *plan = fixture_plan(process, options);
  double *momenta = fixture_momenta(plan, EVENTS), values[EVENTS];
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values, &error));
  for (size_t k = 0; k < EVENTS; k++) {
    const double *p = momenta + 16 * k;
    CHECK_CLOSE(values[k],
                formula(invariant(p, 0, 1, 1), invariant(p, 0, -1, 2), invariant(p, 0, -1, 3)),
                1e-10);
  }
  free(momenta);
  sk_plan_destroy(plan);
}

/* Checks that the first plan's values are `ratio` times the second's, and destroys both. */
static void check_ratio(sk_plan *first, sk_plan *second, double ratio) {
  fprintf(stderr, "  %s\n", sk_plan_describe(first)->process);
  double *momenta = fixture_momenta(first, EVENTS), values[EVENTS], expected[EVENTS];
  CHECK_OK(sk_evaluate(first, EVENTS, momenta, values, &error));
  CHECK_OK(sk_evaluate(second, EVENTS, momenta, expected, &error));
  for (int k = 0; k < EVENTS; k++) {
    CHECK(expected[k] > 0);
    CHECK_CLOSE(values[k], ratio * expected[k], 1e-10);
  }
  free(momenta);
  sk_plan_destroy(first);
  sk_plan_destroy(second);
}

static void qcd_and_qed_equal_the_built_in_model(void) {
  static const char *const cases[][2] = {{"g g > g g g", ""},
                                         {"g g > t t~ g", ""},
                                         {"u u > u u g", ""},
                                         {"u d~ > u d~ a", ""},
                                         {"g b > b a", ""},
                                         {"e+ e- > e+ e- a", " / z"},
                                         {"u u~ > t t~ QED=2", " / z h"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    char built_in[64];
    snprintf(built_in, sizeof built_in, "%s%s", cases[k][0], cases[k][1]);
    check_ratio(fixture_plan(cases[k][0], OPTIONS(MINI, REF)), fixture_plan(built_in, OPTIONS(REF)),
                1);
  }
  check_ratio(fixture_plan("g g > b b~", OPTIONS(MINI "-massless", REF)),
              fixture_plan("g g > b b~", OPTIONS(REF, "MB=0", "ymb=0")), 1);
}

/* ---- Coloured scalars and Majorana fermions */

/* As in MadGraph, two identical particles bring a factor of 1/2. */
static double gluino_pair(double s, double t, double u) {
  const double m2 = square(m_gluino), tu = (t - m2) * (u - m2), x = m2 * s / tu;
  return 9.0 / 8 * square(gs2) * (1 - tu / (s * s)) * (s * s / tu - 2 + 4 * x * (1 - x));
}

static double squark_pair(double s, double t, double u) {
  const double m2 = square(m_squark), x = m2 * s / ((t - m2) * (u - m2));
  return square(gs2) * (7.0 / 96 + 3.0 / 32 * square((u - t) / s)) * (1 - 2 * x * (1 - x));
}

/* The squark is exchanged in t and in u. Their interference flips both chiralities, so it sees the
 * signs of the masses and twice the phase of the coupling, which is 0.4 + 0.3 i. */
static double singlet_and_gluino_of_mass(double mass, double s, double t, double u) {
  const double a = square(mass), b = square(m_gluino);
  const double dt = t - square(m_squark), du = u - square(m_squark);
  const double squares = (t - a) * (t - b) / (dt * dt) + (u - a) * (u - b) / (du * du);
  return square(y_gluino) / 9 *
         ((0.16 + 0.09) * squares - 2 * (0.16 - 0.09) * mass * m_gluino * s / (dt * du));
}

static double negative_singlet_and_gluino(double s, double t, double u) {
  return singlet_and_gluino_of_mass(m_singlet, s, t, u);
}

static double positive_singlet_and_gluino(double s, double t, double u) {
  return singlet_and_gluino_of_mass(-m_singlet, s, t, u);
}

/* A mass insertion on the singlet's line turns two quarks into two squarks. */
static double like_sign_squarks(double s, double t, double u) {
  const double m2 = square(m_singlet), a = 1 / (t - m2), b = 1 / (u - m2);
  return square(0.25) * m2 * s * (9 * a * a + 9 * b * b + 6 * a * b) / (36 * 2);
}

/* Over the colours, d(abe) d(cde) squares to 200/9, and two channels interfere with -20/3. */
static double octet_scattering(double s, double t, double u) {
  const double m2 = square(m_octet), a = 1 / (s - m2), b = 1 / (t - m2), c = 1 / (u - m2);
  return pow(80, 4) * (200.0 / 9 * (a * a + b * b + c * c) - 40.0 / 3 * (a * b + b * c + c * a)) /
         (64 * 2);
}

static void new_particles_follow_the_textbooks(void) {
  check_formula("g g > go go", OPTIONS(TOY, REF), gluino_pair);
  check_formula("g g > ul ul~", OPTIONS(TOY, REF), squark_pair);
  check_formula("u u~ > n1 go", OPTIONS(TOY, REF), negative_singlet_and_gluino);
  check_formula("u u~ > n1 go", OPTIONS(TOY, REF, "set=Mn=150"), positive_singlet_and_gluino);
  check_formula("u u > ul ul / go", OPTIONS(TOY, REF), like_sign_squarks);
  check_formula("oc oc > oc oc", OPTIONS(TOY, REF), octet_scattering);
}

/* ---- Operators of higher dimension */

/* The two parities do not interfere in a sum over helicities. */
static double higgs_coupling_squared(void) {
  return (square(c_even) + square(c_odd)) * square(gs2 / lambda);
}

static double higgs_and_gluon(double s, double t, double u) {
  return 3.0 / 32 * gs2 * higgs_coupling_squared() *
         (pow(m_higgs, 8) + pow(s, 4) + pow(t, 4) + pow(u, 4)) / (s * t * u);
}

static double quarks_to_higgs_and_gluon(double s, double t, double u) {
  return gs2 * higgs_coupling_squared() * (t * t + u * u) / (9 * s);
}

/* By a Fierz identity, the two pairings of identical left-handed fermions add up. */
static double contact_alone(double s, double t, double u) {
  (void)t, (void)u;
  return square(4 * 0.5 / square(lambda) * s) / (4 * 2);
}

static double bhabha_with_contact(double s, double t, double u) {
  const double photon = e2 * (1 / s + 1 / t), contact = 2 * 0.5 / square(lambda);
  return u * u * (square(photon + contact) + square(photon)) +
         2 * square(e2) * (square(t / s) + square(s / t));
}

/* The dipole flips the muon's chirality, so it does not interfere with the charge. */
static double muons_with_dipole(double s, double t, double u) {
  return 2 * square(e2) * (t * t + u * u) / (s * s) +
         4 * e2 * square((0.25 + 0.125) / lambda) * t * u / s;
}

static void operators_follow_the_textbooks(void) {
  check_formula("g g > h g", OPTIONS(TOY, REF), higgs_and_gluon);
  check_formula("u u~ > h g", OPTIONS(TOY, REF), quarks_to_higgs_and_gluon);
  check_formula("e- e- > e- e- QED=0", OPTIONS(TOY, REF), contact_alone);
  check_formula("e+ e- > e+ e- NP=1", OPTIONS(TOY, REF), bhabha_with_contact);
  check_formula("e+ e- > mu+ mu- NP=1", OPTIONS(TOY, REF), muons_with_dipole);
}

static void a_compiled_kernel_does_too(void) {
  check_formula("g g > h g", OPTIONS(TOY, "backend=cpu"), higgs_and_gluon);
  check_formula("u u~ > n1 go", OPTIONS(TOY, "backend=cpu"), negative_singlet_and_gluino);
}

static void sigma_is_the_commutator_of_gammas(void) {
  const char *process = "mu+ mu- > a a a / y NP=2";
  check_ratio(fixture_plan(process, OPTIONS(TOY, REF, "dSigma=0.3", "dGamma=0")),
              fixture_plan(process, OPTIONS(TOY, REF, "dSigma=0", "dGamma=0.3")), 1);
}

/* Only a gauge-invariant sum of diagrams is the same in every frame, so this checks the vertices of
 * four and five fields against those of three. */
static void a_boost_changes_nothing(void) {
  static const char *const processes[] = {"g g > h g g", "g g > ul ul~ g", "g g > go go g",
                                          "u g > ul n1 g", "u g > ul go"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    fprintf(stderr, "  %s\n", processes[k]);
    sk_plan *plan = fixture_plan(processes[k], OPTIONS(TOY, REF));
    double *momenta = fixture_momenta(plan, 1), before, after;
    CHECK_OK(sk_evaluate(plan, 1, momenta, &before, &error));
    for (int leg = 0; leg < sk_plan_describe(plan)->legs; leg++) {
      double *p = momenta + 4 * leg;
      const double energy = p[0];
      p[0] = 1.25 * energy + 0.75 * p[1];
      p[1] = 0.75 * energy + 1.25 * p[1];
    }
    CHECK_OK(sk_evaluate(plan, 1, momenta, &after, &error));
    CHECK(before > 0);
    CHECK_CLOSE(after, before, 1e-10);
    free(momenta);
    sk_plan_destroy(plan);
  }
}

/* ---- Orders and parameters */

static void a_capped_order_stays_capped(void) {
  /* An exchange of h has HIG=2. Naming QCD frees every order but the capped one. */
  check_ratio(fixture_plan("g g > g g QCD=2", OPTIONS(TOY, REF)),
              fixture_plan("g g > g g", OPTIONS(REF)), 1);
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("g g > h h", OPTIONS(TOY, REF), &plan, &error), SK_ERROR_PROCESS,
              "no tree diagram");
}

/* The amplitudes of the first have g_s^3, and those of the others mix even and odd powers. */
static void each_event_may_bring_its_alpha_s(void) {
  static const char *const processes[] = {"g g > h g", "u u~ > go go NP=2", "u u~ > go go g NP=2",
                                          "u g > ul n1"};
  const double alpha_s[EVENTS] = {0.08, 0.1, 0.118, 0.3};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan = fixture_plan(processes[k], OPTIONS(TOY, REF));
    double *momenta = fixture_momenta(plan, EVENTS), values[EVENTS], expected[EVENTS];
    const sk_job job = {.size = sizeof job,
                        .events = EVENTS,
                        .momenta = momenta,
                        .alpha_s = alpha_s,
                        .values = values};
    CHECK_OK(sk_evaluate_job(plan, &job, &error));
    for (int event = 0; event < EVENTS; event++) {
      CHECK_OK(sk_plan_set_parameter(plan, "aS", alpha_s[event], &error));
      CHECK_OK(sk_evaluate(plan, EVENTS, momenta, expected, &error));
      CHECK_CLOSE(values[event], expected[event], 1e-12);
    }
    free(momenta);
    sk_plan_destroy(plan);
  }
}

static void a_coupling_is_scanned_through_zero(void) {
  const char *process = "e+ e- > e+ e- NP=1";
  sk_plan *scanned = fixture_plan(process, OPTIONS(TOY, REF, "cLL=0"));
  CHECK_OK(sk_plan_set_parameter(scanned, "cLL", -0.5, &error));
  check_ratio(scanned, fixture_plan(process, OPTIONS(TOY, REF, "cLL=-0.5")), 1);
  scanned = fixture_plan(process, OPTIONS(TOY, REF));
  CHECK_OK(sk_plan_set_parameter(scanned, "cLL", 0, &error));
  CHECK_FAILS(sk_plan_set_parameter(scanned, "Mgo", 0, &error), SK_ERROR_ARGUMENT, "new plan");
  check_ratio(scanned, fixture_plan("e+ e- > e+ e- / z", OPTIONS(REF)), 1);
}

static void a_restriction_fixes_and_ties_inputs(void) {
  check_ratio(fixture_plan("g g > h g", OPTIONS(TOY "-even", REF)),
              fixture_plan("g g > h g", OPTIONS(TOY, REF)),
              square(c_even) / (square(c_even) + square(c_odd)));
  check_ratio(fixture_plan("u u~ > n1 go", OPTIONS(TOY "-even", REF)),
              fixture_plan("u u~ > n1 go", OPTIONS(TOY, REF, "yIm=0", "ygo=1", "Msq=450")), 1);
  check_ratio(fixture_plan("e+ e- > mu+ mu- NP=1", OPTIONS(TOY "-even", REF, "dSigma=2")),
              fixture_plan("e+ e- > mu+ mu- NP=1", OPTIONS(TOY, REF, "dSigma=2", "dGamma=2")), 1);
  check_formula("e+ e- > e+ e- NP=1", OPTIONS(TOY "-even", REF, "cLL=0.5"), bhabha_with_contact);
}

/* A fused kernel takes the gluons' current apart, and the interpreter does not. Built whole, the
 * current would make 245 operations. */
static void factored_dot_products_are_shorter_and_equal(void) {
  const char *process = "g g > ul ul~";
  sk_plan *fused = fixture_plan(process, OPTIONS(TOY, "backend=cpu"));
  CHECK(sk_plan_describe(fused)->operations <= 210);
  check_ratio(fused, fixture_plan(process, OPTIONS(TOY, REF)), 1);
}

int main(void) {
  RUN(factored_dot_products_are_shorter_and_equal);
  RUN(qcd_and_qed_equal_the_built_in_model);
  RUN(new_particles_follow_the_textbooks);
  RUN(operators_follow_the_textbooks);
  RUN(a_compiled_kernel_does_too);
  RUN(sigma_is_the_commutator_of_gammas);
  RUN(a_boost_changes_nothing);
  RUN(a_capped_order_stays_capped);
  RUN(each_event_may_bring_its_alpha_s);
  RUN(a_coupling_is_scanned_through_zero);
  RUN(a_restriction_fixes_and_ties_inputs);
  return 0;
}
