/* Reads just enough ELF and MessagePack to find a kernel's registers and spills. */
#include "backend/hip/code_object.h"

#include <elf.h>
#include <string.h>

enum { NOTE_AMDGPU_METADATA = 32 };

/* A bounds-checked view of bytes. A read past the end gives nothing, and sets `failed`. */
typedef struct {
  const unsigned char *at;
  size_t left;
  bool failed;
} ByteCursor;

static ByteCursor take(ByteCursor *cursor, uint64_t bytes) {
  cursor->failed |= bytes > cursor->left;
  if (cursor->failed)
    return (ByteCursor){cursor->at, 0, true};
  const ByteCursor part = {cursor->at, bytes, false};
  cursor->at += bytes;
  cursor->left -= bytes;
  return part;
}

static ByteCursor part_at(ByteCursor whole, uint64_t offset, uint64_t bytes) {
  take(&whole, offset);
  return take(&whole, bytes);
}

static bool take_struct(ByteCursor *cursor, void *to, size_t bytes) {
  const ByteCursor part = take(cursor, bytes);
  if (!part.failed)
    memcpy(to, part.at, bytes);
  return !part.failed;
}

static uint64_t take_big_endian(ByteCursor *cursor, int bytes) {
  const ByteCursor digits = take(cursor, (uint64_t)bytes);
  uint64_t number = 0;
  for (size_t i = 0; i < digits.left; i++)
    number = number << 8 | digits.at[i];
  return number;
}

static bool holds(ByteCursor cursor, const char *text, size_t bytes) {
  return cursor.left == bytes && memcmp(cursor.at, text, bytes) == 0;
}

static ByteCursor find_metadata(ByteCursor file) {
  const ByteCursor none = {file.at, 0, true};
  ByteCursor start = file;
  Elf64_Ehdr header;
  if (!take_struct(&start, &header, sizeof header) ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_AMDGPU)
    return none;
  Elf64_Phdr segment;
  ByteCursor segments = part_at(file, header.e_phoff, header.e_phnum * sizeof segment);
  while (take_struct(&segments, &segment, sizeof segment)) {
    ByteCursor notes = part_at(file, segment.p_offset, segment.p_filesz);
    for (Elf64_Nhdr note; segment.p_type == PT_NOTE && take_struct(&notes, &note, sizeof note);) {
      const ByteCursor owner =
          part_at(take(&notes, (note.n_namesz + 3ULL) / 4 * 4), 0, note.n_namesz);
      const ByteCursor body =
          part_at(take(&notes, (note.n_descsz + 3ULL) / 4 * 4), 0, note.n_descsz);
      if (note.n_type == NOTE_AMDGPU_METADATA && holds(owner, "AMDGPU", sizeof "AMDGPU"))
        return body;
    }
  }
  return none;
}

/* One item of MessagePack. The members of a map or an array follow it as further items. */
typedef struct {
  ByteCursor text; /* empty unless it is a string */
  uint64_t number; /* 0 unless it is an unsigned integer */
} MessagePackItem;

static MessagePackItem take_item(ByteCursor *cursor) {
  const int tag = (int)take_big_endian(cursor, 1);
  MessagePackItem item = {0};
  if (tag <= 0x7f)
    item.number = (uint64_t)tag;
  else if (tag >= 0xcc && tag <= 0xcf)
    item.number = take_big_endian(cursor, 1 << (tag - 0xcc));
  else if (tag >= 0xa0 && tag <= 0xbf)
    item.text = take(cursor, (uint64_t)tag - 0xa0);
  else if (tag >= 0xd9 && tag <= 0xdb)
    item.text = take(cursor, take_big_endian(cursor, 1 << (tag - 0xd9)));
  else if (tag >= 0xd0 && tag <= 0xd3) /* a signed integer */
    take(cursor, 1U << (tag - 0xd0));
  else if (tag >= 0xdc && tag <= 0xdf) /* the length of a long array or map */
    take(cursor, tag % 2 ? 4 : 2);
  else if (tag >= 0xc4 && tag <= 0xd8) /* binary data, reals and extensions, which no kernel has */
    cursor->failed = true;
  return item;
}

static bool is_key(MessagePackItem item, const char *key) {
  return holds(item.text, key, strlen(key));
}

GpuUsage code_object_usage(Bytes code) {
  ByteCursor metadata = find_metadata((ByteCursor){code.data, code.size, false});
  GpuUsage usage = {0};
  for (MessagePackItem previous = {0}; metadata.left && !metadata.failed;) {
    const MessagePackItem item = take_item(&metadata);
    const int number = (int)(item.number % (1 << 20));
    if (is_key(previous, ".vgpr_count"))
      usage.registers = number > usage.registers ? number : usage.registers;
    else if (is_key(previous, ".vgpr_spill_count"))
      usage.spill_bytes += 4 * number;
    else if (is_key(previous, ".private_segment_fixed_size"))
      usage.stack_bytes += number;
    else if (is_key(previous, ".wavefront_size"))
      usage.warp = number;
    previous = item;
  }
  /* The count of spills includes those to accumulation registers, which reach no memory. */
  if (usage.spill_bytes > usage.stack_bytes)
    usage.spill_bytes = usage.stack_bytes;
  return metadata.failed || !usage.warp ? GPU_USAGE_UNKNOWN : usage;
}
