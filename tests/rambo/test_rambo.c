/* Tests RAMBO's momenta and weights. Volumes of phase space are in the measure prod(d^3p / 2E)
 * delta^4(P - sum p). */
#include "harness.h"
#include "lanes/philox.h"
#include "models.h"
#include "rambo/setup.h"

#include <float.h>

typedef struct {
  Process process;
  RamboSetup setup;
  double mass[MAX_LEGS];
  double random[4 * RAMBO_MAX_OUTGOING], p[MAX_LEGS][4], log_weight;
} RamboCase;

static sk_error error;

static sk_status set_up(RamboCase *c, const char *process, double sqrts) {
  const Parameters parameters = parameters_default(sm());
  *c = (RamboCase){0};
  CHECK_OK(process_parse(sm(), process, &c->process, &error));
  for (int leg = 0; leg < c->process.legs; leg++)
    c->mass[leg] = (double)process_leg_mass(&c->process, &parameters, leg);
  return rambo_setup(&c->process, &parameters, sqrts, &c->setup, &error);
}

static Paged random_of(RamboCase *c) {
  return (Paged){c->random, 4 * (c->process.legs - c->process.incoming), 1, 8};
}

static void make_momenta(RamboCase *c) {
  const Paged momenta = {c->p, 4 * c->process.legs, 1, 8};
  rambo_event(&c->setup, random_of(c), momenta, &c->log_weight, 0);
}

static void draw(RamboCase *c, u64 event) {
  philox_event(random_of(c), 0, 1, event);
  make_momenta(c);
}

/* The tolerance on the total three-momentum is relative to the outgoing momenta, not to sqrt(s),
 * which makes it strict near threshold. */
static void check_physical(const RamboCase *c) {
  long double total[4] = {0}, size = 0;
  for (int leg = 0; leg < c->process.legs; leg++) {
    const double *p = c->p[leg];
    const long double length = hypotl(hypotl(p[1], p[2]), p[3]);
    const bool incoming = leg < c->process.incoming;
    CHECK_CLOSE(p[0], hypotl(length, c->mass[leg]), 4 * DBL_EPSILON);
    size += incoming ? 0 : length;
    for (int mu = 0; mu < 4; mu++)
      total[mu] += incoming ? -p[mu] : p[mu];
  }
  for (int mu = 0; mu < 4; mu++)
    CHECK_NEAR(total[mu], 0, 4 * DBL_EPSILON * (mu == 0 ? c->setup.sqrts : size));
  CHECK(isfinite(c->log_weight));
}

static void elementary_functions_are_accurate(void) {
  for (int i = 0; i <= 100000; i++) {
    const double turns = i / 100000.0, x = exp((i - 50000) * (i % 2 ? 1e-5 : 1e-2));
    double sine, cosine;
    portable_sincos(turns, &sine, &cosine);
    CHECK_NEAR(sine, sinl(2 * M_PIl * turns), DBL_EPSILON);
    CHECK_NEAR(cosine, cosl(2 * M_PIl * turns), DBL_EPSILON);
    CHECK_CLOSE(portable_log(x), logl(x), 2 * DBL_EPSILON);
  }
}

static void momenta_are_on_shell_and_conserved(void) {
  const struct {
    const char *process;
    double sqrts;
  } cases[] = {
      {"e+ e- > mu+ mu-", 1500},   {"e+ e- > mu+ mu-", 1e-3},    {"g g > t t~", 1500},
      {"g g > t t~", 346 + 1e-13}, {"g g > t t~ g", 346 + 1e-9}, {"g g > t t~ g g g", 346.001},
      {"g g > t t~ g g g", 1e5},   {"g g > t t~ b b~ h", 481},   {"g b > t w-", 300},
      {"t t~ > g g g", 346.5},     {"t > b e+ ve", 173},         {"h > b b~ g g g g", 125}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    RamboCase c;
    CHECK_OK(set_up(&c, cases[i].process, cases[i].sqrts));
    for (u64 event = 0; event < 10000; event++) {
      draw(&c, event);
      check_physical(&c);
    }
    CHECK(c.p[0][1] == 0 && c.p[0][2] == 0);
    CHECK(c.process.incoming == 2 ? c.p[0][3] > 0 : c.p[0][3] == 0);
  }
}

static void extreme_random_numbers_give_physical_events(void) {
  const double tiny = uniform_from_words(0, 0);
  const double collinear[] = {0.3, 0.7, 0.2, 0.4, 0.3 + 1e-7, 0.7, 0.6, 0.1, 0.3, 0.7, 0.5, 0.5};
  const double ends[] = {tiny, tiny, tiny, tiny, 1 - tiny, 1 - tiny,
                         0.5,  0.5,  0.5,  0.25, 1 - tiny, 1 - tiny};
  const char *const processes[] = {"e+ e- > mu+ mu-", "g g > t t~", "g g > t t~ g"};
  for (size_t i = 0; i < 2 * LENGTH(processes); i++) {
    RamboCase c;
    CHECK_OK(set_up(&c, processes[i / 2], 1500));
    memcpy(c.random, i % 2 ? ends : collinear, sizeof ends);
    make_momenta(&c);
    check_physical(&c);
  }
}

static void massless_weights_are_the_volume(void) {
  const char *const processes[] = {"g g > g g", "g g > g g g", "g g > g g g g", "g g > g g g g g"};
  for (int n = 2; n <= 5; n++) {
    RamboCase c;
    CHECK_OK(set_up(&c, processes[n - 2], 1500));
    draw(&c, 0);
    const double volume =
        pow(M_PI / 2, n - 1) * pow(1500. * 1500, n - 2) / tgamma(n) / tgamma(n - 1);
    CHECK_CLOSE(exp(c.log_weight), volume, 1e-13);
  }
}

