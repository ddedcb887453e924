/* NVIDIA's run-time compiler, which needs no GPU. */
#ifndef SIGMAKIN_BACKEND_NVRTC_H
#define SIGMAKIN_BACKEND_NVRTC_H

#include "sigmakin.h"

typedef struct {
  const char *(*error_text)(int code);
  int (*version)(int *major, int *minor);
  int (*arch_count)(int *count);
  int (*archs)(int *capabilities);
  int (*create)(void **program, const char *source, const char *name, int header_count,
                const char *const *headers, const char *const *header_names);
  int (*destroy)(void **program);
  int (*compile)(void *program, int option_count, const char *const *options);
  int (*log_size)(void *program, size_t *size);
  int (*log)(void *program, char *log);
  int (*cubin_size)(void *program, size_t *size);
  int (*cubin)(void *program, char *cubin);
  int (*ptx_size)(void *program, size_t *size);
  int (*ptx)(void *program, char *ptx);
  int major, minor;
} Nvrtc;

typedef struct {
  const char *name; /* what profilers call the file */
  const char *source;
  int header_count;
  const char *const *headers, *const *header_names;
  bool contract; /* whether a * b + c may become one instruction */
  int capability;
} NvrtcJob;

/* From the assembler's log; all -1 for PTX. */
typedef struct {
  int registers;   /* of the kernel with the most */
  int spill_bytes; /* stored, by all functions */
  int stack_bytes; /* spills, and arrays that could not stay in registers */
} GpuUsage;

/* Loads the library that SIGMAKIN_NVRTC names, or else the one that it finds. */
sk_status nvrtc_open(Nvrtc *nvrtc, sk_error *error);

/* The newest architecture that this NVRTC knows and a GPU of `capability` can run. */
sk_status nvrtc_target(const Nvrtc *nvrtc, int capability, int *target, sk_error *error);

/* Gives machine code or, for a GPU that NVRTC does not know, PTX, which the driver compiles. Uses
 * the cache. The caller frees the image. */
sk_status nvrtc_compile(const Nvrtc *nvrtc, const NvrtcJob *job, void **image, GpuUsage *usage,
                        sk_error *error);

GpuUsage ptxas_usage(const char *log);

#endif
