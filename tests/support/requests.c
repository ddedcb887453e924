#include "requests.h"
#include "models.h"

Machine gpu_machine(int warp) {
  return (Machine){.kind = MACHINE_GPU,
                   .page_events = warp,
                   .warp = warp,
                   .thread_registers = GPU_THREAD_REGISTERS,
                   .block_shared = warp == 32 ? 232448 : 65536,
                   .processor_shared = warp == 32 ? 233472 : 65536,
                   .processor_registers = warp == 32 ? 65536 : 131072,
                   .cached_instructions = warp == 32 ? 8192 : 0};
}

Request table_request(const ReferenceTable *table, Machine machine, int real_bytes) {
  sk_error error;
  const Parameters parameters = parameters_default(sm());
  Request request = {.machine = machine,
                     .inputs = INPUT_ALPHA_S,
                     .zeros = parameters_zeros(&parameters),
                     .real_bytes = real_bytes};
  CHECK_OK(process_parse(sm(), table->process, &request.process, &error));
  return request;
}

void default_arguments(const Program *program, long double arguments[MAX_ARGUMENTS]) {
  const Parameters parameters = parameters_default(sm());
  CHECK(program_info(program)->arguments <= MAX_ARGUMENTS);
  program_arguments(program, &parameters, arguments);
}
