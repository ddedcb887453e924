/* The subprocesses that a process string with labels stands for. */
#ifndef SIGMAKIN_PROCESS_SUBPROCESSES_H
#define SIGMAKIN_PROCESS_SUBPROCESSES_H

#include "process/labels.h"
#include "process/process.h"

enum { MAX_SUBPROCESSES = 50000 };

typedef struct {
  int count;
  Process *at;                   /* the caller frees it */
  ParticleSet choices[MAX_LEGS]; /* the particles that the string allows for each leg */
} Processes;

/* Lists the subprocesses of `text` that have diagrams. Those that differ only in the order of
 * outgoing particles or decays count once, but u u~ and u~ u as incoming particles are two
 * subprocesses. Where the string gives no coupling orders, the core and each decay keep only their
 * subprocesses of the lowest order.
 *
 * Fails if there is no subprocess. A subprocess may have a single outgoing particle: see
 * Options.one_product. */
sk_status subprocesses_list(const Model *model, const char *text, const Labels *labels,
                            const ParameterSet *zeros, Processes *processes, sk_error *error);

#endif
