/* Finds the assignments of an event's legs by backtracking, and writes each as a canonical process
 * string. */
#include "reweight/match.h"

#include "process/reaction.h"
#include "support/bits.h"
#include "support/error.h"

#include <string.h>

enum { MOST_STEPS = 1 << 20, MOST_ASSIGNMENTS = 1024, NO_STAGE = -1 };

/* ---- The canonical string. Particles are sorted by their numbers in the model. */

typedef struct {
  const Assignment *assignment;
  const Flavours *flavours;
  FlavourSymmetry swapped;
  Syntax syntax;
  CanonicalProcess canonical;
  int legs;
} Canonicaliser;

static int swap_generation(const Canonicaliser *state, int particle) {
  const Particle *own = &state->syntax.model->particles[particle];
  const bool swapped = own->colours > 1 ? state->swapped.quarks : state->swapped.leptons;
  return swapped ? own->counterpart : particle;
}

static SChannels swap_s_channels(const Canonicaliser *state, const SChannels *given) {
  SChannels swapped = *given;
  for (int k = 0; k < given->required_count; k++)
    swapped.required[k] = swap_generation(state, given->required[k]);
  swapped.forbidden = swapped.vetoed = (ParticleSet){0};
  for (int id = -1; particle_set_next(&given->forbidden, &id);)
    particle_set_add(&swapped.forbidden, swap_generation(state, id));
  for (int id = -1; particle_set_next(&given->vetoed, &id);)
    particle_set_add(&swapped.vetoed, swap_generation(state, id));
  return swapped;
}

/* An external leg, or a particle that decays. */
typedef struct {
  int particle, first_leg, stage;
  unsigned helicities;
} Product;

static void insert_product(Product *products, int *count, Product product) {
  int at = (*count)++;
  for (; at && products[at - 1].particle > product.particle; at--)
    products[at] = products[at - 1];
  products[at] = product;
}

static int list_products(const Canonicaliser *state, int stage, Product *products) {
  const Assignment *assignment = state->assignment;
  int count = 0;
  for (int leg = state->flavours->incoming; leg < state->flavours->legs; leg++) {
    if (assignment->stage_of[leg] == stage)
      insert_product(products, &count,
                     (Product){swap_generation(state, state->flavours->particle[leg]), leg,
                               NO_STAGE, assignment->helicities[leg]});
    for (int k = 1; k < assignment->count; k++)
      if (assignment->stages[k].owner == stage && lowest_bit(assignment->stages[k].legs) == leg)
        insert_product(products, &count,
                       (Product){swap_generation(state, assignment->stages[k].parent), leg, k,
                                 assignment->stages[k].helicities});
  }
  return count;
}

/* Adds a stage's reaction and those of its decays to the syntax tree. The caller has filled in the
 * owner and the incoming particles of `reaction`. */
static void add_reaction(Canonicaliser *state, int stage, Reaction reaction) {
  const Reaction *pattern = state->assignment->stages[stage].reaction;
  reaction.tracked = pattern->tracked;
  memcpy(reaction.order, pattern->order, sizeof reaction.order);
  for (int id = -1; particle_set_next(&pattern->excluded, &id);)
    particle_set_add(&reaction.excluded, swap_generation(state, id));
  memcpy(reaction.squared, pattern->squared, sizeof reaction.squared);
  reaction.s_channels = swap_s_channels(state, &pattern->s_channels);
  Product products[MAX_LEGS];
  const int count = list_products(state, stage, products);
  const int number = state->syntax.count++;
  reaction.count = reaction.incoming;
  for (int k = 0; k < count; k++) {
    reaction.helicities[reaction.count] = products[k].helicities;
    reaction.particle[reaction.count++] = products[k].particle;
    if (products[k].stage == NO_STAGE)
      state->canonical.leg[state->legs++] = products[k].first_leg;
    else
      add_reaction(state, products[k].stage,
                   (Reaction){.owner = number, .incoming = 1, .particle = {products[k].particle}});
  }
  state->syntax.reactions[number] = reaction;
}

