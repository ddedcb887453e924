/* AMD's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_HIP_HIPRTC_H
#define SIGMAKIN_BACKEND_HIP_HIPRTC_H

#include "backend/hip/arch.h"
#include "backend/rtc.h"

/* Loads the library that SIGMAKIN_HIPRTC names, or else the first that knows the architecture. That
 * is checked beforehand, since hiprtc crashes on an architecture that it does not know. */
sk_status hiprtc_open(Rtc *rtc, const HipArch *arch, sk_error *error);

#endif
