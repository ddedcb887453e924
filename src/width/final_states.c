#include "width/final_states.h"

#include "support/table.h"

typedef struct {
  Arena *arena;
  const Parent *parent;
  int products;
  FinalStates *splittings; /* for each particle, what one vertex turns it into */
  Table seen;
  FinalStates open;
} StateSearch;

void final_state_add(FinalState *state, int particle) {
  int place = state->count++;
  for (; place > 0 && state->particle[place - 1] > particle; place--)
    state->particle[place] = state->particle[place - 1];
  state->particle[place] = particle;
}

static bool is_new(Arena *arena, Table *table, const void *key, size_t bytes) {
  const int known = table->keys.count;
  return table_intern(arena, table, key, bytes) == known;
}

static void list_splittings(StateSearch *search) {
  const Model *model = search->parent->model;
  search->splittings = NEW(search->arena, FinalStates, model->particle_count);
  Table seen = {0};
  for (int k = 0; k < model->vertex_count; k++) {
    const Vertex *vertex = &model->vertices[k];
    if (!search->parent->is_coupled[k] || vertex->fields > search->products + 1)
      continue;
    for (int field = 0; field < vertex->fields; field++) {
      struct {
        int particle;
        FinalState products;
      } key = {.particle = vertex->particle[field]};
      for (int other = 0; other < vertex->fields; other++)
        if (other != field)
          final_state_add(&key.products, model->particles[vertex->particle[other]].antiparticle);
      if (is_new(search->arena, &seen, &key, sizeof key))
        PUSH(search->arena, search->splittings[key.particle], key.products);
    }
  }
}

static void split(StateSearch *search, const FinalState *state, int place);

/* The parent is not split a second time, since it would only have radiated before its decay. */
static void visit(StateSearch *search, const FinalState *state) {
  const Parent *parent = search->parent;
  const bool is_open = parent_summed_mass(parent, state->particle, state->count) < parent->mass;
  if (is_open != (state->count == search->products) ||
      !is_new(search->arena, &search->seen, state, sizeof *state))
    return;
  if (is_open) {
    PUSH(search->arena, search->open, *state);
    return;
  }
  for (int place = 0; place < state->count; place++)
    if (state->particle[place] != parent->particle &&
        state->particle[place] != parent->model->particles[parent->particle].antiparticle)
      split(search, state, place);
}

static void split(StateSearch *search, const FinalState *state, int place) {
  FinalState others = {0};
  for (int k = 0; k < state->count; k++)
    if (k != place)
      final_state_add(&others, state->particle[k]);
  const FinalStates *splittings = &search->splittings[state->particle[place]];
  for (const FinalState *parts = splittings->at; parts < splittings->at + splittings->count;
       parts++) {
    if (others.count + parts->count > search->products)
      continue;
    FinalState longer = others;
    for (int k = 0; k < parts->count; k++)
      final_state_add(&longer, parts->particle[k]);
    visit(search, &longer);
  }
}

FinalStates final_states_find(Arena *arena, const Parent *parent, int products) {
  StateSearch search = {.arena = arena, .parent = parent, .products = products};
  list_splittings(&search);
  split(&search, &(FinalState){1, {parent->particle}}, 0);
  return search.open;
}
