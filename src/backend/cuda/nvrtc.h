/* NVIDIA's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_CUDA_NVRTC_H
#define SIGMAKIN_BACKEND_CUDA_NVRTC_H

#include "backend/rtc.h"

/* Whether there is an NVRTC whose code for `capability` this machine's driver can load. */
sk_status nvrtc_available(int capability, sk_error *error);

/* Loads the library that SIGMAKIN_NVRTC names, or else the first that fits. If none fits the
 * driver, any that has the capability will do, since the code may be for another machine. It will
 * give machine code or, for a GPU that it does not know, PTX, which the driver compiles. */
sk_status nvrtc_open(Rtc *rtc, int capability, sk_error *error);

GpuUsage ptxas_usage(const char *log);

#endif
