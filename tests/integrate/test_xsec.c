/* Tests cross sections on the CPU: their values, their error estimates, the parton densities in
 * them, and the messages for bad requests. */
#include "integrate/spectrum.h"
#include "toy_pdf.h"
#include "xsec_checks.h"

static const char CPU[] = "backend=cpu";
static const double MZ = 91.188, MW = 80.419002445756, GF = 1.16639e-5, PICOBARN = 3.893793721e8;

static void references_are_met(void) {
  xsec_check_references(CPU, 5, 3e-3);
  xsec_check_references("backend=ref", 4, 3e-3);
}

static void hadrons_agree_with_rambo(void) {
  xsec_check_hadrons(CPU);
}

static void threads_change_nothing(void) {
  xsec_check_threads(CPU);
}

static double xf(const sk_pdf *pdf, int pdg, double x) {
  sk_error error;
  double value;
  CHECK_OK(sk_pdf_xf(pdf, pdg, 1, &x, &MZ, &value, &error));
  return value;
}

/* The expected values are textbook partonic cross sections, folded with the densities by the
 * midpoint rule. */
static void parton_densities_enter_as_in_a_quadrature(void) {
  enum { POINTS = 4000 };
  sk_error error;
  sk_pdf *pdf;
  CHECK_OK(sk_pdf_open(toy_pdf_write().text, &pdf, &error));
  const double s = 1e6, edge = log(sqrt(s) / MW), range = log(1e7);
  double production[2] = {0}, scattering = 0;
  for (int k = 0; k < POINTS; k++) {
    const double middle = (k + 0.5) / POINTS, y = edge * (2 * middle - 1), x = exp(-range * middle);
    const double x1 = exp(y - edge), x2 = exp(-y - edge);
    const double step = M_PI * M_SQRT2 * GF / 3 * PICOBARN * 2 * edge / POINTS;
    production[0] += step * xf(pdf, 2, x1) * xf(pdf, -1, x2);
    for (int up = 2; up <= 4; up += 2) /* an antiproton's antiquarks are a proton's quarks */
      production[1] +=
          step * (xf(pdf, up, x1) * xf(pdf, up - 1, x2) + xf(pdf, 1 - up, x1) * xf(pdf, -up, x2));
    scattering += GF * GF * x * s / (2 * M_PI) / (1 + x * s / (MW * MW)) * PICOBARN * range /
                  POINTS * xf(pdf, 2, x);
  }
  sk_pdf_destroy(pdf);
  const char *options = "toy beams=2500,100 scale=91.188 spacelike-widths=zero";
  const struct {
    const char *process;
    double sigma;
  } cases[] = {{"u d~ > w+", production[0]},
               {"p p~ > w+", production[1]},
               {"e- u > ve d", scattering},
               {"u e- > ve d", scattering}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const sk_xsec_job job = xsec_of(CPU, cases[k].process, options, 1e-3);
    CHECK_NEAR(job.sigma_pb, cases[k].sigma, 3.5 * job.error_pb);
  }
}

static void pulls_have_unit_width(void) {
  enum { SEEDS = 100 };
  sk_error error;
  sk_collision *collision = xsec_collision(CPU, "e+ e- > w+ w-", "sqrts=500");
  double sum = 0, squares = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    sk_xsec_job job = {.size = sizeof job, .seed = seed << 32, .accuracy = 1e-2};
    CHECK_OK(sk_xsec(collision, &job, &error));
    const double pull = (job.sigma_pb - 7.196024) / job.error_pb;
    sum += pull;
    squares += pull * pull;
  }
  sk_collision_destroy(collision);
  CHECK_NEAR(sum / SEEDS, 0, 0.35);
  CHECK_NEAR(sqrt(squares / SEEDS), 1, 0.25);
}

static bool stop_at(const sk_progress *progress, void *stage) {
  CHECK(progress->done >= 0 && progress->done <= 1);
  return strcmp(progress->stage, stage) != 0;
}

