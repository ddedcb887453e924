/* The design switches, as replacements for macros and functions above. */

#ifdef LAYOUT_SOA
/* The kernel's first argument also tells the page, a power of two, which can hold all events. */
typedef struct {
  const wide *data;
  int width, page;
} Columns;

INLINE Columns columns_of(Columns momenta, count event) {
  const count lane = event & (momenta.page - 1);
  momenta.data += (event - lane) * (4 * LEGS) + lane;
  return momenta;
}

INLINE void prefetch_columns(Columns momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  enum { LINES = WARP / LINE }; /* of a warp in each column */
  const wide *first = columns_of(momenta, event / WARP * WARP + EVENTS_AHEAD).data;
  for (unsigned at = event % WARP; at < 4 * LEGS * LINES; at += WARP)
    if (event + EVENTS_AHEAD < events)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(first + (count)(at / LINES) * momenta.page +
                                                    at % LINES * LINE));
#endif
}

#undef MOMENTA
#undef MOMENTUM
#undef KEEP_ADDRESS
#define MOMENTA Columns
#define MOMENTUM(leg, mu) __ldg(momenta.data + (count)(4 * (leg) + (mu)) * momenta.page)
#define KEEP_ADDRESS(momenta) asm("" : "+l"(momenta.data))
#define momenta_of columns_of
#define prefetch_page prefetch_columns
#endif

#if defined VALUES_IN_SHARED || defined VALUES_IN_GLOBAL
/* A fused kernel's workspace is [block][slot][thread]. blockIdx.y is 0, but no compiler can tell,
 * so none keeps a stored value in a register in place of loading it. */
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
/* The kernel takes their address in the GPU's memory. */
#undef ARGUMENT
#undef KERNEL_ARGUMENTS
#undef ARGUMENTS_ADDRESS
#define ARGUMENT(k) __ldg(&arguments->value[k])
#define KERNEL_ARGUMENTS const Arguments *arguments
#define ARGUMENTS_ADDRESS arguments
#endif

#ifdef TABLES_CONSTANT
#undef AGENDAS
#define AGENDAS static __constant__ const __align__(128) unsigned
#endif

#ifdef TABLES_SHARED_AT
/* Each warp copies its own agenda, to a place past the workspace and the sums. */
INLINE const Packet *shared_agenda(const Packet *agenda, unsigned packets) {
  Packet *copy = (Packet *)((char *)shared_pairs + TABLES_SHARED_AT) + threadIdx.x / WARP * packets;
  for (unsigned k = threadIdx.x % WARP; k < packets; k += WARP)
    copy[k] = agenda[k];
  __syncthreads();
  return copy;
}

#undef AGENDA_OF_WARP
#define AGENDA_OF_WARP                                                                             \
  shared_agenda((const Packet *)agendas[threadIdx.x / WARP], sizeof *agendas / sizeof(Packet))
#endif
