/* Writes a gzip stream whose blocks are compressed in parallel. The bytes written depend only on
 * the data, not on the number of threads. */
#ifndef SIGMAKIN_SYSTEM_GZIP_H
#define SIGMAKIN_SYSTEM_GZIP_H

#include "system/files.h"

typedef struct Gzip Gzip;

/* Each function returns NULL or false on failure, with the cause in errno. */
Gzip *gzip_create(int file);
bool gzip_write(Gzip *gzip, const void *data, size_t bytes);

/* Text that a thread has compressed by itself. It starts as all zeros. */
typedef struct {
  size_t plain_bytes, packed_bytes;
  uint32_t crc;
} GzipPiece;

static inline size_t gzip_packed_room(size_t plain_bytes) {
  return plain_bytes + plain_bytes / 4 + 64;
}

/* Adds text to a piece, whose bytes are at `packed`, with gzip_packed_room after them. Any thread
 * may do that, and one then appends the piece to what has been written. */
bool gzip_pack(const void *plain, size_t bytes, GzipPiece *piece, void *packed);
bool gzip_append(Gzip *gzip, const GzipPiece *piece, const void *packed);

/* The first leaves room at the start of a new file, for text that the second gives later. */
bool gzip_reserve(Gzip *gzip, size_t bytes);
bool gzip_fill_reserved(Gzip *gzip, const char *text, size_t bytes);

bool gzip_finish(Gzip *gzip);

/* Leaves the file open. */
void gzip_destroy(Gzip *gzip);

#endif
