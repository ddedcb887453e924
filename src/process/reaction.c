/* Prints and checks one reaction, and turns its orders and exclusions into a Stage. */
#include "process/reaction.h"

#include "process/trees.h"
#include "support/error.h"
#include "support/hash.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void spell(char *text, const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, PROCESS_TEXT_BYTES - used, format, arguments);
  va_end(arguments);
}

static void spell_set(const Model *model, const char *mark, const ParticleSet *set, char *text) {
  spell(text, "%s", particle_set_is_empty(set) ? "" : mark);
  for (int id = -1; particle_set_next(set, &id);)
    spell(text, " %s", model->particles[id].name);
}

/* An exclusion covers the antiparticle too, so a long list, as from a label of all new particles,
 * can do with half of its names. */
static ParticleSet shorten_excluded(const Model *model, const ParticleSet *excluded) {
  enum { LONG_LIST = 32 };
  ParticleSet half = {0};
  int count = 0;
  for (int id = -1; particle_set_next(excluded, &id); count++)
    if (!particle_set_has(&half, model->particles[id].antiparticle))
      particle_set_add(&half, id);
  return count > LONG_LIST ? half : *excluded;
}

static void spell_required(const Model *model, const SChannels *conditions, char *text) {
  for (int alternative = 0; alternative < conditions->alternative_count; alternative++) {
    spell(text, " %s", alternative ? "|" : ">");
    for (int k = 0; k < conditions->required_count; k++)
      for (int times = 0; times < conditions->least[alternative][k]; times++)
        spell(text, " %s", model->particles[conditions->required[k]].name);
  }
}

static void spell_orders(const Model *model, const Reaction *reaction, bool squared, char *text) {
  for (int kind = 0; kind < ORDER_KINDS; kind++) {
    const OrderBound bound = squared ? reaction->squared[kind] : reaction->order[kind];
    if (!bound.given)
      continue;
    spell(text, " %s%s",
          kind == ORDER_WEIGHTED ? "WEIGHTED" : model->orders[reaction->tracked.order[kind]].name,
          squared ? "^2" : "");
    if (!bound.least)
      spell(text, "<=%d", bound.most);
    else if (bound.least == bound.most)
      spell(text, "==%d", bound.most);
    else
      spell(text, ">%d", bound.least - 1);
  }
}

static void spell_helicities(unsigned helicities, char *text) {
  static const char *const up_to_one[] = {"", "L", "0", "L0", "R", "T", "0R", "L0R"};
  if (helicities)
    spell(text, "{%s%s%s}", helicities & HELICITY_MINUS_TWO ? "-2" : "",
          up_to_one[helicities % HELICITY_PLUS_TWO], helicities & HELICITY_PLUS_TWO ? "+2" : "");
}

void reaction_spell(const Model *model, const Reaction *reaction, char *text) {
  for (int k = 0; k < reaction->count; k++) {
    if (k == reaction->incoming)
      spell_required(model, &reaction->s_channels, text);
    const char *before = k == reaction->incoming ? " > " : " ";
    const Label *label = reaction->label[k];
    spell(text, "%s%s", k ? before : "",
          label ? label->name : model->particles[reaction->particle[k]].name);
    spell_helicities(reaction->helicities[k], text);
  }
  spell_set(model, " $$", &reaction->s_channels.forbidden, text);
  spell_set(model, " $", &reaction->s_channels.vetoed, text);
  const ParticleSet excluded = shorten_excluded(model, &reaction->excluded);
  spell_set(model, " /", &excluded, text);
  spell_orders(model, reaction, false, text);
  spell_orders(model, reaction, true, text);
}

void reaction_spell_chain(const Syntax *syntax, int number, char *text) {
  reaction_spell(syntax->model, &syntax->reactions[number], text);
  for (int decay = number + 1; decay < syntax->count; decay++)
    if (syntax->reactions[decay].owner == number) {
      const bool nested = decay + 1 < syntax->count && syntax->reactions[decay + 1].owner == decay;
      spell(text, "%s", nested ? ", (" : ", ");
      reaction_spell_chain(syntax, decay, text);
      spell(text, "%s", nested ? ")" : "");
    }
}

int reaction_broken_charge(const Model *model, const Reaction *reaction) {
  for (int charge = 0; charge < MAX_CHARGES; charge++) {
    int balance = 0;
    for (int k = 0; k < reaction->count; k++)
      balance += (k < reaction->incoming ? 1 : -1) *
                 model->particles[reaction->particle[k]].charges[charge];
    if (balance)
      return charge;
  }
  return -1;
}

/* If the broken charge has no name, as for u u~ > u c~, the reaction passes here. It is refused
 * later for having no diagram, with a message that gives hints. */
