/* The order in which the staged schedule goes through currents, and through chunks of states. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SEQUENCE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SEQUENCE_H

#include "sigmakin/recipe/recipe.h"

/* Returns the numbers of all currents, in the order of their tasks. For a GPU, identical external
 * particles are paired, and currents that differ only by swaps within pairs come one after another.
 * Their operands differ by the same swaps, so a warp always reads the same few objects together,
 * and banks.c can give those different banks. */
int *sequence_of_currents(Arena *arena, const Dag *dag);

/* Returns combination `number` of the legs' states, in an order in which only one leg changes at a
 * time, and the first leg most often. */
States sequence_state(const Dag *dag, const LegList *legs, int number);

/* Returns the States of `chunk_legs` in each chunk that contributes to |M|^2. A chunked current is
 * computed again whenever one of its legs changes state. So consecutive chunks differ in few legs,
 * and the legs that cause the most work change least often. */
StatesList sequence_of_chunks(Arena *arena, const Instances *instances, const Storage *storage,
                              unsigned chunk_legs);

#endif