static void faults_are_named(void) {
  sk_error error;
  sk_collision *collision = xsec_collision(CPU, "e+ e- > mu+ mu-", "sqrts=500");
  sk_xsec_job job = {0};
  CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_ARGUMENT, "size");
  job = (sk_xsec_job){.size = sizeof job, .accuracy = NAN};
  CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_ARGUMENT, "relative error");
  job.accuracy = 1e-12;
  CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_LIMIT, "points");
  job = (sk_xsec_job){.size = sizeof job, .ranks = {.count = 2}};
  CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_ARGUMENT, "broadcast");
  const char *const stages[] = {"compiling", "adapting", "integrating"};
  for (size_t k = 0; k < LENGTH(stages); k++) {
    job = (sk_xsec_job){.size = sizeof job, .progress = stop_at, .context = (void *)stages[k]};
    CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_STOPPED, stages[k]);
  }
  sk_collision_destroy(collision);

  /* The two muons are back to back, at rapidities of opposite sign. */
  collision = xsec_collision(CPU, "e+ e- > mu+ mu-", "sqrts=500 cut=etal=1 cut=drll=4");
  job = (sk_xsec_job){.size = sizeof job};
  CHECK_FAILS(sk_xsec(collision, &job, &error), SK_ERROR_KINEMATICS, "passes the cuts");
  sk_collision_destroy(collision);
}

static void a_cross_section_outside_the_grid_draws_a_warning(void) {
  sk_error error;
  for (int low = 0; low < 2; low++) {
    sk_collision *collision = xsec_collision(CPU, "u u~ > e+ e-",
                                             low ? "toy sqrts=2000 scale=ht/2 cut=ptl=1"
                                                 : "toy sqrts=2000 scale=ht/2 cut=ptl=2");
    sk_xsec_job job = {.size = sizeof job, .accuracy = 0.1};
    CHECK_OK(sk_xsec(collision, &job, &error));
    const char *warning = sk_collision_warning(collision, 0);
    CHECK(low ? warning && strstr(warning, "outside the grid") : !warning);
    sk_collision_destroy(collision);
  }
}

/* Integrates below the grid of a set whose densities are 1 from Q = 10 GeV up. Continued below
 * that, they fall as a power of Q. */
static sk_status integrate_below_a_grid(const char *extrapolator, double *sigma, sk_error *error) {
  char grid[1024], options[sizeof(Path) + 64];
  snprintf(grid, sizeof grid,
           "Format: lhagrid1\nExtrapolator: %s\n---\n1e-5 1e-3 0.1 1\n10 30 100 1000\n-2 2\n",
           extrapolator);
  for (int row = 0; row <= 16; row++)
    snprintf(grid + strlen(grid), 16, "%s\n", row < 16 ? "1 1" : "---");
  snprintf(options, sizeof options, "pdf=%s sqrts=9 scale=sqrts cut=mmll=4",
           fixture_file("flat.dat", grid).text);
  sk_collision *collision = xsec_collision(CPU, "u u~ > e+ e-", options);
  sk_xsec_job job = {.size = sizeof job, .accuracy = 0.01};
  const sk_status status = sk_xsec(collision, &job, error);
  *sigma = job.sigma_pb;
  sk_collision_destroy(collision);
  return status;
}

static void the_sets_extrapolator_rules(void) {
  sk_error error;
  double frozen, continued;
  CHECK_OK(integrate_below_a_grid("nearest", &frozen, &error));
  CHECK_OK(integrate_below_a_grid("continuation", &continued, &error));
  CHECK(continued > 0 && continued < 0.5 * frozen);
  CHECK_FAILS(integrate_below_a_grid("error", &frozen, &error), SK_ERROR_KINEMATICS,
              "Extrapolator forbids");
}

/* Weights w > 1 with the density 4 / w^5 have the mean 4/3, of which 1 / (3 c^3) lies above a
 * ceiling c. An excess of 0.002 of the mean therefore gives c = 5. */
static void ceilings_leave_the_stated_excess(void) {
  enum { TRIALS = 100000 };
  static Spectrum spectra[2] = {{.unit = 1}, {.unit = 10}};
  WeightSums sums[2] = {{0}};
  for (int k = 0; k < TRIALS; k++)
    for (int part = 0; part < 2; part++) {
      const double weight = spectra[part].unit * pow((k + 0.5) / TRIALS, -0.25);
      spectrum_add(&spectra[part], &weight, 1);
      weight_sums_merge(&sums[part],
                        &(WeightSums){.trials = 1, .absolute = weight, .largest = weight});
    }
  double ceilings[2];
  spectra_ceilings(spectra, sums, 2, 0.002, ceilings);
  CHECK_CLOSE(ceilings[0], 5, 0.08);
  CHECK_CLOSE(ceilings[1], 50, 0.08);
}

int main(void) {
  RUN(references_are_met);
  RUN(hadrons_agree_with_rambo);
  RUN(threads_change_nothing);
  RUN(parton_densities_enter_as_in_a_quadrature);
  RUN(pulls_have_unit_width);
  RUN(faults_are_named);
  RUN(a_cross_section_outside_the_grid_draws_a_warning);
  RUN(the_sets_extrapolator_rules);
  RUN(ceilings_leave_the_stated_excess);
  return 0;
}
