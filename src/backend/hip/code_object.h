/* AMD's code objects: ELF files with a note that describes their kernels in MessagePack. */
#ifndef SIGMAKIN_BACKEND_HIP_CODE_OBJECT_H
#define SIGMAKIN_BACKEND_HIP_CODE_OBJECT_H

#include "backend/rtc.h"

/* GPU_USAGE_UNKNOWN for anything else, and for a damaged one. */
GpuUsage code_object_usage(Bytes code);

#endif
