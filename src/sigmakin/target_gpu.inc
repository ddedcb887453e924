/* On a GPU, a block of THREADS threads computes EVENTS events. Fused, each thread has an event.
 * Staged, thread t works on event t % EVENTS, and the currents are in shared memory. */
#if SCALAR_BYTES == 8
typedef double real;
#define square_root sqrt
#define flip(x, negate) __hiloint2double(__double2hiint(x) ^ ((negate) << 31), __double2loint(x))
#else
typedef float real;
#define square_root sqrtf
#define flip(x, negate) __int_as_float(__float_as_int(x) ^ ((negate) << 31))
#endif

typedef unsigned long long count;

typedef struct {
  real value[ARGUMENTS];
} Arguments;

/* The alignment lets one instruction move both. */
typedef struct __align__(2 * SCALAR_BYTES) {
  real part[2];
}
Pair;

typedef struct __align__(8) {
  unsigned short codelet, tasks;
  unsigned first_task;
}
Run;

#define K(number) ((real)(number))
#define ARGUMENT(k) arguments->value[k]
#define MOMENTUM(leg, mu) __ldg(momenta + (4 * (leg) + (mu)) * PAGE)
#define WORK(place, k) (work + place)[k]
#define PAIRED(place, k) ((Pair *)(work + place))[(k) / 2 * EVENTS].part[(k) % 2]
#define DETAIL(k) details[(k)*PAGE]
#define TABLE static __device__ const unsigned
#define ENTRY(table, entry) (table[(entry) / 2][task] >> (entry) % 2 * 16 & 0xffff)
#define AGENDAS static __device__ const Run
#define BARRIER                                                                                    \
  { 0, 0, 0 }
#define if_negative(test, negative, otherwise) ((test) < 0 ? (negative) : (otherwise))

#define INLINE static __device__ __forceinline__
#define TASK_DATA                                                                                  \
  const real *momenta, const Arguments *arguments, real strength, real *work, real *total,         \
      real *details, unsigned task
#define CODELET(name) INLINE void name(TASK_DATA)
#define CALL(codelet) codelet(momenta, arguments, strength, work, total, details, task)
#define DISPATCH INLINE void dispatch(TASK_DATA, unsigned codelet)
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
#define KERNEL                                                                                     \
  C_LINKAGE __global__ void LIMITS sigmakin_kernel(const real *momenta, real *values,              \
                                                   count events, const Arguments arguments,        \
                                                   const real *alpha_s, real *details)
#define LAUNCH momenta, values, events, &arguments, alpha_s, details
#define LAUNCH_DATA                                                                                \
  const real *momenta, real *values, count events, const Arguments *arguments,                     \
      const real *alpha_s, real *details

INLINE const real *momenta_of(const real *momenta, count event) {
  return momenta + event / PAGE * (4 * LEGS * PAGE) + event % PAGE;
}

/* The event's alpha_s over the parameter's. Most codelets do not use it, so it is read twice rather
 * than kept in registers. */
INLINE real strength_of(const real *alpha_s, count event, const Arguments *arguments) {
  return alpha_s ? alpha_s[event] * ARGUMENT(1) : K(1);
}

INLINE real normalised(real total, const real *alpha_s, count event, const Arguments *arguments) {
  for (int k = 0; k < STRONG_ORDER && alpha_s; k++)
    total *= strength_of(alpha_s, event, arguments);
  return ARGUMENT(0) * total;
}

#if !STAGED
CODELET(codelet0);

/* Few warps fit beside so many registers, too few to hide the wait for memory. So each warp asks
 * the cache for the page of one that starts later. */
INLINE void prefetch_page(const real *momenta, count event, count events) {
#ifdef __CUDA_ARCH__
  enum { EVENTS_AHEAD = 1280 * PAGE, LINE = 128 / SCALAR_BYTES };
  const real *page = momenta_of(momenta, event / PAGE * PAGE + EVENTS_AHEAD);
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
  real total = -K(0); /* adding to -0 changes nothing, so the compiler drops the addition */
  codelet0(momenta_of(momenta, event), arguments, strength_of(alpha_s, event, arguments), 0, &total,
           details, 0);
  values[event] = normalised(total, alpha_s, event, arguments);
}
#else
DISPATCH;

extern __shared__ Pair shared_pairs[];

/* In two steps and a fixed order. The first EVENTS threads return their events' sums. */
INLINE real sum_over_threads(real total) {
  enum { MIDDLE = 8 * EVENTS < THREADS ? 8 * EVENTS : THREADS };
  real *sums = (real *)shared_pairs;
  const unsigned thread = threadIdx.x;
  sums[thread] = total;
  __syncthreads();
  if (thread < MIDDLE && MIDDLE < THREADS) {
    for (unsigned k = MIDDLE; k < THREADS; k += MIDDLE)
      total += thread + k < THREADS ? sums[thread + k] : 0;
    sums[thread] = total;
  }
  __syncthreads();
  for (unsigned k = EVENTS; k < MIDDLE && thread < EVENTS; k += EVENTS)
    total += sums[thread + k];
  return total;
}

INLINE void run_staged(LAUNCH_DATA, const Run *agenda, int phases) {
  const unsigned task_in_run = threadIdx.x % WARP / EVENTS;
  const count event = (count)blockIdx.x * EVENTS + threadIdx.x % EVENTS;
  /* Threads past the end repeat the last event, since all must reach the barriers. */
  const count source = event < events ? event : events - 1;
  momenta = momenta_of(momenta, source);
  const real strength = strength_of(alpha_s, source, arguments);
  if (DETAILS)
    details += event / PAGE * (DETAILS * PAGE) + event % PAGE;
  real *work = (real *)(shared_pairs + threadIdx.x % EVENTS);
  real total = 0;
  Run next = *agenda;
  for (int phase = 0; phase < phases; phase++) {
    for (;;) {
      const Run run = next;
      next = *++agenda; /* arrives while this run computes */
      if (!run.tasks)
        break;
      if (task_in_run < run.tasks)
        dispatch(momenta, arguments, strength, work, &total, details, run.first_task + task_in_run,
                 run.codelet);
    }
    __syncthreads();
  }
  total = sum_over_threads(total);
  if (threadIdx.x < EVENTS && event < events)
    values[event] = normalised(total, alpha_s, event, arguments);
}
#endif
