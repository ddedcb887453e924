/* Reads the lines of a banner that define a label or name a process. They may use more of
 * MadGraph's syntax than sigmakin's own process strings do: PDG codes, repeats such as "2j", and
 * features that cancel in a ratio of matrix elements, such as polarisations. */
#ifndef SIGMAKIN_LHE_READ_PROCESS_H
#define SIGMAKIN_LHE_READ_PROCESS_H

#include "process/syntax.h"
#include "support/arena.h"

typedef struct {
  Syntax syntax;
  int number;     /* the IDPRUP of its events */
  bool polarised; /* some of its legs have only some helicities */
} ProcessLine;

/* Adds the label that a define command gives. `text` is its argument, such as "p = 21 2 -2" or "q =
 * p / g". */
sk_status label_line_read(Arena *arena, const Model *model, Labels *labels, const char *text,
                          sk_error *error);

/* Parses the argument of a generate or add process command. The line gets the process number after
 * its "@", or else `number`. */
sk_status process_line_read(Arena *arena, const Model *model, const Labels *labels,
                            const char *text, int number, ProcessLine *line, sk_error *error);

#endif
