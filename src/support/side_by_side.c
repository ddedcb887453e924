#include "support/side_by_side.h"

#include "support/error.h"

#include <pthread.h>

sk_status side_by_side(int count, NumberedJob *job, const void *context, sk_error *error) {
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* `omp critical` is process-wide */
  _Atomic int first_failure = count;
  sk_status result = SK_OK;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (int k = 0; k < count; k++) {
    sk_error cause;
    const sk_status status = k < first_failure ? job(context, k, &cause) : SK_OK;
    pthread_mutex_lock(&lock);
    if (status != SK_OK && k < first_failure) {
      first_failure = k;
      result = FAIL(error, status, "%s", cause.message);
    }
    pthread_mutex_unlock(&lock);
  }
  pthread_mutex_destroy(&lock);
  return result;
}
