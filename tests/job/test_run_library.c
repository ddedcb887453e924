/* sk_run writes the events of a script, and takes what its job leaves at 0 from the cards. */
#include "fixture.h"

#include <unistd.h>

#define MUONS "generate e+ e- > mu+ mu- / z\nlaunch\nset no_parton_cut\nset lep 100\n"

int main(void) {
  sk_error error;
  const Path script = fixture_file("job.mg5", MUONS "set nevents 30\nset iseed 8\n");
  const Path output = fixture_path("events.lhe");
  sk_generate_job job = {.size = sizeof job, .output = output.text, .accuracy = 3e-3};
  CHECK_OK(sk_run(script.text, OPTIONS("check=on"), &job, &error));
  CHECK(access(output.text, F_OK) != 0);
  CHECK_OK(sk_run(script.text, OPTIONS("backend=ref"), &job, &error));
  CHECK(job.events == 30 && job.seed == 8 && access(output.text, F_OK) == 0);
  const double alpha = 1 / 132.507, picobarns = 3.893794e8;
  CHECK_CLOSE(job.sigma_pb, 4 * M_PI * alpha * alpha / (3 * 100 * 100) * picobarns, 0.012);
  CHECK_FAILS(
      sk_run(fixture_file("scan.mg5", MUONS "set mz scan:[90, 91]").text, NULL, &job, &error),
      SK_ERROR_ARGUMENT, "2 runs");
  return 0;
}
