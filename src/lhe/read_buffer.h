/* A window on an event file, which may be gzipped: the bytes that have been read and are still
 * needed. */
#ifndef SIGMAKIN_LHE_READ_BUFFER_H
#define SIGMAKIN_LHE_READ_BUFFER_H

#include "support/input_file.h"

#include <sys/types.h>

typedef struct {
  const char *name;
  InputFile file;
  off_t file_bytes; /* 0 for a pipe */
  bool exhausted;
  char *data; /* ends with a NUL, and holds no other */
  size_t length, capacity;
  uint64_t base; /* the offset of data[0] in the unpacked file */
} LheBuffer;

/* The buffer must be closed even if this call fails. `path` must outlive it. */
sk_status lhe_buffer_open(LheBuffer *buffer, const char *path, sk_error *error);
void lhe_buffer_close(LheBuffer *buffer);

/* Appends that many bytes, or all that the file has left. The data may move. */
sk_status lhe_buffer_read(LheBuffer *buffer, size_t bytes, sk_error *error);

/* Removes that many bytes from the start of the buffer. */
void lhe_buffer_drop(LheBuffer *buffer, size_t bytes);

/* The fraction of the file that has been read. For a pipe, it is 0 until the end. */
double lhe_buffer_progress(const LheBuffer *buffer);

#endif