sk_status reaction_check(const Model *model, const Reaction *reaction, sk_error *error) {
  char alone[PROCESS_TEXT_BYTES] = "";
  reaction_spell(model, reaction, alone);
  const int broken = reaction_broken_charge(model, reaction);
  if (broken >= 0 && model->charge_names[broken])
    return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it does not conserve %s", alone,
                model->charge_names[broken]);
  const int first = reaction->particle[0];
  if (reaction->incoming == 1 &&
      (particle_set_has(&reaction->excluded, first) ||
       particle_set_has(&reaction->excluded, model->particles[first].antiparticle)))
    return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it excludes the particle that decays",
                alone);
  if (reaction->count < 3)
    return syntax_refuse(reaction->first, "a decay needs at least two products", error);
  return SK_OK;
}

sk_status reaction_check_helicities(const Model *model, const Reaction *reaction, sk_error *error) {
  for (int k = 0; k < reaction->count; k++) {
    const Particle *particle = &model->particles[reaction->particle[k]];
    const unsigned own = reaction->helicities[k];
    if (own && particle->spin == SPIN_SCALAR)
      return FAIL(error, SK_ERROR_PROCESS, "%s cannot have a polarisation: it has no spin",
                  particle->name);
    for (int helicity = -2; helicity <= 2; helicity++)
      if (own & helicity_bit(helicity) && !particle_has_helicity(particle, helicity))
        return FAIL(error, SK_ERROR_PROCESS, "%s cannot have helicity %d", particle->name,
                    helicity);
  }
  return reaction_check_overlap(model, reaction, error);
}

sk_status reaction_check_overlap(const Model *model, const Reaction *reaction, sk_error *error) {
  for (int k = reaction->incoming; k < reaction->count; k++)
    for (int other = reaction->incoming; other < k; other++) {
      const unsigned own = reaction->helicities[k], its = reaction->helicities[other];
      const ParticleSet others = syntax_choices(reaction, other);
      ParticleSet both = syntax_choices(reaction, k);
      particle_set_keep(&both, &others);
      if (!particle_set_is_empty(&both) && own != its && (!own || !its || own & its))
        return FAIL(error, SK_ERROR_PROCESS,
                    "the polarisations of two outgoing %s overlap, which would count states twice: "
                    "give them equal ones, or ones with no helicity in common",
                    model->particles[particle_set_first(&both)].name);
    }
  return SK_OK;
}

/* ---- Orders */

static OrderRange range_of(OrderBound bound) {
  return bound.given ? (OrderRange){bound.least ? bound.least : INT_MIN, bound.most}
                     : (OrderRange){INT_MIN, INT_MAX};
}

static void widen(OrderRange *range, int order) {
  *range = (OrderRange){smaller(range->least, order), larger(range->most, order)};
}

/* What a vertex adds to a tree. One of n fields adds n - 2 legs. */
typedef struct {
  int legs;
  Orders orders;
} OrderStep;

enum { MOST_ORDER_STEPS = 32 };

/* Tries every combination of the `count` steps that adds `legs` more legs to a tree whose orders so
 * far are `orders`. Widens the ranges of `tight` to cover each result that `given` allows. */
static void cover_orders(const Stage *given, const OrderStep *steps, int count, int legs,
                         Orders orders, Stage *tight) {
  if (!legs && stage_allows(given, orders)) {
    for (int k = 0; k < given->tracked.count; k++)
      widen(&tight->orders[k], orders.power[k]);
    widen(&tight->weighted, orders.weighted);
  }
  for (int k = 0; k < count; k++)
    if (steps[k].legs <= legs)
      cover_orders(given, steps + k, count - k, legs - steps[k].legs,
                   orders_add(orders, steps[k].orders), tight);
}

/* Narrows the ranges of the orders to what a tree with this many legs can have. Two ways to ask for
 * the same diagrams, such as QCD=0 and QED==2 with four legs, then give equal stages. With very
 * many kinds of vertices the ranges stay as they are. */
static Stage tighten(const Model *model, const Stage *given, int legs) {
  OrderStep steps[MOST_ORDER_STEPS + 1];
  int count = 0;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    const OrderStep step = {v->fields - 2, orders_of_vertex(model, &given->tracked, v)};
    steps[count] = step;
    int known = 0;
    while (steps[known].legs != step.legs || !orders_equal(steps[known].orders, step.orders))
      known++;
    count += known == count && v->fields <= legs;
    if (count > MOST_ORDER_STEPS)
      return *given;
  }
  Stage tight = *given;
  for (int k = 0; k < given->tracked.count; k++)
    tight.orders[k] = (OrderRange){INT_MAX, INT_MIN};
  tight.weighted = (OrderRange){INT_MAX, INT_MIN};
  cover_orders(given, steps, count, legs - 2, (Orders){0}, &tight);
  return tight;
}

/* MadGraph's default is the lowest WEIGHTED, except that a process with one incoming particle keeps
 * all orders. */
