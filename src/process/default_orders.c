#include "process/default_orders.h"

#include "process/reaction.h"
#include "process/trees.h"
#include "support/error.h"

#include <limits.h>
#include <stdlib.h>

bool default_needs_search(const Model *model, const Reaction *reaction) {
  return !model->is_default && reaction_stage(model, reaction).lowest_only;
}

/* A vertex ranks as the highest hierarchy among its orders. Fills in the lowest rank that each
 * particle's vertices have, and returns the lowest hierarchy that is used. */
static int rank_particles(const Model *model, int *rank) {
  int lowest = INT_MAX;
  for (int id = 0; id < model->particle_count; id++)
    rank[id] = INT_MAX;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    int own = INT_MIN;
    for (int k = 0; k < MAX_VERTEX_ORDERS && v->orders.power[k]; k++) {
      own = larger(own, model->orders[v->orders.order[k]].hierarchy);
      lowest = smaller(lowest, model->orders[v->orders.order[k]].hierarchy);
    }
    for (int field = 0; field < v->fields && own != INT_MIN; field++) {
      const int id = v->particle[field], anti = model->particles[id].antiparticle;
      rank[id] = rank[anti] = smaller(rank[id], own);
    }
  }
  for (int id = 0; id < model->particle_count; id++)
    rank[id] = rank[id] == INT_MAX ? 0 : rank[id];
  return lowest;
}

static int compare_integers(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static int sum_of(const int *numbers, int count) {
  int sum = 0;
  for (int k = 0; k < count; k++)
    sum += numbers[k];
  return sum;
}

/* The n - 2 legs of the highest ranks stand for the vertices. A required s-channel may stand for
 * two of those instead. */
static int first_guess(const Reaction *written, const int *rank) {
  int legs[MAX_LEGS] = {0};
  for (int k = 0; k < written->count; k++) {
    const ParticleSet choices = syntax_choices(written, k);
    legs[k] = INT_MAX;
    for (int id = -1; particle_set_next(&choices, &id);)
      legs[k] = smaller(legs[k], rank[id]);
    legs[k] = legs[k] == INT_MAX ? 0 : legs[k];
  }
  qsort(legs, (size_t)written->count, sizeof *legs, compare_integers);
  const SChannels *conditions = &written->s_channels;
  int least = 0, replaced = 0;
  for (int alternative = 0; alternative < conditions->alternative_count; alternative++) {
    int weight = 0, ends = 0;
    for (int k = 0; k < conditions->required_count; k++) {
      ends += 2 * conditions->least[alternative][k];
      weight += 2 * conditions->least[alternative][k] * rank[conditions->required[k]];
    }
    if (!alternative || weight < least) {
      least = weight;
      replaced = ends;
    }
  }
  return larger(sum_of(legs + 2, written->count - 2),
                least + sum_of(legs + 2, written->count - 2 - replaced));
}

OrderSearch default_search(const Model *model, const Reaction *written) {
  int rank[MAX_PARTICLES] = {0};
  const int lowest = rank_particles(model, rank);
  OrderSearch search = {.first = first_guess(written, rank)};
  search.last = search.first;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    const int each =
        orders_of_vertex(model, &(TrackedOrders){0}, v).weighted / larger(v->fields - 2, 1);
    search.last = larger(search.last, (written->count - 2) * each);
  }
  const int gluon = model_particle_of_pdg(model, 21);
  for (int k = 0; k < model->order_count; k++)
    if (gluon != NO_PARTICLE && rank[gluon] == lowest && strcmp(model->orders[k].name, "QCD") == 0)
      search.gluon = model->orders[k].hierarchy;
  return search;
}

/* The range of WEIGHTED among the diagrams within a limit; it is empty if there are none. */
static OrderRange weights_within(Arena *arena, const Interactions *interactions,
                                 const Reaction *reaction, int limit) {
  OrderRange range = {INT_MAX, INT_MIN};
  /* For MadGraph, a particle that only passes through, as in u u~ > nothing, is a diagram. */
  const int first = reaction->particle[0];
  const int same =
      reaction->incoming == 1 ? first : interactions->model->particles[first].antiparticle;
  if (reaction->count < 3)
    return reaction->count == 2 && reaction->particle[1] == same && limit >= 0 ? (OrderRange){0, 0}
                                                                               : range;
  Process alone = {.model = interactions->model,
                   .legs = reaction->count,
                   .incoming = reaction->incoming,
                   .stage_count = 1};
  memcpy(alone.particle, reaction->particle, sizeof alone.particle);
  Stage *stage = &alone.stages[CORE_STAGE];
  *stage = reaction_stage(alone.model, reaction);
  stage->legs = (1U << reaction->count) - 1;
  stage->lowest_only = 0;
  stage->weighted.most = limit;
  const OrdersList orders = trees_find(arena, interactions, &alone)->orders[CORE_STAGE];
  for (int k = 0; k < orders.count; k++)
    range = (OrderRange){smaller(range.least, orders.at[k].weighted),
                         larger(range.most, orders.at[k].weighted)};
  return range;
}

int default_limit(Arena *arena, const Interactions *interactions, const OrderSearch *search,
                  const Reaction *reaction) {
  Reaction bare = *reaction;
  bare.count = bare.incoming;
  for (int k = reaction->incoming; k < reaction->count; k++)
    if (!search->gluon || interactions->model->particles[reaction->particle[k]].role != ROLE_GLUON)
      bare.particle[bare.count++] = reaction->particle[k];
  const int gluons = search->gluon * (reaction->count - bare.count);
  const int lowest = weights_within(arena, interactions, &bare, search->last - gluons).least;
  return lowest == INT_MAX ? search->last : larger(search->first, lowest + gluons);
}

bool default_limit_matters(Arena *arena, const Interactions *interactions, const Reaction *reaction,
                           int limit) {
  const OrderRange range = weights_within(arena, interactions, reaction, limit);
  return range.least < range.most;
}

/* No parameter's value removes a vertex of a UFO model, so the card has no say. */
static sk_status settle(Arena *arena, const Model *model, Reaction *reaction, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const Interactions *interactions =
      interactions_create(arena, model, &(ParameterSet){0}, reaction->count);
  const OrderSearch search = default_search(model, reaction);
  const int limit = default_limit(arena, interactions, &search, reaction);
  if (default_limit_matters(arena, interactions, reaction, limit))
    reaction->order[ORDER_WEIGHTED] = (OrderBound){true, 0, limit};
  return SK_OK;
}

sk_status default_orders_settle(Syntax *syntax, sk_error *error) {
  for (int number = 0; number < syntax->count; number++) {
    if (!default_needs_search(syntax->model, &syntax->reactions[number]))
      continue;
    jmp_buf exhausted;
    Arena arena = {.exhausted = &exhausted};
    const sk_status status = settle(&arena, syntax->model, &syntax->reactions[number], error);
    arena_clear(&arena);
    TRY(status);
  }
  return SK_OK;
}
