/* Widths of processes and of particles, against formulas and against each other. */
#include "fixture.h"

#include <omp.h>

#define TOY "model=tests/model/ufo/toy"

static sk_error error;

typedef struct {
  const char *wanted; /* the channel whose width to keep */
  double width, ratios;
  int most_products;
  char warning[1024];
} Seen;

static void see_channel(const sk_partial_width *channel, void *context) {
  Seen *seen = context;
  seen->ratios += channel->branching_ratio;
  if (channel->product_count > seen->most_products)
    seen->most_products = channel->product_count;
  if (seen->wanted && strcmp(channel->process, seen->wanted) == 0)
    seen->width = channel->width_gev;
}

static void see_warning(const char *text, void *context) {
  Seen *seen = context;
  snprintf(seen->warning, sizeof seen->warning, "%s", text);
}

static sk_width_job run(const char *process, const char *const *options, Seen *seen) {
  sk_width_job job = {.size = sizeof job,
                      .accuracy = 3e-3,
                      .channel = seen ? see_channel : NULL,
                      .warning = seen ? see_warning : NULL,
                      .context = seen};
  CHECK_OK(sk_width(process, options, &job, &error));
  return job;
}

static double width(const char *process, const char *const *options) {
  return run(process, options, NULL).width_gev;
}

static sk_status attempt(const char *process, const char *const *options) {
  return sk_width(process, options, &(sk_width_job){.size = sizeof(sk_width_job)}, &error);
}

static const double fermi = 1.16639e-5, w_mass = 80.41900244575616;

static void two_body_widths_are_exact(void) {
  const sk_width_job top = run("t > b w+", NULL, NULL);
  CHECK_NEAR(top.width_gev, 1.4915, 5e-5);
  CHECK(top.error_gev == 0 && top.channels == 1 && top.mass_gev == 173);
  CHECK_NEAR(width("t > all all", OPTIONS("MT=172.5")), 1.476401, 5e-7); /* as MadEvent has it */
  CHECK_CLOSE(width("w- > e- ve~", NULL), fermi * pow(w_mass, 3) / (6 * M_SQRT2 * M_PI), 1e-12);
  const double x = pow(91.188 / 400, 2); /* the two Z bosons are identical */
  CHECK_CLOSE(width("h > z z", OPTIONS("MH=400")),
              fermi * pow(400, 3) / (16 * M_SQRT2 * M_PI) * sqrt(1 - 4 * x) *
                  (1 - 4 * x + 12 * x * x),
              1e-12);
}

static void polarised_widths_are_averaged_over_angles(void) {
  const char *const *massless = OPTIONS("MB=0");
  const double all = width("t > b w+", massless);
  CHECK_CLOSE(width("t{R} > b w+{0}", massless) / all, 1 / (1 + 2 * pow(w_mass / 173, 2)), 1e-12);
  CHECK_CLOSE(width("z{0} > e+ e-", NULL), width("z > e+ e-", NULL), 1e-12);
}

static void branching_ratios_add_up(void) {
  Seen seen = {.wanted = "z > e- e+"};
  const sk_width_job job = run("z", NULL, &seen);
  CHECK(job.channels == 11 && job.error_gev == 0 && !*seen.warning);
  CHECK_NEAR(job.width_gev, 2.441755, 5e-7); /* as MadGraph's compute_widths has it */
  CHECK_CLOSE(width("z > all all", NULL), job.width_gev, 1e-14);
  CHECK_CLOSE(seen.ratios, 1, 1e-14);
  CHECK_CLOSE(seen.width, width("z > e+ e-", NULL), 1e-14);
}

static void the_syntax_is_that_of_cross_sections(void) {
  CHECK_CLOSE(width("define v = ve vm; z > v vl~; z > vt vt~", NULL), width("z > vl vl~", NULL),
              1e-14);
  const double vetoed = width("t > b e+ ve $ w+", NULL) / width("t > b e+ ve", NULL);
  CHECK_MESSAGE(vetoed > 0.005 && vetoed < 0.02, "%g lies beyond 15 widths", vetoed);
  CHECK_CLOSE(width("t", OPTIONS("complex-mass-scheme=on")), width("t", NULL), 1e-6);
}

static void a_muon_has_fermis_lifetime(void) {
  const sk_width_job job = run("mu-", OPTIONS("MM=0.1"), NULL);
  CHECK(job.channels == 1); /* u and d are massless, but it is too light for a pion */
  CHECK(job.error_gev > 0 && job.error_gev <= 3e-3 * job.width_gev);
  CHECK_NEAR(job.width_gev, fermi * fermi * pow(0.1, 5) / (192 * pow(M_PI, 3)), 4 * job.error_gev);
}

static void narrow_resonances_give_their_branching_ratios(void) {
  const char *const *narrow = OPTIONS("WW=1e-7", "WT=1e-5", "MH=500");
  const double top = width("t > b w+", narrow), leptonic = width("w+ > e+ ve", narrow) / 1e-7;
  CHECK_CLOSE(width("t > b e+ ve", narrow), top * leptonic, 0.012);
  CHECK_CLOSE(width("t > b w+, w+ > l+ vl", narrow), 2 * top * leptonic, 0.012);
  CHECK_CLOSE(width("h > t t~, (t > b w+, w+ > e+ ve)", narrow),
              width("h > t t~", narrow) * top / 1e-5 * leptonic, 0.012);
  /* Either Z can be the one on its peak. */
  const char *const *light = OPTIONS("WZ=1e-3");
  CHECK_CLOSE(width("h > e+ e- mu+ mu-", light),
              2 * width("h > z e+ e-", light) * width("z > mu+ mu-", light) / 1e-3, 0.016);
}

