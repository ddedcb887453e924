/* Calls the job's callbacks, in the caller's locale. */
#include "reweight/listener.h"

#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void listener_warn(Listener *listener, const char *format, ...) {
  sk_error warning;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);
  const int known = listener->warnings.keys.count;
  if (!listener->job->warning || table_intern(listener->arena, &listener->warnings, warning.message,
                                              strlen(warning.message)) < known)
    return;
  c_locale_suspend(&listener->locale);
  listener->job->warning(warning.message, listener->job->context);
  c_locale_resume(&listener->locale);
}

void listener_give(const Listener *listener, const sk_named_weight *weight) {
  if (!listener->job->weight)
    return;
  c_locale_suspend(&listener->locale);
  listener->job->weight(weight, listener->job->context);
  c_locale_resume(&listener->locale);
}

sk_status listener_report(const Listener *listener, const char *stage, double done,
                          sk_error *error) {
  if (!listener->job->progress)
    return SK_OK;
  c_locale_suspend(&listener->locale);
  const bool goes_on = listener->job->progress(&(sk_progress){stage, done}, listener->job->context);
  c_locale_resume(&listener->locale);
  return goes_on ? SK_OK : FAIL(error, SK_ERROR_STOPPED, "the reweighting was stopped");
}
