/* Passes a reweighting's warnings and progress to the callbacks of its job. The job runs in the C
 * locale, and the callbacks in the caller's own. */
#ifndef SIGMAKIN_REWEIGHT_LISTENER_H
#define SIGMAKIN_REWEIGHT_LISTENER_H

#include "sigmakin.h"
#include "support/c_locale.h"
#include "support/table.h"

typedef struct {
  const sk_reweight_job *job;
  CLocale locale;
  Arena *arena;
  Table warnings;
} Listener;

/* Passes on a warning, unless the same text has been passed on before. */
void listener_warn(Listener *listener, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Hands over the result for one weight. */
void listener_give(const Listener *listener, const sk_named_weight *weight);

/* Reports progress. Fails with SK_ERROR_STOPPED if the callback asks to stop. */
sk_status listener_report(const Listener *listener, const char *stage, double done,
                          sk_error *error);

#endif
