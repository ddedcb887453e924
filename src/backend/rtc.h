/* A GPU maker's run-time compiler, NVRTC or hiprtc, set up for one target. It needs no GPU. */
#ifndef SIGMAKIN_BACKEND_RTC_H
#define SIGMAKIN_BACKEND_RTC_H

#include "sigmakin.h"
#include "system/files.h"

enum { RTC_MAX_OPTIONS = 8 };

/* The resources that compiled code uses. All are -1 for PTX, which the driver has yet to
 * compile. */
typedef struct {
  int registers;   /* the most that any kernel of the module uses */
  int spill_bytes; /* summed over all functions */
  int stack_bytes; /* spills, and arrays that could not stay in registers */
  int warp;        /* the warp size that the code was compiled for */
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
  char name[64];      /* such as "NVRTC 12.4" */
  char identity[256]; /* tells builds of one version apart, in the cache's key */
  char target_option[48];
  const char *contraction_options[2];   /* indexed by RtcJob.contract */
  const char *parallel_option;          /* compiles functions side by side; NULL if there is none */
  const char *lines_option;             /* records source lines for profilers; or NULL */
  const char *options[RTC_MAX_OPTIONS]; /* further options; unused ones are NULL */
} Rtc;

typedef struct {
  const char *name; /* what profilers call the file */
  const char *source;
  int header_count;
  const char *const *headers, *const *header_names;
  bool contract;            /* whether a * b + c may become one instruction */
  bool is_long;             /* whether it has many long functions */
  bool omits_lines;         /* which take five times as many bytes as the code */
  size_t *image_bytes;      /* gets the size of the result, unless it is NULL */
  const char *cache_folder; /* a scratch cache, or NULL for the user's cache */
} RtcJob;

/* Turns the compiler's return code into a status and a message. */
sk_status rtc_check(const Rtc *rtc, int code, sk_error *error);

/* Compiles the job, or finds it in the cache. The caller frees the image. */
sk_status rtc_compile(const Rtc *rtc, const RtcJob *job, void **image, GpuUsage *usage,
                      sk_error *error);

#endif
