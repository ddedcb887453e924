/* Exports a kernel as a header and a source file that need no part of the library. Beside the
 * kernel, the source has the model's formulas for its arguments, so that a caller can still change
 * the parameters. */
#ifndef SIGMAKIN_EXPORT_EXPORT_H
#define SIGMAKIN_EXPORT_EXPORT_H

#include "backend/backend.h"

/* Writes NAME.h, and NAME.c or NAME.cu, for a kernel of the cpu or cuda back end. */
sk_status export_kernel(const Kernel *kernel, const Parameters *parameters, const char *name,
                        const char *folder, sk_error *error);

#endif
