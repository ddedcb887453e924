/* Expands labels as MadGraph does. Each reaction is expanded by itself, innermost decays first,
 * into the choices of particles that have diagrams. Each choice is then combined with every decay
 * of its products. For example,
 *
 *   e+ e- > z h, z > l+ l-
 *
 * has one choice for the core and two for the decay, since z > e+ mu- has no diagram. That makes
 * two subprocesses. Each is written out as a string without labels, and parsed like any other
 * process. */
#include "process/subprocesses.h"

#include "process/default_orders.h"
#include "process/reaction.h"
#include "process/trees.h"
#include "support/bits.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/table.h"
#include "support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 5000000 }; /* of particles and decays that are tried in all */
enum { NO_DIAGRAM = INT_MAX };

/* A reaction with explicit particles, and the decays of its products. */
typedef struct {
  int parent;
  const char *text;
  uint64_t identity; /* a hash that ignores the order of the products */
  int legs;
  const ParticleSet *choices; /* as in Processes */
} DecayChain;

typedef ARRAY(DecayChain) DecayChains;
typedef ARRAY(Reaction) Reactions;

typedef struct {
  jmp_buf exhausted;
  Arena arena, scratch;
  const Model *model;
  const Interactions *interactions;
  Syntax syntax;
  DecayChains chains[MAX_STAGES];
  bool used[MAX_STAGES];
  int choices;
  sk_error *error;
  /* The rest describes the reaction that is being expanded. */
  Reactions reactions;
  Table seen, crossings;
  Integers crossing_orders;
  int lowest; /* the WEIGHTED of the choices so far, if only the lowest is kept */
  /* All up to `limit` count as the lowest; see default_orders.h. */
  OrderSearch search;
  int limit;
} LabelExpansion;

static sk_status refuse_count(const LabelExpansion *expansion) {
  return FAIL(expansion->error, SK_ERROR_LIMIT,
              "the process has too many subprocesses, and the limit is %d: name some of the "
              "particles",
              MAX_SUBPROCESSES);
}

static bool is_new(LabelExpansion *expansion, Table *table, uint64_t key) {
  const int known = table->keys.count;
  return table_intern(&expansion->arena, table, &key, sizeof key) == known;
}

/* ---- Particles */

static uint64_t hash_leg(const Reaction *reaction, int place) {
  return (uint64_t)reaction->particle[place] +
         (uint64_t)reaction->helicities[place] * MAX_PARTICLES;
}

static uint64_t hash_incoming(const Reaction *reaction) {
  return hash_pair(hash_leg(reaction, 0), hash_leg(reaction, reaction->incoming - 1));
}

/* Returns the lowest WEIGHTED of the reaction's diagrams, or NO_DIAGRAM. Crossing does not change
 * it, so it is computed once for all crossings of the same particles. */
static int lowest_order(LabelExpansion *expansion, const Reaction *reaction) {
  const Model *model = expansion->model;
  /* Which propagators are s-channels does depend on the crossing. */
  uint64_t crossing =
      s_channels_select_diagrams(&reaction->s_channels) ? hash_incoming(reaction) : 0;
  for (int k = 0; k < reaction->count; k++) {
    const int id = reaction->particle[k];
    crossing +=
        hash_one((uint64_t)(k < reaction->incoming ? id : model->particles[id].antiparticle));
  }
  const int number =
      table_intern(&expansion->arena, &expansion->crossings, &crossing, sizeof crossing);
  if (number == expansion->crossing_orders.count) {
    Process alone = {
        .model = model, .legs = reaction->count, .incoming = reaction->incoming, .stage_count = 1};
    memcpy(alone.particle, reaction->particle, sizeof alone.particle);
    alone.stages[CORE_STAGE] = reaction_stage(model, reaction);
    alone.stages[CORE_STAGE].legs = (1U << reaction->count) - 1;
    const Trees *trees = trees_find(&expansion->scratch, expansion->interactions, &alone);
    PUSH(&expansion->arena, expansion->crossing_orders,
         trees->forks.count ? trees_lowest_order(trees, CORE_STAGE) : NO_DIAGRAM);
    arena_clear(&expansion->scratch);
  }
  return expansion->crossing_orders.at[number];
}

/* Keeps a choice of particles if it is new and has diagrams. Without explicit orders, a choice of a
 * lower order displaces all earlier ones. */
