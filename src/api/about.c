/* What needs no plan: ending the program, the version, and the meaning of each status. */
#include "sigmakin.h"
#include "system/unfinished.h"

const char *sk_abandon(void) {
  return unfinished_abandon();
}

const char *sk_version(void) {
  return SK_VERSION;
}

const char *sk_status_message(sk_status status) {
  switch (status) {
  case SK_OK:
    return "success";
  case SK_ERROR_ARGUMENT:
    return "an option, parameter or argument is not valid";
  case SK_ERROR_PROCESS:
    return "the process is misspelt, unsupported or forbidden";
  case SK_ERROR_KINEMATICS:
    return "the event is below threshold, off shell or not conserved";
  case SK_ERROR_LIMIT:
    return "the process is past a limit of legs or workspace";
  case SK_ERROR_MEMORY:
    return "host or device memory does not suffice";
  case SK_ERROR_NO_DEVICE:
    return "there is no GPU, or no driver";
  case SK_ERROR_COMPILER:
    return "the compiler is missing, or failed";
  case SK_ERROR_DEVICE:
    return "the GPU reported a fault";
  case SK_ERROR_IO:
    return "a file or the kernel cache cannot be read or written";
  case SK_ERROR_STOPPED:
    return "the caller ended the job";
  }
  return "not an sk_status";
}
