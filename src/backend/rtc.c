/* Drives NVRTC or hiprtc, whose interfaces are alike, and keeps the results in the cache. */
#include "backend/rtc.h"

#include "backend/cache.h"
#include "support/error.h"
#include "system/memory_gate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const Rtc *rtc;
  const RtcJob *job;
  const char *options[RTC_MAX_OPTIONS + 4];
  int option_count;
} Compilation;

sk_status rtc_check(const Rtc *rtc, int code, sk_error *error) {
  return code ? FAIL(error, SK_ERROR_COMPILER, "%s failed: %s", rtc->name, rtc->error_text(code))
              : SK_OK;
}

/* The cache's payload is the compiled image, followed by its GpuUsage. */
static sk_status take_code(const Rtc *rtc, void *program, const char *log, Bytes *payload,
                           sk_error *error) {
  size_t size;
  TRY(rtc_check(rtc, rtc->code_size(program, &size), error));
  char *image = malloc(size + sizeof(GpuUsage));
  if (!image)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const int code = rtc->code(program, image);
  if (code) {
    free(image);
    return rtc_check(rtc, code, error);
  }
  const GpuUsage usage = rtc->usage(log, (Bytes){image, size});
  memcpy(image + size, &usage, sizeof usage);
  *payload = (Bytes){image, size + sizeof usage};
  return SK_OK;
}

static sk_status compile_program(const Compilation *compilation, void *program, Bytes *payload,
                                 sk_error *error) {
  const Rtc *rtc = compilation->rtc;
  const int code = rtc->compile(program, compilation->option_count, compilation->options);
  size_t size;
  TRY(rtc_check(rtc, rtc->log_size(program, &size), error));
  char *log = calloc(size + 1, 1);
  if (!log)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  sk_status status = size ? rtc_check(rtc, rtc->log(program, log), error) : SK_OK;
  if (code)
    status = FAIL(error, SK_ERROR_COMPILER, "%s failed on %s with %s:\n%s", rtc->name,
                  compilation->job->name, rtc->error_text(code), log);
  if (status == SK_OK)
    status = take_code(rtc, program, log, payload, error);
  free(log);
  return status;
}

static sk_status make_image(void *context, const char *folder, Bytes *payload, sk_error *error) {
  (void)folder;
  const Compilation *compilation = context;
  const Rtc *rtc = compilation->rtc;
  const RtcJob *job = compilation->job;
  void *program;
  TRY(rtc_check(rtc,
                rtc->create(&program, job->source, job->name, job->header_count, job->headers,
                            job->header_names),
                error));
  /* A compiler takes up to 200 times the size of its source, and a job with many jets has dozens of
   * sources of several megabytes. */
  static MemoryGate gate = MEMORY_GATE((size_t)11 << 30);
  const size_t bytes = 200 * strlen(job->source);
  memory_gate_enter(&gate, bytes);
  const sk_status status = compile_program(compilation, program, payload, error);
  rtc->destroy(&program);
  memory_gate_leave(&gate, bytes);
  return status;
}

static bool make_key(const Compilation *compilation, Bytes *key) {
  const RtcJob *job = compilation->job;
  char *text = NULL;
  FILE *stream = open_memstream(&text, &key->size);
  if (!stream)
    return false;
  fprintf(stream, "%s\n%s\n", compilation->rtc->name, compilation->rtc->identity);
  for (int i = 0; i < compilation->option_count; i++)
    fprintf(stream, "%s\n", compilation->options[i]);
  for (int i = 0; i < job->header_count; i++)
    fprintf(stream, "%s\n%s", job->header_names[i], job->headers[i]);
  const bool written = fprintf(stream, "%s\n%s", job->name, job->source) > 0;
  const bool closed = fclose(stream) == 0;
  key->data = text;
  return written && closed;
}

sk_status rtc_compile(const Rtc *rtc, const RtcJob *job, void **image, GpuUsage *usage,
                      sk_error *error) {
  Compilation compilation = {
      rtc, job, {rtc->target_option, rtc->contraction_options[job->contract]}, 2};
  for (int i = 0; i < RTC_MAX_OPTIONS; i++)
    if (rtc->options[i])
      compilation.options[compilation.option_count++] = rtc->options[i];
  if (job->is_long && rtc->parallel_option)
    compilation.options[compilation.option_count++] = rtc->parallel_option;
  if (!job->omits_lines && rtc->lines_option)
    compilation.options[compilation.option_count++] = rtc->lines_option;
  CacheQuery query = {.kind = rtc->cache_kind,
                      .make = make_image,
                      .context = &compilation,
                      .folder = job->cache_folder};
  CacheEntry entry;
  const sk_status status = make_key(&compilation, &query.key)
                               ? cache_obtain(&query, &entry, error)
                               : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  free(query.key.data);
  TRY(status);
  *image = entry.payload.data;
  if (job->image_bytes)
    *job->image_bytes = entry.payload.size - sizeof *usage;
  memcpy(usage, (char *)entry.payload.data + entry.payload.size - sizeof *usage, sizeof *usage);
  return SK_OK;
}
