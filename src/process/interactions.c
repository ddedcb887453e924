/* Builds the tries of interactions.h. Every permutation of a vertex's particles is entered, so that
 * a lookup need not sort them. */
#include "process/interactions.h"

#include "support/hash.h"

/* A vertex's particles, in some order. */
typedef struct {
  int count;
  int at[MAX_FIELDS];
} FieldParticles;

/* Returns the node that all but the last of the particles lead to, and creates the nodes on the
 * way. */
static Prefix *descend(Arena *arena, Interactions *interactions, const FieldParticles *particles) {
  Prefix *prefix = &interactions->by_fields[particles->count];
  for (int field = 0; field + 1 < particles->count; field++) {
    const int particle = particles->at[field];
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
        !memcmp(&known->interaction->terms.at[0]->orders, &vertex->orders, sizeof vertex->orders))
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

/* Enters the interaction under every distinct permutation of the fields from number `first` on. */
static void enter(Arena *arena, Interactions *interactions, const Interaction *interaction,
                  FieldParticles particles, int first) {
  if (first == particles.count)
    insert(arena, descend(arena, interactions, &particles),
           (Completion){particles.at[first - 1], interaction});
  ParticleSet tried = {0};
  for (int other = first; other < particles.count; other++) {
    if (particle_set_has(&tried, particles.at[other]))
      continue;
    particle_set_add(&tried, particles.at[other]);
    FieldParticles swapped = particles;
    swapped.at[first] = particles.at[other];
    swapped.at[other] = particles.at[first];
    enter(arena, interactions, interaction, swapped, first + 1);
  }
}

/* The spins and colours of a line tell its field in the Standard Model's vertices, as far as that
 * matters. They need not in others, so there the hash also says which field is which particle. */
static uint64_t hash_term(const Model *model, const Vertex *vertex) {
  Vertex nameless = *vertex;
  const bool is_plain = vertex->fields == 3 && spin_is_fermion(vertex->spin[0]) &&
                        model->particles[vertex->particle[0]].spin == SPIN_ROW &&
                        model->particles[vertex->particle[1]].spin == SPIN_COLUMN;
  if (!vertex->is_rule || is_plain)
    memset(nameless.particle, 0, sizeof nameless.particle);
  return hash_bytes(0, &nameless, sizeof nameless);
}

const Interactions *interactions_create(Arena *arena, const Model *model, const ParameterSet *zeros,
                                        int legs) {
  Interactions *interactions = NEW(arena, Interactions, 1);
  interactions->model = model;
  interactions->zeros = *zeros;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    if (v->fields > legs || model_factor_vanishes(model, &v->coupling, zeros))
      continue;
    FieldParticles particles = {.count = v->fields};
    memcpy(particles.at, v->particle, sizeof particles.at);
    Interaction *interaction = (Interaction *)find(descend(arena, interactions, &particles), v);
    if (!interaction) {
      interaction = NEW(arena, Interaction, 1);
      enter(arena, interactions, interaction, particles, 0);
    }
    PUSH(arena, interaction->terms, v); // NOLINT(bugprone-sizeof-expression)
    interaction->couplings += hash_term(model, v);
  }
  return interactions;
}
