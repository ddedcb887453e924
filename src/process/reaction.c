/* Prints and checks one reaction, and turns its orders and exclusions into a Stage. */
#include "process/reaction.h"

#include "support/error.h"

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

void reaction_spell(const Model *model, const Reaction *reaction, char *text) {
  for (int k = 0; k < reaction->count; k++) {
    const char *before = k == reaction->incoming ? " > " : " ";
    const Label *label = reaction->label[k];
    spell(text, "%s%s", k ? before : "",
          label ? label->name : model->particles[reaction->particle[k]].name);
  }
  spell(text, "%s", particle_set_is_empty(&reaction->excluded) ? "" : " /");
  for (int id = -1; particle_set_next(&reaction->excluded, &id);)
    spell(text, " %s", model->particles[id].name);
  for (int kind = 0; kind < ORDER_KINDS; kind++) {
    const char *name = syntax_order_name(model, kind);
    const OrderBound bound = reaction->order[kind];
    if (bound.given && !bound.least)
      spell(text, " %s<=%d", name, bound.most);
    else if (bound.given && bound.least == bound.most)
      spell(text, " %s==%d", name, bound.most);
    else if (bound.given)
      spell(text, " %s>%d", name, bound.least - 1);
  }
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

/* ---- Orders */

static OrderRange range_of(OrderBound bound) {
  return bound.given ? (OrderRange){bound.least ? bound.least : INT_MIN, bound.most}
                     : (OrderRange){INT_MIN, INT_MAX};
}

static void widen(OrderRange *range, int order) {
  *range = (OrderRange){smaller(range->least, order), larger(range->most, order)};
}

/* Whether an earlier vertex of the model adds the same legs and orders to a tree. */
static bool repeats_orders(const Model *model, const Vertex *vertex) {
  for (const Vertex *other = vertex; other-- > model->vertices;)
    if (other->fields == vertex->fields && orders_equal(other->orders, vertex->orders))
      return true;
  return false;
}

/* Tries every combination of vertices, from `first` on, that adds `legs` more legs to a tree whose
 * orders so far are `orders`. A vertex of n fields adds n - 2 legs. Widens the ranges of `tight` to
 * cover each resulting order that `given` allows. */
static void cover_orders(const Model *model, const Stage *given, const Vertex *first, int legs,
                         Orders orders, Stage *tight) {
  if (!legs && stage_allows(model, given, orders)) {
    for (int k = 0; k < model->order_count; k++)
      widen(&tight->orders[k], orders.power[k]);
    widen(&tight->weighted, model_weighted_order(model, orders));
  }
  for (const Vertex *v = first; legs && v < model->vertices + model->vertex_count; v++)
    if (v->fields - 2 <= legs && !repeats_orders(model, v))
      cover_orders(model, given, v, legs - (v->fields - 2), orders_add(orders, v->orders), tight);
}

/* Narrows the ranges of the orders to what a tree with this many legs can have. Two ways to ask for
 * the same diagrams, such as QCD=0 and QED==2 with four legs, then give equal stages. */
static Stage tighten(const Model *model, const Stage *given, int legs) {
  Stage tight = *given;
  for (int k = 0; k < model->order_count; k++)
    tight.orders[k] = (OrderRange){INT_MAX, INT_MIN};
  tight.weighted = (OrderRange){INT_MAX, INT_MIN};
  cover_orders(model, given, model->vertices, legs - 2, (Orders){0}, &tight);
  return tight;
}

/* MadGraph's default is the lowest WEIGHTED, except that a process with one incoming particle keeps
 * all orders. */
Stage reaction_stage(const Model *model, const Reaction *reaction) {
  Stage stage = {.parent = reaction->particle[0],
                 .weighted = range_of(reaction->order[ORDER_WEIGHTED])};
  bool given = reaction->order[ORDER_WEIGHTED].given;
  for (int k = 0; k < model->order_count; k++) {
    stage.orders[k] = range_of(reaction->order[k]);
    given |= reaction->order[k].given;
  }
  stage.lowest_only = !given && (reaction->incoming == 2 || reaction->owner != NO_REACTION);
  for (int id = -1; particle_set_next(&reaction->excluded, &id);) {
    particle_set_add(&stage.excluded, id);
    particle_set_add(&stage.excluded, model->particles[id].antiparticle);
  }
  /* Only the stages of decays are compared with each other, so the core needs no narrowing. */
  return given && reaction->owner != NO_REACTION ? tighten(model, &stage, reaction->count) : stage;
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
