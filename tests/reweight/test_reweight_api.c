/* sk_reweight's job: its results, its callbacks and its refusals. */
#include "fixture.h"

#include <unistd.h>

#define FOLDER "tests/reference/reweight/"

static const char input[] = FOLDER "s_channel.lhe";
static sk_error error;

typedef struct {
  int reports, warnings;
  double done;
  bool stops;
} Record;

static bool note_progress(const sk_progress *progress, void *context) {
  Record *record = context;
  record->reports++;
  record->done = progress->done;
  return !(record->stops && strcmp(progress->stage, "reweighting") == 0);
}

static void note_warning(const char *text, void *context) {
  CHECK(strstr(text, "odd.dat, line 2"));
  ((Record *)context)->warnings++;
}

static sk_reweight_job make_job(const char *const *cards, Record *record) {
  return (sk_reweight_job){.size = sizeof(sk_reweight_job),
                           .cards = cards,
                           .from = FOLDER "old.dat",
                           .progress = note_progress,
                           .warning = note_warning,
                           .context = record};
}

static void test_results(void) {
  Record record = {0};
  sk_new_weight weights[2];
  sk_reweight_job job = make_job(OPTIONS(FOLDER "old.dat", FOLDER "couplings.dat"), &record);
  job.weights = weights;
  CHECK_OK(sk_reweight(input, fixture_path("out.lhe").text, OPTIONS("backend=ref"), &job, &error));
  CHECK(job.events == 6 && job.subprocesses == 1 && job.sigma_pb == 1);
  CHECK(strcmp(job.spacelike_widths, "kept") == 0);
  CHECK(strcmp(weights[0].id, "sigmakin_1") == 0 && strcmp(weights[1].id, "sigmakin_2") == 0);
  CHECK(weights[0].ratio == 1 && weights[0].error == 0);
  CHECK(weights[1].ratio != 1 && weights[1].error > 0);
  CHECK(record.reports > 0 && record.done == 1 && record.warnings == 0);
}

static void test_warnings_come_once(void) {
  Record record = {0};
  const Path odd = fixture_file("odd.dat", "Block mass\n 6 172,5\n");
  sk_reweight_job job = make_job(OPTIONS(odd.text, odd.text), &record);
  CHECK_FAILS(
      sk_reweight(input, fixture_path("odd.lhe").text, OPTIONS("backend=ref"), &job, &error),
      SK_ERROR_ARGUMENT, "odd.dat does not give");
  CHECK(record.warnings == 1);
}

static void test_stopping_leaves_no_file(void) {
  Record record = {.stops = true};
  sk_reweight_job job = make_job(OPTIONS(FOLDER "old.dat"), &record);
  const Path output = fixture_path("stopped.lhe");
  CHECK_FAILS(sk_reweight(input, output.text, OPTIONS("backend=ref"), &job, &error),
              SK_ERROR_STOPPED, "stopped");
  CHECK(access(output.text, F_OK) != 0);
}

static void test_arguments(void) {
  const Path path = fixture_path("never.lhe");
  const char *output = path.text;
  sk_reweight_job job = {.size = sizeof job};
  CHECK_FAILS(sk_reweight(input, output, NULL, &job, &error), SK_ERROR_ARGUMENT, "cards is NULL");
  job.cards = (const char *[]){NULL};
  CHECK_FAILS(sk_reweight(input, output, NULL, &job, &error), SK_ERROR_ARGUMENT, "no card");
  job.cards = OPTIONS(FOLDER "old.dat");
  CHECK(sk_reweight(input, output, NULL, &job, NULL) == SK_ERROR_ARGUMENT);
  CHECK_FAILS(sk_reweight(NULL, output, NULL, &job, &error), SK_ERROR_ARGUMENT, "input is NULL");
  CHECK_FAILS(sk_reweight(input, output, OPTIONS("MT=170"), &job, &error), SK_ERROR_ARGUMENT,
              "'MT=170' is no option here");
  CHECK_FAILS(sk_reweight(input, output, OPTIONS("helicities=some"), &job, &error),
              SK_ERROR_ARGUMENT, "given, summed");
  job.size = offsetof(sk_reweight_job, spacelike_widths);
  CHECK_FAILS(sk_reweight(input, output, NULL, &job, &error), SK_ERROR_ARGUMENT, "size");
}

int main(void) {
  RUN(test_results);
  RUN(test_warnings_come_once);
  RUN(test_stopping_leaves_no_file);
  RUN(test_arguments);
  return 0;
}
