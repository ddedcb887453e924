/* Parses a param card into entries, which are looked up by block and keys. An entry records what
 * the card says and on which line; card.c decides what that means for the model. */
#ifndef SIGMAKIN_MODEL_CARD_ENTRIES_H
#define SIGMAKIN_MODEL_CARD_ENTRIES_H

#include "model/card_lines.h"
#include "support/table.h"

/* Blocks that every card may have, whatever the model. MGYUKAWA is MadGraph 4's form of YUKAWA. */
#define BLOCK_MASS "MASS"
#define BLOCK_DECAY "DECAY"
#define BLOCK_YUKAWA "YUKAWA"
#define BLOCK_MGYUKAWA "MGYUKAWA"

/* The blocks in which cards give quark mixing. Those before MGCKM hold angles, and the others a
 * matrix with two keys. */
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
  ARRAY(CardEntry *) at; /* indexed by the numbers that `places` gives */
  /* The names of unknown blocks that have an entry other than 0. */
  int unknown_count;
  char unknown[CARD_UNKNOWN_BLOCKS][CARD_BLOCK_BYTES];
} CardEntries;

/* Looks up an entry. If the card lacks it, its kind is ENTRY_MISSING. */
CardEntry *card_entry(CardEntries *entries, CardPlace place);

/* Returns the place of the model's first parameter in the named block, or NULL if it has none
 * there. Ignores letter case. */
const CardPlace *card_block_of_model(const Model *model, const char *name);

typedef struct {
  char text[CARD_BLOCK_BYTES + 8 + 12 * MAX_CARD_KEYS];
} PlaceText;

/* Writes a place as messages name it: "Block MASS 6", "DECAY 6", or without keys "Block MASS". */
PlaceText card_place_text(CardPlace place);

static inline bool card_block_is(CardPlace place, const char *name) {
  return place.block && strcmp(place.block, name) == 0;
}

/* Fills `entries`, which must be all zeros except for their arena and model. Fails for a line whose
 * block or keys cannot be read. A value that cannot be read only marks its entry. The thread must
 * be in the C locale. */
sk_status card_entries_read(CardLines *lines, CardEntries *entries, sk_error *error);

#endif
