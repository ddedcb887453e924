/* The entry points of CUDA's driver or HIP's runtime, which are loaded at run time. The constants
 * below have the same values in both. Each function returns 0 or an error code. Handles and device
 * addresses are 64 bits wide, and are passed as pointers. */
#ifndef SIGMAKIN_BACKEND_GPU_DRIVER_H
#define SIGMAKIN_BACKEND_GPU_DRIVER_H

#include <stddef.h>

enum { DRIVER_INVALID_VALUE = 1, DRIVER_OUT_OF_MEMORY = 2 };
enum { POINTER_MEMORY_TYPE = 2, CAPTURE_RELAXED = 2 }; /* CUDA's */
enum { STREAM_NON_BLOCKING = 1 };

typedef enum {
  FUNCTION_MAX_THREADS = 0,
  FUNCTION_LOCAL_BYTES = 3,
  FUNCTION_REGISTERS = 4,
  FUNCTION_MAX_DYNAMIC_SHARED = 8
} FunctionAttribute;

typedef struct {
  /* CUDA only. It has contexts, and a kernel must opt in to more than 48 KiB of shared memory. */
  int (*error_text)(int code, const char **text);
  int (*device_get)(int *device, int ordinal);
  int (*device_name)(char *name, int size, int device);
  int (*device_attribute)(int *value, int attribute, int device);
  int (*context_retain)(void **context, int device);
  int (*context_release)(int device);
  int (*context_push)(void *context);
  int (*context_pop)(void **context);
  int (*function_set)(void *function, FunctionAttribute attribute, int value);
  int (*pointer_attribute)(void *value, int attribute, const void *memory);
  int (*capture_begin)(void *stream, int mode);
  int (*capture_end)(void *stream, void **graph);
  int (*graph_destroy)(void *graph);
  int (*graph_instantiate)(void **instance, void *graph, unsigned long long flags);
  int (*instance_launch)(void *instance, void *stream);
  int (*instance_destroy)(void *instance);

  /* HIP only. Devices are selected directly, since popping a HIP context would not restore the
   * caller's device. */
  const char *(*error_string)(int code);
  int (*current_device)(int *device);
  int (*select_device)(int device);

  /* CUDA and HIP. */
  int (*initialise)(unsigned flags);
  int (*device_count)(int *count);
  int (*module_load)(void **module, const void *image);
  int (*module_unload)(void *module);
  int (*module_function)(void **function, void *module, const char *name);
  int (*function_get)(int *value, FunctionAttribute attribute, void *function);
  int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                void **arguments, void **extra);
  int (*stream_create)(void **stream, unsigned flags);
  int (*stream_destroy)(void *stream);
  int (*synchronise)(void *stream);
  int (*memory_info)(size_t *free_bytes, size_t *total_bytes);
  int (*device_allocate)(void **memory, size_t bytes);
  int (*device_free)(void *memory);
  int (*device_fill)(void *memory, unsigned char byte, size_t bytes);
  int (*pinned_allocate)(void **memory, size_t bytes, unsigned flags);
  int (*pinned_free)(void *memory);
  int (*copy_to_device)(void *to, const void *from, size_t bytes);
  int (*copy_to_host)(void *to, const void *from, size_t bytes);

  /* CUDA and HIP: asynchronous, in stream order. */
  int (*stream_allocate)(void **memory, size_t bytes, void *stream);
  int (*stream_free)(void *memory, void *stream);
  int (*stream_fill)(void *memory, unsigned char byte, size_t bytes, void *stream);
  int (*stream_to_device)(void *to, const void *from, size_t bytes, void *stream);
  int (*stream_to_host)(void *to, const void *from, size_t bytes, void *stream);
} GpuDriver;

#endif
