/* Reads MadGraph's reweight card into launches. Each launch edits the events' param card, and gives
 * one point, or with scans several. Each point becomes a weight:
 *
 *   change helicity False        holds for all later launches
 *   launch --rwgt_name=wide
 *     ./other_param_card.dat
 *     set decay 6 scan:[2, 3]
 *
 * This opens no model and no param card, and it runs nothing. points.h applies the edits. */
#ifndef SIGMAKIN_REWEIGHT_REWEIGHT_CARD_H
#define SIGMAKIN_REWEIGHT_REWEIGHT_CARD_H

#include "model/model.h"
#include "support/numbers.h"

enum { MOST_POINTS = 4096, MOST_TARGET_WORDS = MAX_CARD_KEYS + 1 };

/* What the lines "change ..." have asked for. */
typedef struct {
  const char *model;     /* NULL for that of the events */
  const char *processes; /* the same; several have semicolons between them */
  bool sums_helicities;
  bool allows_missing; /* an event that fits none of the new processes gets the weight 0 */
} Changes;

typedef struct {
  enum { GIVES_CARD, GIVES_WIDTHS, GIVES_NUMBER, GIVES_SCAN, GIVES_AUTO, GIVES_DEFAULT } kind;
  long long line;
  /* What is set, such as "MT" or "mass" and "6". For GIVES_CARD the one word is a path, and for
   * GIVES_WIDTHS it is a particle or "all". */
  const char *words[MOST_TARGET_WORDS];
  int word_count;
  double number;
  Scan scan;
  const char *scan_text; /* as it was typed */
} CardEdit;

typedef struct {
  const char *name, *info; /* --rwgt_name and --rwgt_info, or NULL */
  long long line;
  Changes changes;
  ARRAY(CardEdit) edits;
  bool scans;
  int points;
} WeightLaunch;

typedef struct {
  const char *path;
  ARRAY(WeightLaunch) launches;
  int points;
} ReweightCard;

/* Refuses a card without a launch. Paths in the card are looked for beside it, and then in the
 * current folder. The thread must be in the C locale. */
sk_status reweight_card_read(Arena *arena, const char *path, ReweightCard *card, sk_error *error);

/* Prints a card that reads back as the same launches. */
void reweight_card_print(Text *text, const ReweightCard *card);

bool changes_are_equal(const Changes *a, const Changes *b);

#endif
