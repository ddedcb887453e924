/* Reads the statements of a UFO file: imports, also under `try`, assignments and expressions. Any
 * other statement could declare or change an object, and is refused. */
#ifndef SIGMAKIN_MODEL_UFO_STATEMENTS_H
#define SIGMAKIN_MODEL_UFO_STATEMENTS_H

#include "model/ufo/values.h"

/* Adds the file's variables and objects to the reader. */
sk_status py_read_file(PyReader *reader, const char *folder, UfoKind file, sk_error *error);

#endif
