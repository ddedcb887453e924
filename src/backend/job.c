#include "backend/backend.h"

KernelArrays kernel_shapes(const Kernel *kernel) {
  const int page = kernel->request.machine.page_events, bytes = kernel->request.real_bytes;
  return (KernelArrays){.momenta = {NULL, 4 * kernel->request.process.legs, page, bytes},
                        .alpha_s = {NULL, 1, 1, bytes},
                        .values = {NULL, 1, 1, bytes},
                        .details = {NULL, program_info(kernel->program)->details, page, bytes}};
}