static void write_process(Canonicaliser *state) {
  Product beams[2];
  Reaction core = {.owner = NO_REACTION};
  for (int leg = 0; leg < state->flavours->incoming; leg++)
    insert_product(beams, &core.incoming,
                   (Product){swap_generation(state, state->flavours->particle[leg]), leg, NO_STAGE,
                             state->assignment->helicities[leg]});
  for (int k = 0; k < core.incoming; k++) {
    core.particle[k] = beams[k].particle;
    core.helicities[k] = beams[k].helicities;
    state->canonical.leg[state->legs++] = beams[k].first_leg;
  }
  add_reaction(state, CORE_STAGE, core);
  reaction_spell_chain(&state->syntax, 0, state->canonical.text);
}

CanonicalProcess assignment_canonical(const Model *model, const Assignment *assignment,
                                      const Flavours *flavours, FlavourSymmetry symmetry) {
  CanonicalProcess first = {0};
  for (int quarks = 0; quarks <= (int)symmetry.quarks; quarks++)
    for (int leptons = 0; leptons <= (int)symmetry.leptons; leptons++) {
      Canonicaliser state = {.assignment = assignment,
                             .flavours = flavours,
                             .swapped = {quarks, leptons},
                             .syntax.model = model};
      write_process(&state);
      if (!*first.text || strcmp(state.canonical.text, first.text) < 0)
        first = state.canonical;
    }
  return first;
}

/* ---- The search */

typedef struct {
  Arena *arena;
  const Model *model;
  const Flavours *flavours;
  Assignments *assignments;
  ARRAY(CanonicalProcess) known;
  int steps;
} AssignmentSearch;

typedef struct {
  Assignment assignment;
  int filled[MAX_STAGES]; /* how many particles of each stage are assigned */
  unsigned free_legs;
} PartialAssignment;

/* Keeps an assignment unless an earlier one has the same string and the same order of legs. */
static void record(AssignmentSearch *search, const Assignment *assignment) {
  const CanonicalProcess canonical =
      assignment_canonical(search->model, assignment, search->flavours, (FlavourSymmetry){0});
  for (int k = 0; k < search->known.count; k++)
    if (strcmp(canonical.text, search->known.at[k].text) == 0 &&
        memcmp(canonical.leg, search->known.at[k].leg, sizeof canonical.leg) == 0)
      return;
  PUSH(search->arena, search->known, canonical);
  PUSH(search->arena, *search->assignments, *assignment);
}

static bool conserves_charge(const AssignmentSearch *search, const AssignedStage *stage) {
  const Particle *particles = search->model->particles;
  int charge = particles[stage->parent].charges[ELECTRIC_CHARGE];
  for (unsigned rest = stage->legs; rest; rest &= rest - 1)
    charge -= particles[search->flavours->particle[lowest_bit(rest)]].charges[ELECTRIC_CHARGE];
  return charge == 0;
}

static void extend(AssignmentSearch *search, PartialAssignment partial, int current);

static void leave_stage(AssignmentSearch *search, PartialAssignment *partial, int current) {
  const AssignedStage *stage = &partial->assignment.stages[current];
  if (current == CORE_STAGE) {
    if (!partial->free_legs)
      record(search, &partial->assignment);
  } else if (conserves_charge(search, stage)) {
    partial->assignment.stages[stage->owner].legs |= stage->legs;
    extend(search, *partial, stage->owner);
  }
}

/* Assigns the next particle of stage `current` in every possible way. If the string gives that
 * particle a decay, it opens a new stage. Otherwise it takes one of the free legs. */
