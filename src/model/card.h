/* Param cards: the model's inputs as a file gives them, and what the user should be told. */
#ifndef SIGMAKIN_MODEL_CARD_H
#define SIGMAKIN_MODEL_CARD_H

#include "model/parameters.h"
#include "support/compose.h"

enum { CARD_NAME_BYTES = 256, CARD_NOTE_BYTES = 160, CARD_WARNINGS = 24 };

/* It holds no pointer, so it can be copied. All zeros stand for no card. */
typedef struct sk_card {
  Parameters parameters;
  char name[CARD_NAME_BYTES]; /* the path, or the end of a long one */
  struct {
    long long line;             /* 0 if there is none */
    char text[CARD_NOTE_BYTES]; /* empty if the card gives a usable number */
  } notes[PARAMETER_INPUTS];
  int warning_count;
  char warnings[CARD_WARNINGS][CARD_NAME_BYTES + 2 * CARD_NOTE_BYTES];
} Card;

/* Fails only if the file is unreadable or malformed. A value that it does not give is unknown. */
sk_status card_read(const char *path, Card *card, sk_error *error);

typedef struct {
  const char *path;
  const char *text; /* NULL, or the start of the file, which is then not opened: it may be a pipe */
  size_t bytes;
} CardSource;

sk_status card_read_source(CardSource source, Card *card, sk_error *error);

/* For a composer: the card that reads back as the same inputs. It leaves unknown ones out. */
void card_print(Text *text, const Parameters *parameters);

/* NULL past the last. */
const char *card_warning(const Card *card, int index);

/* Fails, with the card's reasons, if a parameter with a bit in `needed` is unknown. `parameters`
 * are the card's, with any later changes. */
sk_status card_require(const Card *card, const Parameters *parameters, uint64_t needed,
                       const char *process, sk_error *error);

#endif
