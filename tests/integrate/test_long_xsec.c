/* The slow tests of cross sections: processes with up to six legs against reference values and
 * against RAMBO, and the precisions that use floats. */
#include "xsec_checks.h"

static const char CPU[] = "backend=cpu";

static void references_are_met(void) {
  xsec_check_references(CPU, 6, 2e-3);
}

/* The cuts and widths are wide enough for RAMBO. */
static void channels_agree_with_rambo(void) {
  xsec_check_rambo(CPU, "g g > g g g", "sqrts=500 cut=ptj=50 cut=drjj=1 cut=etaj=2", 2e-3);
  xsec_check_rambo(CPU, "e+ e- > e+ e- a", "sqrts=200 cut=ptl=20 cut=pta=20 cut=dral=1 cut=drll=1",
                   2e-3);
  xsec_check_rambo(CPU, "e+ e- > ve ve~ h h", "sqrts=600 WZ=20 WH=30 spacelike-widths=zero", 2e-3);
  xsec_check_rambo(CPU, "e+ e- > mu- vm~ u d~", "sqrts=250 WW=15 WZ=15 cut=mmjj=30", 2e-3);
  xsec_check_rambo(CPU, "u u~ > t t~, t > b w+, t~ > b~ w-",
                   "sqrts=450 WT=30 cut=bwcutoff=2 cut=ptb=10", 2e-3);
  xsec_check_rambo(CPU, "w+ w- > z z z", "sqrts=400 WW=30 WZ=30 WH=30", 2e-3);
}

static void float_gives_the_same(void) {
  const char *const kernels[] = {"backend=cpu precision=mixed",
                                 "backend=cpu precision=float-currents",
                                 "backend=cpu precision=float"};
  for (size_t k = 0; k < LENGTH(kernels); k++) {
    const sk_xsec_job job =
        xsec_of(kernels[k], "g g > t t~ g", "sqrts=1500 alphas=0.13 cut=ptj=20", 2e-3);
    CHECK_NEAR(job.sigma_pb, 73.166, 3.5 * hypot(job.error_pb, 0.063));
  }
}

int main(void) {
  RUN(references_are_met);
  RUN(channels_agree_with_rambo);
  RUN(float_gives_the_same);
  return 0;
}
