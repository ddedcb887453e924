#include "plan/batch.h"

#include "backend/host/host.h"
#include "rambo/common_random.h"
#include "rambo/setup.h"

#include <stdlib.h>

static const char *const buffer_names[BUFFER_COUNT] = {"random numbers", "momenta", "weights",
                                                       "values"};

/* ---- Memory */

static const MemorySpace *place_of(const sk_batch *batch, sk_place place) {
  return batch->plan->backend->place[place];
}

static sk_place storage_index(const sk_batch *batch, sk_place place) {
  return place_of(batch, place) == place_of(batch, SK_HOST) ? SK_HOST : SK_DEVICE;
}

static BatchBuffer *storage_of(sk_batch *batch, sk_buffer buffer, sk_place place) {
  return &batch->storage[buffer][storage_index(batch, place)];
}

/* Random numbers and weights are double in any precision, so that the events are the same. */
static Paged buffer_layout(const Request *request, sk_buffer buffer, size_t events) {
  const int legs = request->process.legs, outgoing = legs - request->process.incoming;
  const int widths[BUFFER_COUNT] = {4 * outgoing, 4 * legs, 1, 1};
  const bool always_double = buffer == SK_RANDOM || buffer == SK_WEIGHTS;
  const int page = request->machine.page_events;
  const bool soa = request->switches.layout == LAYOUT_SOA && buffer <= SK_MOMENTA;
  return (Paged){.width = widths[buffer],
                 .page = soa ? page_for_all(round_up_to_page(events, page)) : page,
                 .real_bytes = always_double ? 8 : request->real_bytes};
}

/* The last page is filled up with further events, so that every SIMD lane has valid numbers. */
static u64 padded_events(const sk_batch *batch) {
  return round_up_to_page(batch->events, batch->plan->info.page_events);
}

static sk_status check_room(sk_plan *plan, const MemorySpace *place, size_t events,
                            size_t bytes_each, sk_error *error) {
  size_t available;
  TRY(place->available(&plan->kernel, &available, error));
  if (events > available / bytes_each)
    return FAIL(error, SK_ERROR_MEMORY,
                "a batch of %zu events is too large: it needs %.3g GB of %s memory, and %.3g GB "
                "are available",
                events, 1e-9 * (double)events * (double)bytes_each, place->name,
                1e-9 * (double)available);
  return SK_OK;
}

sk_status batch_create(sk_plan *plan, size_t events, sk_batch **batch, sk_error *error) {
  if (events == 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "a batch needs at least one event");
  if (plan->kernel.request.switches.layout == LAYOUT_SOA && events > (size_t)1 << 30)
    return FAIL(error, SK_ERROR_LIMIT, "with layout=soa, a batch has at most 2^30 events");
  sk_batch empty = {.plan = plan, .events = events};
  size_t bytes_each = 0;
  for (sk_buffer buffer = SK_RANDOM; buffer <= SK_VALUES; buffer++) {
    const Paged layout = buffer_layout(&plan->kernel.request, buffer, events);
    empty.storage[buffer][SK_HOST].array = empty.storage[buffer][SK_DEVICE].array = layout;
    bytes_each += event_bytes(layout);
  }
  TRY(kernel_connect(&plan->kernel, error));
  TRY(check_room(plan, plan->backend->place[SK_DEVICE], events, bytes_each, error));
  TRY(kernel_load(&plan->kernel, error));
  *batch = malloc(sizeof **batch);
  if (!*batch)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  **batch = empty;
  return SK_OK;
}

void batch_destroy(sk_batch *batch) {
  if (!batch)
    return;
  for (sk_buffer buffer = SK_RANDOM; buffer <= SK_VALUES; buffer++)
    for (sk_place place = SK_HOST; place <= SK_DEVICE; place++)
      if (batch->storage[buffer][place].array.data)
        place_of(batch, place)
            ->release(&batch->plan->kernel, batch->storage[buffer][place].array.data);
  for (sk_place place = SK_HOST; place <= SK_DEVICE; place++)
    if (batch->streams[place].memory)
      place_of(batch, place)->release(&batch->plan->kernel, batch->streams[place].memory);
  free(batch);
}

