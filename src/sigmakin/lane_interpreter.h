/* Interprets a staged schedule for several points at once, in double precision. It serves kernels
 * that run too seldom to be worth compiling: those of single diagrams, and a rare group's second.
 *
 * Each codelet is first turned into instructions whose values share a few slots, so that they stay
 * in the nearest cache. Every instruction set gives the same bits. */
#ifndef SIGMAKIN_SIGMAKIN_LANE_INTERPRETER_H
#define SIGMAKIN_SIGMAKIN_LANE_INTERPRETER_H

#include "sigmakin/schedule/schedule.h"

enum { INTERPRETED_LANES = 8 };

typedef double LaneValues __attribute__((vector_size(INTERPRETED_LANES * sizeof(double))));

typedef struct LaneProgram LaneProgram;

typedef struct {
  LaneValues momenta[MAX_LEGS][4], alpha_s_ratio;
  LaneValues value; /* gets |M|^2 */
  const double *arguments;
  LaneValues *breakdown; /* gets the entries, with the kernel's normalisation */
  LaneValues *room;      /* as many as lane_program_room says */
} LaneJob;

/* The schedule must outlive the result. */
LaneProgram *lane_program_create(Arena *arena, const Schedule *schedule);
size_t lane_program_room(const LaneProgram *program);
void lane_program_run(const LaneProgram *program, LaneJob *job);

#endif
