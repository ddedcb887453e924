/* The shapes of the arrays that a compiled kernel reads and writes. */
#include "backend/backend.h"

int kernel_momentum_numbers(const Kernel *kernel) {
  return (kernel->backend->double_double ? 8 : 4) * kernel->request.process.legs;
}

KernelArrays kernel_shapes(const Kernel *kernel) {
  const int page = kernel->request.machine.page_events, bytes = kernel->request.real_bytes;
  return (KernelArrays){.momenta = {NULL, kernel_momentum_numbers(kernel), page, bytes},
                        .alpha_s = {NULL, 1, 1, bytes},
                        .values = {NULL, 1, 1, bytes},
                        .breakdown = {NULL, program_info(kernel->program)->breakdown, page, bytes}};
}
