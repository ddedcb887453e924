#include "reweight/match.h"

#include "process/reaction.h"
#include "support/bits.h"
#include "support/error.h"

#include <string.h>

enum { MOST_STEPS = 1 << 20, MOST_WAYS = 1024, NO_BRANCH = -1 };

/* ---- Spelling */

typedef struct {
  const Way *way;
  const Flavours *flavours;
  Twins swapped;
  Syntax syntax;
  SpeltWay spelt;
  int legs;
} Speller;

static int alias(const Speller *speller, int particle) {
  const Particle *own = &speller->syntax.model->particles[particle];
  const bool swapped = own->colours > 1 ? speller->swapped.quarks : speller->swapped.leptons;
  return swapped ? own->counterpart : particle;
}

/* An external leg, or a particle that decays. */
typedef struct {
  int particle, first_leg, branch;
} Product;

static void insert_product(Product *products, int *count, Product product) {
  int at = (*count)++;
  for (; at && products[at - 1].particle > product.particle; at--)
    products[at] = products[at - 1];
  products[at] = product;
}

static int list_products(const Speller *speller, int branch, Product *products) {
  const Way *way = speller->way;
  int count = 0;
  for (int leg = speller->flavours->incoming; leg < speller->flavours->legs; leg++) {
    if (way->branch_of[leg] == branch)
      insert_product(products, &count,
                     (Product){alias(speller, speller->flavours->particle[leg]), leg, NO_BRANCH});
    for (int k = 1; k < way->count; k++)
      if (way->branches[k].owner == branch && lowest_bit(way->branches[k].legs) == leg)
        insert_product(products, &count,
                       (Product){alias(speller, way->branches[k].parent), leg, k});
  }
  return count;
}

/* `reaction` comes with its owner and its incoming particles. */
static void add_reaction(Speller *speller, int branch, Reaction reaction) {
  const Reaction *pattern = speller->way->branches[branch].reaction;
  memcpy(reaction.order, pattern->order, sizeof reaction.order);
  for (int id = -1; particle_set_next(&pattern->excluded, &id);)
    particle_set_add(&reaction.excluded, alias(speller, id));
  Product products[MAX_LEGS];
  const int count = list_products(speller, branch, products);
  const int number = speller->syntax.count++;
  reaction.count = reaction.incoming;
  for (int k = 0; k < count; k++) {
    reaction.particle[reaction.count++] = products[k].particle;
    if (products[k].branch == NO_BRANCH)
      speller->spelt.leg[speller->legs++] = products[k].first_leg;
    else
      add_reaction(speller, products[k].branch,
                   (Reaction){.owner = number, .incoming = 1, .particle = {products[k].particle}});
  }
  speller->syntax.reactions[number] = reaction;
}

static void spell(Speller *speller) {
  Product beams[2];
  Reaction core = {.owner = NO_REACTION};
  for (int leg = 0; leg < speller->flavours->incoming; leg++)
    insert_product(beams, &core.incoming,
                   (Product){alias(speller, speller->flavours->particle[leg]), leg, NO_BRANCH});
  for (int k = 0; k < core.incoming; k++) {
    core.particle[k] = beams[k].particle;
    speller->spelt.leg[speller->legs++] = beams[k].first_leg;
  }
  add_reaction(speller, CORE_STAGE, core);
  reaction_spell_chain(&speller->syntax, 0, speller->spelt.text);
}

SpeltWay way_spell(const Model *model, const Way *way, const Flavours *flavours, Twins twins) {
  SpeltWay first = {0};
  for (int quarks = 0; quarks <= (int)twins.quarks; quarks++)
    for (int leptons = 0; leptons <= (int)twins.leptons; leptons++) {
      Speller speller = {.way = way, .flavours = flavours, .swapped = {quarks, leptons}, .syntax.model = model};
      spell(&speller);
      if (!*first.text || strcmp(speller.spelt.text, first.text) < 0)
        first = speller.spelt;
    }
  return first;
}

/* ---- Searching: each place of a reaction in turn takes a leg, or opens a decay. */

typedef struct {
  Arena *arena;
  const Model *model;
  const Flavours *flavours;
  Ways *ways;
  ARRAY(SpeltWay) spellings;
  int steps;
} Search;

typedef struct {
  Way way;
  int filled[MAX_STAGES]; /* places of each branch */
  unsigned free_legs;
} Attempt;

static void record(Search *search, const Way *way) {
  const SpeltWay spelt = way_spell(search->model, way, search->flavours, (Twins){0});
  for (int k = 0; k < search->spellings.count; k++)
    if (strcmp(spelt.text, search->spellings.at[k].text) == 0 &&
        memcmp(spelt.leg, search->spellings.at[k].leg, sizeof spelt.leg) == 0)
      return;
  PUSH(search->arena, search->spellings, spelt);
  PUSH(search->arena, *search->ways, *way);
}

