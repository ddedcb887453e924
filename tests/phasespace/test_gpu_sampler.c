/* Compiles the sampler for a GPU, which needs NVRTC but no GPU. The host's build cannot tell
 * whether the sampler's headers are valid CUDA, or whether all of them are embedded. */
#include "backend/cuda/nvrtc.h"
#include "fixture.h"
#include "phasespace/backends/gpu_sampler.h"
#include "plan/plan.h"

static sk_error error;

static void the_sampler_compiles_to_machine_code(void) {
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS("backend=cuda", "arch=sm_90"));
  void *image;
  CHECK_OK(
      gpu_sampler_compile(&plan->kernel, (SamplerNeeds){64, true, true, true}, &image, &error));
  CHECK(memcmp(image, "\177ELF", 4) == 0);
  free(image);
  sk_plan_destroy(plan);
}

int main(void) {
  Rtc nvrtc;
  if (nvrtc_open(&nvrtc, 90, &error) != SK_OK)
    SKIP(error.message);
  RUN(the_sampler_compiles_to_machine_code);
}