static void totals_count_each_decay_once(void) {
  Seen top = {0}, light_top = {0}, higgs = {.wanted = "h > w+ e- ve~"};
  CHECK(run("t", NULL, &top).width_gev == width("t > w+ b", NULL) && top.most_products == 2);
  const char *const *light = OPTIONS("MT=60");
  CHECK_CLOSE(run("t", light, &light_top).width_gev, 9 * width("t > b e+ ve", light), 0.012);
  const double total = run("h", NULL, &higgs).width_gev;
  CHECK_CLOSE(higgs.width, 4.30e-5, 0.04);
  Seen longer = {0};
  CHECK_CLOSE(total, width("h > all all", NULL) + run("h > all all all", NULL, &longer).width_gev,
              2e-3);
  CHECK(strstr(longer.warning, "leaves out 3 subprocesses"));
}

static void four_products_count_where_nothing_shorter_is_open(void) {
  Seen seen = {.wanted = "h > ve mu- e+ vm~"};
  const char *const *options = OPTIONS("MH=60", "ymb=0", "ymtau=0", "MB=40", "MTA=70");
  CHECK(run("h", options, &seen).width_gev > 0 && seen.most_products == 4);
  CHECK_CLOSE(seen.width, width("h > e+ ve mu- vm~", options), 0.1);
}

static void a_ufo_model_has_three_body_decays_and_stable_particles(void) {
  /* A Majorana gluino decays through either the squark or its antiparticle. */
  Seen gluino = {.wanted = "go > u n1 u~"}, stable = {0}, uncoupled = {0};
  run("go", OPTIONS(TOY), &gluino);
  CHECK_CLOSE(gluino.width, width("go > n1 u u~", OPTIONS(TOY)), 0.02);
  CHECK(run("n1", OPTIONS(TOY), &stable).width_gev == 0 && strstr(stable.warning, "width is 0"));
  CHECK(run("ul > u go", OPTIONS(TOY, "ygo=0"), &uncoupled).channels == 0 && *uncoupled.warning);
}

static void alpha_s_runs_to_the_parents_mass(void) {
  CHECK_NEAR(run("t > b w+", OPTIONS("MT=91.188", "MB=0"), NULL).alpha_s_used, 0.118, 1e-12);
  const sk_width_job running = run("h > g g", OPTIONS(TOY, "MH=1000"), NULL);
  CHECK_NEAR(running.alpha_s_used, 0.0868437, 1e-6); /* as in MadGraph */
  sk_width_job fixed = {.size = sizeof fixed, .alpha_s = 0.2};
  CHECK_OK(sk_width("h > g g", OPTIONS(TOY, "MH=1000"), &fixed, &error));
  CHECK_CLOSE(fixed.width_gev / running.width_gev, pow(0.2 / running.alpha_s_used, 2), 1e-12);
}

static void the_threads_do_not_matter_and_the_seed_does(void) {
  omp_set_num_threads(1);
  const double alone = width("h > z l+ l-", NULL);
  omp_set_num_threads(3);
  CHECK(width("h > z l+ l-", NULL) == alone);
  sk_width_job other = {.size = sizeof other, .seed = 1, .accuracy = 3e-3};
  CHECK_OK(sk_width("h > z l+ l-", NULL, &other, &error));
  CHECK(other.width_gev != alone);
}

static void what_has_no_width_is_refused(void) {
  CHECK_FAILS(attempt("h > w+ w-", NULL), SK_ERROR_KINEMATICS, "is closed");
  CHECK_FAILS(attempt("t > b w+ g", NULL), SK_ERROR_PROCESS, "the g can be soft");
  CHECK_FAILS(attempt("z > e+ e- mu+ mu-", NULL), SK_ERROR_PROCESS, "collinear");
  CHECK_FAILS(attempt("t > b e+ ve", OPTIONS("WW=0")), SK_ERROR_PROCESS, "has no width");
  CHECK_FAILS(attempt("e+ e- > z h", NULL), SK_ERROR_PROCESS, "one incoming particle");
  CHECK_FAILS(attempt("l+ > all all", NULL), SK_ERROR_PROCESS, "not of a label");
  CHECK_FAILS(attempt("t > b w+; z > e+ e-", NULL), SK_ERROR_PROCESS, "the same parent");
  CHECK_FAILS(attempt("z > l+ l-; z > e- e+", NULL), SK_ERROR_PROCESS, "counted twice");
  CHECK_FAILS(attempt("t b", NULL), SK_ERROR_PROCESS, "neither a particle");
  CHECK_FAILS(attempt("", NULL), SK_ERROR_PROCESS, "neither a particle");
  CHECK_FAILS(attempt(NULL, NULL), SK_ERROR_ARGUMENT, "process is NULL");
  sk_width_job job = {.size = sizeof job, .accuracy = NAN};
  CHECK_FAILS(sk_width("t", NULL, &job, &error), SK_ERROR_ARGUMENT, "accuracy");
}

int main(void) {
  RUN(two_body_widths_are_exact);
  RUN(polarised_widths_are_averaged_over_angles);
  RUN(branching_ratios_add_up);
  RUN(the_syntax_is_that_of_cross_sections);
  RUN(a_muon_has_fermis_lifetime);
  RUN(narrow_resonances_give_their_branching_ratios);
  RUN(totals_count_each_decay_once);
  RUN(four_products_count_where_nothing_shorter_is_open);
  RUN(a_ufo_model_has_three_body_decays_and_stable_particles);
  RUN(alpha_s_runs_to_the_parents_mass);
  RUN(what_has_no_width_is_refused);
  RUN(the_threads_do_not_matter_and_the_seed_does);
}
