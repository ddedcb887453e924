#include "generate/files/event_weights.h"

#include "support/bits.h"
#include "support/compose.h"
#include "systematics/declare.h"
#include "systematics/uncertainty.h"
#include "systematics/weigh.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BATCH_TEXT_BYTES = 1 << 22 }; /* the room for the events that a thread formats at once */

/* ---- Systematics */

/* An alpha_s that does not run has no variation of its own, so it runs from its value at MZ, as in
 * MadGraph's `systematics`. */
static sk_status describe_nominal(const sk_collision *collision, Pdf **running, Nominal *nominal,
                                  sk_error *error) {
  const Pdf *tables = collision->tables;
  const bool runs = tables && tables->has_alpha_s;
  if (!runs && collision->info.alpha_s > 0)
    TRY(pdf_set_running(running, collision->info.alpha_s, error));
  *nominal = (Nominal){.running = runs ? tables : *running,
                       .keeps_running = !runs || collision->info.alpha_s_mz > 0};
  for (int side = 0; side < 2; side++) {
    const Beam *beam = &collision->beams[side];
    nominal->densities[side] = beam->pdf;
    nominal->swaps_isospin[side] = beam->swaps_isospin;
    nominal->conjugates[side] = beam->hadron < 0;
  }
  return SK_OK;
}

static void print_declarations(Text *text, const void *variations) {
  text_add(text, "%s", "");
  variations_declare(text, variations);
}

static sk_status open_systematics(EventWeights *weights, sk_collision *collision, sk_error *error) {
  Arena *arena = &weights->arena;
  SystematicsArguments arguments;
  TRY(systematics_arguments_parse(arena, collision->weights.arguments, collision->weights.merged,
                                  &arguments, error));
  Nominal nominal;
  TRY(describe_nominal(collision, &weights->running, &nominal, error));
  TRY(variations_create(arena, &arguments, &nominal, &weights->variations, error));
  const Variations *variations = weights->variations;
  if (variations->lone_set)
    collision_warn(collision,
                   "only one member of %s is installed, so the events get no weights for its error",
                   variations->lone_set);
  for (int k = 0; k < variations->list.count; k++) {
    Text id = {.arena = arena};
    text_add(&id, "%d", variations->first_id + k);
    PUSH(arena, weights->ids, id.data);
  }
  TRY(compose(print_declarations, variations, &weights->declared, error));
  text_add(&weights->declarations, "%s", weights->declared);
  return SK_OK;
}

static void compute_systematics(const EventWeights *weights, WeightTable *table,
                                const Event *events, size_t count) {
  const Variations *variations = weights->variations;
  for (size_t k = 0; k < count; k++)
    table->products[k] = variations_weigh(variations, &events[k], table->scratch,
                                          table->ratios + k * (size_t)weights->ids.count);
}

/* ---- All groups */

static sk_status open_groups(EventWeights *weights, sk_collision *collision, sk_error *error) {
  Arena *arena = weights->declarations.arena = &weights->arena;
  if (collision->weights.systematics)
    TRY(open_systematics(weights, collision, error));
  weights->text_bytes = write_event_bytes(weights->ids.at, weights->ids.count);
  weights->batch = BATCH_TEXT_BYTES / weights->text_bytes + 1;
  weights->shifts = NEW(arena, double, weights->ids.count);
  weights->threads = larger(omp_get_max_threads(), collision->devices); /* as in a Team */
  weights->tables = NEW(arena, WeightTable, weights->threads);
  for (WeightTable *table = weights->tables; table < weights->tables + weights->threads; table++) {
    table->ratios = NEW(arena, double, (size_t)weights->ids.count * weights->batch);
    table->shifts = NEW(arena, double, weights->ids.count);
    table->products = NEW(arena, double, weights->batch);
    table->scratch =
        NEW(arena, double, weights->variations ? weights->variations->result_count : 0);
  }
  return SK_OK;
}

sk_status event_weights_open(EventWeights *weights, sk_collision *collision, sk_error *error) {
  weights->arena.exhausted = &weights->exhausted;
  if (setjmp(weights->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return open_groups(weights, collision, error);
}

static uLong members_checksum(const Variations *variations) {
  uLong checksum = 0;
  const Bundle *last = NULL;
  for (int k = 0; variations && k < variations->list.count; k++) {
    const Member *member = variations->list.at[k].member;
    if (!member || member->bundle == last)
      continue;
    last = member->bundle;
    checksum = crc32_z(checksum, (const Bytef *)last->table, last->table_count * sizeof(double));
  }
  return checksum;
}

sk_status event_weights_compare(const EventWeights *weights, const Team *team, sk_error *error) {
  if (team->ranks.count == 1)
    return SK_OK;
  char settings[128];
  snprintf(settings, sizeof settings,
           "weights for scales and installed pdf members = %d\npdf members' checksum = %08lx\n",
           weights->ids.count, members_checksum(weights->variations));
  return team_compare(team, settings, error);
}

static void find_shifts(int columns, WeightTable *table, const Event *events, size_t count) {
  double *ratio = table->ratios;
  table->undefined = 0;
  for (int column = 0; column < columns; column++)
    table->shifts[column] = 0;
  for (size_t k = 0; k < count; k++)
    for (int column = 0; column < columns; column++, ratio++) {
      if (!isfinite(*ratio)) {
        table->undefined++;
        *ratio = 1;
      }
      table->shifts[column] += events[k].weight * (*ratio - 1);
    }
}

sk_status event_weights_compute(const EventWeights *weights, WeightTable *table,
                                const Event *events, size_t count, sk_error *error) {
  for (size_t k = 0; weights->variations && k < count; k++)
    if (!(events[k].scales.renormalisation > 0))
      return FAIL(error, SK_ERROR_IO, "an event lacks the scales that systematics need");
  if (weights->variations)
    compute_systematics(weights, table, events, count);
  find_shifts(weights->ids.count, table, events, count);
  return SK_OK;
}

WeightRow event_weights_row(const EventWeights *weights, const WeightTable *table, size_t row) {
  return (WeightRow){.count = weights->ids.count,
                     .ids = weights->ids.at,
                     .ratios = table->ratios + row * (size_t)weights->ids.count,
                     .has_scales = weights->variations != NULL,
                     .product = table->products[row]};
}

void event_weights_add(EventWeights *weights, const WeightTable *table) {
  weights->undefined += table->undefined;
  for (int column = 0; column < weights->ids.count; column++)
    weights->shifts[column] += table->shifts[column];
}

void event_weights_clear(EventWeights *weights) {
  weights->undefined = 0;
  for (int column = 0; column < weights->ids.count; column++)
    weights->shifts[column] = 0;
}

void event_weights_warn(EventWeights *weights, sk_collision *collision) {
  if (weights->undefined)
    collision_warn(collision,
                   "%" PRIu64 " further weights have no finite value, and were set to their "
                   "event's own: a density vanishes there, or alpha_s diverges",
                   weights->undefined);
  weights->undefined = 0;
}

void event_weights_report(EventWeights *weights, const sk_generate_job *job,
                          sk_collision *collision) {
  event_weights_warn(weights, collision);
  if (!weights->variations)
    return;
  double *sigmas = weights->shifts;
  for (int k = 0; k < weights->ids.count; k++)
    sigmas[k] = job->sigma_pb + job->unit_weight_pb * sigmas[k] / (double)job->events;
  uncertainties_find(weights->variations, job->sigma_pb, sigmas, &collision->uncertainties);
}

void event_weights_close(EventWeights *weights) {
  arena_clear(&weights->arena);
  pdf_destroy(weights->running);
  free(weights->declared);
}