static double two_body_volume(double sqrts, double m1, double m2) {
  const double kallen =
      (sqrts - m1 - m2) * (sqrts + m1 + m2) * (sqrts - m1 + m2) * (sqrts + m1 - m2);
  return M_PI / 2 * sqrt(kallen) / (sqrts * sqrts);
}

static void two_body_weights_are_the_volume(void) {
  const double energies[] = {346.0009765625, 400, 1500, 1e5};
  for (size_t i = 0; i < 2 * LENGTH(energies); i++) {
    RamboCase c;
    CHECK_OK(set_up(&c, i % 2 ? "g b > t w-" : "g g > t t~", energies[i / 2]));
    const double volume = two_body_volume(energies[i / 2], c.mass[2], c.mass[3]);
    for (u64 event = 0; event < 100; event++) {
      draw(&c, event);
      CHECK_CLOSE(exp(c.log_weight), volume, 1e-13);
    }
  }
}

/* Integrates the third leg's energy to a power over three-body phase space, by the midpoint rule in
 * the squared mass x of the other two legs. */
static double three_body_integral(double sqrts, const double *m, int power) {
  const int steps = 20000;
  const double low = pow(m[0] + m[1], 2), step = (pow(sqrts - m[2], 2) - low) / steps;
  double sum = 0;
  for (int i = 0; i < steps; i++) {
    const double x = low + (i + 0.5) * step, e3 = (sqrts * sqrts + m[2] * m[2] - x) / (2 * sqrts);
    sum += two_body_volume(sqrts, sqrt(x), m[2]) * two_body_volume(sqrt(x), m[0], m[1]) *
           pow(e3, power);
  }
  return sum * step;
}

static void three_body_averages_agree_with_quadrature(void) {
  const struct {
    const char *process;
    double sqrts;
  } cases[] = {{"g g > t t~ g", 360}, {"g g > t t~ h", 600}, {"g g > t t~ g", 1500}};
  const u64 events = 200000;
  for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
    RamboCase c;
    CHECK_OK(set_up(&c, cases[i / 2].process, cases[i / 2].sqrts));
    const int power = i % 2 ? 2 : 0;
    double mean = 0, mean_square = 0;
    for (u64 event = 0; event < events; event++) {
      draw(&c, event);
      const double term = exp(c.log_weight) * pow(c.p[4][0], power);
      mean += term / (double)events;
      mean_square += term * term / (double)events;
    }
    const double deviation = sqrt((mean_square - mean * mean) / (double)events);
    CHECK(deviation < 0.02 * mean);
    CHECK_NEAR(mean, three_body_integral(cases[i / 2].sqrts, c.mass + 2, power), 4 * deviation);
  }
}

static void directions_are_isotropic(void) {
  RamboCase c;
  CHECK_OK(set_up(&c, "e+ e- > mu+ mu-", 2));
  const u64 events = 100000;
  double means[3] = {0}, squares[3] = {0};
  for (u64 event = 0; event < events; event++) {
    draw(&c, event);
    for (int axis = 0; axis < 3; axis++) {
      means[axis] += c.p[2][1 + axis] / (double)events;
      squares[axis] += pow(c.p[2][1 + axis], 2) / (double)events;
    }
  }
  for (int axis = 0; axis < 3; axis++) {
    CHECK_NEAR(means[axis], 0, 4 * sqrt(1. / 3 / (double)events));
    CHECK_NEAR(squares[axis], 1. / 3, 4 * sqrt(4. / 45 / (double)events));
  }
}

static void energies_without_phase_space_are_refused(void) {
  RamboCase c;
  CHECK_FAILS(set_up(&c, "g g > t t~", 300), SK_ERROR_KINEMATICS, "must exceed 346 GeV");
  CHECK_FAILS(set_up(&c, "g g > t t~", 346), SK_ERROR_KINEMATICS, "threshold");
  CHECK_FAILS(set_up(&c, "t t~ > g g", 300), SK_ERROR_KINEMATICS, "must exceed 346 GeV");
  CHECK_FAILS(set_up(&c, "h > t t~", 125), SK_ERROR_KINEMATICS, "must exceed 346 GeV");
  CHECK_FAILS(set_up(&c, "t > b w+", 1500), SK_ERROR_KINEMATICS, "mass of t, 173 GeV");
  const Process one_outgoing = {.legs = 3, .incoming = 2};
  const Parameters parameters = parameters_default(sm());
  CHECK_FAILS(rambo_setup(&one_outgoing, &parameters, 1500, &c.setup, &error), SK_ERROR_KINEMATICS,
              "two outgoing");
  const double invalid[] = {NAN, INFINITY, 0, -1500};
  for (size_t i = 0; i < LENGTH(invalid); i++)
    CHECK_FAILS(set_up(&c, "g g > g g", invalid[i]), SK_ERROR_ARGUMENT, "positive and finite");
}

int main(void) {
  RUN(elementary_functions_are_accurate);
  RUN(momenta_are_on_shell_and_conserved);
  RUN(extreme_random_numbers_give_physical_events);
  RUN(massless_weights_are_the_volume);
  RUN(two_body_weights_are_the_volume);
  RUN(three_body_averages_agree_with_quadrature);
  RUN(directions_are_isotropic);
  RUN(energies_without_phase_space_are_refused);
}
