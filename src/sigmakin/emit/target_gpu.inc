/* On a GPU, a block of THREADS threads computes EVENTS events. Fused, each thread has an event.
 * Staged, a thread's number counts through ADJACENT_TASKS tasks, then the events, and then further
 * tasks. The currents are in shared memory, or with GLOBAL_WORKSPACE in global memory. */

/* Currents are `real`. The arrays, and the sum of the tasks' results, are `wide`. */
#if SCALAR_BYTES == 8
typedef double wide;
#else
typedef float wide;
#endif
#define double_flip(x, negate)                                                                     \
  __hiloint2double(__double2hiint(x) ^ ((negate) << 31), __double2loint(x))
#if CURRENT_BYTES == 8
typedef double real;
#define square_root sqrt
#define flip double_flip
#define inverse double_inverse
#else
typedef float real;
#define square_root sqrtf
#define flip(x, negate) __int_as_float(__float_as_int(x) ^ ((negate) << 31))
#define inverse float_inverse
#endif

/* Where a kernel has both types. Two floats are packed into the room of a double. */
typedef float floats;
#define narrow(x) ((float)(x))
#define widen(x, half) ((double)(x))
#define pack_floats(low, high) __hiloint2double(__float_as_int(high), __float_as_int(low))
#define unpack_float(x, half) __int_as_float((half) ? __double2hiint(x) : __double2loint(x))
#define DOUBLE_K(number) ((double)(number))
#define FLOAT_K(number) ((float)(number))

typedef unsigned long long count;

typedef struct {
  wide value[ARGUMENTS];
} Arguments;

/* The alignment lets one instruction move both. */
typedef struct __align__(2 * CURRENT_BYTES) {
  real part[2];
}
Pair;

/* A warp's agenda is a list of runs, each of some rows, which have a packet for each task. */
typedef struct __align__(16) {
  unsigned word[4];
}
Packet;

/* A run's first word has these flags, its rows and its codelet. The tasks' entries follow. */
enum { ACTIVE = 1, BARRIER = 2, END = 4, ROWS_SHIFT = 3, CODELET_SHIFT = 18, ROW = WARP / EVENTS };

#if CODELETS > 1 << 14
#error "too many codelets"
#endif

#define K(number) ((real)(number))
#define ARGUMENT(k) arguments->value[k]
#define MOMENTUM(leg, mu) __ldg(momenta + (count)(leg) * (4 * PAGE) + (mu)*PAGE)
#define WORK(place, k) (place)[k]
#define PAIRED(place, k) ((Pair *)(place))[(k) / 2 * PAIR_STRIDE].part[(k) % 2]
#define BREAKDOWN(k, half) breakdown[(k)*PAGE]
#define AGENDAS static __device__ const __align__(128) unsigned
#define WORD(k) ((k) < 4 ? head.word[(k) % 4] : packets[(k) / 4 * ROW].word[(k) % 4])
#if ENTRIES_A_WORD == 2
#define ENTRY(table, entry) (WORD((entry) / 2 + 1) >> (entry) % 2 * 16 & 0xffff)
#else
#define ENTRY(table, entry) WORD((entry) + 1)
#endif
#if defined __CUDA_ARCH__ && ENTRIES_A_WORD == 2 && !GLOBAL_WORKSPACE
/* One instruction takes an entry from its word, scales it and adds the base. The compiler splits a
 * pair that it finds at the very address, which the detour of a megabyte prevents. */
#define PLACE(entry)                                                                               \
  ((real *)__cvta_shared_to_generic(                                                               \
       __dp2a_lo(WORD((entry) / 2 + 1), (unsigned)CURRENT_BYTES << (entry) % 2 * 8,                \
                 (unsigned)__cvta_generic_to_shared(work) + (1 << 20))) -                          \
   (1 << 20) / CURRENT_BYTES)
#else
#define PLACE(entry) (work + ENTRY(, entry))
#endif
#define UNREACHABLE __builtin_unreachable()
#define if_negative(test, negative, otherwise) ((test) < 0 ? (negative) : (otherwise))

#ifdef __AMDGCN__
#define of_other_lane(x, bit) __shfl_xor(x, bit)
#else
#define of_other_lane(x, bit) __shfl_xor_sync(0xffffffff, x, bit)
#endif

/* The design switches replace these, and ARGUMENT, MOMENTUM, AGENDAS and the last two functions. */
#define MOMENTA const wide *
#define KERNEL_ARGUMENTS const Arguments arguments
#define ARGUMENTS_ADDRESS &arguments
#define THREAD_WORK 0
#define AGENDA_OF_WARP ((const Packet *)agendas[threadIdx.x / WARP])
#define KEEP_ADDRESS(momenta) asm("" : "+l"(momenta))

#define INLINE static __device__ __forceinline__
#define TASK_DATA                                                                                  \
  MOMENTA momenta, const Arguments *arguments, real strength, real *work, wide *total,             \
      wide *breakdown, const Packet head, const Packet *packets
#if defined __AMDGCN__ && CODELETS > 100 /* as one function, AMD's compiler takes many minutes */
#define CODELET(name) static __device__ __attribute__((noinline)) void name(TASK_DATA)
#else
#define CODELET(name) INLINE void name(TASK_DATA)
#endif
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
#define KERNEL_NAMED(name)                                                                         \
  C_LINKAGE __global__ void LIMITS name(MOMENTA momenta, wide *values, count events,               \
                                        KERNEL_ARGUMENTS, const wide *alpha_s, wide *breakdown,    \
                                        Pair *workspace)
#define KERNEL KERNEL_NAMED(sigmakin_kernel)
#define LAUNCH momenta, values, events, ARGUMENTS_ADDRESS, alpha_s, breakdown, workspace
#define LAUNCH_DATA                                                                                \
  MOMENTA momenta, wide *values, count events, const Arguments *arguments, const wide *alpha_s,    \
      wide *breakdown, Pair *workspace

#ifdef __CUDA_ARCH__
/* Division branches to a subroutine for subnormal numbers, which keeps the compiler from moving
 * anything past it. For all others, the hardware's estimate and a step of third order are good to
 * the last bit or so. */
INLINE double double_inverse(double x) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  const double error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

INLINE float float_inverse(float x) {
  float estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
  return estimate;
}

/* A number that the compiler must keep, rather than derive it again before each run. */
#define kept(number) __shfl_sync(0xffffffff, number, threadIdx.x % WARP)
#else
#define double_inverse(x) (1.0 / (x))
#define float_inverse(x) (1.0f / (x))
#endif

extern __shared__ Pair shared_pairs[];

enum { EVENTS_AHEAD = 1280 * WARP, LINE = 128 / SCALAR_BYTES };

INLINE const wide *momenta_of(const wide *momenta, count event) {
  return momenta + event / PAGE * (4 * LEGS * PAGE) + event % PAGE;
}

/* Few warps fit beside so many registers, too few to hide the wait for memory. So each warp asks
 * the cache for the page of one that starts later. */
INLINE void prefetch_page(const wide *momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  const wide *page = momenta_of(momenta, event / PAGE * PAGE + EVENTS_AHEAD);
  for (unsigned at = event % PAGE * LINE; at < 4 * LEGS * PAGE; at += PAGE * LINE)
    if (event + EVENTS_AHEAD < events)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(page + at));
#endif
}
