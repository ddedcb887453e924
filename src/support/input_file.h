/* Reads a file that may be gzipped, and turns zlib's failures into messages that name the file. */
#ifndef SIGMAKIN_SUPPORT_INPUT_FILE_H
#define SIGMAKIN_SUPPORT_INPUT_FILE_H

#include "sigmakin.h"

#include <zlib.h>

/* Messages put `kind` before `name`. It is "", or words that end in a blank, such as "the card ".
 * Both strings must outlive the file. */
typedef struct {
  gzFile stream;
  const char *kind, *name;
} InputFile;

sk_status input_file_open(InputFile *file, const char *kind, const char *path, sk_error *error);

/* Takes over an open descriptor, and closes it on failure. A negative one stands for a failure to
 * open the file, whose cause is in errno. */
sk_status input_file_adopt(InputFile *file, const char *kind, const char *name, int descriptor,
                           sk_error *error);

/* Does nothing if the file could not be opened. */
void input_file_close(InputFile *file);

/* `count` gets the number of bytes read, which is less than `bytes` only at the end of the file. */
sk_status input_file_read(InputFile *file, void *data, size_t bytes, size_t *count,
                          sk_error *error);

/* The next byte, or a negative number. After that, input_file_check tells a failure from the end
 * of the file. It must be the next call, because it reads errno. */
static inline int input_file_byte(const InputFile *file) {
  return gzgetc(file->stream);
}
sk_status input_file_check(const InputFile *file, sk_error *error);

/* The text after the UTF-8 byte order mark, with which some editors start a file; or all of it. */
char *skip_byte_order_mark(char *text);

#endif
