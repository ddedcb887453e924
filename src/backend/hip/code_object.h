/* AMD's code objects: ELF files with a note that describes their kernels in MessagePack. */
#ifndef SIGMAKIN_BACKEND_HIP_CODE_OBJECT_H
#define SIGMAKIN_BACKEND_HIP_CODE_OBJECT_H

#include "backend/rtc.h"

/* Reads the registers and spills. Gives GPU_USAGE_UNKNOWN unless `code` is a valid code object. */
GpuUsage code_object_usage(Bytes code);

#endif
