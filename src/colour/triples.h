/* Splits a block by three legs, of which two have split it already. The sum of the three swaps
 * mixes elements in threes. One combination of each three makes a small block, and the two that
 * the sum takes to zero make a large one. This is a step of the symmetric group's Fourier
 * transform. */
#ifndef SIGMAKIN_COLOUR_TRIPLES_H
#define SIGMAKIN_COLOUR_TRIPLES_H

#include "colour/form.h"

/* Fills the triples of a form with members, with those sums that take its elements to its own. */
void triples_find(Arena *arena, Symmetries symmetries, int amplitudes, Form *form);

/* The large half goes first. Returns false if the triple does not mix the elements as above. */
bool triples_halves(Arena *arena, const Form *form, int triple, Half halves[2]);

#endif
