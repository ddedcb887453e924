/* Values of parton densities and of alpha_s. Recorded ones are LHAPDF 6.5's for the toy set. */
#include "toy_pdf.h"

#define FLAVOURS "Flavors: [21]\n"

static sk_error error;
static Path toy;

static sk_pdf *open_set(const char *set) {
  sk_pdf *pdf;
  CHECK_OK(sk_pdf_open(set, &pdf, &error));
  return pdf;
}

static double xf(const sk_pdf *pdf, int pdg, double x, double q) {
  double value;
  CHECK_OK(sk_pdf_xf(pdf, pdg, 1, &x, &q, &value, &error));
  return value;
}

static double alpha_s(const sk_pdf *pdf, double q) {
  double value;
  CHECK_OK(sk_pdf_alpha_s(pdf, 1, &q, &value, &error));
  return value;
}

static void densities_are_lhapdfs(void) {
  static const struct {
    int pdg;
    double x, q, value;
  } points[] = {{21, 0.0123, 91.188, 7.890910668778e+00}, {2, 0.3333, 1.5, 4.250396420661e-01},
                {-1, 1.2e-07, 70000, 1.508624194360e+02}, {5, 0.01, 4.8, 4.172272976346e-04},
                {4, 0.07, 4.7, 2.389035931667e-02},       {22, 0.97, 350, 0},
                {1, 0.099, 4.75, 3.404431222645e-01},     {6, 0.1, 500, 0},
                {0, 0.0123, 91.188, 7.890910668778e+00},  {INT_MIN, 0.1, 500, 0}};
  sk_pdf *pdf = open_set(toy.text);
  for (size_t i = 0; i < LENGTH(points); i++)
    CHECK_CLOSE(xf(pdf, points[i].pdg, points[i].x, points[i].q), points[i].value, 1e-11);
  CHECK_CLOSE(xf(pdf, -3, 0.002, 123), toy_pdf_xf(-3, 0.002, 123), 1e-2);
  sk_pdf_destroy(pdf);
}

static void the_continuation_is_lhapdfs(void) {
  static const struct {
    int pdg;
    double x, q, value;
  } points[] = {{21, 1e-09, 50, 1.104971178665e+04},
                {5, 1e-09, 4.76, 4.541131706504e-03},
                {2, 0.3, 1e+06, 1.516260418574e-01},
                {21, 0.8, 3e5, 3.547287204466e-08},
                {21, 0.6, 1e+09, 0},
                {-1, 1e-08, 1e+06, 8.716547364770e+02},
                {21, 0.01, 1, 2.254880346013e+00},
                {21, 0.9, 1, 2.026966969796e-05},
                {4, 0.01, 1, 0},
                {2, 1e-09, 0.7, 8.257605117554e-01},
                {6, 1e-9, 1, 0}};
  sk_pdf *pdf = open_set(toy.text);
  for (size_t i = 0; i < LENGTH(points); i++)
    CHECK_CLOSE(xf(pdf, points[i].pdg, points[i].x, points[i].q), points[i].value, 1e-11);
  CHECK(isfinite(xf(pdf, 21, 1e-300, 1e300)) && xf(pdf, 2, 0.5, 1e-300) < 1e-250);
  sk_pdf_destroy(pdf);
}

static void the_set_is_described(void) {
  sk_pdf *pdf = open_set(toy.text);
  const sk_pdf_info *info = sk_pdf_describe(pdf);
  CHECK(strcmp(info->name, "toy") == 0 && info->lhapdf_id == TOY_PDF_ID && info->has_alpha_s);
  CHECK(info->x[0] == 1e-7 && info->x[1] == 1 && info->q[0] == 1.3 && info->q[1] == 1e5);
  double value;
  CHECK_FAILS(sk_pdf_xf(pdf, 1, 2, (double[]){1, 1.1}, (double[]){5, 5}, (double[2]){0}, &error),
              SK_ERROR_ARGUMENT, "x[1]");
  CHECK_FAILS(sk_pdf_alpha_s(pdf, 1, &(double){NAN}, &value, &error), SK_ERROR_ARGUMENT, "q[0]");
  sk_pdf_destroy(pdf);
}

/* Two subgrids with two knots each, and a step between them. */
static sk_pdf *open_step(const char *info) {
  fixture_file("step/step.info", info);
  fixture_file("step/step_0000.dat",
               "---\n1e-3 1e-2 0.1 1\n1 4\n21\n-1\n-1\n2\n4\n8\n16\n0\n0\n"
               "---\n1e-3 1e-2 0.1 1\n4 16\n21\n1\n1\n5\n7\n9\n9\n0\n0\n---\n");
  return open_set(fixture_path("step").text);
}

static void a_threshold_belongs_to_the_subgrid_above(void) {
  sk_pdf *pdf = open_step(FLAVOURS);
  CHECK_CLOSE(xf(pdf, 21, 0.01, nextafter(4, 0)), 4, 1e-14);
  CHECK(xf(pdf, 21, 0.01, 4) == 5);
  CHECK_CLOSE(xf(pdf, 21, sqrt(1e-3), 2), (2 + 4 + 8 + 16) / 4., 1e-14);
  double value;
  CHECK_FAILS(sk_pdf_alpha_s(pdf, 1, &(double){5}, &value, &error), SK_ERROR_ARGUMENT,
              "step have no alpha_s");
  sk_pdf_destroy(pdf);
}

