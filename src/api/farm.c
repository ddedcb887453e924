/* The public interface for farms: packing a collision, and merging its jobs' files. */
#include "api/arguments.h"
#include "farm/merge.h"
#include "farm/pack.h"

sk_status sk_pack(sk_collision *collision, sk_pack_job *job, sk_error *error) {
  REQUIRE(collision, error);
  REQUIRE(job, error);
  sk_pack_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_pack_job, instruction_sets), job, &spare, &known, error));
  if (!job->output)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job names no output file");
  if (!(job->accuracy >= 0 && job->accuracy < 1))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the accuracy is a relative error between 0 and 1, such as 1e-3, not %g",
                job->accuracy);
  return job_close(job, known, pack_run(collision, known, error));
}

sk_status sk_merge(const char *const *inputs, const char *output, sk_merge_job *job,
                   sk_error *error) {
  REQUIRE(inputs, error);
  REQUIRE(output, error);
  REQUIRE(job, error);
  sk_merge_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_merge_job, event_norm), job, &spare, &known, error));
  return job_close(job, known, merge_run(inputs, output, known, error));
}
