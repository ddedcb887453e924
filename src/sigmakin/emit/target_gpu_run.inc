/* Maps each thread to its event and its workspace, and turns the sum of the results into |M|^2. */

/* The event's alpha_s over the model's, whose inverse is argument 1. Most codelets do not use it,
 * so it is read again where it is needed instead of occupying registers. */
INLINE wide alpha_s_ratio_of(const wide *alpha_s, count event, const KernelArguments *arguments) {
  return alpha_s ? alpha_s[event] * ARGUMENT(1) : K(1);
}

INLINE wide normalised(wide total, const wide *alpha_s, count event,
                       const KernelArguments *arguments) {
  wide value = total;
  for (int k = 0; k < STRONG_ORDER && alpha_s; k++)
    value *= alpha_s_ratio_of(alpha_s, event, arguments);
  value *= ARGUMENT(0);
#ifdef LEAST_FLOAT
  if (total < (wide)LEAST_FLOAT || (SCALAR_BYTES == 4 && value < (wide)LEAST_FLOAT))
    return __int_as_float(0x7fc00000); /* NaN */
#endif
  return value;
}

/* A kernel that redoes events takes their count and their numbers from a list. */
#define DOUBTFUL ((unsigned *)breakdown)
#ifdef REDOES
#define EVENT_COUNT DOUBTFUL[0]
#define LISTED(event) DOUBTFUL[1 + (event)]
#else
#define EVENT_COUNT events
#define LISTED(event) (event)
#endif

#if !STAGED
CODELET(codelet0);

INLINE void run_fused(LAUNCH_DATA, const Packet *pass_table, int passes) {
  const count place = (count)blockIdx.x * THREADS + threadIdx.x;
  if (place >= EVENT_COUNT)
    return;
  const count event = LISTED(place);
#if !defined JUDGES && !defined REDOES
  prefetch_page(momenta, event, events);
#endif
  const Packet none = {{0}};
  wide total = -K(0); /* adding to -0 changes nothing, so the compiler drops the addition */
  momenta = momenta_of(momenta, event);
#pragma unroll 1
  for (int pass = 0; pass < passes; pass++) {
    /* This adds 0. The compiler cannot know, or it would keep all that the passes share. */
    ADDRESS_OF(momenta) += passes > 1 ? blockIdx.y : 0;
    codelet0(momenta, arguments, alpha_s_ratio_of(alpha_s, event, arguments), THREAD_WORK, &total,
             breakdown, passes > 1 ? pass_table[pass] : none, 0);
  }
#ifdef JUDGES /* a NaN fails both tests */
  if (!(values[event] > normalised(total, alpha_s, event, arguments) && values[event] < 1e300))
    DOUBTFUL[1 + atomicAdd(DOUBTFUL, 1U)] = (unsigned)event;
#else
  values[event] = normalised(total, alpha_s, event, arguments);
#endif
}
#else
enum {
  BANKS = 128 / (2 * CURRENT_BYTES),
  EVENT_PAIRS = GLOBAL_WORKSPACE ? 0 : ((EVENT_REALS / 2 + BANKS - 1) / BANKS + 1) * BANKS
};

/* In global memory, a block's events are interleaved, so that accesses coalesce. In shared memory,
 * each event is offset by its bit-reversed index, so that any two, four or eight consecutive events
 * start in evenly spaced banks. */
INLINE real *workspace_of(Pair *workspace, unsigned event) {
  if (GLOBAL_WORKSPACE)
    return (real *)(workspace + (count)blockIdx.x * (EVENT_REALS / 2 * EVENTS) + event);
  return (real *)(shared_pairs + event * EVENT_PAIRS + __brev(event) / (0x80000000 / BANKS * 2));
}

/* The event and the task that a thread's index stands for. */
#define EVENT_IN_BLOCK (threadIdx.x % WARP / ADJACENT_TASKS % EVENTS)
#define TASK_IN_RUN                                                                                \
  (threadIdx.x % ADJACENT_TASKS + threadIdx.x % WARP / (ADJACENT_TASKS * EVENTS) * ADJACENT_TASKS)

/* The thread's event in a group. Few runs need it, so the empty asm makes the compiler recompute it
 * at each use instead of holding it in registers. */
INLINE count event_in(unsigned group) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(group));
#endif
  return (count)group * EVENTS + EVENT_IN_BLOCK;
}

/* Threads past the end repeat the last event, since all must reach the barriers. */
INLINE MOMENTA momenta_in(MOMENTA momenta, count event, count events, wide *breakdown) {
  momenta = momenta_of(momenta, LISTED(event < events ? event : events - 1));
#ifdef __CUDA_ARCH__
  KEEP_ADDRESS(momenta);
#endif
  return momenta;
}

/* REDUCERS threads add up the partial sums of all threads. No shuffle reaches further than 16
 * lanes, so a plan for wavefronts of 64 also runs on warps of 32. */
enum { REDUCERS = ADJACENT_TASKS * EVENTS > 32 ? ADJACENT_TASKS *EVENTS : 32 };

#define WRITES_VALUE(event)                                                                        \
  (threadIdx.x % REDUCERS == EVENT_IN_BLOCK * ADJACENT_TASKS && event < events)

INLINE wide sum_of_event(const wide *sums) {
  const unsigned column = threadIdx.x % REDUCERS;
  wide total = sums[column];
  for (int row = 1; row < THREADS / REDUCERS; row++)
    total += sums[row * REDUCERS + column];
  for (int bit = 1; bit < REDUCERS; bit *= 2)
    if (bit < ADJACENT_TASKS || bit >= ADJACENT_TASKS * EVENTS)
      total += shuffle_xor(total, bit);
  return total;
}
#endif
