/* A user's program that fills each job struct and reads each description. It is built with a
 * released header and linked to today's library.
 *
 * Usage: caller FOLDER CARD. It writes its files in FOLDER, and prints lines of "name value". */
#include <sigmakin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static sk_error error;

static void must(sk_status status) {
  if (status != SK_OK) {
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
  }
}

/* A zeroed job struct with its size filled in. It ends where a forbidden page begins, so a library
 * that touches a field added since the release crashes the program. */
static void *new_job(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (size / page + 1) * page;
  char *start =
      mmap(NULL, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + bytes, page, PROT_NONE) != 0) {
    perror("cannot map a job's memory");
    exit(EXIT_FAILURE);
  }
  size_t *job = (size_t *)(start + bytes - size);
  *job = size;
  return job;
}

static void show(const char *name, double value) {
  printf("%s %.17g\n", name, value);
}

static void evaluate(void) {
  sk_plan *plan;
  must(sk_plan_create("g g > t t~", NULL, &plan, &error));
  must(sk_plan_load_details(plan, &error));
  const sk_plan_info *info = sk_plan_describe(plan);
  show("helicities", info->helicities);
  show("colour_structures", info->colour_structures);

  double momenta[16], alpha_s = 0.1, value, helicities[16], flows[2];
  must(sk_rambo(plan, 500, 1, 0, 1, momenta, NULL, &error));
  sk_job *job = new_job(sizeof *job);
  job->events = 1;
  job->momenta = momenta;
  job->alpha_s = &alpha_s;
  job->values = &value;
  job->helicities = helicities;
  job->colour_flows = flows;
  must(sk_evaluate_job(plan, job, &error));
  show("value", value);
  show("second_helicity", helicities[1]);
  show("first_flow", flows[0]);
  sk_plan_destroy(plan);
}

static void tune(void) {
  sk_tune_job *job = new_job(sizeof *job);
  job->candidates = 1;
  must(sk_tune("w+ > e+ ve", (const char *[]){"tunings=.", NULL}, job, &error));
  show("tried", job->tried);
  show("tuning_is_stored", access(job->file, R_OK) == 0);
}

static bool note_progress(const sk_progress *progress, void *context) {
  *(bool *)context |= strcmp(progress->stage, "writing") == 0;
  return true;
}

static void integrate_and_generate(void) {
  const char *options[] = {"sqrts=500", "scale=100", "spacelike-widths=kept", NULL};
  sk_collision *collision;
  must(sk_collision_create("e+ e- > mu+ mu-", options, &collision, &error));
  show("scale", sk_collision_describe(collision)->scale);
  show("kernels", sk_collision_describe(collision)->kernels);

  sk_xsec_job *integral = new_job(sizeof *integral);
  must(sk_xsec(collision, integral, &error));
  show("xsec_pb", integral->sigma_pb);

  bool writing = false;
  sk_generate_job *sample = new_job(sizeof *sample);
  sample->events = 5000;
  sample->output = "events.lhe";
  sample->progress = note_progress;
  sample->context = &writing;
  must(sk_generate(collision, sample, &error));
  show("generate_pb", sample->sigma_pb);
  show("writing_was_reported", writing);
  sk_collision_destroy(collision);
}

static void reweight(const char *card) {
  const char *cards[] = {card, NULL};
  sk_new_weight weight;
  sk_reweight_job *job = new_job(sizeof *job);
  job->cards = cards;
  job->weights = &weight;
  must(sk_reweight("events.lhe", "reweighted.lhe", NULL, job, &error));
  show("reweighted_events", (double)job->events);
  show("ratio", weight.ratio);
}

int main(int argc, char **argv) {
  if (argc != 3 || chdir(argv[1]) != 0) {
    fputs("usage: caller FOLDER CARD\n", stderr);
    return EXIT_FAILURE;
  }
  evaluate();
  tune();
  integrate_and_generate();
  reweight(argv[2]);
}
