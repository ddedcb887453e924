/* Each reaction is expanded by itself, as in MadGraph; then decays are handed to their parents. */
#include "process/labels.h"
#include "process/reaction.h"
#include "process/trees.h"
#include "support/bits.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/table.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 5000000 }; /* of particles and decays, which are tried one by one */

/* A reaction with explicit particles, and the decays of its products. */
typedef struct {
  int parent;
  const char *text;
  uint64_t identity; /* whatever the order of the products */
} Chain;

typedef ARRAY(Chain) Chains;
typedef ARRAY(Reaction) Reactions;

typedef struct {
  jmp_buf exhausted;
  Arena arena, scratch;
  const Interactions *interactions;
  Syntax syntax;
  Chains chains[MAX_STAGES];
  bool used[MAX_STAGES];
  int choices;
  sk_error *error;
  /* For the reaction in hand. */
  Reactions reactions;
  Table seen, crossings;
  Integers crossing_orders;
  unsigned strongest;
} Expansion;

static sk_status refuse_count(const Expansion *expansion) {
  return FAIL(expansion->error, SK_ERROR_LIMIT,
              "the process has too many subprocesses, and the limit is %d: name some of the "
              "particles",
              MAX_SUBPROCESSES);
}

static bool is_new(Expansion *expansion, Table *table, uint64_t key) {
  const int known = table->keys.count;
  return table_intern(&expansion->arena, table, &key, sizeof key) == known;
}

/* ---- Particles */

/* With a unit CKM matrix, each weak doublet keeps its number. */
static bool is_balanced(const Reaction *reaction) {
  int charge = 0;
  int numbers[PARTICLE_COUNT / PARTICLES_IN_DOUBLET] = {0};
  for (int k = 0; k < reaction->count; k++) {
    const int id = reaction->particle[k];
    const int direction = k < reaction->incoming ? 1 : -1;
    charge += direction * particles[id].charge;
    if (id >= PARTICLE_FIRST_DOUBLET)
      numbers[(id - PARTICLE_FIRST_DOUBLET) / PARTICLES_IN_DOUBLET] +=
          particles[id].spin == SPIN_COLUMN ? direction : -direction;
  }
  bool balanced = !charge;
  for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
    balanced &= !numbers[k];
  return balanced;
}

/* A bit for each power of g_s that its diagrams have, which crossing does not change. */
static unsigned strong_orders(Expansion *expansion, const Reaction *reaction) {
  uint64_t crossing = 0;
  for (int k = 0; k < reaction->count; k++) {
    const int id = reaction->particle[k];
    crossing += hash_one((uint64_t)(k < reaction->incoming ? id : particles[id].antiparticle));
  }
  const int number =
      table_intern(&expansion->arena, &expansion->crossings, &crossing, sizeof crossing);
  if (number == expansion->crossing_orders.count) {
    Process alone = {.legs = reaction->count, .incoming = reaction->incoming, .stage_count = 1};
    memcpy(alone.particle, reaction->particle, sizeof alone.particle);
    alone.stages[CORE_STAGE] = reaction_stage(reaction);
    alone.stages[CORE_STAGE].legs = (1U << reaction->count) - 1;
    const Trees *trees = trees_find(&expansion->scratch, expansion->interactions, &alone);
    PUSH(&expansion->arena, expansion->crossing_orders, (int)trees->strong_orders[CORE_STAGE]);
    arena_clear(&expansion->scratch);
  }
  return (unsigned)expansion->crossing_orders.at[number];
}

static uint64_t hash_incoming(const Reaction *reaction) {
  return hash_pair((uint64_t)reaction->particle[0],
                   (uint64_t)reaction->particle[reaction->incoming - 1]);
}

static void consider(Expansion *expansion, const Reaction *reaction) {
  if (!is_balanced(reaction) || reaction_check(reaction, NULL) != SK_OK)
    return;
  uint64_t identity = hash_incoming(reaction);
  for (int k = reaction->incoming; k < reaction->count; k++)
    identity += hash_one((uint64_t)reaction->particle[k]);
  const unsigned orders = strong_orders(expansion, reaction);
  if (!orders || orders < expansion->strongest || !is_new(expansion, &expansion->seen, identity))
    return;
  if (reaction_stage(reaction).strongest_only && orders > expansion->strongest) {
    expansion->strongest = orders;
    expansion->reactions.count = 0;
  }
  PUSH(&expansion->arena, expansion->reactions, *reaction);
}

static sk_status choose_particles(Expansion *expansion, const Reaction *written, Reaction *chosen,
                                  int place) {
  if (++expansion->choices > MOST_CHOICES)
    return refuse_count(expansion);
  if (place == written->count) {
    consider(expansion, chosen);
    return SK_OK;
  }
  unsigned choices = syntax_choices(written, place);
  for (int earlier = written->incoming; earlier < place; earlier++)
    if (syntax_choices(written, earlier) == syntax_choices(written, place))
      choices &= ~0U << chosen->particle[earlier]; /* one order of them is enough */
  for (; choices; choices &= choices - 1) {
    chosen->particle[place] = lowest_bit(choices);
    TRY(choose_particles(expansion, written, chosen, place + 1));
  }
  return SK_OK;
}

static sk_status refuse_empty(const Expansion *expansion, const Reaction *written) {
  unsigned named = 0, labelled = 0;
  for (int k = 0; k < written->count; k++)
    *(written->label[k] ? &labelled : &named) |= syntax_choices(written, k);
  if (!labelled)
    TRY(reaction_check(written, expansion->error));
  char text[PROCESS_TEXT_BYTES] = "";
  reaction_spell(written, text);
  reaction_explain_empty(text, named, labelled, expansion->interactions->zero_parameters,
                         expansion->error);
  return SK_ERROR_PROCESS;
}

