/* A back end that users cannot choose: the interpreter in double and in SIMD lanes, on the calling
 * thread. It completes the events of groups that have too few to be worth a second compilation. */
#include "backend/backend.h"
#include "backend/host/host.h"
#include "backend/reshape.inc"
#include "sigmakin/lane_interpreter.h"
#include "sigmakin/program.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>

static sk_status lanes_target(Kernel *kernel, const char *arch, sk_error *error) {
  (void)arch;
  (void)error;
  kernel->request.machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = 1};
  snprintf(kernel->arch, sizeof kernel->arch, "none");
  return SK_OK;
}

static sk_status lanes_load(Kernel *kernel, sk_error *error) {
  Program *program = kernel->program;
  if (setjmp(program->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  kernel->state = lane_program_create(&program->arena, program->schedule);
  return SK_OK;
}

/* The last event fills the lanes that are left. */
static void run_page(const Kernel *kernel, const Job *page, LaneJob *lanes) {
  const Paged *arrays = page->array;
  for (u64 lane = 0; lane < INTERPRETED_LANES; lane++) {
    const u64 event = lane < page->events ? lane : page->events - 1;
    for (int k = 0; k < arrays[JOB_MOMENTA].width; k++)
      lanes->momenta[k / 4][k % 4][lane] = paged_load(arrays[JOB_MOMENTA], event, k);
    lanes->alpha_s_ratio[lane] =
        arrays[JOB_ALPHA_S].data
            ? paged_load(arrays[JOB_ALPHA_S], event, 0) * lanes->arguments[INVERSE_ALPHA_S_ARGUMENT]
            : 1;
  }
  lane_program_run(kernel->state, lanes);
  const Paged values = {&lanes->value, 1, INTERPRETED_LANES, sizeof(double)};
  const Paged breakdown = {lanes->breakdown, program_info(kernel->program)->breakdown,
                           INTERPRETED_LANES, sizeof(double)};
  for (u64 event = 0; event < page->events; event++) {
    convert_event(arrays[JOB_VALUES], event, values, event);
    normalise_breakdown(arrays[JOB_HELICITIES], arrays[JOB_FLOWS], breakdown, values, event);
  }
}

/* The workspace is not pooled, since hundreds of kernels would each keep one for every thread. */
static sk_status lanes_run(Kernel *kernel, const Job *job, sk_error *error) {
  const size_t entries = (size_t)program_info(kernel->program)->breakdown;
  LaneValues *room =
      aligned_alloc(sizeof *room, (entries + lane_program_room(kernel->state)) * sizeof *room);
  if (!room)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  LaneJob lanes = {
      .arguments = kernel->rounded_arguments, .breakdown = room, .room = room + entries};
  for (u64 first = 0; first < job->events; first += INTERPRETED_LANES) {
    const Job page = job_part(job, first, INTERPRETED_LANES);
    run_page(kernel, &page, &lanes);
  }
  free(room);
  return SK_OK;
}

const Backend lane_backend = {.name = "lanes",
                              .target = lanes_target,
                              .load = lanes_load,
                              .run = lanes_run,
                              .place = {&host_place, &host_place}};
