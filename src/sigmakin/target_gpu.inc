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
#define DETAIL(k, half) details[(k)*PAGE]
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

#define INLINE static __device__ __forceinline__
#define TASK_DATA                                                                                  \
  const wide *momenta, const Arguments *arguments, real strength, real *work, wide *total,         \
      wide *details, const Packet head, const Packet *packets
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
#define KERNEL                                                                                     \
  C_LINKAGE __global__ void LIMITS sigmakin_kernel(                                                \
      const wide *momenta, wide *values, count events, const Arguments arguments,                  \
      const wide *alpha_s, wide *details, Pair *workspace)
#define LAUNCH momenta, values, events, &arguments, alpha_s, details, workspace
#define LAUNCH_DATA                                                                                \
  const wide *momenta, wide *values, count events, const Arguments *arguments,                     \
      const wide *alpha_s, wide *details, Pair *workspace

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

INLINE const wide *momenta_of(const wide *momenta, count event) {
  return momenta + event / PAGE * (4 * LEGS * PAGE) + event % PAGE;
}

/* The event's alpha_s over the parameter's. Most codelets do not use it, so it is read twice rather
 * than kept in registers. */
INLINE wide strength_of(const wide *alpha_s, count event, const Arguments *arguments) {
  return alpha_s ? alpha_s[event] * ARGUMENT(1) : K(1);
}

INLINE wide normalised(wide total, const wide *alpha_s, count event, const Arguments *arguments) {
  wide value = total;
  for (int k = 0; k < STRONG_ORDER && alpha_s; k++)
    value *= strength_of(alpha_s, event, arguments);
  value *= ARGUMENT(0);
#ifdef LEAST_FLOAT
  if (total < (wide)LEAST_FLOAT || (SCALAR_BYTES == 4 && value < (wide)LEAST_FLOAT))
    return __int_as_float(0x7fc00000); /* NaN */
#endif
  return value;
}

#if !STAGED
CODELET(codelet0);

/* Few warps fit beside so many registers, too few to hide the wait for memory. So each warp asks
 * the cache for the page of one that starts later. */
INLINE void prefetch_page(const wide *momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  enum { EVENTS_AHEAD = 1280 * PAGE, LINE = 128 / SCALAR_BYTES };
  const wide *page = momenta_of(momenta, event / PAGE * PAGE + EVENTS_AHEAD);
  for (unsigned at = event % PAGE * LINE; at < 4 * LEGS * PAGE; at += PAGE * LINE)
    if (event + EVENTS_AHEAD < events)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(page + at));
#endif
}

INLINE void run_fused(LAUNCH_DATA) {
  const count event = (count)blockIdx.x * THREADS + threadIdx.x;
  if (event >= events)
    return;
  prefetch_page(momenta, event, events);
  const Packet none = {{0}};
  wide total = -K(0); /* adding to -0 changes nothing, so the compiler drops the addition */
  codelet0(momenta_of(momenta, event), arguments, strength_of(alpha_s, event, arguments), 0, &total,
           details, none, 0);
  values[event] = normalised(total, alpha_s, event, arguments);
}
#else
extern __shared__ Pair shared_pairs[];

enum {
  BANKS = 128 / (2 * CURRENT_BYTES),
  EVENT_PAIRS = GLOBAL_WORKSPACE ? 0 : ((EVENT_REALS / 2 + BANKS - 1) / BANKS + 1) * BANKS
};

/* In global memory, a block's events are interleaved. In shared memory, any two, four or eight
 * consecutive events start in banks that are evenly spaced. */
INLINE real *workspace_of(Pair *workspace, unsigned event) {
  if (GLOBAL_WORKSPACE)
    return (real *)(workspace + (count)blockIdx.x * (EVENT_REALS / 2 * EVENTS) + event);
  return (real *)(shared_pairs + event * EVENT_PAIRS + __brev(event) / (0x80000000 / BANKS * 2));
}

/* Of a thread's number. */
#define EVENT_IN_BLOCK (threadIdx.x % WARP / ADJACENT_TASKS % EVENTS)
#define TASK_IN_RUN                                                                                \
  (threadIdx.x % ADJACENT_TASKS + threadIdx.x % WARP / (ADJACENT_TASKS * EVENTS) * ADJACENT_TASKS)

