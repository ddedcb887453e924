#include "xsec_checks.h"

static const char CPU[] = "backend=cpu";

static void references_are_met(void) {
  xsec_check_references(CPU, 6, 2e-3);
}

/* The cuts and widths are wide enough for RAMBO. */
static void channels_agree_with_rambo(void) {
  static const struct {
    const char *process, *options[4];
  } cases[] = {
      {"g g > g g g", {"sqrts=500", "cut=ptj=50", "cut=drjj=1", "cut=etaj=2"}},
      {"e+ e- > e+ e- a", {"sqrts=200", "cut=ptl=20", "cut=pta=20", "cut=dral=1"}},
      {"e+ e- > ve ve~ h h", {"sqrts=600", "WZ=20", "WH=30", "spacelike-widths=zero"}},
      {"e+ e- > mu- vm~ u d~", {"sqrts=250", "WW=15", "WZ=15", "cut=mmjj=30"}},
      {"u u~ > t t~, t > b w+, t~ > b~ w-", {"sqrts=450", "WT=30", "cut=bwcutoff=2", "cut=ptb=10"}},
      {"w+ w- > z z z", {"sqrts=400", "WW=30", "WZ=30", "WH=30"}},
  };
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const char *const *own = cases[k].options;
    const char *const drll = "cut=drll=1";
    const sk_xsec_job channels =
        xsec_of(CPU, cases[k].process, OPTIONS(own[0], own[1], own[2], own[3], drll), 2e-3);
    const sk_xsec_job flat =
        xsec_of(CPU, cases[k].process,
                OPTIONS(own[0], own[1], own[2], own[3], drll, "phase-space=rambo"), 3e-3);
    CHECK_NEAR(channels.sigma_pb, flat.sigma_pb, 3.5 * hypot(channels.error_pb, flat.error_pb));
  }
}

static void float_gives_the_same(void) {
  const char *const precisions[] = {"precision=mixed", "precision=float-currents",
                                    "precision=float"};
  for (size_t k = 0; k < LENGTH(precisions); k++) {
    const sk_xsec_job job =
        xsec_of(CPU, "g g > t t~ g",
                OPTIONS("sqrts=1500", "alphas=0.13", "cut=ptj=20", precisions[k]), 2e-3);
    CHECK_NEAR(job.sigma_pb, 73.166, 3.5 * hypot(job.error_pb, 0.063));
  }
}

int main(void) {
  RUN(references_are_met);
  RUN(channels_agree_with_rambo);
  RUN(float_gives_the_same);
  return 0;
}
