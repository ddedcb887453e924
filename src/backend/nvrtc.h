/* NVIDIA's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_NVRTC_H
#define SIGMAKIN_BACKEND_NVRTC_H

#include "backend/rtc.h"

/* Loads the library that SIGMAKIN_NVRTC names, or else the one that it finds. It will give machine
 * code or, for a GPU that it does not know, PTX, which the driver compiles. */
sk_status nvrtc_open(Rtc *rtc, int capability, sk_error *error);

GpuUsage ptxas_usage(const char *log);

#endif
