/* AMD's run-time compiler. */
#ifndef SIGMAKIN_BACKEND_HIPRTC_H
#define SIGMAKIN_BACKEND_HIPRTC_H

#include "backend/hip_arch.h"
#include "backend/rtc.h"

/* Loads the library that SIGMAKIN_HIPRTC names, or else the one that it finds. Refuses an
 * architecture that this library does not know, on which it would crash. */
sk_status hiprtc_open(Rtc *rtc, const HipArch *arch, sk_error *error);

#endif
