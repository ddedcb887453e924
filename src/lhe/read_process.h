/* Reads the lines of a banner that define a label or name a process. Beside sigmakin's own syntax,
 * they may have flags such as "--no_warning=duplicate", and the order EW for QED. */
#ifndef SIGMAKIN_LHE_READ_PROCESS_H
#define SIGMAKIN_LHE_READ_PROCESS_H

#include "process/syntax.h"
#include "support/arena.h"

typedef struct {
  Syntax syntax;
  int number; /* the IDPRUP of its events */
  /* Some of its legs have only some helicities, which `syntax` leaves to the events to tell. */
  bool polarised;
  bool drops_widths; /* sigmakin's rule auto fell back to zero for it */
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
