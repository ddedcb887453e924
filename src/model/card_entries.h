/* SLHA syntax: what a card says in the blocks that concern the Standard Model. */
#ifndef SIGMAKIN_MODEL_CARD_ENTRIES_H
#define SIGMAKIN_MODEL_CARD_ENTRIES_H

#include "model/card_lines.h"

typedef enum {
  BLOCK_SMINPUTS,
  BLOCK_MASS,
  BLOCK_YUKAWA,
  BLOCK_DECAY, /* the DECAY lines, as if they were one block */
  BLOCK_MGYUKAWA,
  /* Quark mixing, by angles */
  BLOCK_WOLFENSTEIN,
  BLOCK_CKMBLOCK,
  BLOCK_VCKMIN,
  /* and as a matrix, whose element i j has the key 4 i + j. */
  BLOCK_MGCKM,
  BLOCK_VCKM,
  BLOCK_COUNT
} CardBlock;

enum { CARD_KEYS = 26, MATRIX_STRIDE = 4 }; /* the Higgs boson has the highest key */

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
  CardEntry at[BLOCK_COUNT][CARD_KEYS];
  /* The other blocks that set a value to something other than 0. */
  int unknown_count;
  char unknown[CARD_UNKNOWN_BLOCKS][CARD_BLOCK_BYTES];
} CardEntries;

/* "MASS" or "DECAY". */
const char *card_block_name(CardBlock block);

/* As a card writes it: "Block MASS" or "DECAY". */
const char *card_block_title(CardBlock block);

/* Fills `entries`, which start as zeros. Fails for a line whose place in the card is unclear; a
 * value that is unclear only marks its entry. The thread's locale must be "C". */
sk_status card_entries_read(CardLines *lines, CardEntries *entries, sk_error *error);

#endif
