#include "support/input_file.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

sk_status input_file_open(InputFile *file, const char *kind, const char *path, sk_error *error) {
  return input_file_adopt(file, kind, path, open(path, O_RDONLY | O_CLOEXEC), error);
}

sk_status input_file_adopt(InputFile *file, const char *kind, const char *name, int descriptor,
                           sk_error *error) {
  *file = (InputFile){.kind = kind, .name = name};
  if (descriptor < 0)
    return FAIL(error, SK_ERROR_IO, "cannot open %s%s: %s", kind, name, strerror(errno));
  file->stream = gzdopen(descriptor, "rb");
  if (file->stream)
    return SK_OK;
  close(descriptor);
  return FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

void input_file_close(InputFile *file) {
  gzclose(file->stream);
  file->stream = NULL;
}

sk_status input_file_read(InputFile *file, void *data, size_t bytes, size_t *count,
                          sk_error *error) {
  *count = gzfread(data, 1, bytes, file->stream);
  return input_file_check(file, error);
}

sk_status input_file_check(const InputFile *file, sk_error *error) {
  const int cause = errno;
  int code;
  gzerror(file->stream, &code);
  if (code == Z_OK)
    return SK_OK;
  if (code == Z_MEM_ERROR)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return FAIL(error, SK_ERROR_IO, "cannot read %s%s: %s", file->kind, file->name,
              code == Z_ERRNO ? strerror(cause) : "its gzip data are damaged or cut off");
}

char *skip_byte_order_mark(char *text) {
  static const char mark[] = "\xEF\xBB\xBF";
  return strncmp(text, mark, sizeof mark - 1) == 0 ? text + sizeof mark - 1 : text;
}
