/* The caller's functions of a reweighting. The job runs in the C locale, and they in the caller's.
 */
#ifndef SIGMAKIN_REWEIGHT_LISTENER_H
#define SIGMAKIN_REWEIGHT_LISTENER_H

#include "sigmakin.h"
#include "support/table.h"
#include "support/c_locale.h"

typedef struct {
  const sk_reweight_job *job;
  CLocale locale;
  Arena *arena;
  Table warnings;
} Listener;

/* Each text is passed on only once. */
void listener_warn(Listener *listener, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

sk_status listener_report(const Listener *listener, const char *stage, double done,
                          sk_error *error);

#endif