static sk_status check_selection(sk_buffer buffer, sk_place place, sk_error *error) {
  if ((unsigned)buffer > SK_VALUES)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_buffer", (int)buffer);
  if ((unsigned)place > SK_DEVICE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_place", (int)place);
  return SK_OK;
}

sk_status batch_reserve(sk_batch *batch, sk_buffer buffer, sk_place place, sk_error *error) {
  TRY(check_selection(buffer, place, error));
  Paged *array = &storage_of(batch, buffer, place)->array;
  if (array->data)
    return SK_OK;
  TRY(check_room(batch->plan, place_of(batch, place), batch->events, event_bytes(*array), error));
  void *memory;
  TRY(place_of(batch, place)
          ->allocate(&batch->plan->kernel, array_bytes(*array, batch->events), &memory, error));
  array->data = memory;
  return SK_OK;
}

static sk_status take_input(const sk_batch *batch, sk_buffer buffer, sk_place place, Paged *array,
                            sk_error *error) {
  TRY(check_selection(buffer, place, error));
  const BatchBuffer *storage = &batch->storage[buffer][storage_index(batch, place)];
  if (!storage->filled)
    return FAIL(error, SK_ERROR_ARGUMENT, "the batch has no %s in %s memory yet",
                buffer_names[buffer], place_of(batch, place)->name);
  *array = storage->array;
  return SK_OK;
}

static sk_status take_output(sk_batch *batch, sk_buffer buffer, sk_place place, Paged *array,
                             sk_error *error) {
  TRY(batch_reserve(batch, buffer, place, error));
  *array = storage_of(batch, buffer, place)->array;
  return SK_OK;
}

/* Records whether the work that gave `status` has filled a buffer, and passes the status on. */
static sk_status record(sk_batch *batch, sk_buffer buffer, sk_place place, sk_status status) {
  storage_of(batch, buffer, place)->filled = status == SK_OK;
  return status;
}

/* ---- From random numbers to statistics */

static XorwowStates states_at(const sk_batch *batch, sk_place place) {
  void *memory = batch->streams[storage_index(batch, place)].memory;
  const bool full = batch->plan->rng == RNG_XORWOW_FULL;
  return (XorwowStates){memory, memory, full ? sizeof(XorwowFull) : sizeof(Xorwow)};
}

static sk_status reserve_states(sk_batch *batch, sk_place place, sk_error *error) {
  const XorwowStates states = states_at(batch, place);
  if (states.to)
    return SK_OK;
  const MemorySpace *work = place_of(batch, place);
  TRY(check_room(batch->plan, work, batch->events, (size_t)states.bytes, error));
  void *memory;
  TRY(work->allocate(&batch->plan->kernel, padded_events(batch) * (u64)states.bytes, &memory,
                     error));
  batch->streams[storage_index(batch, place)].memory = memory;
  return SK_OK;
}

sk_status batch_seed(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                     sk_error *error) {
  TRY(check_selection(SK_RANDOM, place, error));
  if (batch->events - 1 > UINT64_MAX - first_event)
    return FAIL(error, SK_ERROR_ARGUMENT, "the batch would pass the last event, 2^64 - 1");
  if (batch->plan->rng == RNG_PHILOX)
    return SK_OK;
  if (first_event % batch->events)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "with rng=%s, the first event must be a multiple of the batch's %zu events",
                batch->plan->info.rng, batch->events);
  const sk_place index = storage_index(batch, place);
  BatchStates *streams = &batch->streams[index];
  const u64 before = first_event / batch->events;
  if (streams->ready && streams->seed == seed && streams->batches_before == before)
    return SK_OK;
  TRY(reserve_states(batch, place, error));
  const sk_status status =
      batch_seed_states(batch->plan, states_at(batch, place), index == SK_DEVICE,
                        padded_events(batch), seed, before, error);
  *streams = (BatchStates){streams->memory, status == SK_OK, seed, before};
  return status;
}

