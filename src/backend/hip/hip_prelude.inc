/* CUDA's limits on a kernel, as AMD's compiler takes them. UNIT_THREADS threads give each SIMD of a
 * compute unit one wavefront, and the compiler multiplies a register cap by REGISTER_KINDS. */
#ifdef __AMDGCN__
/* HIP's own takes the second number for wavefronts on a SIMD, not for blocks. */
#undef __launch_bounds__
#define __launch_bounds__(threads, blocks)                                                         \
  __attribute__((amdgpu_flat_work_group_size(threads, threads),                                    \
                 amdgpu_waves_per_eu(((threads) * (blocks) + UNIT_THREADS - 1) / UNIT_THREADS)))
#undef __maxnreg__
#define __maxnreg__(registers)                                                                     \
  __attribute__((amdgpu_flat_work_group_size(THREADS, THREADS),                                    \
                 amdgpu_num_vgpr((registers) / REGISTER_KINDS)))
#endif
