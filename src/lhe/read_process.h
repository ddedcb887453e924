/* The lines of MadGraph's command file that define a label or name a process. They may have more
 * than sigmakin's own process strings: PDG codes, "2j", and what does not change a ratio. */
#ifndef SIGMAKIN_LHE_READ_PROCESS_H
#define SIGMAKIN_LHE_READ_PROCESS_H

#include "process/syntax.h"
#include "support/arena.h"

typedef struct {
  Syntax syntax;
  int number;     /* the IDPRUP of its events */
  bool polarised; /* some of its legs have only some helicities */
} ProcessLine;

/* `text` is such as "p = 21 2 -2" or "q = p / g". */
sk_status label_line_read(Arena *arena, const Model *model, Labels *labels, const char *text, sk_error *error);

/* `number` is for a line without an "@". */
sk_status process_line_read(Arena *arena, const Model *model, const Labels *labels, const char *text, int number,
                            ProcessLine *line, sk_error *error);

#endif
