/* Makes a GPU current for the calling thread, and turns the driver's error codes into messages. */
#include "backend/gpu/gpu.h"
#include "support/error.h"

const char *gpu_error_text(const GpuDriver *driver, int code) {
  const char *text = NULL;
  if (driver->error_string)
    text = driver->error_string(code);
  else
    driver->error_text(code, &text);
  return text ? text : "unknown error";
}

sk_status gpu_check(const GpuDriver *driver, int code, const char *action, sk_error *error) {
  if (code == 0)
    return SK_OK;
  return FAIL(error, code == DRIVER_OUT_OF_MEMORY ? SK_ERROR_MEMORY : SK_ERROR_DEVICE,
              "the GPU cannot %s: %s (error %d)", action, gpu_error_text(driver, code), code);
}

sk_status gpu_connect(Gpu *gpu, sk_error *error) {
  void *context = NULL;
  if (gpu->driver.context_retain)
    TRY(gpu_check(&gpu->driver, gpu->driver.context_retain(&context, gpu->device),
                  "create a context", error));
  gpu->context = context;
  gpu->connected = true;
  return SK_OK;
}

sk_status gpu_enter(const Gpu *gpu, int *caller, sk_error *error) {
  *caller = 0;
  const GpuDriver *driver = &gpu->driver;
  int code = gpu->context ? driver->context_push(gpu->context) : driver->current_device(caller);
  if (!code && !gpu->context)
    code = driver->select_device(gpu->device);
  return gpu_check(driver, code, "enter its context", error);
}

sk_status gpu_leave(const Gpu *gpu, int caller, int code, const char *action, sk_error *error) {
  const GpuDriver *driver = &gpu->driver;
  void *context;
  const int left = gpu->context ? driver->context_pop(&context) : driver->select_device(caller);
  TRY(gpu_check(driver, code, action, error));
  return gpu_check(driver, left, "leave its context", error);
}
