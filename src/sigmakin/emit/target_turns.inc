/* A staged block takes one group of events after another. */

/* The group before `begun` is being finished. */
#define DISPATCH                                                                                   \
  INLINE void dispatch(LAUNCH_DATA, real *work, wide *total, const Packet head,                    \
                       const Packet *packets, unsigned begun, unsigned codelet)
#define CALL(codelet)                                                                              \
  {                                                                                                \
    const count event = event_in(begun - gridDim.x);                                               \
    codelet(momenta_in(momenta, event_in(begun), events), arguments,                               \
            strength_of(alpha_s, event < events ? event : 0, arguments), work, total,              \
            BREAKDOWN_ENTRIES                                                                      \
                ? breakdown + event / PAGE *(BREAKDOWN_ENTRIES * PAGE) + event % PAGE              \
                : 0,                                                                               \
            head, packets);                                                                        \
  }
DISPATCH;

/* By the last SUMMERS threads, while the others go on. */
INLINE void write_values(LAUNCH_DATA, const wide *sums, unsigned group) {
  const wide total = sum_of_event(sums);
  const count event = event_in(group);
  if (WRITES_VALUE(event))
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
      dispatch(momenta, values, events, arguments, alpha_s, breakdown, workspace, work, &total, run,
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
        write_values(momenta, values, events, arguments, alpha_s, breakdown, workspace, sums,
                     begun - gridDim.x);
    }
    if ((count)begun * EVENTS >= events)
      return;
    begun += gridDim.x;
  }
}
