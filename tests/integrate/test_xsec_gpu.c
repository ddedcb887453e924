/* Tests cross sections on a GPU, and compares its weights with the CPU's trial by trial. */
#include "integrate/integrator.h"
#include "xsec_checks.h"

static const char *backend;

static void references_are_met(void) {
  xsec_check_references(backend, 6, 2e-3);
}

static void hadrons_agree_with_rambo(void) {
  xsec_check_hadrons(backend);
}

static void threads_change_nothing(void) {
  xsec_check_threads(backend);
}

/* The CPU and the GPU draw the same points, bit for bit, so the weights differ only by the rounding
 * of |M|^2. */
static void compare_weights(const char *process, const char *option, double tolerance) {
  enum { TRIALS = 4088 };
  sk_error error;
  Integrator sides[2];
  char options[256];
  snprintf(options, sizeof options, "toy beams=3000,2000 cut=ptj=20 cut=etaj=3 %s", option);
  for (int k = 0; k < 2; k++) {
    sk_collision *collision = xsec_collision(k ? backend : "backend=cpu", process, options);
    CHECK_OK(integrator_start(&sides[k], collision, &(Team){0}, 5, false, &error));
  }
  for (u32 group = 0; group < (u32)sides[0].count; group++) {
    Weights weights[2];
    WeightSums sums;
    for (int k = 0; k < 2; k++)
      CHECK_OK(integrator_weigh(&sides[k], 0, (Trials){{5, 1, group, 2}, 64, TRIALS}, &weights[k],
                                &sums, &error));
    CHECK(weights[0].passed == weights[1].passed && sums.passed > 100 && sums.passed < TRIALS);
    for (int trial = 0; trial < TRIALS; trial++)
      CHECK_CLOSE(weights[1].weight[trial], weights[0].weight[trial], tolerance);
  }
  for (int k = 0; k < 2; k++) {
    integrator_destroy(&sides[k]);
    sk_collision_destroy(sides[k].collision);
  }
}

static void weights_are_the_cpus(void) {
  compare_weights("p p > t t~ j", "scale=ht/2", 1e-8);
  /* The default scale with a resonance, a chain on its poles, and a photon in axial gauge. */
  compare_weights("u u~ > w+ w-, w+ > u d~", "precision=double", 1e-7);
  compare_weights("u d > u u e- ve~ QCD=0", "cut=drjj=0.4", 1e-7);
  compare_weights("u g > a u g",
                  "cut=ptgmin=20 cut=ptlund=20 cut=ktdurham=20 cut=htjmin=100 cut=ejmax=900", 1e-7);
  /* Each number of legs has a sampler of its own. */
  compare_weights("generate g g > t t~ g; add process g g > t t~ g g", "cut=drjj=0.4", 1e-7);
  compare_weights("u g > z u g", "xqcut=60 auto-ptj-mjj=off", 1e-7);
  compare_weights("g g > t t~ g", "phase-space=rambo", 1e-8);
  compare_weights("g g > t t~ g", "precision=mixed", 1e-4);
}

int main(void) {
  backend = fixture_gpu_backend();
  RUN(weights_are_the_cpus);
  RUN(references_are_met);
  RUN(hadrons_agree_with_rambo);
  RUN(threads_change_nothing);
  return 0;
}
