/* Which GPUs are at hand. */
#include "api/arguments.h"
#include "plan/options.h"

sk_status sk_gpu_available(sk_error *error) {
  return cuda_backend.available(error);
}

static sk_status find_gpu_backend(const char *name, const Backend **backend, sk_error *error) {
  TRY(backend_find(name, backend, error));
  if (!(*backend)->available)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end runs on the host", name);
  return SK_OK;
}

sk_status sk_gpu_backend_available(const char *name, sk_error *error) {
  REQUIRE(name, error);
  const Backend *backend;
  TRY(find_gpu_backend(name, &backend, error));
  return backend->available(error);
}

sk_status sk_gpu_count(const char *name, int *count, sk_error *error) {
  REQUIRE(count, error);
  *count = 0;
  REQUIRE(name, error);
  const Backend *backend;
  TRY(find_gpu_backend(name, &backend, error));
  return backend->count(count, error);
}
