/* NVIDIA's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_CUDA_NVRTC_H
#define SIGMAKIN_BACKEND_CUDA_NVRTC_H

#include "backend/rtc.h"

/* Whether there is an NVRTC whose code for `capability` this machine's driver can load. */
sk_status nvrtc_available(int capability, sk_error *error);

/* Loads the library that SIGMAKIN_NVRTC names, or else the first one whose code the driver can
 * load. Failing that, any that supports `capability` will do, since the code may be meant for
 * another machine. It compiles to machine code or, for a GPU newer than itself, to PTX. */
sk_status nvrtc_open(Rtc *rtc, int capability, sk_error *error);

/* Reads the registers and spills from the log of `ptxas -v`. */
GpuUsage ptxas_usage(const char *log);

#endif