static sk_status list_reactions(Expansion *expansion, const Reaction *written) {
  expansion->reactions.count = expansion->crossing_orders.count = 0;
  expansion->seen = expansion->crossings = (Table){0};
  expansion->strongest = 0;
  Reaction chosen = *written;
  memset((void *)chosen.label, 0, sizeof chosen.label);
  TRY(choose_particles(expansion, written, &chosen, 0));
  return expansion->reactions.count ? SK_OK : refuse_empty(expansion, written);
}

/* ---- Decays */

typedef struct {
  int number;
  const Reaction *reaction;
  unsigned sources[MAX_LEGS]; /* a bit for each written decay that the particle may take */
  const Chain *decay[MAX_LEGS];
} Assembly;

/* Equal particles each take their own decay if there is one for each, and else any of them. */
static unsigned sources_of(const Expansion *expansion, const Assembly *assembly, int place) {
  const Reaction *reaction = assembly->reaction;
  const int particle = reaction->particle[place];
  unsigned sources = 0;
  for (int decay = assembly->number + 1; decay < expansion->syntax.count; decay++)
    if (expansion->syntax.reactions[decay].owner == assembly->number)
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

static sk_status add_chain(Expansion *expansion, const Assembly *assembly) {
  const Reaction *reaction = assembly->reaction;
  const Stage stage = reaction_stage(reaction);
  uint64_t identity = hash_pair(hash_incoming(reaction), stage.excluded);
  identity = hash_pair(identity, 2 * stage.strong_orders + (unsigned)stage.strongest_only);
  for (int k = reaction->incoming; k < reaction->count; k++)
    identity += hash_one(assembly->decay[k] ? assembly->decay[k]->identity
                                            : (uint64_t)reaction->particle[k]);
  if (!is_new(expansion, &expansion->seen, identity))
    return SK_OK;
  Chains *chains = &expansion->chains[assembly->number];
  if (chains->count == MAX_SUBPROCESSES)
    return refuse_count(expansion);
  char own[PROCESS_TEXT_BYTES] = "";
  reaction_spell(reaction, own);
  Text text = {.arena = &expansion->arena};
  text_add(&text, "%s", own);
  for (int k = reaction->incoming; k < reaction->count; k++)
    if (assembly->decay[k])
      text_add(&text, ", (%s)", assembly->decay[k]->text);
  PUSH(&expansion->arena, *chains, (Chain){reaction->particle[0], text.data, identity});
  return SK_OK;
}

static sk_status choose_decays(Expansion *expansion, Assembly *assembly, int place) {
  if (++expansion->choices > MOST_CHOICES)
    return refuse_count(expansion);
  if (place == assembly->reaction->count)
    return add_chain(expansion, assembly);
  if (!assembly->sources[place])
    return choose_decays(expansion, assembly, place + 1);
  for (unsigned rest = assembly->sources[place]; rest; rest &= rest - 1) {
    const Chains chains = expansion->chains[lowest_bit(rest)];
    expansion->used[lowest_bit(rest)] = true;
    for (int k = 0; k < chains.count; k++)
      if (chains.at[k].parent == assembly->reaction->particle[place]) {
        assembly->decay[place] = &chains.at[k];
        TRY(choose_decays(expansion, assembly, place + 1));
      }
  }
  return SK_OK;
}

/* Those of its decays must be listed. */
static sk_status list_chains(Expansion *expansion, int number) {
  TRY(list_reactions(expansion, &expansion->syntax.reactions[number]));
  expansion->seen = (Table){0};
  for (int k = 0; k < expansion->reactions.count; k++) {
    const Reaction *reaction = &expansion->reactions.at[k];
    Assembly assembly = {.number = number, .reaction = reaction};
    for (int place = reaction->incoming; place < reaction->count; place++)
      assembly.sources[place] = sources_of(expansion, &assembly, place);
    TRY(choose_decays(expansion, &assembly, reaction->incoming));
  }
  return SK_OK;
}

static sk_status expand(Expansion *expansion, uint32_t zero_parameters, Processes *processes) {
  sk_error *error = expansion->error;
  if (setjmp(expansion->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while listing the subprocesses");
  expansion->interactions = interactions_create(&expansion->arena, zero_parameters);
  for (int number = expansion->syntax.count - 1; number >= 0; number--)
    TRY(list_chains(expansion, number));
  for (int number = 1; number < expansion->syntax.count; number++)
    if (!expansion->used[number])
      return reaction_refuse_orphan(&expansion->syntax.reactions[number], error);
  const Chains chains = expansion->chains[0];
  processes->at = calloc((size_t)chains.count, sizeof *processes->at);
  if (!processes->at)
    longjmp(expansion->exhausted, 1);
  for (; processes->count < chains.count; processes->count++)
    TRY(process_read(chains.at[processes->count].text, true, &processes->at[processes->count],
                     error));
  return SK_OK;
}

sk_status labels_expand(const char *text, const Labels *labels, uint32_t zero_parameters,
                        Processes *processes, sk_error *error) {
  *processes = (Processes){0};
  Expansion expansion = {.error = error};
  TRY(syntax_read(text, labels, &expansion.syntax, error));
  expansion.arena.exhausted = expansion.scratch.exhausted = &expansion.exhausted;
  const sk_status status = expand(&expansion, zero_parameters, processes);
  arena_clear(&expansion.arena);
  arena_clear(&expansion.scratch);
  if (status != SK_OK) {
    free(processes->at);
    *processes = (Processes){0};
  }
  return status;
}