static void consider(LabelExpansion *expansion, const Reaction *reaction) {
  if (reaction_broken_charge(expansion->model, reaction) >= 0 ||
      reaction_check(expansion->model, reaction, NULL) != SK_OK)
    return;
  uint64_t identity = hash_incoming(reaction);
  for (int k = reaction->incoming; k < reaction->count; k++)
    identity += hash_one(hash_leg(reaction, k));
  const int order = larger(lowest_order(expansion, reaction), expansion->limit);
  if (order == NO_DIAGRAM || order > expansion->lowest ||
      !is_new(expansion, &expansion->seen, identity))
    return;
  if (order < expansion->lowest && reaction_stage(expansion->model, reaction).lowest_only) {
    expansion->lowest = order;
    expansion->reactions.count = 0;
  }
  PUSH(&expansion->arena, expansion->reactions, *reaction);
}

/* MadGraph's search ends as soon as any choice of particles has a diagram. */
static void lower_limit(LabelExpansion *expansion, const Reaction *reaction) {
  if (expansion->limit == expansion->search.first ||
      reaction_broken_charge(expansion->model, reaction) >= 0)
    return;
  expansion->search.last = expansion->limit =
      default_limit(&expansion->scratch, expansion->interactions, &expansion->search, reaction);
  arena_clear(&expansion->scratch);
}

/* A subprocess is read again by itself, so it must state the common limit unless neither that nor
 * its own would matter. */
static void state_limit(LabelExpansion *expansion, Reaction *reaction) {
  Arena *scratch = &expansion->scratch;
  const OrderSearch own = default_search(expansion->model, reaction);
  const int limit = default_limit(scratch, expansion->interactions, &own, reaction);
  if (default_limit_matters(scratch, expansion->interactions, reaction,
                            larger(limit, expansion->lowest)))
    reaction->order[ORDER_WEIGHTED] = (OrderBound){true, 0, expansion->lowest};
  arena_clear(scratch);
}

/* Whether a label would give a decay its own parent as a product, as in w+ > w+ a for "w+ > all
 * all". That is radiation and no decay. */
static bool repeats_parent(const Reaction *written, const Reaction *chosen, int place) {
  return written->incoming == 1 && place > 0 && written->label[place] &&
         chosen->particle[place] == chosen->particle[0];
}

/* Whether two incoming particles cannot merge into `id`, whatever the card's masses are. */
static bool is_too_light(const LabelExpansion *expansion, const Reaction *chosen, int id) {
  const Particle *particles = expansion->model->particles;
  const ParameterId mass = particles[id].mass;
  return mass == PARAMETER_NONE || parameter_set_has(&expansion->interactions->zeros, mass) ||
         mass == particles[chosen->particle[0]].mass || mass == particles[chosen->particle[1]].mass;
}

/* A lone product's label loses the particles that cannot be made, such as the gluon of "p p > all",
 * whose low order would displace all others. If none can be made, a later check names the cause. */
static ParticleSet open_choices(const LabelExpansion *expansion, const Reaction *written,
                                const Reaction *chosen, int place) {
  const ParticleSet all = syntax_choices(written, place);
  ParticleSet open = {0};
  for (int id = -1;
       written->count == 3 && written->incoming == 2 && place == 2 && particle_set_next(&all, &id);)
    if (!is_too_light(expansion, chosen, id))
      particle_set_add(&open, id);
  return particle_set_is_empty(&open) ? all : open;
}

static sk_status choose_particles(LabelExpansion *expansion, const Reaction *written,
                                  Reaction *chosen, int place,
                                  void (*visit)(LabelExpansion *, const Reaction *)) {
  if (++expansion->choices > MOST_CHOICES)
    return refuse_count(expansion);
  if (place == written->count) {
    visit(expansion, chosen);
    return SK_OK;
  }
  const ParticleSet choices = open_choices(expansion, written, chosen, place);
  /* Outgoing particles from the same label are chosen in ascending order, so that j j gives u d but
   * not also d u. */
  int least = 0;
  for (int earlier = written->incoming; earlier < place; earlier++) {
    const ParticleSet others = syntax_choices(written, earlier);
    if (particle_set_equal(&others, &choices) &&
        written->helicities[earlier] == written->helicities[place])
      least = larger(least, chosen->particle[earlier]);
  }
  for (int particle = least - 1; particle_set_next(&choices, &particle);) {
    chosen->particle[place] = particle;
    if (!repeats_parent(written, chosen, place))
      TRY(choose_particles(expansion, written, chosen, place + 1, visit));
  }
  return SK_OK;
}

