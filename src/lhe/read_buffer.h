/* The bytes of a file, plain or gzipped, that have been read and are still needed. */
#ifndef SIGMAKIN_LHE_READ_BUFFER_H
#define SIGMAKIN_LHE_READ_BUFFER_H

#include "sigmakin.h"

#include <sys/types.h>
#include <zlib.h>

typedef struct {
  const char *name;
  gzFile file;
  off_t file_bytes; /* 0 for a pipe */
  bool exhausted;
  char *data; /* a zero byte follows it, and none is in it */
  size_t length, capacity;
  uint64_t base; /* the place of data[0] in the unpacked file */
} LheBuffer;

/* The buffer must be closed also after a failure. `path` must outlive it. */
sk_status lhe_buffer_open(LheBuffer *buffer, const char *path, sk_error *error);
void lhe_buffer_close(LheBuffer *buffer);

/* Appends that many bytes, or all that the file has left. The data may move. */
sk_status lhe_buffer_read(LheBuffer *buffer, size_t bytes, sk_error *error);

/* Forgets the first bytes. */
void lhe_buffer_drop(LheBuffer *buffer, size_t bytes);

/* The share of the file that has been read; of a pipe, 0 until its end. */
double lhe_buffer_progress(const LheBuffer *buffer);

#endif
