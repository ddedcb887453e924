/* Switches the calling thread to the C locale. Whatever reads or writes numbers as text needs it,
 * because the application's locale may spell 172.5 as 172,5. */
#ifndef SIGMAKIN_SUPPORT_C_LOCALE_H
#define SIGMAKIN_SUPPORT_C_LOCALE_H

#include "sigmakin.h"

#include <locale.h>

typedef struct {
  locale_t plain, callers;
} CLocale;

/* After a success, the same thread must call c_locale_leave. Such pairs may be nested. */
sk_status c_locale_enter(CLocale *locale, sk_error *error);
void c_locale_leave(const CLocale *locale);

/* These two go around a callback of the application, which expects its own locale. */
void c_locale_suspend(const CLocale *locale);
void c_locale_resume(const CLocale *locale);

#endif
