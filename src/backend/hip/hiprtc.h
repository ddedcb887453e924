/* AMD's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_HIP_HIPRTC_H
#define SIGMAKIN_BACKEND_HIP_HIPRTC_H

#include "backend/hip/arch.h"
#include "backend/rtc.h"

/* Loads the library that SIGMAKIN_HIPRTC names, or else the first that knows the architecture. One
 * that does not know it would crash. */
sk_status hiprtc_open(Rtc *rtc, const HipArch *arch, sk_error *error);

#endif