/* Few runs need their event's number, so it is derived where it is used, and takes no registers. */
INLINE count event_in(unsigned group) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(group));
#endif
  return (count)group * EVENTS + EVENT_IN_BLOCK;
}

/* Threads past the end repeat the last event, since all must reach the barriers. */
INLINE const wide *momenta_in(const wide *momenta, count event, count events) {
  momenta = momenta_of(momenta, event < events ? event : events - 1);
#ifdef __CUDA_ARCH__
  asm("" : "+l"(momenta));
#endif
  return momenta;
}

/* The group before `begun` is being finished. */
#define DISPATCH                                                                                   \
  INLINE void dispatch(LAUNCH_DATA, real *work, wide *total, const Packet head,                    \
                       const Packet *packets, unsigned begun, unsigned codelet)
#define CALL(codelet)                                                                              \
  {                                                                                                \
    const count event = event_in(begun - gridDim.x);                                               \
    codelet(momenta_in(momenta, event_in(begun), events), arguments,                               \
            strength_of(alpha_s, event < events ? event : 0, arguments), work, total,              \
            DETAILS ? details + event / PAGE *(DETAILS * PAGE) + event % PAGE : 0, head, packets); \
  }
DISPATCH;

/* The last SUMMERS threads add up all threads' sums, while the others go on. No shuffle goes
 * further than 16 lanes, so a plan for wavefronts of 64 also runs on warps of 32. */
enum { SUMMERS = ADJACENT_TASKS * EVENTS > 32 ? ADJACENT_TASKS *EVENTS : 32 };

INLINE void write_values(LAUNCH_DATA, const wide *sums, unsigned group) {
  const unsigned column = threadIdx.x % SUMMERS;
  wide total = sums[column];
  for (int row = 1; row < THREADS / SUMMERS; row++)
    total += sums[row * SUMMERS + column];
  for (int bit = 1; bit < SUMMERS; bit *= 2)
    if (bit < ADJACENT_TASKS || bit >= ADJACENT_TASKS * EVENTS)
      total += of_other_lane(total, bit);
  const count event = event_in(group);
  if (column == EVENT_IN_BLOCK * ADJACENT_TASKS && event < events)
    values[event] = normalised(total, alpha_s, event, arguments);
}

/* Each turn through the agenda finishes a group of events and begins the next. The first only
 * begins. */
INLINE void run_staged(LAUNCH_DATA, const Packet *packets, int turn_rows) {
  wide *sums = (wide *)(shared_pairs + EVENTS * EVENT_PAIRS);
  real *work = workspace_of(workspace, EVENT_IN_BLOCK);
#ifdef __CUDA_ARCH__
  if (!GLOBAL_WORKSPACE)
    work = (real *)__cvta_shared_to_generic(kept((unsigned)__cvta_generic_to_shared(work)));
#endif
  packets += TASK_IN_RUN;
  Packet run = *packets;
  wide total = 0;
  for (unsigned begun = blockIdx.x;;) {
    const unsigned order = run.word[0];
    const Packet *following = packets + (order % (1 << CODELET_SHIFT) >> ROWS_SHIFT) * ROW;
    const Packet next = *following; /* arrives while this run computes */
    if (order & ACTIVE)
      dispatch(momenta, values, events, arguments, alpha_s, details, workspace, work, &total, run,
               packets, begun, order >> CODELET_SHIFT);
    run = next;
    packets = following;
    if (order & BARRIER)
      __syncthreads();
    if (!(order & END))
      continue;
    sums[threadIdx.x] = total;
    total = 0;
    __syncthreads();
    if (begun != blockIdx.x) {
      packets -= turn_rows * ROW;
      if (threadIdx.x >= THREADS - SUMMERS)
        write_values(momenta, values, events, arguments, alpha_s, details, workspace, sums,
                     begun - gridDim.x);
    }
    if ((count)begun * EVENTS >= events)
      return;
    begun += gridDim.x;
  }
}
#endif
