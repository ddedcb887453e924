/* A comparison gives the ratios for the cards that share a model, processes and a treatment of
 * helicities. A reweighting has one, unless a reweight card changes those between its launches. */
#ifndef SIGMAKIN_REWEIGHT_COMPARISON_H
#define SIGMAKIN_REWEIGHT_COMPARISON_H

#include "reweight/options.h"
#include "reweight/ratios.h"
#include "reweight/reweight_card.h"

/* What made the events, as the file's header and the caller say. */
typedef struct {
  Arena *arena;
  Listener *listener;
  const char *file;
  const LheHead *head;
  CardSource header; /* holds the banner's card */
  const char *from;  /* NULL, or the card that takes its place */
  const Model *model;
  ReweightOptions options;
} Origin;

typedef struct {
  Changes changes;
  const Model *model; /* NULL, or the one of `changes`, which the comparison owns */
  Card *cards;        /* the events' own in the comparison's model, and then the new ones */
  int card_count;
  RatioTask task;
  RatioTask divisor; /* the events' own matrix elements, if the changes make `task`'s differ */
  Ratios *ratios;
} Comparison;

/* Opens the model, and makes room for `card_count` cards, of which it reads the first. The caller
 * sets the changes and that count before, and fills the other cards afterwards. */
sk_status comparison_open(const Origin *origin, Comparison *comparison, sk_error *error);

/* Reads the processes, computes the cards' Auto widths, and creates the ratios. */
sk_status comparison_start(const Origin *origin, Comparison *comparison, sk_error *error);

/* Safe after any step, also a failed one. */
void comparison_close(Comparison *comparison);

#endif
