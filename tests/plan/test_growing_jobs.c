/* Every job struct can grow: programs built with an older or a newer header keep working. */
#include "api/arguments.h"
#include "collisions.h"

static sk_error error;

/* A job of the first release, and the same job in a library that has added an input and a result.
 */
typedef struct {
  size_t size;
  int input, result;
} FirstJob;

typedef struct {
  size_t size;
  int input, result;
  double new_input, new_result;
} GrownJob;

static void an_older_job_is_read_and_written_only_up_to_its_size(void) {
  FirstJob *old = malloc(sizeof *old); /* so that a sanitizer sees a step past its end */
  CHECK(old);
  *old = (FirstJob){sizeof *old, 7, 0};
  GrownJob spare = {.new_input = 1};
  void *known;
  CHECK_OK(job_open(JOB_LAYOUT(GrownJob, result), old, &spare, &known, &error));
  GrownJob *job = known;
  CHECK(job->input == 7 && job->new_input == 0);
  job->result = 8;
  job->new_result = 9;
  CHECK(job_close(old, job, SK_ERROR_STOPPED) == SK_ERROR_STOPPED);
  CHECK(old->size == sizeof *old && old->result == 8);
  old->size--;
  CHECK_FAILS(job_open(JOB_LAYOUT(GrownJob, result), old, &spare, &known, &error),
              SK_ERROR_ARGUMENT, "sizeof(GrownJob)");
  free(old);
}

/* Runs `call` on a job with one more field, first set and then zero. `done` shows a result. */
#define CHECK_NEWER(type, call, done, ...)                                                         \
  do {                                                                                             \
    struct {                                                                                       \
      type job;                                                                                    \
      uint64_t added;                                                                              \
    } newer = {{.size = sizeof newer, __VA_ARGS__}, 1};                                            \
    __typeof__(newer.job) *job = &newer.job;                                                       \
    CHECK_FAILS(call, SK_ERROR_ARGUMENT, "sets a field");                                          \
    newer.added = 0;                                                                               \
    CHECK_OK(call);                                                                                \
    CHECK((done) && newer.added == 0 && job->size == sizeof newer);                                \
  } while (0)

static void a_newer_job_runs_unless_it_sets_an_unknown_field(void) {
  const char *process = "e+ e- > mu+ mu-";
  sk_collision *collision = collisions_make(process, "sqrts=100");
  const Path events = fixture_path("events.lhe"), output = fixture_path("reweighted.lhe");
  CHECK_NEWER(sk_xsec_job, sk_xsec(collision, job, &error), job->sigma_pb > 0, .accuracy = 0.1);
  CHECK_NEWER(sk_generate_job, sk_generate(collision, job, &error), job->sigma_pb > 0, .events = 5,
              .output = events.text);
  sk_collision_destroy(collision);
  CHECK_NEWER(sk_width_job, sk_width("t > b w+", NULL, job, &error), job->width_gev > 0, .seed = 1);
  CHECK_NEWER(sk_reweight_job,
              sk_reweight(events.text, output.text, OPTIONS("backend=ref"), job, &error),
              job->events == 5, .cards = OPTIONS(events.text));
  char tunings[sizeof(Path) + 16];
  snprintf(tunings, sizeof tunings, "tunings=%s", fixture_path("tunings").text);
  CHECK_NEWER(sk_tune_job, sk_tune(process, OPTIONS(tunings), job, &error), job->best_rate > 0,
              .candidates = 1);
  sk_plan *plan = fixture_plan(process, OPTIONS("backend=ref"));
  double *momenta = fixture_momenta(plan, 1), value = 0;
  CHECK_NEWER(sk_job, sk_evaluate_job(plan, job, &error), value > 0, .events = 1,
              .momenta = momenta, .values = &value);
  free(momenta);
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(an_older_job_is_read_and_written_only_up_to_its_size);
  RUN(a_newer_job_runs_unless_it_sets_an_unknown_field);
  return 0;
}
