#include "model/card_extras.h"

#include "process/trees.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ", "

enum { HEAVIEST_LIGHT_QUARK = 3, BOTTOM = 5 }; /* PDG codes */

/* In GeV, and above the Standard Model's values, which are lost beside the b quark's. */
static const double harmless_yukawa_mass = 0.15;

/* ---- Finding them */

/* An entry that cannot be read may be anything. */
static bool differs(const CardEntry *entry, double value) {
  return entry->kind != ENTRY_MISSING && (entry->kind != ENTRY_NUMBER || entry->value != value);
}

static unsigned matrix_effects(const CardEntry *entries) {
  unsigned effects = 0;
  for (int row = 1; row < MATRIX_STRIDE; row++)
    for (int column = 1; column < MATRIX_STRIDE; column++)
      if (differs(&entries[row * MATRIX_STRIDE + column], row == column))
        effects |= row == 3 && column == 3   ? EXTRA_VTB
                   : row == 3 || column == 3 ? EXTRA_LIGHT_MIXING | EXTRA_HEAVY_MIXING
                                             : EXTRA_LIGHT_MIXING;
  return effects;
}

static unsigned mixing_effects(const CardEntry *entries, CardBlock block) {
  if (block >= BLOCK_MGCKM)
    return matrix_effects(entries);
  const unsigned cabibbo = differs(&entries[1], 0) ? EXTRA_LIGHT_MIXING : 0;
  /* Wolfenstein's A counts only times powers of lambda, and MadGraph's form of it has V_tb = 1. */
  if (block == BLOCK_WOLFENSTEIN)
    return cabibbo && differs(&entries[2], 0) ? cabibbo | EXTRA_HEAVY_MIXING : cabibbo;
  if (block == BLOCK_VCKMIN && (differs(&entries[2], 0) || differs(&entries[3], 0)))
    return EXTRA_LIGHT_MIXING | EXTRA_HEAVY_MIXING | EXTRA_VTB;
  return cabibbo;
}

static void add_extra(Card *card, const char *name, unsigned effects) {
  CardExtra *extra = &card->extras[card->extra_count++];
  snprintf(extra->block, sizeof extra->block, "%s", name);
  extra->effects = effects;
}

static bool is_listed(const char *list, const char *name) {
  for (size_t length; *(list += strspn(list, SEPARATORS)); list += length) {
    length = strcspn(list, SEPARATORS);
    if (length == strlen(name) && strncasecmp(list, name, length) == 0)
      return true;
  }
  return false;
}

/* The blocks that have one of the effects and are not ignored, with commas between them. */
static IgnoredBlocks list_blocks(const Card *card, const char *ignored, unsigned effects) {
  IgnoredBlocks list = {""};
  char *end = list.names;
  for (const CardExtra *extra = card->extras; extra < card->extras + card->extra_count; extra++)
    if ((extra->effects & effects) && !is_listed(ignored, extra->block))
      end = stpcpy(stpcpy(end, *list.names ? "," : ""), extra->block);
  return list;
}

void card_extras_find(const CardEntries *entries, Card *card) {
  for (int k = 0; k < entries->unknown_count; k++)
    add_extra(card, entries->unknown[k], EXTRA_COUPLINGS);
  for (CardBlock block = BLOCK_WOLFENSTEIN; block < BLOCK_COUNT; block++) {
    const unsigned effects = mixing_effects(entries->at[block], block);
    if (effects)
      add_extra(card, card_block_name(block), effects);
  }
  for (int quark = 1; quark <= HEAVIEST_LIGHT_QUARK; quark++)
    if (fabs(entries->at[BLOCK_YUKAWA][quark].value) > harmless_yukawa_mass)
      card->light_yukawa = quark;
  if (card->extra_count)
    snprintf(card->extras_warning, sizeof card->extras_warning,
             "%s: the model, which is the Standard Model with a unit CKM matrix, lacks what Block "
             "%.200s sets; a job that this could change is refused",
             card->name, list_blocks(card, "", ~0U).names);
}

