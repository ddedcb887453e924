/* MadGraph's values of the benchmark processes, on a GPU, and a UFO model's general vertices. */
#include "tables.h"

static void check_against_ref(const char *model, const char *process) {
  enum { EVENTS = 64 };
  sk_plan *gpu = fixture_plan(process, OPTIONS(model, fixture_gpu_backend()));
  sk_plan *ref = fixture_plan(process, OPTIONS(model, "backend=ref"));
  double *momenta = fixture_momenta(ref, EVENTS), values[EVENTS], expected[EVENTS];
  sk_error error;
  CHECK_OK(sk_evaluate(gpu, EVENTS, momenta, values, &error));
  CHECK_OK(sk_evaluate(ref, EVENTS, momenta, expected, &error));
  for (int event = 0; event < EVENTS; event++)
    CHECK_CLOSE(values[event], expected[event], 1e-9);
  free(momenta);
  sk_plan_destroy(gpu);
  sk_plan_destroy(ref);
}

int main(void) {
  const char *backend = fixture_gpu_backend() + strlen("backend=");
  tables_check_benchmark(backend);
  const char *toy = "model=tests/model/ufo/toy", *tensors = "model=tests/model/ufo/tensors";
  check_against_ref(toy, "g g > h g g");
  check_against_ref(toy, "e+ e- > e+ e- a / y NP=1");
  check_against_ref(toy, "u u~ > n1 go g");
  check_against_ref(tensors, "sc tc > sc y NP=2");
  check_against_ref(tensors, "e+ e- > vc y tc");
  check_against_ref("complex-mass-scheme=on", "u b > d b e+ ve QCD=0");
  check_against_ref("model=sm-ckm", "u s~ > e+ ve g g");
  return 0;
}
