/* With the switch `split`, each phase is a kernel with only its own codelets: sigmakin_phase0,
 * sigmakin_phase1, and so on. Launch them in order with the same arguments, and with one block for
 * each group of events. */

typedef struct {
  Packet run, next;
  const Packet *packets, *following;
  real *work;
  wide total;
} Phase;

INLINE Phase phase_begin(Pair *workspace, const Packet *packets) {
  packets += TASK_IN_RUN;
  const Phase phase = {{{0}}, *packets, 0, packets, workspace_of(workspace, EVENT_IN_BLOCK), 0};
  return phase;
}

/* Advances to the next run in which the thread has a task. Returns 0 at the end of the phase. */
INLINE int phase_next_run(Phase *phase) {
  while (!(phase->run.word[0] & END)) {
    phase->run = phase->next;
    phase->packets = phase->following;
    phase->following += (phase->run.word[0] % (1 << CODELET_SHIFT) >> ROWS_SHIFT) * ROW;
    phase->next = *phase->following;
    if (phase->run.word[0] & ACTIVE)
      return 1;
  }
  return 0;
}

#define PHASE_CODELET (phase.run.word[0] >> CODELET_SHIFT)
#define PHASE_CALL(codelet)                                                                        \
  {                                                                                                \
    const count event = event_in(blockIdx.x);                                                      \
    codelet(momenta_in(momenta, event, events, 0), ARGUMENTS_ADDRESS,                              \
            alpha_s_ratio_of(alpha_s, event < events ? event : 0, ARGUMENTS_ADDRESS), phase.work,  \
            &phase.total, 0, phase.run, phase.packets);                                            \
  }

enum { STARTS = 0, ADDS = 1, GOES_ON = 0, NORMALISES = 1 };

/* Between the phases, `values` holds the sum so far. */
INLINE void phase_sum(LAUNCH_DATA, wide total, int adds, int normalises) {
  wide *sums = (wide *)shared_pairs;
  sums[threadIdx.x] = total;
  __syncthreads();
  if (threadIdx.x >= REDUCERS)
    return;
  total = sum_of_event(sums);
  const count event = event_in(blockIdx.x);
  if (!WRITES_VALUE(event))
    return;
  total += adds ? values[event] : 0;
  values[event] = normalises ? normalised(total, alpha_s, event, arguments) : total;
}
