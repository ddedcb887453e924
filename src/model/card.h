/* Param cards: the values that an SLHA file gives a model's inputs, and what the user should be
 * told about them.
 *
 * A card is read in three steps. card_lines.c finds its lines, which may be in an event file's
 * header. card_entries.c parses them into entries, and card.c gives each input the value of its
 * entry.
 *
 * Only bad syntax stops the reading. An input without a usable value becomes NaN, with a note that
 * says why, and card_require turns the note into an error once a process needs that input. So a
 * card without "DECAY 25" serves for g g > t t~, but is refused for a process with a Higgs
 * propagator. */
#ifndef SIGMAKIN_MODEL_CARD_H
#define SIGMAKIN_MODEL_CARD_H

#include "model/parameters.h"
#include "support/compose.h"

enum { CARD_NAME_BYTES = 256, CARD_NOTE_BYTES = 160, CARD_NOTES = 64, CARD_WARNINGS = 24 };
enum { CARD_BLOCK_BYTES = 32, CARD_UNKNOWN_BLOCKS = 120, CARD_EXTRAS = CARD_UNKNOWN_BLOCKS + 8 };

/* An extra is a block that sets something which the model lacks. These bits say what it would
 * change. */
enum {
  EXTRA_COUPLINGS = 1,    /* any coupling */
  EXTRA_LIGHT_MIXING = 2, /* the W's couplings among u, d, c and s */
  EXTRA_HEAVY_MIXING = 4, /* its couplings of t and b to those four */
  EXTRA_VTB = 8           /* its coupling of t to b */
};

typedef struct {
  char block[CARD_BLOCK_BYTES];
  unsigned effects;
} CardExtra;

/* Names of blocks, with commas between them. */
typedef struct {
  char names[CARD_EXTRAS * CARD_BLOCK_BYTES];
} IgnoredBlocks;

/* Why an input has no value from the card, such as "MT (Block MASS 6) is missing". */
typedef struct {
  ParameterId input;
  long long line;                 /* 0 if there is none */
  char text[3 * CARD_NOTE_BYTES]; /* with room for why an Auto width cannot be computed */
} CardNote;

/* A Card owns no memory, so it can be copied. One that is all zeros stands for no card. */
typedef struct sk_card {
  Parameters parameters;
  CardNote notes[CARD_NOTES]; /* for the first inputs that have no value */
  ParameterSet automatic;     /* the Auto widths, which are NaN until width/auto.h computes them */
  int note_count, warning_count, extra_count;
  /* The PDG code of a light quark to which the card gives a Yukawa coupling that the model lacks,
   * or 0. */
  int light_yukawa;
  CardExtra extras[CARD_EXTRAS]; /* see card_extras.h */
  char name[CARD_NAME_BYTES];    /* the path, or the end of a long one */
  char warnings[CARD_WARNINGS][CARD_NAME_BYTES + 2 * CARD_NOTE_BYTES];
  /* Empty, or the first entry that contradicts a coupling which the model's restriction fixes. */
  char overruled[2 * CARD_NAME_BYTES];
  char extras_warning[3 * CARD_NAME_BYTES]; /* for a card that is read without a process */
} Card;

/* Fails only if the file is unreadable or malformed. A value that it does not give is unknown. */
sk_status card_read(const Model *model, const char *path, Card *card, sk_error *error);

typedef struct {
  const char *path;
  const char *text; /* NULL, or the start of the file, which is then not opened: it may be a pipe */
  size_t bytes;
} CardSource;

sk_status card_read_source(const Model *model, CardSource source, Card *card, sk_error *error);

/* Prints a card that reads back as the same inputs, and leaves out those that are unknown. Call it
 * under compose(), which sets the C locale. */
void card_print(Text *text, const Parameters *parameters);

/* Returns one of the card's warnings, or NULL if `index` is past the last. */
const char *card_warning(const Card *card, int index);

/* Returns why the card gives the input no usable number, or NULL if it does give one. */
const CardNote *card_note(const Card *card, ParameterId input);

/* Fails, with the card's reasons, if one of the `needed` parameters is unknown. `parameters` are
 * the card's values, with any that the user has set since. The message says that `process` needs
 * them. */
sk_status card_require(const Card *card, const Parameters *parameters, ParameterSet needed,
                       const char *process, sk_error *error);

#endif
