/* Collisions whose peaks are too narrow for double. The exact values are those of
 * tools/events/forward_photons.py. */
#include "xsec_checks.h"

#define LEPTONS "backend=cpu card=tests/faults/massive_leptons.dat"

static const double ELECTRON = 5.11e-4, ALPHA = 1 / 132.507, PICOBARN = 3.893793721e8;

static sk_error error;

static void check_xsec(const char *process, const char *options, double exact, double its_error) {
  const sk_xsec_job job = xsec_of(LEPTONS, process, options, 1e-2);
  CHECK_NEAR(job.sigma_pb, exact, 3.5 * hypot(job.error_pb, its_error * exact));
}

static void almost_real_photons_are_exact(void) {
  const double annihilation =
      2 * M_PI * ALPHA * ALPHA / 1e10 * (log(1e10 / ELECTRON / ELECTRON) - 1);
  check_xsec("e+ e- > a a", "sqrts=1e5", annihilation * PICOBARN, 0);
  /* Bethe and Heitler's pair production. */
  const double pairs =
      pow(ALPHA, 3) / ELECTRON / ELECTRON * (28 * log(1e4 / ELECTRON / ELECTRON) / 9 - 218.0 / 27);
  check_xsec("a e- > e- e+ e- / z h", "sqrts=100", pairs * PICOBARN, 0);
  check_xsec("e+ e- > e+ e- a / z h", "sqrts=10 cut=pta=0.001", 1.238e10, 4e-3);
  check_xsec("e+ e- > e+ e- mu+ mu- / z h", "sqrts=1000", 4.979e5, 1.1e-3);
}

/* The tau's peak is 1e-17 of s wide, and its width gives the branching ratio. */
static void a_fast_narrow_resonance_keeps_its_area(void) {
  const double width = 1.16639e-5 * 1.16639e-5 * pow(1.777, 5) / (192 * pow(M_PI, 3));
  const double pairs = xsec_of("backend=cpu", "e+ e- > ta+ ta-", "sqrts=1000", 1e-3).sigma_pb;
  const sk_xsec_job job = xsec_of("backend=cpu", "e+ e- > ta+ ta-, ta- > vt e- ve~",
                                  "sqrts=1000 WTau=2.27e-12 cut=bwcutoff=1000", 5e-3);
  CHECK_CLOSE(job.sigma_pb, pairs * width / 2.27e-12, 2e-2);
}

/* Without jets they have the same channels and trials, and so nearly the same sum. */
static void both_precisions_agree_where_double_suffices(void) {
  const char *const cases[][2] = {{"u u~ > t t~ h", "toy sqrts=2000"},
                                  {"e+ e- > w+ w-, w+ > mu+ vm", "sqrts=3000"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const sk_xsec_job plain = xsec_of("backend=ref", cases[k][0], cases[k][1], 5e-2);
    const sk_xsec_job wide = xsec_of("precision=double-double", cases[k][0], cases[k][1], 5e-2);
    CHECK_CLOSE(wide.sigma_pb, plain.sigma_pb, 1e-6);
  }
}

static void only_narrow_peaks_take_it(void) {
  static const struct {
    const char *process, *options;
    bool wide;
  } cases[] = {{"e+ e- > e+ e- z", "sqrts=500 Me=0.000511", true},
               {"e+ e- > e+ e- z", "sqrts=500 Me=0.000511 cut=etal=7", false},
               {"e+ e- > e+ e- z", "sqrts=500 cut=etal=16 cut=mmll=10", true},
               {"e+ e- > a a", "sqrts=100 Me=0.000511", false},
               {"e+ e- > a a", "sqrts=3000 Me=0.000511", true},
               {"e+ e- > mu+ mu- a", "sqrts=500 MM=0.105 cut=pta=1e-3 cut=etaa=3", true},
               {"e+ e- > z ve ve~", "sqrts=3000", false},
               {"e- p > e- b b~", "toy sqrts=300 Me=0.000511", true},
               {"p p > z e- ve~", "toy sqrts=1e5 Me=0.000511", false},
               {"p p > t t~ j", "toy sqrts=1e5 cut=ptj=5", false}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k].process, cases[k].options);
    CHECK_MESSAGE((strcmp(collision->info.precision, "double-double") == 0) == cases[k].wide,
                  "%s with %s is in %s", cases[k].process, cases[k].options,
                  collision->info.precision);
    sk_collision_destroy(collision);
  }
}

static void a_peak_that_is_still_lost_is_refused_with_its_cut(void) {
  sk_collision *collision;
  const char *process = "e+ e- > e+ e- mu+ mu- / z h";
  CHECK_FAILS(collisions_try(process, LEPTONS " sqrts=1e6", &collision, &error),
              SK_ERROR_KINEMATICS, "the cut ptl, such as 1e-07 GeV");
  sk_collision_destroy(collisions_make(process, LEPTONS " sqrts=1e6 cut=ptl=1e-07"));
  CHECK_FAILS(collisions_try(process, LEPTONS " sqrts=200 phase-space=rambo", &collision, &error),
              SK_ERROR_ARGUMENT, "never meets");
}

int main(void) {
  RUN(almost_real_photons_are_exact);
  RUN(a_fast_narrow_resonance_keeps_its_area);
  RUN(both_precisions_agree_where_double_suffices);
  RUN(only_narrow_peaks_take_it);
  RUN(a_peak_that_is_still_lost_is_refused_with_its_cut);
  return 0;
}
