#include "reweight/new_weights.h"

#include "reweight/points.h"

static void allocate(Arena *arena, NewWeights *weights, int comparisons, int count) {
  weights->comparisons = NEW(arena, Comparison, comparisons);
  weights->sources = NEW(arena, WeightSource, count);
  weights->labels = NEW(arena, WeightLabel, count);
}

void new_weights_close(NewWeights *weights) {
  for (int k = 0; k < weights->comparison_count; k++)
    comparison_close(&weights->comparisons[k]);
}

/* ---- Param cards */

/* Returns a card's description, such as "wide.dat: WT=2 WZ=2.5". */
static const char *describe_card(Arena *arena, const char *path, const Parameters *old,
                                 const Parameters *own) {
  Text text = {.arena = arena};
  const char *before = ": ";
  text_add(&text, "%s", path);
  for (char *end; (end = strchr(text.data, '\n'));)
    *end = ' ';
  for (ParameterId id = 0; id < own->model->input_count; id++) {
    if (isnan(own->value[id]) || own->value[id] == old->value[id])
      continue;
    text_add(&text, "%s%s=", before, parameter_name(own->model, id));
    text_add_exact(&text, (double)own->value[id]);
    before = " ";
  }
  return text.data;
}

sk_status new_weights_of_cards(const Origin *origin, const LheBlock *block,
                               const char *const *paths, NewWeights *weights, sk_error *error) {
  while (paths[weights->count])
    weights->count++;
  allocate(origin->arena, weights, 1, weights->count);
  Comparison *comparison = &weights->comparisons[weights->comparison_count++];
  comparison->card_count = weights->count + 1;
  TRY(comparison_open(origin, comparison, error));
  Card *cards = comparison->cards;
  for (int k = 0; k < weights->count; k++)
    TRY(card_read(cards[OLD_CARD].parameters.model, paths[k], &cards[k + 1], error));
  TRY(comparison_start(origin, comparison, error));
  const long first = weights_highest_id(block->data, block->bytes, WEIGHT_ID_PREFIX) + 1;
  for (int k = 0; k < weights->count; k++) {
    Text id = {.arena = origin->arena};
    text_add(&id, WEIGHT_ID_PREFIX "%ld", first + k);
    weights->sources[k] = (WeightSource){0, k + 1};
    weights->labels[k] =
        (WeightLabel){id.data, describe_card(origin->arena, paths[k], &cards[OLD_CARD].parameters,
                                             &cards[k + 1].parameters)};
  }
  return SK_OK;
}

/* ---- Reweight cards */

#define POINT_ID_PREFIX "rwgt_"

/* Returns the number of the comparison with these changes, which it adds if need be. */
static int find_comparison(NewWeights *weights, const Changes *changes) {
  for (int k = 0; k < weights->comparison_count; k++)
    if (changes_are_equal(&weights->comparisons[k].changes, changes))
      return k;
  weights->comparisons[weights->comparison_count] =
      (Comparison){.changes = *changes, .card_count = 1};
  return weights->comparison_count++;
}

/* As in MadGraph, the points of a named scan are numbered from 0, and those without a name go on
 * from `highest`, the highest N of an id rwgt_N so far. */
static const char *name_point(Arena *arena, const WeightLaunch *launch, int point, long *highest) {
  Text id = {.arena = arena};
  if (!launch->name)
    text_add(&id, POINT_ID_PREFIX "%ld", *highest + 1);
  else if (launch->scans)
    text_add(&id, "%s_%d", launch->name, point);
  else
    text_add(&id, "%s%s", launch->name[strspn(launch->name, "0123456789")] ? "" : POINT_ID_PREFIX,
             launch->name);
  const long number = weights_highest_id(id.data, id.length, POINT_ID_PREFIX);
  *highest = number > *highest ? number : *highest;
  return id.data;
}

static const char *describe_point(Arena *arena, const Comparison *comparison, int card) {
  const Changes *changes = &comparison->changes;
  Text text = {.arena = arena};
  if (changes->model)
    text_add(&text, "change model %s\n", comparison->model->name);
  if (changes->processes)
    text_add(&text, "change process %s\n", changes->processes);
  point_print(&text, changes->model ? NULL : &comparison->cards[OLD_CARD].parameters,
              &comparison->cards[card].parameters);
  return text.data;
}

typedef struct {
  const WeightLaunch *launch;
  int point;
} Point;

/* Lists the points with their ids. As in MadGraph, one replaces an earlier one of the same name. */
static sk_status list_points(const Origin *origin, const ReweightCard *card, NewWeights *weights,
                             Point *points, sk_error *error) {
  const CardSource header = origin->header;
  long highest = weights_highest_id(header.text, header.bytes, POINT_ID_PREFIX);
  Table ids = {0};
  for (int k = 0; k < card->launches.count; k++) {
    const WeightLaunch *launch = &card->launches.at[k];
    for (int point = 0; point < launch->points; point++) {
      const char *id = name_point(origin->arena, launch, point, &highest);
      if (weights_are_declared(origin->arena, header.text, header.bytes, id))
        return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %lld: %s has a weight %s already",
                    card->path, launch->line, origin->file, id);
      const int number = table_intern(origin->arena, &ids, id, strlen(id));
      if (number < weights->count)
        listener_warn(origin->listener, "%s, line %lld: the weight %s replaces that of line %lld",
                      card->path, launch->line, id, points[number].launch->line);
      weights->count = ids.keys.count;
      weights->labels[number] = (WeightLabel){id, launch->info};
      points[number] = (Point){launch, point};
    }
  }
  return SK_OK;
}

sk_status new_weights_of_points(const Origin *origin, const ReweightCard *card, NewWeights *weights,
                                sk_error *error) {
  allocate(origin->arena, weights, card->launches.count, card->points);
  Point *points = NEW(origin->arena, Point, card->points);
  TRY(list_points(origin, card, weights, points, error));
  for (int k = 0; k < weights->count; k++) {
    const int number = find_comparison(weights, &points[k].launch->changes);
    weights->sources[k] = (WeightSource){number, weights->comparisons[number].card_count++};
  }
  for (int k = 0; k < weights->comparison_count; k++)
    TRY(comparison_open(origin, &weights->comparisons[k], error));
  for (int k = 0; k < weights->count; k++) {
    Card *cards = weights->comparisons[weights->sources[k].comparison].cards;
    Card *own = &cards[weights->sources[k].card];
    *own = cards[OLD_CARD];
    TRY(point_apply(card->path, points[k].launch, points[k].point, own, error));
  }
  for (int k = 0; k < weights->comparison_count; k++)
    TRY(comparison_start(origin, &weights->comparisons[k], error));
  for (int k = 0; k < weights->count; k++)
    if (!weights->labels[k].description)
      weights->labels[k].description =
          describe_point(origin->arena, &weights->comparisons[weights->sources[k].comparison],
                         weights->sources[k].card);
  return SK_OK;
}
