/* Fills the buffer from the file, and drops the bytes that the reader has finished with. */
#include "lhe/read_buffer.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

sk_status lhe_buffer_open(LheBuffer *buffer, const char *path, sk_error *error) {
  *buffer = (LheBuffer){.name = path};
  TRY(input_file_open(&buffer->file, "", path, error));
  gzbuffer(buffer->file.stream, 1 << 17);
  struct stat status;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
    buffer->file_bytes = status.st_size;
  return SK_OK;
}

void lhe_buffer_close(LheBuffer *buffer) {
  input_file_close(&buffer->file);
  free(buffer->data);
}

sk_status lhe_buffer_read(LheBuffer *buffer, size_t bytes, sk_error *error) {
  if (buffer->length + bytes >= buffer->capacity) {
    const size_t capacity = 2 * (buffer->length + bytes);
    char *larger = realloc(buffer->data, capacity);
    if (!larger)
      return FAIL(error, SK_ERROR_MEMORY, "out of memory");
    buffer->data = larger;
    buffer->capacity = capacity;
  }
  char *fresh = buffer->data + buffer->length;
  size_t count;
  TRY(input_file_read(&buffer->file, fresh, bytes, &count, error));
  if (memchr(fresh, '\0', count))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s holds a zero byte: it is damaged, or is not ASCII or UTF-8 text", buffer->name);
  buffer->length += count;
  buffer->data[buffer->length] = '\0';
  buffer->exhausted = count < bytes;
  return SK_OK;
}

void lhe_buffer_drop(LheBuffer *buffer, size_t bytes) {
  if (bytes == 0)
    return;
  buffer->length -= bytes;
  buffer->base += bytes;
  memmove(buffer->data, buffer->data + bytes, buffer->length + 1);
}

double lhe_buffer_progress(const LheBuffer *buffer) {
  if (buffer->exhausted || !buffer->file_bytes)
    return buffer->exhausted;
  const off_t offset = gzoffset(buffer->file.stream);
  return offset < buffer->file_bytes ? (double)offset / (double)buffer->file_bytes : 1;
}
