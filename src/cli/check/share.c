#include "cli/check/share.h"

#include "cli/common/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Philox computes an event's random numbers from its index, so a worker can start at any event. The
 * other generators can start only at an iteration. */
static bool draws_any_range(const CheckOptions *options) {
  const char *rng = options->flags.values[OPTION_RNG];
  return !options->common && (!rng || strcmp(rng, "philox") == 0);
}

/* How many items go to the workers before this one. The remainder goes to the first workers, one
 * each, so worker 0 is never idle. */
static uint64_t dealt_before(uint64_t items, int worker, int workers) {
  const uint64_t before = (uint64_t)worker, extra = items % (uint64_t)workers;
  return items / (uint64_t)workers * before + (before < extra ? before : extra);
}

WorkerShare share_of_worker(const CheckOptions *options, int worker, int workers) {
  const uint64_t iterations = options->iterations, events = options->blocks * options->threads;
  if (iterations >= (uint64_t)workers || !draws_any_range(options)) {
    const uint64_t first = dealt_before(iterations, worker, workers);
    return (WorkerShare){first, dealt_before(iterations, worker + 1, workers), first * events,
                         events};
  }
  const uint64_t first_event = dealt_before(iterations * events, worker, workers);
  const uint64_t own = dealt_before(iterations * events, worker + 1, workers) - first_event;
  return (WorkerShare){(uint64_t)worker, (uint64_t)worker + (own > 0), first_event, own ? own : 1};
}

void warn_of_idle_workers(const CheckOptions *options, int workers) {
  const bool by_event = draws_any_range(options);
  const uint64_t most = options->iterations * (by_event ? options->blocks * options->threads : 1);
  if (most >= (uint64_t)workers)
    return;
  char text[160];
  snprintf(text, sizeof text, "only %" PRIu64 " of %d ranks or devices can work, as %s", most,
           workers,
           by_event ? "there are no more events" : "--common and xorwow draw whole iterations");
  print_warning(text);
}
