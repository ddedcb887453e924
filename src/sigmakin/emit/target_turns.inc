/* The main loop of a staged kernel, in which a block takes one group of events after another. The
 * loop is software-pipelined: each iteration finishes one group, and runs the first phase of the
 * next, which mostly waits for its momenta. */

/* Calls a run's codelet. The momenta are those of the group `begun`. The ratio of alpha_s and the
 * breakdown belong to the block's previous group, which is being finished. */
#define DISPATCH                                                                                   \
  INLINE void dispatch(LAUNCH_DATA, real *work, wide *total, const Packet head,                    \
                       const Packet *packets, unsigned begun, unsigned codelet)
#define CALL(codelet)                                                                              \
  {                                                                                                \
    const count event = event_in(begun - gridDim.x);                                               \
    codelet(momenta_in(momenta, event_in(begun), events, breakdown), arguments,                    \
            alpha_s_ratio_of(alpha_s, LISTED(event < events ? event : 0), arguments), work, total, \
            BREAKDOWN_ENTRIES                                                                      \
                ? breakdown + event / PAGE *(BREAKDOWN_ENTRIES * PAGE) + event % PAGE              \
                : 0,                                                                               \
            head, packets);                                                                        \
  }
DISPATCH;

/* The last REDUCERS threads call this, while the others start the next iteration. */
INLINE void write_values(LAUNCH_DATA, const wide *sums, unsigned group) {
  const wide total = sum_of_event(sums);
  const count event = event_in(group);
  if (WRITES_VALUE(event))
    values[LISTED(event)] = normalised(total, alpha_s, LISTED(event), arguments);
}

/* Follows the warp's run list. The first iteration has only phase 0 of the first group. Each later
 * one ends by stepping back `loop_rows`, to the start of phase 1. */
INLINE void run_staged(LAUNCH_DATA, const Packet *packets, int loop_rows) {
#ifdef REDOES
  events = EVENT_COUNT;
  if ((count)blockIdx.x * EVENTS >= events)
    return;
#endif
  wide *sums = (wide *)(shared_pairs + EVENTS * EVENT_PAIRS);
  real *work = workspace_of(workspace, EVENT_IN_BLOCK);
#ifdef __CUDA_ARCH__
  if (!GLOBAL_WORKSPACE)
    work = (real *)__cvta_shared_to_generic(opaque((unsigned)__cvta_generic_to_shared(work)));
#endif
  packets += TASK_IN_RUN;
  Packet run = *packets;
#ifdef LISTED_PHASES /* passes repeat phases, so a table says where the next one starts */
  const Packet *const list = packets;
  unsigned phase = 0;
#endif
  wide total = 0;
  for (unsigned begun = blockIdx.x;;) {
    const unsigned control = run.word[0];
    const Packet *following = packets + (control % (1 << CODELET_SHIFT) >> ROWS_SHIFT) * ROW;
#ifdef LISTED_PHASES
    if (control & (BARRIER | END)) {
      following = list + next_rows[threadIdx.x / WARP][phase] * ROW;
      phase = phase + 1 < LISTED_PHASES ? phase + 1 : 1;
    }
#endif
    const Packet next = *following; /* prefetched while this run computes */
    if (control & ACTIVE)
      dispatch(momenta, values, events, arguments, alpha_s, breakdown, workspace, work, &total, run,
               packets, begun, control >> CODELET_SHIFT);
    run = next;
    packets = following;
    if (control & BARRIER)
      __syncthreads();
    if (!(control & END))
      continue;
    sums[threadIdx.x] = total;
    total = 0;
    __syncthreads();
    if (begun != blockIdx.x) {
      packets -= loop_rows * ROW;
      if (threadIdx.x >= THREADS - REDUCERS)
        write_values(momenta, values, events, arguments, alpha_s, breakdown, workspace, sums,
                     begun - gridDim.x);
    }
    if ((count)begun * EVENTS >= events)
      return;
    begun += gridDim.x;
  }
}