static sk_status draw_xorwow(sk_batch *batch, sk_place place, Paged random, sk_error *error) {
  const sk_status status = place_of(batch, place)
                               ->xorwow(&batch->plan->kernel, random, padded_events(batch),
                                        states_at(batch, place), error);
  BatchStates *streams = &batch->streams[storage_index(batch, place)];
  streams->batches_before++;
  streams->ready = status == SK_OK && streams->batches_before != 0;
  return status;
}

sk_status batch_random(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                       sk_error *error) {
  TRY(batch_seed(batch, place, seed, first_event, error));
  Paged random;
  TRY(take_output(batch, SK_RANDOM, place, &random, error));
  if (batch->plan->rng != RNG_PHILOX)
    return record(batch, SK_RANDOM, place, draw_xorwow(batch, place, random, error));
  const MemorySpace *work = place_of(batch, place);
  return record(
      batch, SK_RANDOM, place,
      work->random(&batch->plan->kernel, random, padded_events(batch), seed, first_event, error));
}

sk_status batch_random_common(sk_batch *batch, uint64_t seed, sk_error *error) {
  Paged random;
  TRY(take_output(batch, SK_RANDOM, SK_HOST, &random, error));
  const u64 events = padded_events(batch);
  common_random_fill(random, events, seed,
                     host_team_for_numbers(&batch->plan->kernel, random, events, 5));
  return record(batch, SK_RANDOM, SK_HOST, SK_OK);
}

sk_status batch_rambo(sk_batch *batch, sk_place place, double sqrts, sk_error *error) {
  Kernel *kernel = &batch->plan->kernel;
  RamboSetup setup;
  TRY(rambo_setup(&kernel->request.process, &batch->plan->parameters, sqrts, &setup, error));
  Paged random, momenta, weights;
  TRY(take_input(batch, SK_RANDOM, place, &random, error));
  TRY(take_output(batch, SK_MOMENTA, place, &momenta, error));
  TRY(take_output(batch, SK_WEIGHTS, place, &weights, error));
  const MemorySpace *work = place_of(batch, place);
  const sk_status status =
      work->rambo(kernel, &setup, random, momenta, weights.data, padded_events(batch), error);
  record(batch, SK_MOMENTA, place, status);
  return record(batch, SK_WEIGHTS, place, status);
}

sk_status batch_draw(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                     double sqrts, sk_error *error) {
  TRY(batch_seed(batch, place, seed, first_event, error));
  const MemorySpace *work = place_of(batch, place);
  if (!work->draw || batch->plan->rng != RNG_PHILOX) {
    TRY(batch_random(batch, place, seed, first_event, error));
    return batch_rambo(batch, place, sqrts, error);
  }
  Kernel *kernel = &batch->plan->kernel;
  RamboSetup setup;
  TRY(rambo_setup(&kernel->request.process, &batch->plan->parameters, sqrts, &setup, error));
  Paged momenta, weights;
  TRY(take_output(batch, SK_MOMENTA, place, &momenta, error));
  TRY(take_output(batch, SK_WEIGHTS, place, &weights, error));
  storage_of(batch, SK_RANDOM, place)->filled = false;
  const sk_status status = work->draw(kernel, &setup, momenta, weights.data, padded_events(batch),
                                      seed, first_event, error);
  record(batch, SK_MOMENTA, place, status);
  return record(batch, SK_WEIGHTS, place, status);
}

