/* SLHA syntax: what a card says in the blocks that concern a model. */
#ifndef SIGMAKIN_MODEL_CARD_ENTRIES_H
#define SIGMAKIN_MODEL_CARD_ENTRIES_H

#include "model/card_lines.h"
#include "support/table.h"

/* Blocks that every card may have, whatever the model. MGYUKAWA is MadGraph 4's form of YUKAWA. */
#define BLOCK_MASS "MASS"
#define BLOCK_DECAY "DECAY"
#define BLOCK_YUKAWA "YUKAWA"
#define BLOCK_MGYUKAWA "MGYUKAWA"

/* The ways in which cards give quark mixing: by angles, and as a matrix with two keys. */
typedef enum { WOLFENSTEIN, CKMBLOCK, VCKMIN, MGCKM, VCKM, MIXING_BLOCKS } MixingBlock;
extern const char *const mixing_block_names[MIXING_BLOCKS];

typedef enum {
  ENTRY_MISSING,
  ENTRY_NUMBER,
  ENTRY_AUTO,
  ENTRY_UNREADABLE,
  ENTRY_CONFLICT /* given again, with another value */
} EntryKind;

typedef struct {
  EntryKind kind;
  double value;
  long long line, conflict_line;
  char text[32]; /* the value's start, with '?' for each byte that is not printable */
} CardEntry;

typedef struct {
  Arena *arena;
  const Model *model;
  Table places;
  ARRAY(CardEntry *) at; /* by the number of their place */
  /* The other blocks that set a value to something other than 0. */
  int unknown_count;
  char unknown[CARD_UNKNOWN_BLOCKS][CARD_BLOCK_BYTES];
} CardEntries;

/* An entry that the card lacks is ENTRY_MISSING. */
CardEntry *card_entry(CardEntries *entries, CardPlace place);

/* The place of one of the model's parameters in that block, or NULL. Ignores letter case. */
const CardPlace *card_block_of_model(const Model *model, const char *name);

typedef struct {
  char text[CARD_BLOCK_BYTES + 8 + 12 * MAX_CARD_KEYS];
} PlaceText;

/* As a card writes it: "Block MASS 6" or "DECAY 6", and without keys "Block MASS". */
PlaceText card_place_text(CardPlace place);

static inline bool card_block_is(CardPlace place, const char *name) {
  return place.block && strcmp(place.block, name) == 0;
}

/* Fills `entries`, which start as zeros but for their arena and model. Fails for a line whose place in the card is unclear; a
 * value that is unclear only marks its entry. The thread's locale must be "C". */
sk_status card_entries_read(CardLines *lines, CardEntries *entries, sk_error *error);

#endif