static bool conserves_charge(const Search *search, const Branch *branch) {
  const Particle *particles = search->model->particles;
  int charge = particles[branch->parent].charges[ELECTRIC_CHARGE];
  for (unsigned rest = branch->legs; rest; rest &= rest - 1)
    charge -= particles[search->flavours->particle[lowest_bit(rest)]].charges[ELECTRIC_CHARGE];
  return charge == 0;
}

static void extend(Search *search, Attempt attempt, int current);

static void leave_branch(Search *search, Attempt *attempt, int current) {
  const Branch *branch = &attempt->way.branches[current];
  if (current == CORE_STAGE) {
    if (!attempt->free_legs)
      record(search, &attempt->way);
  } else if (conserves_charge(search, branch)) {
    attempt->way.branches[branch->owner].legs |= branch->legs;
    extend(search, *attempt, branch->owner);
  }
}

static void extend(Search *search, Attempt attempt, int current) {
  if (++search->steps > MOST_STEPS || search->ways->count > MOST_WAYS)
    return;
  const ProcessLine *line = attempt.way.line;
  const Reaction *reaction = attempt.way.branches[current].reaction;
  if (attempt.filled[current] == reaction->count) {
    leave_branch(search, &attempt, current);
    return;
  }
  const int number = (int)(reaction - line->syntax.reactions);
  const ParticleSet set = syntax_choices(reaction, attempt.filled[current]++);
  ParticleSet stable = set;
  for (int decay = number + 1; decay < line->syntax.count; decay++) {
    const Reaction *option = &line->syntax.reactions[decay];
    if (option->owner != number)
      continue;
    ParticleSet parents = syntax_choices(option, 0);
    particle_set_remove_all(&stable, &parents);
    particle_set_keep(&parents, &set);
    for (int parent = -1; attempt.way.count < MAX_STAGES && particle_set_next(&parents, &parent);) {
      Attempt next = attempt;
      const int opened = next.way.count++;
      next.way.branches[opened] = (Branch){option, current, parent, 0};
      next.filled[opened] = 1;
      extend(search, next, opened);
    }
  }
  for (unsigned rest = attempt.free_legs; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest);
    if (!particle_set_has(&stable, search->flavours->particle[leg]))
      continue;
    Attempt next = attempt;
    next.free_legs &= ~(1U << leg);
    next.way.branches[current].legs |= 1U << leg;
    next.way.branch_of[leg] = current;
    extend(search, next, current);
  }
}

static void search_line(Search *search, const ProcessLine *line) {
  const Flavours *flavours = search->flavours;
  const Reaction *core = &line->syntax.reactions[0];
  const int last = flavours->incoming - 1;
  const ParticleSet sets[2] = {syntax_choices(core, 0), syntax_choices(core, core->incoming - 1)};
  const int *particle = flavours->particle;
  if (core->incoming != flavours->incoming ||
      !((particle_set_has(&sets[0], particle[0]) && particle_set_has(&sets[1], particle[last])) ||
        (particle_set_has(&sets[0], particle[last]) && particle_set_has(&sets[1], particle[0]))))
    return;
  extend(search,
         (Attempt){.way = {line, 1, {{core, NO_REACTION, NO_PARTICLE, 0}}, {0}},
                   .filled = {core->incoming},
                   .free_legs = (1U << flavours->legs) - (1U << flavours->incoming)},
         CORE_STAGE);
}

sk_status ways_find(Arena *arena, const Model *model, const Banner *banner, const Flavours *flavours, int process,
                    Ways *ways, sk_error *error) {
  *ways = (Ways){0};
  if (!banner->lines.count) {
    static const ProcessLine plain;
    const unsigned outgoing = (1U << flavours->legs) - (1U << flavours->incoming);
    PUSH(arena, *ways,
         (Way){&plain, .count = 1,
               .branches = {{plain.syntax.reactions, NO_REACTION, NO_PARTICLE, outgoing}}});
    return SK_OK;
  }
  Search search = {.arena = arena, .model = model, .flavours = flavours, .ways = ways};
  for (int own = 1; own >= 0 && !ways->count; own--)
    for (int k = 0; k < banner->lines.count; k++)
      if ((banner->lines.at[k].number == process) == own)
        search_line(&search, &banner->lines.at[k]);
  if (search.steps > MOST_STEPS || ways->count > MOST_WAYS)
    return FAIL(error, SK_ERROR_LIMIT, "its particles fit the decay chains in too many ways");
  return SK_OK;
}
