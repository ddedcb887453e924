/* The design switches, as overrides of the macros and functions above. */

#ifdef LAYOUT_SOA
/* The momenta as a structure of arrays. The kernel's first argument also carries the page size, a
 * power of two that can be as large as the whole batch. */
typedef struct {
  const wide *data;
  int width, page;
} SoaMomenta;

INLINE SoaMomenta soa_momenta_of(SoaMomenta momenta, count event) {
  const count lane = event & (momenta.page - 1);
  momenta.data += (event - lane) * (4 * LEGS) + lane;
  return momenta;
}

INLINE void prefetch_soa(SoaMomenta momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  enum { LINES = WARP / LINE }; /* the cache lines that a warp reads of each component */
  const wide *first = soa_momenta_of(momenta, event / WARP * WARP + EVENTS_AHEAD).data;
  for (unsigned at = event % WARP; at < 4 * LEGS * LINES; at += WARP)
    if (event + EVENTS_AHEAD < events)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(first + (count)(at / LINES) * momenta.page +
                                                    at % LINES * LINE));
#endif
}

#undef MOMENTA
#undef MOMENTUM
#undef ADDRESS_OF
#define MOMENTA SoaMomenta
#define MOMENTUM(leg, mu) __ldg(momenta.data + (count)(4 * (leg) + (mu)) * momenta.page)
#define ADDRESS_OF(momenta) momenta.data
#define momenta_of soa_momenta_of
#define prefetch_page prefetch_soa
#endif

#if defined VALUES_IN_SHARED || defined VALUES_IN_GLOBAL
/* A fused kernel's workspace is indexed as [block][slot][thread]. blockIdx.y is always 0, but the
 * compiler cannot know that, so it cannot replace the load by keeping the stored value in a
 * register. */
#define STORED(slot) work[(slot)*THREADS]
#define LOADED(slot) (work + blockIdx.y)[(slot)*THREADS]
#undef THREAD_WORK
#ifdef VALUES_IN_SHARED
#define THREAD_WORK ((real *)shared_pairs + threadIdx.x)
#else
#define THREAD_WORK ((real *)workspace + (count)blockIdx.x * (EVENT_REALS * THREADS) + threadIdx.x)
#endif
#endif

#ifdef PARAMETERS_LITERAL
#undef ARGUMENT
#define ARGUMENT(k) literals[k]
#endif

#ifdef PARAMETERS_GLOBAL
/* The kernel takes a pointer to its arguments in global memory. */
#undef ARGUMENT
#undef KERNEL_ARGUMENTS
#undef ARGUMENTS_ADDRESS
#define ARGUMENT(k) __ldg(&arguments->value[k])
#define KERNEL_ARGUMENTS const KernelArguments *arguments
#define ARGUMENTS_ADDRESS arguments
#endif

#ifdef TABLES_CONSTANT
#undef RUN_LISTS
#define RUN_LISTS static __constant__ const __align__(128) unsigned
#endif

#ifdef TABLES_SHARED_AT
/* Each warp copies its own run list into shared memory, after the workspace and the sums. */
INLINE const Packet *shared_run_list(const Packet *run_list, unsigned packets) {
  Packet *copy = (Packet *)((char *)shared_pairs + TABLES_SHARED_AT) + threadIdx.x / WARP * packets;
  for (unsigned k = threadIdx.x % WARP; k < packets; k += WARP)
    copy[k] = run_list[k];
  __syncthreads();
  return copy;
}

#undef RUN_LIST_OF_WARP
#define RUN_LIST_OF_WARP                                                                           \
  shared_run_list((const Packet *)run_lists[threadIdx.x / WARP], sizeof *run_lists / sizeof(Packet))
#endif
