/* A process is refused exactly if its cross section is infinite, with the cuts that it needs. */
#include "collisions.h"

#define LHC "toy sqrts=13000 "

static sk_error error;

typedef struct {
  const char *process, *options;
  const char *needs; /* words of the refusal */
  const char *cure;  /* further options that make it finite, or NULL */
} Case;

static void check_finite(const char *process, const char *options) {
  sk_collision *collision = collisions_make(process, options);
  CHECK_MESSAGE(!sk_collision_warning(collision, 0), "%s: %s", process,
                sk_collision_warning(collision, 0));
  sk_collision_destroy(collision);
}

static void check_cases(const Case *cases, size_t count) {
  for (const Case *c = cases; c < cases + count; c++) {
    sk_collision *collision;
    CHECK_MESSAGE(collisions_try(c->process, c->options, &collision, &error) == SK_ERROR_PROCESS,
                  "%s with %s is not refused", c->process, c->options);
    CHECK_MESSAGE(!collision && strstr(error.message, "diverges") &&
                      strstr(error.message, c->needs),
                  "%s", error.message);
    char cured[256];
    if (c->cure && snprintf(cured, sizeof cured, "%s %s", c->options, c->cure) > 0)
      check_finite(c->process, cured);
  }
}

static void soft_limits_need_a_cut(void) {
  static const Case cases[] = {
      {"g g > t t~ g", "sqrts=1500", "a cut on ptj (soft g)", "cut=ptj=20"},
      {"g g > t t~ g", "sqrts=1500 cut=etaj=5", "on ptj (", NULL},
      {"e+ e- > b b~ g", "sqrts=100", "on ptj (", "cut=ptj=5"},
      {"e+ e- > j j j", "sqrts=100 cut=drjj=0.4", "ptj or mmjj", "cut=mmjj=5"},
      {"e+ e- > ve ve~ a", "sqrts=500 cut=etaa=2", "on pta (", "cut=pta=1"},
      {"p p > z j", LHC "cut=etaj=5", "on ptj (", "cut=ptj=1"},
      {"p p > e+ ve j", LHC "cut=ptl=20", "on ptj (", NULL},
      {"p p > mu+ mu- z", LHC "cut=drll=0.4 cut=etal=2", "ptl or mmll (soft mu+ mu-)", "cut=ptl=1"},
      {"e+ e- > z a, z > mu+ mu-", "sqrts=500 cut=etaa=2", "pta or bwcutoff", "cut=bwcutoff=15"},
      {"e+ e- > t t~ g", "sqrts=500", "on ptj (", "cut=ptj=1"}};
  check_cases(cases, LENGTH(cases));
}

static void collinear_limits_need_a_cut(void) {
  static const Case cases[] = {
      {"g g > t t~ g g", "sqrts=1500 cut=ptj=20", "drjj or mmjj", NULL},
      {"e+ e- > mu+ mu- a", "sqrts=500 cut=pta=10 cut=etaa=2.5 cut=dral=0.4", "drll or mmll",
       "cut=mmll=20"},
      {"e+ e- > mu+ mu- a", "sqrts=500 cut=pta=10 cut=drll=0.4", "on dral (", "cut=dral=0.4"},
      {"g u > g u a", "sqrts=500 cut=pta=20 cut=ptj=20 cut=drjj=0.4", "on draj (", "cut=draj=0.4"},
      {"e+ e- > b b~ g", "sqrts=100 cut=ptj=5 MB=0", "drjj or mmjj", "cut=drjj=0.4"},
      /* Two jets side by side would need a third with a pT of 60 GeV. */
      {"e+ e- > j j j", "sqrts=100 cut=ptj=20", "drjj or mmjj", "cut=ptj=30"},
      {"g g > g g, g > u u~", "sqrts=100 cut=ptj=5", "drjj or mmjj", "cut=drjj=0.4"}};
  check_cases(cases, LENGTH(cases));
}

static void exchanges_need_a_cut(void) {
  static const Case cases[] = {
      {"e+ e- > e+ e-", "sqrts=500 cut=mmll=20", "ptl or etal", "cut=etal=2.5"},
      {"e+ e- > z a", "sqrts=500", "pta or etaa", "cut=etaa=2"},
      {"g u > a u", "sqrts=500", "ptj, pta, etaj or etaa", "cut=etaa=2"},
      {"e+ e- > e+ ve w-", "sqrts=500", "ptl or etal", "cut=etal=3"},
      {"e+ e- > mu+ mu- z", "sqrts=500 cut=drll=0.4", "mu+ mu- along a beam", "cut=etal=2.5"},
      {"g e+ > t b~ ve~", LHC "MB=0", "ptj or etaj", "cut=etaj=5"},
      {"ta+ ta- > ta+ ta-", "sqrts=100 cut=etal=4.1", "forward scattering", "cut=etal=4"},
      {"ta+ ta- > ta+ ta-", "beams=500,5 cut=etal=6.4", "forward scattering", "cut=etal=6.3"},
      {"g b > g b", LHC "cut=etaj=3 cut=etab=3", "ptj or ptb", "cut=ptb=1"},
      {"w+ w- > w+ w-", "sqrts=1000", "no cut can prevent it", NULL},
      /* The electron between the two Z is on its shell if s > 2 MZ^2. */
      {"z e- > z e-", "sqrts=130", "the incoming z can decay", "sqrts=128"}};
  check_cases(cases, LENGTH(cases));
}

