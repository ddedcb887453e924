/* A GPU maker's run-time compiler, NVRTC or hiprtc, set up for one target. It needs no GPU. */
#ifndef SIGMAKIN_BACKEND_RTC_H
#define SIGMAKIN_BACKEND_RTC_H

#include "sigmakin.h"
#include "system/files.h"

enum { RTC_MAX_OPTIONS = 8 };

/* All -1 for code that the driver compiles further, such as PTX. */
typedef struct {
  int registers;   /* of the kernel with the most */
  int spill_bytes; /* of all functions */
  int stack_bytes; /* spills, and arrays that could not stay in registers */
  int warp;        /* the threads in a warp that the code is for */
} GpuUsage;

#define GPU_USAGE_UNKNOWN ((GpuUsage){-1, -1, -1, -1})

typedef struct {
  const char *(*error_text)(int code);
  int (*create)(void **program, const char *source, const char *name, int header_count,
                const char *const *headers, const char *const *header_names);
  int (*destroy)(void **program);
  int (*compile)(void *program, int option_count, const char *const *options);
  int (*log_size)(void *program, size_t *size);
  int (*log)(void *program, char *log);
  int (*code_size)(void *program, size_t *size);
  int (*code)(void *program, char *code);

  GpuUsage (*usage)(const char *log, Bytes code);
  const char *cache_kind;
  char name[64];      /* with its version */
  char identity[256]; /* what else tells one build of it from another */
  char target_option[48];
  const char *contraction_options[2];   /* by RtcJob.contract */
  const char *options[RTC_MAX_OPTIONS]; /* the others; unused ones are NULL */
} Rtc;

typedef struct {
  const char *name; /* what profilers call the file */
  const char *source;
  int header_count;
  const char *const *headers, *const *header_names;
  bool contract;            /* whether a * b + c may become one instruction */
  const char *cache_folder; /* as in a Recipe */
} RtcJob;

/* SK_OK for code 0; else the compiler's message. */
sk_status rtc_check(const Rtc *rtc, int code, sk_error *error);

/* Uses the cache. The caller frees the image. */
sk_status rtc_compile(const Rtc *rtc, const RtcJob *job, void **image, GpuUsage *usage,
                      sk_error *error);

#endif
