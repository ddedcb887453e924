/* Assembles the sources of a kernel's two modules, and passes them to the run-time compiler. */
#include "backend/gpu/compile.h"

#include "backend/gpu/gpu.h"
#include "support/error.h"
#include "support/process_name.h"

#include <stdio.h>
#include <string.h>

extern const char embedded_gpu_batch[], embedded_portable[], embedded_layout[],
    embedded_elementary[], embedded_philox[], embedded_rambo[], embedded_tally[],
    embedded_reshape[], embedded_xorwow[], embedded_physical[], embedded_legs[];

sk_status gpu_compile_batch_kernels(const Rtc *rtc, const Request *request, void **image,
                                    GpuUsage *usage, sk_error *error) {
  char page[32] = "page_for_all(events)", source[256]; /* a launch covers a whole batch */
  if (request->switches.layout != LAYOUT_SOA)
    snprintf(page, sizeof page, "%d", request->machine.page_events);
  snprintf(source, sizeof source,
           "#define LEGS %d\n#define OUTGOING %d\n#define REAL_BYTES %d\n#define PAGE_EVENTS %s\n"
           "#define BLOCK_THREADS %d\n#include \"backend/gpu/gpu_batch.inc\"\n",
           request->process.legs, request->process.legs - request->process.incoming,
           request->real_bytes, page, BATCH_BLOCK_THREADS);
  static const char *const names[] = {"backend/gpu/gpu_batch.inc",
                                      "backend/tally.h",
                                      "lanes/elementary.h",
                                      "lanes/layout.h",
                                      "lanes/philox.h",
                                      "lanes/portable.h",
                                      "rambo/rambo.h",
                                      "backend/reshape.inc",
                                      "rambo/xorwow.h",
                                      "backend/physical.inc",
                                      "support/legs.h"};
  static const char *const headers[] = {embedded_gpu_batch, embedded_tally,   embedded_elementary,
                                        embedded_layout,    embedded_philox,  embedded_portable,
                                        embedded_rambo,     embedded_reshape, embedded_xorwow,
                                        embedded_physical,  embedded_legs};
  const RtcJob job = {.name = "sigmakin_batch.cu",
                      .source = source,
                      .header_count = sizeof names / sizeof *names,
                      .headers = headers,
                      .header_names = names,
                      .contract = false};
  return rtc_compile(rtc, &job, image, usage, error);
}

sk_status gpu_compile(Kernel *kernel, const Rtc *rtc, const char *source, sk_error *error) {
  Gpu *gpu = kernel->state;
  GpuUsage usage;
  if (!gpu->batch.image)
    TRY(gpu_compile_batch_kernels(rtc, &kernel->request, &gpu->batch.image, &usage, error));
  char stem[PROCESS_TEXT_BYTES], name[sizeof stem + sizeof ".cu"];
  process_name(kernel->request.process.text, PROCESS_NAME_SHORT, stem, sizeof stem);
  snprintf(name, sizeof name, "%s.cu", stem);
  const RtcJob job = {.name = name,
                      .source = source,
                      .contract = true,
                      .is_long = program_info(kernel->program)->is_long,
                      .omits_lines = kernel->is_in_job,
                      .cache_folder = kernel->cache_folder};
  TRY(rtc_compile(rtc, &job, &gpu->process.image, &usage, error));
  kernel->registers = usage.registers;
  kernel->spill_bytes = usage.spill_bytes;
  snprintf(kernel->compiler, sizeof kernel->compiler, "%s", rtc->name);
  return SK_OK;
}
