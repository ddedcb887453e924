/* How the library reports a failure: it returns a status, and writes a message to an sk_error. */
#ifndef SIGMAKIN_SUPPORT_ERROR_H
#define SIGMAKIN_SUPPORT_ERROR_H

#include "sigmakin.h"

/* Does nothing if `error` is NULL. */
void error_write(sk_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the message and yields `status`. A macro, so that static analysis sees the status. */
#define FAIL(error, status, ...) (error_write(error, __VA_ARGS__), (status))

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const sk_status tried = (call);                                                                \
    if (tried != SK_OK)                                                                            \
      return tried;                                                                                \
  } while (0)

#endif
