/* Param cards: the model's inputs as a file gives them, and what the user should be told. */
#ifndef SIGMAKIN_MODEL_CARD_H
#define SIGMAKIN_MODEL_CARD_H

#include "model/parameters.h"
#include "support/compose.h"

enum { CARD_NAME_BYTES = 256, CARD_NOTE_BYTES = 160, CARD_NOTES = 64, CARD_WARNINGS = 24 };
enum { CARD_BLOCK_BYTES = 32, CARD_UNKNOWN_BLOCKS = 120, CARD_EXTRAS = CARD_UNKNOWN_BLOCKS + 8 };

/* What a block would do, if the model had its parameters. */
enum {
  EXTRA_COUPLINGS = 1,    /* anything */
  EXTRA_LIGHT_MIXING = 2, /* change the W's couplings to u, d, c and s */
  EXTRA_HEAVY_MIXING = 4, /* couple t and b to those */
  EXTRA_VTB = 8           /* change the W's coupling to t and b */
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
  long long line; /* 0 if there is none */
  char text[CARD_NOTE_BYTES];
} CardNote;

/* It owns no memory, so it can be copied. All zeros stand for no card. */
typedef struct sk_card {
  Parameters parameters;
  char name[CARD_NAME_BYTES]; /* the path, or the end of a long one */
  int note_count;
  CardNote notes[CARD_NOTES]; /* of the first such inputs */
  int warning_count;
  char warnings[CARD_WARNINGS][CARD_NAME_BYTES + 2 * CARD_NOTE_BYTES];
  /* See card_extras.h. */
  int extra_count, light_yukawa; /* the second is a quark's PDG code, or 0 */
  CardExtra extras[CARD_EXTRAS];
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

/* For a composer: the card that reads back as the same inputs. It leaves unknown ones out. */
void card_print(Text *text, const Parameters *parameters);

/* NULL past the last. */
const char *card_warning(const Card *card, int index);

/* NULL if the card gives the input a usable number. */
const CardNote *card_note(const Card *card, ParameterId input);

/* Fails, with the card's reasons, if one of the `needed` parameters is unknown. `parameters` are
 * the card's, with any later changes. `process` is what needs them, for the message. */
sk_status card_require(const Card *card, const Parameters *parameters, ParameterSet needed,
                       const char *process, sk_error *error);

#endif
