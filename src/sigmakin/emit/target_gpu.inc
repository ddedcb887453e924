/* The prelude of a GPU kernel. A block of THREADS threads computes a group of EVENTS events.
 *
 * In a fused kernel, each thread computes one event in its registers. In a STAGED kernel, the
 * threads share the events' tasks: a thread's index runs fastest over ADJACENT_TASKS tasks, then
 * over the events, and then over further tasks. The currents are then in shared memory or, with
 * GLOBAL_WORKSPACE, in global memory. */

/* `real` is the type of the currents. `wide` is that of the arrays and of the sum of the
 * results. */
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

/* For mixed precision. Two floats can be packed into the bits of one double. */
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
} KernelArguments;

/* Two reals, aligned so that one instruction loads or stores both. */
typedef struct __align__(2 * CURRENT_BYTES) {
  real part[2];
}
Pair;

/* Each warp follows a run list. A run is a codelet with the tasks that the warp computes at once.
 * It takes one or more rows of the list, and a row has one packet for each task. */
typedef struct __align__(16) {
  unsigned word[4];
}
Packet;

/* A task's first word is the control word, with the run's number of rows, its codelet, and three
 * flags. ACTIVE says that the task exists, BARRIER that a barrier follows, and END that the run
 * ends an iteration of the main loop, or a split kernel. The task's table entries follow. ROW is
 * the number of packets in a row. */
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
#define RUN_LISTS static __device__ const __align__(128) unsigned
#define WORD(k) ((k) < 4 ? head.word[(k) % 4] : packets[(k) / 4 * ROW].word[(k) % 4])
#if ENTRIES_A_WORD == 2
#define ENTRY(table, entry) (WORD((entry) / 2 + 1) >> (entry) % 2 * 16 & 0xffff)
#else
#define ENTRY(table, entry) WORD((entry) + 1)
#endif
#if defined __CUDA_ARCH__ && ENTRIES_A_WORD == 2 && !GLOBAL_WORKSPACE
/* A single dp2a extracts the entry from its word, scales it and adds the base. The megabyte that is
 * added and subtracted again keeps the compiler from splitting the access to a pair at offset 0 in
 * two. */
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
#define shuffle_xor(x, bit) __shfl_xor(x, bit)
#else
#define shuffle_xor(x, bit) __shfl_xor_sync(0xffffffff, x, bit)
#endif

/* The design switches may redefine these macros, as well as ARGUMENT, MOMENTUM, RUN_LISTS,
 * momenta_of and prefetch_page. */
#define MOMENTA const wide *
#define KERNEL_ARGUMENTS const KernelArguments arguments
#define ARGUMENTS_ADDRESS &arguments
#define THREAD_WORK 0
#define RUN_LIST_OF_WARP ((const Packet *)run_lists[threadIdx.x / WARP])
#define ADDRESS_OF(momenta) momenta
#define KEEP_ADDRESS(momenta) asm("" : "+l"(ADDRESS_OF(momenta)))

#define INLINE static __device__ __forceinline__
#define TASK_DATA                                                                                  \
  MOMENTA momenta, const KernelArguments *arguments, real alpha_s_ratio, real *work, wide *total,  \
      wide *breakdown, const Packet head, const Packet *packets
/* Inlined, so many codelets would take the compiler minutes. */
#if defined IS_LONG || (defined __AMDGCN__ && CODELETS > 100)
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
  MOMENTA momenta, wide *values, count events, const KernelArguments *arguments,                   \
      const wide *alpha_s, wide *breakdown, Pair *workspace

#ifdef __CUDA_ARCH__
/* A true division branches to a subroutine for subnormal numbers, and the compiler moves no code
 * across that branch. For normal numbers, the hardware's estimate and one third-order refinement
 * are accurate to about the last bit. */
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

/* Hides a number's origin from the compiler, so that it stays in a register and is not recomputed
 * before each run. */
#define opaque(number) __shfl_sync(0xffffffff, number, threadIdx.x % WARP)
#else
#define double_inverse(x) (1.0 / (x))
#define float_inverse(x) (1.0f / (x))
#endif

extern __shared__ Pair shared_pairs[];

enum { EVENTS_AHEAD = 1280 * WARP, LINE = 128 / SCALAR_BYTES };

INLINE const wide *momenta_of(const wide *momenta, count event) {
  return momenta + event / PAGE * (4 * LEGS * PAGE) + event % PAGE;
}

/* The kernel needs so many registers that too few warps are resident to hide the memory latency. So
 * each warp prefetches into L2 the momenta of a warp that starts later. */
INLINE void prefetch_page(const wide *momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  const wide *page = momenta_of(momenta, event / PAGE * PAGE + EVENTS_AHEAD);
  for (unsigned at = event % PAGE * LINE; at < 4 * LEGS * PAGE; at += PAGE * LINE)
    if (event + EVENTS_AHEAD < events)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(page + at));
#endif
}
