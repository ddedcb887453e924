/* Translates CUDA's launch bounds and register cap into the attributes of AMD's compiler. A block
 * of UNIT_THREADS threads has one wavefront for each SIMD of a compute unit. The compiler
 * multiplies a register cap by REGISTER_KINDS, which is 2 where there are accumulation
 * registers. */
#ifdef __AMDGCN__
/* HIP's own __launch_bounds__ reads the second number as wavefronts on a SIMD, and not as
 * blocks. */
#undef __launch_bounds__
#define __launch_bounds__(threads, blocks)                                                         \
  __attribute__((amdgpu_flat_work_group_size(threads, threads),                                    \
                 amdgpu_waves_per_eu(((threads) * (blocks) + UNIT_THREADS - 1) / UNIT_THREADS)))
#undef __maxnreg__
#define __maxnreg__(registers)                                                                     \
  __attribute__((amdgpu_flat_work_group_size(THREADS, THREADS),                                    \
                 amdgpu_num_vgpr((registers) / REGISTER_KINDS)))
#endif