static void force_positive_is_honoured(void) {
  static const char *const infos[] = {FLAVOURS, FLAVOURS "ForcePositive: 1\n",
                                      FLAVOURS "ForcePositive: 2\n"};
  static const double expected[] = {-1, 0, 1e-10};
  for (size_t i = 0; i < LENGTH(infos); i++) {
    sk_pdf *pdf = open_step(infos[i]);
    CHECK(xf(pdf, 21, 1e-3, 1) == expected[i] && xf(pdf, 1, 1e-3, 1) == 0);
    sk_pdf_destroy(pdf);
  }
}

/* The grid ends at x = 0.8, and repeats its first knot as CT14qed does. */
static sk_pdf *open_short(const char *info) {
  fixture_file("short/short.info", info);
  fixture_file("short/short_0000.dat",
               "---\n1e-3 1e-3 1e-2 0.8\n1 4\n21\n0\n0\n8\n16\n4\n8\n1\n3\n---\n");
  return open_set(fixture_path("short").text);
}

static void check_no_value(const sk_pdf *pdf, double x, double q, const char *words) {
  CHECK_FAILS(sk_pdf_xf(pdf, 21, 1, &x, &q, &(double){0}, &error), SK_ERROR_ARGUMENT, words);
  CHECK(xf(pdf, 1, x, q) == 0);
}

static void the_extrapolator_is_honoured(void) {
  static const char *const continued[] = {FLAVOURS, FLAVOURS "Extrapolator: Continuation\n"};
  for (size_t i = 0; i < LENGTH(continued); i++) {
    sk_pdf *pdf = open_short(continued[i]);
    CHECK_CLOSE(xf(pdf, 21, 1e-5, 16), 8 * 4 * 4, 1e-13);
    check_no_value(pdf, 0.9, 2, "not continued to a larger x");
    sk_pdf_destroy(pdf);
  }
  sk_pdf *pdf = open_short(FLAVOURS "Extrapolator: nearest\n");
  CHECK_CLOSE(xf(pdf, 21, 1e-300, 1e300), 16, 1e-13);
  CHECK_CLOSE(xf(pdf, 21, 0.9, 1e-300), 1, 1e-13);
  sk_pdf_destroy(pdf);
  pdf = open_short(FLAVOURS "Extrapolator: error\n");
  CHECK_CLOSE(xf(pdf, 21, 1e-3, 4), 16, 1e-13);
  check_no_value(pdf, 9e-4, 2, "x = 0.0009 at Q = 2 GeV is outside the grid of short");
  check_no_value(pdf, 0.1, 0.9, "Extrapolator: error");
  check_no_value(pdf, 0.1, 4.1, "Q from 1 to 4 GeV");
  sk_pdf_destroy(pdf);
}

static void interpolated_alpha_s_is_lhapdfs(void) {
  static const double points[][2] = {{0.8, 3.594531460425e-01}, {1.4, 2.967942882974e-01},
                                     {4.7, 2.059862659468e-01}, {4.75, 2.053726970000e-01},
                                     {173, 1.080499283083e-01}, {9e4, 5.926630581833e-02},
                                     {1e6, 5.876856510000e-02}};
  sk_pdf *pdf = open_set(toy.text);
  for (size_t i = 0; i < LENGTH(points); i++)
    CHECK_CLOSE(alpha_s(pdf, points[i][0]), points[i][1], 1e-11);
  sk_pdf_destroy(pdf);
}

static void check_running(const char *info, const double *expected, double tolerance) {
  static const double scales[] = {3, 4.75, 4.95, 1000};
  sk_pdf *pdf = open_step(info);
  for (size_t i = 0; i < LENGTH(scales); i++)
    CHECK_CLOSE(alpha_s(pdf, scales[i]), expected[i], tolerance);
  const double lowest = alpha_s(pdf, 1e-200);
  CHECK(isfinite(lowest) && lowest > expected[0]);
  sk_pdf_destroy(pdf);
}

static void computed_alpha_s_is_lhapdfs(void) {
  check_running(FLAVOURS "AlphaS_Type: analytic\nAlphaS_OrderQCD: 4\nAlphaS_Lambda4: 0.296\n"
                         "AlphaS_Lambda5: 0.213\nMBottom: 4.75\n",
                (double[]){0.2563579734095, 0.2173623902325, 0.2154264247959, 0.08700542607012},
                1e-11);
  check_running(FLAVOURS "AlphaS_Type: ODE\nAlphaS_OrderQCD: 4\nAlphaS_MZ: 0.118\nMBottom: 4.92\n"
                         "NumFlavors: 6\n",
                (double[]){0.2551072529660, 0.2167436385337, 0.2137364711384, 0.08845196467791},
                5e-5);
}

/* LHAPDF's solver is the less exact, so ours is also held to a known solution. */
static void one_loop_is_solved_exactly(void) {
  sk_pdf *pdf = open_step(FLAVOURS "AlphaS_Type: ode\nAlphaS_OrderQCD: 1\nAlphaS_MZ: 0.118\n"
                                   "FlavorScheme: fixed\nNumFlavors: 5\n");
  static const double knots[] = {1, 7.25, 91, 400, 1950};
  for (size_t i = 0; i < LENGTH(knots); i++)
    CHECK_CLOSE(alpha_s(pdf, knots[i]), toy_pdf_alpha_s(knots[i]), 2e-8);
  sk_pdf_destroy(pdf);
}

int main(void) {
  toy = toy_pdf_write();
  RUN(densities_are_lhapdfs);
  RUN(the_continuation_is_lhapdfs);
  RUN(the_set_is_described);
  RUN(a_threshold_belongs_to_the_subgrid_above);
  RUN(force_positive_is_honoured);
  RUN(the_extrapolator_is_honoured);
  RUN(interpolated_alpha_s_is_lhapdfs);
  RUN(computed_alpha_s_is_lhapdfs);
  RUN(one_loop_is_solved_exactly);
  return 0;
}