static sk_status refuse_empty(const LabelExpansion *expansion, const Reaction *written) {
  const Model *model = expansion->model;
  ParticleSet named = {0}, labelled = {0};
  for (int k = 0; k < written->count; k++) {
    const ParticleSet choices = syntax_choices(written, k);
    particle_set_add_all(written->label[k] ? &labelled : &named, &choices);
  }
  if (particle_set_is_empty(&labelled))
    TRY(reaction_check(model, written, expansion->error));
  char text[PROCESS_TEXT_BYTES] = "";
  reaction_spell(model, written, text);
  reaction_explain_empty(model, text, &named, &labelled, &expansion->interactions->zeros,
                         expansion->error);
  return SK_ERROR_PROCESS;
}

static sk_status list_reactions(LabelExpansion *expansion, const Reaction *written) {
  TRY(reaction_check_overlap(expansion->model, written, expansion->error));
  expansion->reactions.count = expansion->crossing_orders.count = 0;
  expansion->seen = expansion->crossings = (Table){0};
  expansion->lowest = NO_DIAGRAM;
  Reaction chosen = *written;
  memset((void *)chosen.label, 0, sizeof chosen.label);
  const bool is_searched = default_needs_search(expansion->model, written);
  expansion->limit = INT_MIN;
  if (is_searched) {
    expansion->search = default_search(expansion->model, written);
    expansion->limit = expansion->search.last;
    TRY(choose_particles(expansion, written, &chosen, 0, lower_limit));
  }
  TRY(choose_particles(expansion, written, &chosen, 0, consider));
  for (int k = 0; k < expansion->reactions.count && is_searched; k++)
    state_limit(expansion, &expansion->reactions.at[k]);
  return expansion->reactions.count ? SK_OK : refuse_empty(expansion, written);
}

/* ---- Decays */

typedef struct {
  int number;
  const Reaction *reaction;
  uint64_t diagrams;          /* a hash of a decay's, so that two spellings of it count once */
  unsigned sources[MAX_LEGS]; /* a bit for each written decay that the particle may take */
  const DecayChain *decay[MAX_LEGS];
} DecayChoice;

/* Returns a bit for each written decay that the particle at `place` may take. If the string has as
 * many decays for it as there are identical particles, each takes its own in turn. Otherwise each
 * may take any of them. */
static unsigned sources_of(const LabelExpansion *expansion, const DecayChoice *choice, int place) {
  const Reaction *reaction = choice->reaction;
  const int particle = reaction->particle[place];
  unsigned sources = 0;
  for (int decay = choice->number + 1; decay < expansion->syntax.count; decay++)
    if (expansion->syntax.reactions[decay].owner == choice->number)
      for (int k = 0; k < expansion->chains[decay].count; k++)
        sources |= (unsigned)(expansion->chains[decay].at[k].parent == particle) << decay;
  unsigned copies = 0;
  for (int k = reaction->incoming; k < reaction->count; k++)
    if (reaction->particle[k] == particle)
      copies |= 1U << k;
  if (bit_count(copies) != bit_count(sources))
    return sources;
  for (; lowest_bit(copies) != place; copies &= copies - 1)
    sources &= sources - 1;
  return 1U << lowest_bit(sources);
}

static void list_choices(LabelExpansion *expansion, const DecayChoice *choice, DecayChain *chain) {
  ARRAY(ParticleSet) choices = {0};
  for (int k = 0; k < choice->reaction->count; k++) {
    const DecayChain *decay = choice->decay[k];
    if (!decay)
      PUSH(&expansion->arena, choices,
           syntax_choices(&expansion->syntax.reactions[choice->number], k));
    for (int leg = 1; decay && leg < decay->legs; leg++)
      PUSH(&expansion->arena, choices, decay->choices[leg]);
  }
  chain->legs = choices.count;
  chain->choices = choices.at;
}

