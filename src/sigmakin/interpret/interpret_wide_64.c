/* One event at a time. */
#define INTERPRETER_NAME interpret_wide_64
#include "sigmakin/interpret/interpret_wide_body.h"
