/* Walks the trees of a decay. A model keeps the vertices whose couplings happen to be zero, so that
 * a kernel serves all values. Here they are dropped, since a diagram that vanishes must not make a
 * decay count as divergent, nor cost time. */
#include "width/decay.h"

#include "process/trees.h"
#include "support/error.h"

static bool is_coupled(const Parent *parent, const Fork *fork) {
  for (int k = 0; k < fork->interaction->terms.count; k++)
    if (parent->is_coupled[fork->interaction->terms.at[k] - parent->model->vertices])
      return true;
  return false;
}

static int outgoing_on(const Parent *parent, const Fork *fork, int field) {
  return parent->model->particles[fork->particle[field]].antiparticle;
}

/* `decaying` has, for each set of legs, the particles that can turn into it. */
static bool contributes(const Parent *parent, const Fork *fork, const ParticleSet *decaying) {
  for (int field = 1; field < fork->fields; field++)
    if (bit_count(fork->legs[field]) > 1 &&
        !particle_set_has(&decaying[fork->legs[field]], outgoing_on(parent, fork, field)))
      return false;
  return is_coupled(parent, fork);
}

static void add_vertex(Arena *arena, Decay *decay, const Fork *fork) {
  DecayVertex vertex = {.count = fork->fields - 1};
  memcpy(vertex.legs, fork->legs + 1, sizeof(unsigned) * (size_t)vertex.count);
  for (int k = 0; k < decay->vertices.count; k++)
    if (memcmp(&decay->vertices.at[k], &vertex, sizeof vertex) == 0)
      return;
  PUSH(arena, decay->vertices, vertex);
}

/* A fork comes after those of its branches. So a pass forwards finds what can decay, and a pass
 * backwards what the parent can make of that. */
void decay_find_diagrams(Arena *arena, Arena *scratch, const Parent *parent, Decay *decay) {
  const Trees *trees = trees_find(scratch, parent->interactions, &decay->process);
  const unsigned products = decay_products(decay);
  ParticleSet *decaying = NEW(scratch, ParticleSet, trees->all + 1);
  ParticleSet *made = NEW(scratch, ParticleSet, trees->all + 1);
  decay->lines.count = decay->vertices.count = 0;
  decay->idle = (ParticleSet){0};
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++) {
    const unsigned legs = products & ~fork->legs[0];
    if (contributes(parent, fork, decaying))
      particle_set_add(&decaying[legs], fork->particle[0]);
    if (legs != products)
      particle_set_add(&decay->idle, fork->particle[0]);
  }
  for (int k = trees->forks.count - 1; k >= 0; k--) {
    const Fork *fork = &trees->forks.at[k];
    const unsigned legs = products & ~fork->legs[0];
    if ((legs != products && !particle_set_has(&made[legs], fork->particle[0])) ||
        !contributes(parent, fork, decaying))
      continue;
    add_vertex(arena, decay, fork);
    for (int field = 1; field < fork->fields; field++)
      if (bit_count(fork->legs[field]) > 1)
        particle_set_add(&made[fork->legs[field]], outgoing_on(parent, fork, field));
  }
  for (unsigned legs = 0; legs < products; legs++) {
    particle_set_remove_all(&decay->idle, &made[legs]);
    for (int particle = -1; particle_set_next(&made[legs], &particle);)
      PUSH(arena, decay->lines, (DecayLine){legs, particle});
  }
  arena_clear(scratch);
}

void decay_forbid(Arena *arena, Arena *scratch, const Parent *parent, const ParticleSet *particles,
                  Decay *decay) {
  particle_set_add_all(&decay->process.stages[CORE_STAGE].s_channels.forbidden, particles);
  decay_find_diagrams(arena, scratch, parent, decay);
}

double decay_least_mass(const Parent *parent, const Decay *decay, unsigned legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += parent_summed_mass(parent, &decay->process.particle[lowest_bit(legs)], 1);
  return sum;
}

bool decay_reaches(const Parent *parent, const Decay *decay, DecayLine line) {
  const double others = decay_least_mass(parent, decay, decay_products(decay) & ~line.legs);
  return particle_mass(line.particle, &parent->parameters) + others < parent->mass;
}

/* Returns a massless boson among the legs, or NULL, and counts the legs that have a mass. */
static const char *find_soft(const Parent *parent, const Decay *decay, unsigned legs,
                             int *massive) {
  const char *soft = NULL;
  *massive = 0;
  for (; legs; legs &= legs - 1) {
    const Particle *particle = process_particle(&decay->process, lowest_bit(legs));
    if (decay_least_mass(parent, decay, legs & -legs) > 0)
      ++*massive;
    else if (!spin_is_fermion(particle->spin))
      soft = particle->name;
  }
  return soft;
}

static sk_status check_line(const Parent *parent, const Decay *decay, DecayLine line,
                            sk_error *error) {
  const char *text = decay->process.text, *name = parent->model->particles[line.particle].name;
  const double mass = particle_mass(line.particle, &parent->parameters);
  const double least = decay_least_mass(parent, decay, line.legs);
  if (mass == 0 && least == 0)
    return FAIL(error, SK_ERROR_PROCESS,
                "the width of '%s' is infinite: a massless %s splits into massless particles, "
                "which can be collinear",
                text, name);
  int massive;
  const char *soft = find_soft(parent, decay, line.legs, &massive);
  if (!soft || massive > 1 || mass != least) {
    soft = find_soft(parent, decay, decay_products(decay) & ~line.legs, &massive);
    soft = !massive && mass == parent->mass ? soft : NULL;
  }
  if (soft)
    return FAIL(error, SK_ERROR_PROCESS, "the width of '%s' is infinite: the %s can be soft", text,
                soft);
  if (mass > least && decay_reaches(parent, decay, line) &&
      particle_width(line.particle, &parent->parameters) <= 0)
    return FAIL(error, SK_ERROR_PROCESS,
                "the width of '%s' is infinite: %s can be on its mass shell, and has no width",
                text, name);
  return SK_OK;
}

sk_status decay_check_finite(const Parent *parent, const Decay *decay, sk_error *error) {
  for (int k = 0; k < decay->lines.count; k++)
    TRY(check_line(parent, decay, decay->lines.at[k], error));
  return SK_OK;
}
