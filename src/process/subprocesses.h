/* The subprocesses that a process string with labels stands for. */
#ifndef SIGMAKIN_PROCESS_SUBPROCESSES_H
#define SIGMAKIN_PROCESS_SUBPROCESSES_H

#include "process/labels.h"
#include "process/process.h"

enum { MAX_SUBPROCESSES = 20000 };

typedef struct {
  int count;
  Process *at; /* the caller frees it */
} Processes;

/* The subprocesses of `text` that have diagrams, each once whatever the order of its outgoing
 * particles and decays. The two orders of the incoming ones are two subprocesses. Without coupling
 * orders, the core and each decay keep only their subprocesses of the lowest order.
 *
 * Fails if there is none. One may have a single outgoing particle: see Options.one_product. */
sk_status subprocesses_list(const Model *model, const char *text, const Labels *labels,
                            const ParameterSet *zeros, Processes *processes, sk_error *error);

#endif