static void partons_need_a_least_energy(void) {
  static const Case cases[] = {{"p p > e+ e-", LHC "cut=etal=2.5", "ptl or mmll", "cut=mmll=60"},
                               {"p p > e+ e-", LHC, "ptl or mmll", "cut=ptl=10"},
                               {"p p > j j", LHC "cut=etaj=5", "ptj or mmjj", "cut=mmjj=100"},
                               {"p p > j a", LHC, "ptj or pta", "cut=pta=20"},
                               {"e- p > e- j", "toy beams=27.5,920", "ptj or ptl", "cut=ptl=5"}};
  check_cases(cases, LENGTH(cases));
}

static void a_resonance_needs_its_width(void) {
  static const Case cases[] = {
      {"p p > e+ e-", LHC "WZ=0 cut=mmll=60", "WZ", "cut=mmll=92"},
      {"p p > e+ e-", LHC "WZ=0 cut=ptl=45", "WZ", "cut=ptl=46"},
      {"e+ e- > mu+ mu-", "sqrts=91.188 WZ=0", "WZ", "sqrts=91.2"},
      {"e+ e- > t t~, t > b w+", "sqrts=350 WT=0", "WT", "sqrts=340"},
      {"e+ e- > ta+ vt e- ve~", "sqrts=500 cut=ptl=10", "WTau", "WTau=2e-9"},
      {"e+ e- > c~ s e+ ve", "sqrts=500 cut=ptl=10 MC=1.5", "exclude it with '/ c'", NULL}};
  check_cases(cases, LENGTH(cases));
}

static void every_need_is_named_once(void) {
  sk_collision *collision;
  CHECK_FAILS(collisions_try("p p > t t~ j j", LHC, &collision, &error), SK_ERROR_PROCESS, "");
  CHECK_MESSAGE(strcmp(error.message,
                       "'p p > t t~ j j' diverges: it needs a cut on ptj or mmjj (soft g), and one "
                       "on ptj or etaj (massless g along a beam), and one on drjj or mmjj "
                       "(collinear g g)") == 0,
                "%s", error.message);
}

static void finite_processes_pass(void) {
  static const char *const cases[][2] = {{"e+ e- > mu+ mu-", "sqrts=500"},
                                         {"e+ e- > w+ w-", "sqrts=500"},
                                         {"e+ e- > j j", "sqrts=100"},
                                         {"e+ e- > e+ e- h", "sqrts=500"},
                                         {"e+ e- > e+ e- / a", "sqrts=500"},
                                         {"e+ e- > e+ e- z", "sqrts=500 Me=0.000511"},
                                         {"e+ e- > e+ ve u~ d", "sqrts=500 Me=0.000511"},
                                         {"a a > w+ w-", "sqrts=500"},
                                         {"w+ w- > z z", "sqrts=500"},
                                         {"u u~ > g g", "sqrts=500 cut=etaj=3"},
                                         {"g u > z u", LHC "cut=etaj=3"},
                                         {"g e+ > t b~ ve~", LHC},
                                         {"p p > t t~", LHC "WT=0"},
                                         {"p p > b b~", LHC},
                                         {"p p > e+ ve", LHC},
                                         {"p p > e+ e- / a", LHC},
                                         {"p p > ta+ ta-", LHC},
                                         {"u d > h u d", LHC},
                                         {"p p > t j", LHC "MB=0"},
                                         {"p p > z z, z > j j, z > e+ e-", LHC},
                                         {"e- p > ve j", "toy sqrts=300"}};
  for (size_t k = 0; k < LENGTH(cases); k++)
    check_finite(cases[k][0], cases[k][1]);
}

static void an_unstable_beam_is_refused_where_it_surely_diverges(void) {
  sk_collision *collision;
  CHECK_FAILS(collisions_try("z e- > z e- h", "sqrts=500", &collision, &error), SK_ERROR_PROCESS,
              "the pT of e- above 45.6 GeV");
  check_finite("z e- > z e- h", "sqrts=500 cut=ptl=46");
  collision = collisions_make("z e- > z e- h", "sqrts=500 cut=etal=1");
  const char *warning = sk_collision_warning(collision, 0);
  CHECK(warning && strstr(warning, "the incoming z can decay"));
  sk_collision_destroy(collision);
}

static void only_a_chain_gets_the_hint_of_cut_decays(void) {
  sk_collision *collision;
  const char *options = "sqrts=500 cut=ptj=20 cut=cut_decays=False";
  CHECK_FAILS(collisions_try("e+ e- > u u~ g", options, &collision, &error), SK_ERROR_PROCESS,
              "drjj");
  CHECK(!strstr(error.message, "cut_decays"));
  CHECK_FAILS(collisions_try("e+ e- > z h, z > u u~ g", options, &collision, &error),
              SK_ERROR_PROCESS, "cut_decays");
}

int main(void) {
  RUN(soft_limits_need_a_cut);
  RUN(collinear_limits_need_a_cut);
  RUN(exchanges_need_a_cut);
  RUN(partons_need_a_least_energy);
  RUN(a_resonance_needs_its_width);
  RUN(every_need_is_named_once);
  RUN(finite_processes_pass);
  RUN(an_unstable_beam_is_refused_where_it_surely_diverges);
  RUN(only_a_chain_gets_the_hint_of_cut_decays);
  return 0;
}