sk_status card_extras_ignore(IgnoredBlocks *ignored, const char *names, sk_error *error) {
  for (CardBlock block = 0; block <= BLOCK_DECAY; block++)
    if (is_listed(names, card_block_name(block)))
      return FAIL(error, SK_ERROR_ARGUMENT, "%s holds the model's inputs, and cannot be ignored",
                  card_block_title(block));
  const size_t used = strlen(ignored->names), room = sizeof ignored->names - used;
  if ((size_t)snprintf(ignored->names + used, room, ",%s", names) >= room)
    return FAIL(error, SK_ERROR_LIMIT, "the names of the ignored blocks take more than %zu bytes",
                sizeof ignored->names);
  return SK_OK;
}

/* ---- Whether they matter */

static int quark_code(int particle) {
  return particles[particle].family == FAMILY_QUARK ? abs(particles[particle].pdg) : 0;
}

/* Whether the process string fixes the flavour of the line: it is a leg, or a parent in a chain. */
static bool is_named(const Process *process, unsigned legs) {
  const unsigned others = ((1U << process->legs) - 1) & ~legs;
  bool named = bit_count(legs) == 1 || bit_count(others) == 1;
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    named |= process->stages[stage].legs == legs || process->stages[stage].legs == others;
  return named;
}

/* The kinds of mixing that would change a vertex. */
static unsigned mixing_at(const Process *process, const Fork *fork) {
  bool has_w = false, named = true;
  int quark = 0;
  for (int field = 0; field < fork->fields; field++) {
    const int particle = fork->particle[field];
    has_w |= particle == PARTICLE_W_PLUS || particle == PARTICLE_W_MINUS;
    quark = larger(quark, quark_code(particle));
    named &= !quark_code(particle) || is_named(process, fork->legs[field]);
  }
  if (!has_w || !quark)
    return 0;
  return quark < BOTTOM ? EXTRA_LIGHT_MIXING : named ? EXTRA_VTB : EXTRA_VTB | EXTRA_HEAVY_MIXING;
}

typedef struct {
  unsigned effects; /* those that would change the process */
  bool has_higgs, has_light_quark;
} Sensitivity;

static sk_status find_sensitivity(Arena *arena, const Card *card, const Process *process,
                                  Sensitivity *found, sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const Trees *trees =
      trees_find(arena, interactions_create(arena, parameters_zeros(&card->parameters)), process);
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++) {
    found->effects |= mixing_at(process, fork);
    for (int field = 0; field < fork->fields; field++) {
      const int quark = quark_code(fork->particle[field]);
      found->has_higgs |= fork->particle[field] == PARTICLE_HIGGS;
      found->has_light_quark |= quark && quark <= HEAVIEST_LIGHT_QUARK;
    }
  }
  return SK_OK;
}

sk_status card_extras_check(const Card *card, const IgnoredBlocks *ignored, const Process *process,
                            sk_error *error) {
  IgnoredBlocks blocks = list_blocks(card, ignored->names, EXTRA_COUPLINGS);
  if (*blocks.names)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s sets couplings that the Standard Model does not have, in Block %.700s: to "
                "leave them out on purpose, give --ignore-block %.700s",
                card->name, blocks.names, blocks.names);
  if (!card->extra_count && !card->light_yukawa)
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  Sensitivity found = {0};
  const sk_status status = find_sensitivity(&arena, card, process, &found, error);
  arena_clear(&arena);
  TRY(status);
  blocks = list_blocks(card, ignored->names, found.effects);
  if (*blocks.names)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s mixes the quarks in Block %.100s, which changes '%s', and the model has only "
                "the unit CKM matrix: to use that on purpose, give --ignore-block %.100s",
                card->name, blocks.names, process->text, blocks.names);
  if (card->light_yukawa && found.has_higgs && found.has_light_quark)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s sets Block YUKAWA %d, which could change '%s', and the model has no Yukawa "
                "coupling of u, d or s: to leave it out on purpose, set it to 0",
                card->name, card->light_yukawa, process->text);
  return SK_OK;
}
