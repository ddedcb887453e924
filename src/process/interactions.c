/* Builds the tries of interactions.h. Every permutation of a vertex's particles is entered, so that
 * a lookup need not sort them. */
#include "process/interactions.h"

#include "support/hash.h"

/* Returns the node that all but the last of the vertex's particles lead to, and creates the nodes
 * on the way. */
static Prefix *descend(Arena *arena, Interactions *interactions, const Vertex *vertex) {
  Prefix *prefix = &interactions->by_fields[vertex->fields];
  for (int field = 0; field + 1 < vertex->fields; field++) {
    const int particle = vertex->particle[field];
    if (!prefix->next) // NOLINTNEXTLINE(bugprone-sizeof-expression)
      prefix->next = NEW(arena, Prefix *, interactions->model->particle_count);
    if (!prefix->next[particle])
      prefix->next[particle] = NEW(arena, Prefix, 1);
    particle_set_add(&prefix->followers, particle);
    prefix = prefix->next[particle];
  }
  return prefix;
}

/* Returns the node's interaction that has the vertex's last particle and its orders, or NULL. */
static const Interaction *find(const Prefix *prefix, const Vertex *vertex) {
  for (int k = 0; k < prefix->completions.count; k++) {
    const Completion *known = &prefix->completions.at[k];
    if (known->particle == vertex->particle[vertex->fields - 1] &&
        orders_equal(known->interaction->orders, vertex->orders))
      return known->interaction;
  }
  return NULL;
}

static void insert(Arena *arena, Prefix *prefix, Completion completion) {
  PUSH(arena, prefix->completions, completion);
  Completion *at = &prefix->completions.at[prefix->completions.count - 1];
  for (; at > prefix->completions.at && at[-1].particle > completion.particle; at--)
    *at = at[-1];
  *at = completion;
}

/* Enters the interaction under every permutation of the fields from number `first` on. */
static void enter(Arena *arena, Interactions *interactions, const Interaction *interaction,
                  Vertex vertex, int first) {
  if (first == vertex.fields) {
    Prefix *prefix = descend(arena, interactions, &vertex);
    if (!find(prefix, &vertex))
      insert(arena, prefix, (Completion){vertex.particle[first - 1], interaction});
  }
  for (int other = first; other < vertex.fields; other++) {
    Vertex swapped = vertex;
    swapped.particle[first] = vertex.particle[other];
    swapped.particle[other] = vertex.particle[first];
    enter(arena, interactions, interaction, swapped, first + 1);
  }
}

static uint64_t hash_term(const Vertex *vertex) {
  return hash_bytes(hash_pair(vertex->lorentz, vertex->colour), &vertex->coupling,
                    sizeof vertex->coupling);
}

const Interactions *interactions_create(Arena *arena, const Model *model,
                                        const ParameterSet *zeros) {
  Interactions *interactions = NEW(arena, Interactions, 1);
  interactions->model = model;
  interactions->zeros = *zeros;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    if (factor_vanishes(&v->coupling, zeros))
      continue;
    Interaction *interaction = (Interaction *)find(descend(arena, interactions, v), v);
    if (!interaction) {
      interaction = NEW(arena, Interaction, 1);
      interaction->orders = v->orders;
      enter(arena, interactions, interaction, *v, 0);
    }
    PUSH(arena, interaction->terms, v); // NOLINT(bugprone-sizeof-expression)
    interaction->couplings += hash_term(v);
  }
  return interactions;
}