static sk_status add_chain(LabelExpansion *expansion, const DecayChoice *choice) {
  const Reaction *reaction = choice->reaction;
  uint64_t identity = hash_pair(hash_incoming(reaction), choice->diagrams);
  for (int k = reaction->incoming; k < reaction->count; k++)
    identity += hash_one(choice->decay[k] ? choice->decay[k]->identity + reaction->helicities[k]
                                          : hash_leg(reaction, k));
  if (!is_new(expansion, &expansion->seen, identity))
    return SK_OK;
  DecayChains *chains = &expansion->chains[choice->number];
  if (chains->count == MAX_SUBPROCESSES)
    return refuse_count(expansion);
  char own[PROCESS_TEXT_BYTES] = "";
  reaction_spell(expansion->model, reaction, own);
  Text text = {.arena = &expansion->arena};
  text_add(&text, "%s", own);
  for (int k = reaction->incoming; k < reaction->count; k++)
    if (choice->decay[k])
      text_add(&text, ", (%s)", choice->decay[k]->text);
  DecayChain chain = {.parent = reaction->particle[0], .text = text.data, .identity = identity};
  list_choices(expansion, choice, &chain);
  PUSH(&expansion->arena, *chains, chain);
  return SK_OK;
}

static sk_status choose_decays(LabelExpansion *expansion, DecayChoice *choice, int place) {
  if (++expansion->choices > MOST_CHOICES)
    return refuse_count(expansion);
  if (place == choice->reaction->count)
    return add_chain(expansion, choice);
  if (!choice->sources[place])
    return choose_decays(expansion, choice, place + 1);
  for (unsigned rest = choice->sources[place]; rest; rest &= rest - 1) {
    const DecayChains chains = expansion->chains[lowest_bit(rest)];
    expansion->used[lowest_bit(rest)] = true;
    for (int k = 0; k < chains.count; k++)
      if (chains.at[k].parent == choice->reaction->particle[place]) {
        choice->decay[place] = &chains.at[k];
        TRY(choose_decays(expansion, choice, place + 1));
      }
  }
  return SK_OK;
}

/* Lists the decay chains that start with reaction `number`. The chains of its decays must have been
 * listed already. */
static sk_status list_chains(LabelExpansion *expansion, int number) {
  TRY(list_reactions(expansion, &expansion->syntax.reactions[number]));
  expansion->seen = (Table){0};
  for (int k = 0; k < expansion->reactions.count; k++) {
    const Reaction *reaction = &expansion->reactions.at[k];
    DecayChoice choice = {.number = number, .reaction = reaction};
    if (number)
      choice.diagrams =
          reaction_hash_diagrams(&expansion->scratch, expansion->interactions, reaction);
    arena_clear(&expansion->scratch);
    for (int place = reaction->incoming; place < reaction->count; place++)
      choice.sources[place] = sources_of(expansion, &choice, place);
    TRY(choose_decays(expansion, &choice, reaction->incoming));
  }
  return SK_OK;
}

static sk_status expand(LabelExpansion *expansion, const ParameterSet *zeros,
                        Processes *processes) {
  sk_error *error = expansion->error;
  if (setjmp(expansion->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while listing the subprocesses");
  int legs = 0;
  for (int number = 0; number < expansion->syntax.count; number++)
    legs = larger(legs, expansion->syntax.reactions[number].count);
  expansion->interactions = interactions_create(&expansion->arena, expansion->model, zeros, legs);
  for (int number = expansion->syntax.count - 1; number >= 0; number--)
    TRY(list_chains(expansion, number));
  for (int number = 1; number < expansion->syntax.count; number++)
    if (!expansion->used[number])
      return reaction_refuse_orphan(&expansion->syntax.reactions[number], error);
  const DecayChains chains = expansion->chains[0];
  processes->at = calloc((size_t)chains.count, sizeof *processes->at);
  if (!processes->at)
    longjmp(expansion->exhausted, 1);
  for (; processes->count < chains.count; processes->count++) {
    const DecayChain *chain = &chains.at[processes->count];
    TRY(process_read(expansion->model, chain->text, true, &processes->at[processes->count], error));
    for (int leg = 0; leg < chain->legs; leg++)
      particle_set_add_all(&processes->choices[leg], &chain->choices[leg]);
  }
  return SK_OK;
}

sk_status subprocesses_list(const Model *model, const char *text, const Labels *labels,
                            const ParameterSet *zeros, Processes *processes, sk_error *error) {
  *processes = (Processes){0};
  LabelExpansion expansion = {.model = model, .error = error};
  TRY(syntax_read(model, text, labels, &expansion.syntax, error));
  expansion.arena.exhausted = expansion.scratch.exhausted = &expansion.exhausted;
  const sk_status status = expand(&expansion, zeros, processes);
  arena_clear(&expansion.arena);
  arena_clear(&expansion.scratch);
  if (status != SK_OK) {
    free(processes->at);
    *processes = (Processes){0};
  }
  return status;
}
