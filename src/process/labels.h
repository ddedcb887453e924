/* MadGraph's multiparticle labels, and the subprocesses that a string with them stands for. */
#ifndef SIGMAKIN_PROCESS_LABELS_H
#define SIGMAKIN_PROCESS_LABELS_H

#include "process/process.h"

enum { MAX_LABELS = 64, LABEL_NAME_BYTES = 32, MAX_SUBPROCESSES = 20000 };

typedef struct {
  char name[LABEL_NAME_BYTES];
  unsigned particles; /* a bit for each */
} Label;

typedef struct {
  int count;
  Label at[MAX_LABELS];
} Labels;

/* p, p~, j, l+, l-, vl and vl~. The first three hold b and b~ if MB is zero. */
Labels labels_default(uint32_t zero_parameters);

/* Adds or replaces a label. `definition` is what follows MadGraph's "define", such as
 * "q = j b b~ / g". A refused one leaves the labels as they were. */
sk_status labels_define(Labels *labels, const char *definition, sk_error *error);

typedef struct {
  int count;
  Process *at; /* the caller frees it */
} Processes;

/* The subprocesses of `text` that have diagrams, each once whatever the order of its outgoing
 * particles and decays. The two orders of the incoming ones are two subprocesses. Without coupling
 * orders, the core and each decay keep only their subprocesses of the lowest order.
 *
 * Fails if there is none. One may have a single outgoing particle: see Options.one_product. */
sk_status labels_expand(const char *text, const Labels *labels, uint32_t zero_parameters,
                        Processes *processes, sk_error *error);

#endif
