#include "system/gzip.h"

#include <errno.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 17, THREAD_BLOCKS = 4 };

typedef struct {
  unsigned char plain[BLOCK_BYTES], packed[BLOCK_BYTES + BLOCK_BYTES / 4 + 64];
  size_t plain_bytes;
  GzipPiece piece;
} GzipBlock;

struct Gzip {
  int file;
  uLong crc;
  uint64_t bytes;
  int full, capacity;
  GzipBlock blocks[];
};

/* Z_SYNC_FLUSH ends a piece on a byte boundary, so that pieces can be concatenated. */
static bool pack(const void *plain, size_t bytes, bool last, GzipPiece *piece) {
  enum { MEMORY_LEVEL = 8 };
  z_stream stream = {.next_in = (void *)plain,
                     .avail_in = (uInt)bytes,
                     .next_out = piece->packed,
                     .avail_out = (uInt)gzip_packed_room(bytes)};
  errno = ENOMEM;
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return false;
  /* Trying two earlier matches in place of four saves a tenth of the time, for 3% more bytes. */
  deflateTune(&stream, 4, 4, 8, 2);
  const int result = deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
  *piece = (GzipPiece){piece->packed, bytes, stream.total_out, crc32_z(0, plain, bytes)};
  deflateEnd(&stream);
  return result == (last ? Z_STREAM_END : Z_OK) && stream.avail_out > 0;
}

bool gzip_pack(const void *plain, size_t bytes, GzipPiece *piece) {
  return pack(plain, bytes, false, piece);
}

static bool write_piece(Gzip *gzip, const GzipPiece *piece) {
  static const unsigned char header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
  if (gzip->bytes == 0 && !file_append(gzip->file, header, sizeof header))
    return false;
  gzip->crc = crc32_combine(gzip->crc, piece->crc, (z_off_t)piece->plain_bytes);
  gzip->bytes += piece->plain_bytes;
  return file_append(gzip->file, piece->packed, piece->packed_bytes);
}

static bool write_blocks(Gzip *gzip, int count, bool last) {
  bool packed = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : packed) if (count > 1)
  for (int k = 0; k < count; k++) {
    GzipBlock *block = &gzip->blocks[k];
    block->piece.packed = block->packed;
    packed =
        pack(block->plain, block->plain_bytes, last && k == count - 1, &block->piece) && packed;
  }
  if (!packed) {
    errno = ENOMEM;
    return false;
  }
  for (GzipBlock *block = gzip->blocks; block < gzip->blocks + count; block++) {
    if (!write_piece(gzip, &block->piece))
      return false;
    block->plain_bytes = 0;
  }
  gzip->full = 0;
  return true;
}

bool gzip_append(Gzip *gzip, const GzipPiece *piece) {
  const int waiting = gzip->full + (gzip->blocks[gzip->full].plain_bytes > 0);
  return (!waiting || write_blocks(gzip, waiting, false)) && write_piece(gzip, piece);
}

Gzip *gzip_create(int file) {
  const int capacity = THREAD_BLOCKS * omp_get_max_threads();
  Gzip *gzip = calloc(1, sizeof *gzip + (size_t)capacity * sizeof(GzipBlock));
  if (gzip) {
    gzip->file = file;
    gzip->capacity = capacity;
  }
  return gzip;
}

bool gzip_write(Gzip *gzip, const void *data, size_t bytes) {
  for (const char *rest = data; bytes > 0;) {
    GzipBlock *block = &gzip->blocks[gzip->full];
    const size_t room = BLOCK_BYTES - block->plain_bytes, taken = bytes < room ? bytes : room;
    memcpy(block->plain + block->plain_bytes, rest, taken);
    block->plain_bytes += taken;
    rest += taken;
    bytes -= taken;
    if (taken == room && ++gzip->full == gzip->capacity && !write_blocks(gzip, gzip->full, false))
      return false;
  }
  return true;
}

bool gzip_finish(Gzip *gzip) {
  if (!write_blocks(gzip, gzip->full + 1, true))
    return false;
  unsigned char trailer[8];
  for (int k = 0; k < 4; k++) {
    trailer[k] = (unsigned char)(gzip->crc >> 8 * k);
    trailer[4 + k] = (unsigned char)(gzip->bytes >> 8 * k);
  }
  return file_append(gzip->file, trailer, sizeof trailer);
}

void gzip_destroy(Gzip *gzip) {
  free(gzip);
}
