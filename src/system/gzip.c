/* ISA-L compresses event files about three times as fast as zlib's fastest level, and as well. */
#include "system/gzip.h"

#include <errno.h>
#include <isa-l.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 17, THREAD_BLOCKS = 4, SAMPLE_BYTES = 1 << 15 };

typedef struct {
  unsigned char plain[BLOCK_BYTES], packed[BLOCK_BYTES + BLOCK_BYTES / 4 + 64];
  size_t plain_bytes;
  GzipPiece piece;
} GzipBlock;

struct Gzip {
  int file;
  bool has_begun;
  uLong crc;
  uint64_t bytes;
  int full, capacity;
  GzipBlock blocks[];
};

static const unsigned char file_start[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};

/* A flush ends the text on a byte boundary, so that more can follow it.
 *
 * The bytes must depend on the text alone. ISA-L's also depend on what its stream held before, so
 * that is zeroed, and at the levels 1 and 2 on the stream's address. Level 0 is as good if its
 * Huffman codes are made for a sample of the text. */
static bool pack(const void *plain, size_t bytes, bool last, GzipPiece *piece, void *packed) {
  struct {
    struct isal_zstream stream;
    struct isal_huff_histogram histogram;
    struct isal_hufftables codes;
  } *room = calloc(1, sizeof *room);
  errno = ENOMEM;
  if (!room)
    return false;
  struct isal_zstream *stream = &room->stream;
  isal_deflate_stateless_init(stream);
  stream->next_in = (uint8_t *)plain;
  stream->avail_in = (uint32_t)bytes;
  stream->next_out = (uint8_t *)packed + piece->packed_bytes;
  stream->avail_out = (uint32_t)gzip_packed_room(bytes);
  isal_update_histogram(stream->next_in, bytes < SAMPLE_BYTES ? (int)bytes : SAMPLE_BYTES,
                        &room->histogram);
  isal_create_hufftables(&room->codes, &room->histogram);
  stream->hufftables = &room->codes;
  stream->flush = last ? NO_FLUSH : FULL_FLUSH;
  stream->end_of_stream = last;
  const bool is_packed = isal_deflate_stateless(stream) == COMP_OK;
  *piece = (GzipPiece){piece->plain_bytes + bytes, piece->packed_bytes + stream->total_out,
                       crc32_gzip_refl(piece->crc, plain, bytes)};
  free(room);
  return is_packed;
}

bool gzip_pack(const void *plain, size_t bytes, GzipPiece *piece, void *packed) {
  return pack(plain, bytes, false, piece, packed);
}

static bool begin(Gzip *gzip) {
  const bool had_begun = gzip->has_begun;
  gzip->has_begun = true;
  return had_begun || file_append(gzip->file, file_start, sizeof file_start);
}

static bool write_piece(Gzip *gzip, const GzipPiece *piece, const void *packed) {
  gzip->crc = crc32_combine(gzip->crc, piece->crc, (z_off_t)piece->plain_bytes);
  gzip->bytes += piece->plain_bytes;
  return begin(gzip) && file_append(gzip->file, packed, piece->packed_bytes);
}

/* Reserved text is stored as it is, so that its size is known beforehand. Each part of it follows
 * five bytes with its length. */
enum { MOST_STORED = 0xffff, STORED_FRAME = 5 };

bool gzip_reserve(Gzip *gzip, size_t bytes) {
  const size_t parts = (bytes + MOST_STORED - 1) / MOST_STORED;
  return begin(gzip) && lseek(gzip->file, (off_t)(bytes + parts * STORED_FRAME), SEEK_CUR) >= 0;
}

bool gzip_fill_reserved(Gzip *gzip, const char *text, size_t bytes) {
  gzip->crc = crc32_combine(crc32_gzip_refl(0, (const uint8_t *)text, bytes), gzip->crc,
                            (z_off_t)gzip->bytes);
  gzip->bytes += bytes;
  uint64_t place = sizeof file_start;
  for (size_t done = 0; done < bytes; done += MOST_STORED, place += STORED_FRAME + MOST_STORED) {
    const size_t size = bytes - done < MOST_STORED ? bytes - done : MOST_STORED;
    const uint8_t frame[STORED_FRAME] = {0, (uint8_t)size, (uint8_t)(size >> 8), (uint8_t)~size,
                                         (uint8_t)(~size >> 8)};
    if (!file_write_at(gzip->file, place, frame, sizeof frame) ||
        !file_write_at(gzip->file, place + STORED_FRAME, text + done, size))
      return false;
  }
  return true;
}

static bool write_blocks(Gzip *gzip, int count, bool last) {
  bool packed = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : packed) if (count > 1)
  for (int k = 0; k < count; k++) {
    GzipBlock *block = &gzip->blocks[k];
    block->piece = (GzipPiece){0};
    packed = pack(block->plain, block->plain_bytes, last && k == count - 1, &block->piece,
                  block->packed) &&
             packed;
  }
  if (!packed) {
    errno = ENOMEM;
    return false;
  }
  for (GzipBlock *block = gzip->blocks; block < gzip->blocks + count; block++) {
    if (!write_piece(gzip, &block->piece, block->packed))
      return false;
    block->plain_bytes = 0;
  }
  gzip->full = 0;
  return true;
}

bool gzip_append(Gzip *gzip, const GzipPiece *piece, const void *packed) {
  const int waiting = gzip->full + (gzip->blocks[gzip->full].plain_bytes > 0);
  return (!waiting || write_blocks(gzip, waiting, false)) && write_piece(gzip, piece, packed);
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
