/* Passes keep the workspace and the tables of a large process small.
 *
 * The strategy names some outer legs, and the staged schedule is built as if each of those had only
 * one state. That is the first pass. Each further pass switches one outer leg to another state, by
 * overwriting its wavefunction, computes again the currents that hold this leg, and then repeats
 * the very same tasks for the amplitudes and colour sums.
 *
 * Chunks, unlike passes, keep the smaller currents of all states. Passes take more operations, but
 * with four outer gluons g g > t t~ g g g g needs a tenth of the workspace. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_PASSES_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_PASSES_H

#include "sigmakin/schedule/schedule.h"

typedef struct {
  /* Phase 0 has the wavefunctions. The phases after it have currents, and from this one on
   * amplitudes and colour sums. */
  int first_amplitudes;
  /* By codelet and then by task, the legs after whose switch a task has to run again. */
  ARRAY(Integers) stale_after;
  /* By leg and state, the phase that switches to it; empty if no current reads the leg. */
  Runs switches[MAX_LEGS][1 << STATE_BITS];
} FirstPass;

/* Appends the phases of all further passes. The schedule's places must not be settled yet. */
void passes_add(Arena *arena, Schedule *schedule, const FirstPass *first);

#endif