sk_status batch_copy(sk_batch *batch, sk_buffer buffer, sk_place destination, sk_error *error) {
  TRY(check_selection(buffer, destination, error));
  sk_plan *plan = batch->plan;
  if (!plan->backend->copy)
    return SK_OK;
  Paged from, to;
  TRY(take_input(batch, buffer, destination == SK_HOST ? SK_DEVICE : SK_HOST, &from, error));
  TRY(take_output(batch, buffer, destination, &to, error));
  return record(batch, buffer, destination,
                plan->backend->copy(&plan->kernel, destination, to.data, from.data,
                                    array_bytes(from, batch->events), error));
}

sk_status batch_evaluate(sk_batch *batch, sk_error *error) {
  sk_plan *plan = batch->plan;
  Paged momenta, values;
  TRY(take_input(batch, SK_MOMENTA, SK_DEVICE, &momenta, error));
  TRY(take_output(batch, SK_VALUES, SK_DEVICE, &values, error));
  return record(batch, SK_VALUES, SK_DEVICE,
                plan->backend->evaluate(&plan->kernel, momenta, values, batch->events, error));
}

static Tally tally_of(const sk_statistics *s) {
  return (Tally){s->count, s->abnormal, s->zeros, s->mean, s->min, s->max, s->squared_deviations};
}

static sk_statistics statistics_of(Tally t) {
  return (sk_statistics){t.count, t.abnormal, t.zeros, t.mean, t.min, t.max, t.squared_deviations};
}

void statistics_merge(sk_statistics *statistics, const sk_statistics *more) {
  *statistics = statistics_of(tally_merge(tally_of(statistics), tally_of(more)));
}

sk_status batch_accumulate(sk_batch *batch, sk_buffer buffer, sk_place place,
                           sk_statistics *statistics, sk_error *error) {
  if (buffer != SK_WEIGHTS && buffer != SK_VALUES)
    return FAIL(error, SK_ERROR_ARGUMENT, "only weights and values have statistics");
  Paged numbers;
  Tally added;
  TRY(take_input(batch, buffer, place, &numbers, error));
  TRY(place_of(batch, place)->tally(&batch->plan->kernel, numbers, batch->events, &added, error));
  *statistics = statistics_of(tally_merge(tally_of(statistics), added));
  return SK_OK;
}

/* ---- To and from the caller's arrays */

static sk_status check_range(const sk_batch *batch, size_t first, size_t count, sk_error *error) {
  if (first > batch->events || count > batch->events - first)
    return FAIL(error, SK_ERROR_ARGUMENT, "%zu events from event %zu do not fit a batch of %zu",
                count, first, batch->events);
  return SK_OK;
}

sk_status batch_write(sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                      const double *numbers, sk_error *error) {
  TRY(check_range(batch, first, count, error));
  if (count == 0)
    return SK_OK;
  Paged array;
  TRY(take_output(batch, buffer, SK_HOST, &array, error));
  /* The batch's last event is repeated to the end of its page. */
  const size_t written = first + count == batch->events ? padded_events(batch) - first : count;
#pragma omp parallel for schedule(static) firstprivate(array)                                      \
    num_threads(host_team_for_numbers(&batch->plan->kernel, array, count, 1))
  for (size_t i = 0; i < written; i++) {
    const double *row = numbers + (i < count ? i : count - 1) * (size_t)array.width;
    for (int number = 0; number < array.width; number++)
      paged_store(array, first + i, number, row[number]);
  }
  return record(batch, buffer, SK_HOST, SK_OK);
}

sk_status batch_read(const sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                     double *numbers, sk_error *error) {
  TRY(check_range(batch, first, count, error));
  if (count == 0)
    return SK_OK;
  Paged array;
  TRY(take_input(batch, buffer, SK_HOST, &array, error));
#pragma omp parallel for schedule(static) firstprivate(array)                                      \
    num_threads(host_team_for_numbers(&batch->plan->kernel, array, count, 1))
  for (size_t i = 0; i < count; i++) {
    double *row = numbers + i * (size_t)array.width;
    for (int number = 0; number < array.width; number++)
      row[number] = paged_load(array, first + i, number);
  }
  return SK_OK;
}