static void extend(AssignmentSearch *search, PartialAssignment partial, int current) {
  if (++search->steps > MOST_STEPS || search->assignments->count > MOST_ASSIGNMENTS)
    return;
  const ProcessLine *line = partial.assignment.line;
  const Reaction *reaction = partial.assignment.stages[current].reaction;
  if (partial.filled[current] == reaction->count) {
    leave_stage(search, &partial, current);
    return;
  }
  const int number = (int)(reaction - line->syntax.reactions);
  const unsigned helicities = reaction->helicities[partial.filled[current]];
  const ParticleSet set = syntax_choices(reaction, partial.filled[current]++);
  ParticleSet stable = set;
  for (int decay = number + 1; decay < line->syntax.count; decay++) {
    const Reaction *option = &line->syntax.reactions[decay];
    if (option->owner != number)
      continue;
    ParticleSet parents = syntax_choices(option, 0);
    particle_set_remove_all(&stable, &parents);
    particle_set_keep(&parents, &set);
    for (int parent = -1;
         partial.assignment.count < MAX_STAGES && particle_set_next(&parents, &parent);) {
      PartialAssignment next = partial;
      const int opened = next.assignment.count++;
      next.assignment.stages[opened] = (AssignedStage){option, current, parent, 0, helicities};
      next.filled[opened] = 1;
      extend(search, next, opened);
    }
  }
  for (unsigned rest = partial.free_legs; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest);
    if (!particle_set_has(&stable, search->flavours->particle[leg]))
      continue;
    PartialAssignment next = partial;
    next.free_legs &= ~(1U << leg);
    next.assignment.stages[current].legs |= 1U << leg;
    next.assignment.stage_of[leg] = current;
    next.assignment.helicities[leg] = helicities;
    extend(search, next, current);
  }
}

static void search_line(AssignmentSearch *search, const ProcessLine *line) {
  const Flavours *flavours = search->flavours;
  const Reaction *core = &line->syntax.reactions[0];
  const int last = flavours->incoming - 1;
  if (core->incoming != flavours->incoming)
    return;
  const ParticleSet sets[2] = {syntax_choices(core, 0), syntax_choices(core, last)};
  /* The event's first incoming leg may be either of the line's. */
  for (int first = 0; first <= last; first++) {
    if (!particle_set_has(&sets[first], flavours->particle[0]) ||
        !particle_set_has(&sets[last - first], flavours->particle[last]))
      continue;
    PartialAssignment partial = {
        .assignment = {line, 1, {{core, NO_REACTION, NO_PARTICLE, 0, 0}}, {0}, {0}},
        .filled = {core->incoming},
        .free_legs = (1U << flavours->legs) - (1U << flavours->incoming)};
    partial.assignment.helicities[0] = core->helicities[first];
    partial.assignment.helicities[last] = core->helicities[last - first];
    extend(search, partial, CORE_STAGE);
    if (core->helicities[0] == core->helicities[last])
      return;
  }
}

bool line_needs_helicities(const ProcessLine *line) {
  const Reaction *core = line->syntax.reactions;
  if (line->polarised || core->incoming != 2 || core->helicities[0] == core->helicities[1])
    return line->polarised;
  const ParticleSet second = syntax_choices(core, 1);
  ParticleSet both = syntax_choices(core, 0);
  particle_set_keep(&both, &second);
  return !particle_set_is_empty(&both);
}

sk_status assignments_find(Arena *arena, const Model *model, const Banner *banner,
                           const Flavours *flavours, int process, Assignments *assignments,
                           sk_error *error) {
  *assignments = (Assignments){0};
  if (!banner->lines.count) {
    static const ProcessLine plain;
    const unsigned outgoing = (1U << flavours->legs) - (1U << flavours->incoming);
    PUSH(arena, *assignments,
         (Assignment){&plain, .count = 1,
                      .stages = {{plain.syntax.reactions, NO_REACTION, NO_PARTICLE, outgoing, 0}}});
    return SK_OK;
  }
  AssignmentSearch search = {
      .arena = arena, .model = model, .flavours = flavours, .assignments = assignments};
  /* First try the lines with the event's process number, and then the others. */
  for (int own = 1; own >= 0 && !assignments->count; own--)
    for (int k = 0; k < banner->lines.count; k++)
      if ((banner->lines.at[k].number == process) == own)
        search_line(&search, &banner->lines.at[k]);
  if (search.steps > MOST_STEPS || assignments->count > MOST_ASSIGNMENTS)
    return FAIL(error, SK_ERROR_LIMIT, "its particles fit the decay chains in too many ways");
  return SK_OK;
}
