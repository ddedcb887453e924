
/* ---- The CPU. A call runs in the caller's thread. */
enum { DEVICE = 0, CHUNK_BYTES = 1 << 15, ALIGNMENT = 64 };

typedef void CpuKernel(const void *momenta, void *values, const void *arguments, void *workspace,
                       unsigned long pages, const void *alpha_s, void *breakdown);
CpuKernel umami_kernel0, umami_kernel1, umami_kernel2;

static const char *start_device(void) {
#ifdef __x86_64__
  if (!($has_features))
    return "this CPU lacks $arch: write the library with a narrower --arch";
#endif
  return NULL;
}

static const char *run_call(const Call *call) {
  static CpuKernel *const kernels[KERNELS] = {umami_kernel0, umami_kernel1, umami_kernel2};
  const char *problem = check_indices(call);
  if (problem)
    return problem;
  size_t workspace = 0;
  for (const int *kernel = call->kernels; kernel < call->kernels + call->kernel_count; kernel++)
    workspace =
        shapes[*kernel].workspace_bytes > workspace ? shapes[*kernel].workspace_bytes : workspace;
  const size_t slots = slots_within(call, CHUNK_BYTES), bytes = slots * bytes_of_slot(call);
  char *memory = aligned_alloc(ALIGNMENT, bytes + (workspace / ALIGNMENT + 1) * ALIGNMENT);
  if (!memory)
    return "out of memory";
  for (size_t first = 0; first < call->count; first += slots)
    for (const int *kernel = call->kernels; kernel < call->kernels + call->kernel_count; kernel++) {
      const Chunk chunk = chunk_in(call, (double *)memory, slots, first, *kernel);
      pack_on_host(&chunk);
      memset(chunk.breakdown, 0, breakdown_bytes(&chunk));
      kernels[*kernel](chunk.momenta, chunk.values, arguments_of(call->handle, *kernel),
                       memory + bytes, chunk.slots / chunk.page,
                       call->arrays.alpha_s ? chunk.alpha_s : NULL, chunk.breakdown);
      finish_on_host(&chunk);
    }
  free(memory);
  return NULL;
}
