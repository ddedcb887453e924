/* Writes a gzip stream whose blocks are compressed in parallel. The bytes written depend only on
 * the data, not on the number of threads. */
#ifndef SIGMAKIN_SYSTEM_GZIP_H
#define SIGMAKIN_SYSTEM_GZIP_H

#include "system/files.h"

typedef struct Gzip Gzip;

/* Each function returns NULL or false on failure, with the cause in errno. */
Gzip *gzip_create(int file);
bool gzip_write(Gzip *gzip, const void *data, size_t bytes);

/* Text that a thread has compressed by itself. */
typedef struct {
  void *packed; /* the caller's room for gzip_packed_room bytes */
  size_t plain_bytes, packed_bytes;
  unsigned long crc;
} GzipPiece;

static inline size_t gzip_packed_room(size_t plain_bytes) {
  return plain_bytes + plain_bytes / 4 + 64;
}

/* Any thread may pack a piece, which one then appends to what has been written. */
bool gzip_pack(const void *plain, size_t bytes, GzipPiece *piece);
bool gzip_append(Gzip *gzip, const GzipPiece *piece);

bool gzip_finish(Gzip *gzip);

/* Leaves the file open. */
void gzip_destroy(Gzip *gzip);

#endif
