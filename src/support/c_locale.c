#include "support/c_locale.h"

#include "support/error.h"

sk_status c_locale_enter(CLocale *locale, sk_error *error) {
  locale->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!locale->plain)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  locale->callers = uselocale(locale->plain);
  return SK_OK;
}

void c_locale_leave(const CLocale *locale) {
  uselocale(locale->callers);
  freelocale(locale->plain);
}

void c_locale_suspend(const CLocale *locale) {
  uselocale(locale->callers);
}

void c_locale_resume(const CLocale *locale) {
  uselocale(locale->plain);
}