Stage reaction_stage(const Model *model, const Reaction *reaction) {
  Stage stage = {.parent = reaction->particle[0],
                 .tracked = reaction->tracked,
                 .s_channels = reaction->s_channels,
                 .weighted = range_of(reaction->order[ORDER_WEIGHTED])};
  bool given = reaction->order[ORDER_WEIGHTED].given;
  for (int k = 0; k < stage.tracked.count; k++) {
    stage.orders[k] = range_of(reaction->order[k]);
    const int cap = model->orders[stage.tracked.order[k]].cap;
    stage.orders[k].most = smaller(stage.orders[k].most, cap ? cap : INT_MAX);
    given |= reaction->order[k].given;
  }
  /* As in MadGraph, a squared order alone also limits the diagrams' own order. */
  for (int kind = 0; kind < ORDER_KINDS; kind++) {
    if (!reaction->squared[kind].given)
      continue;
    given = true;
    stage.squared_slots |= 1U << kind;
    stage.squared[kind] = range_of(reaction->squared[kind]);
    OrderRange *own = kind == ORDER_WEIGHTED ? &stage.weighted : &stage.orders[kind];
    if (!reaction->order[kind].given)
      own->most = smaller(own->most, stage.squared[kind].most);
  }
  stage.lowest_only = !given && (reaction->incoming == 2 || reaction->owner != NO_REACTION);
  for (int id = -1; particle_set_next(&reaction->excluded, &id);) {
    particle_set_add(&stage.excluded, id);
    particle_set_add(&stage.excluded, model->particles[id].antiparticle);
  }
  /* Only the stages of decays are compared with each other, so the core needs no narrowing. */
  return given && reaction->owner != NO_REACTION && !stage.s_channels.alternative_count
             ? tighten(model, &stage, reaction->count)
             : stage;
}

uint64_t reaction_hash_diagrams(Arena *arena, const Interactions *interactions,
                                const Reaction *decay) {
  Process alone = {.model = interactions->model,
                   .legs = decay->count,
                   .incoming = 1,
                   .particle = {decay->particle[0]},
                   .stage_count = 1};
  for (int k = 1; k < decay->count; k++) {
    int at = k;
    for (; at > 1 && alone.particle[at - 1] > decay->particle[k]; at--)
      alone.particle[at] = alone.particle[at - 1];
    alone.particle[at] = decay->particle[k];
  }
  alone.stages[CORE_STAGE] = reaction_stage(alone.model, decay);
  alone.stages[CORE_STAGE].legs = (1U << decay->count) - 1;
  const Trees *trees = trees_find(arena, interactions, &alone);
  uint64_t hash = hash_bytes(0, &decay->s_channels.vetoed, sizeof decay->s_channels.vetoed);
  for (int k = 0; k < trees->forks.count; k++) {
    const Fork *fork = &trees->forks.at[k];
    uint64_t own = fork->interaction->couplings;
    for (int field = 0; field < fork->fields; field++)
      own = hash_pair(own, hash_pair(fork->legs[field], (uint64_t)fork->particle[field]));
    hash += own;
  }
  /* The same forks can still combine into diagrams of other orders. */
  OrderRange weighted = {INT_MAX, INT_MIN};
  for (int k = 0; k < trees->orders[CORE_STAGE].count; k++)
    widen(&weighted, trees->orders[CORE_STAGE].at[k].weighted);
  return hash_bytes(hash, &weighted, sizeof weighted);
}

/* ---- Messages */

sk_status reaction_refuse_orphan(const Reaction *decay, sk_error *error) {
  return syntax_refuse(decay->first,
                       "the process has no such outgoing particle; the decay of a decay "
                       "product goes in parentheses, as in '(t > b w+, w+ > e+ ve)'",
                       error);
}

void reaction_explain_empty(const Model *model, const char *text, const ParticleSet *named,
                            const ParticleSet *labelled, const ParameterSet *zeros,
                            sk_error *error) {
  char hint[128] = "";
  bool has_partons = false, has_scalar = false;
  for (int id = 0; id < model->particle_count; id++) {
    has_partons |= model->particles[id].role == ROLE_GLUON && particle_set_has(labelled, id);
    has_scalar |= model->particles[id].spin == SPIN_SCALAR && particle_set_has(named, id);
  }
  for (int id = 0; id < model->particle_count && has_partons; id++) {
    const Particle *particle = &model->particles[id];
    if (particle->role == ROLE_BOTTOM && particle->pdg > 0 && particle->mass != PARAMETER_NONE &&
        !particle_set_has(labelled, id))
      snprintf(hint, sizeof hint, "; p and j hold %s only if %s is 0", particle->name,
               parameter_name(model, particle->mass));
  }
  for (int id = 0; id < model->particle_count && has_scalar; id++) {
    const ParameterId yukawa = model->particles[id].yukawa_mass;
    if ((particle_set_has(named, id) || particle_set_has(labelled, id)) &&
        parameter_set_has(zeros, yukawa))
      snprintf(hint, sizeof hint, "; %s is 0, which removes that Higgs vertex",
               parameter_name(model, yukawa));
  }
  error_write(error,
              "'%s' is forbidden: it has no tree diagram in %s%s, within any orders and exclusions "
              "given%s",
              text, model->title, model->restriction, hint);
}
