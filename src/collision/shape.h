/* A fingerprint of a subprocess that does not depend on the names of its flavours or on the order
 * of its legs. Subprocesses with equal ones can share a kernel. */
#ifndef SIGMAKIN_COLLISION_SHAPE_H
#define SIGMAKIN_COLLISION_SHAPE_H

#include "model/parameters.h"
#include "phasespace/kinematics.h"
#include "process/trees.h"

/* Two subprocesses with one hash have the same diagrams, factors and cuts, if each has its legs in
 * its own `order`. The incoming legs come first in it. */
typedef struct {
  uint64_t hash;
  int order[MAX_LEGS];
} Shape;

Shape shape_find(const Process *process, const Trees *trees, const Cuts *cuts,
                 const ParameterSet *zeros);

/* Subprocesses can also share a kernel if their amplitudes differ by a factor, as those of
 * u d~ > w+ g and u s~ > w+ g do with quark mixing. This shape leaves out the couplings that could
 * be such a factor, and `sums` say how the diagrams depend on them. */
typedef struct {
  Shape shape;
  ComplexNumber sums[3];
} LooseShape;

LooseShape shape_find_loose(Arena *scratch, const Process *process, const Trees *trees,
                            const Cuts *cuts, const Parameters *parameters);

/* Whether the kernel of `first` can serve `other`, whose |M|^2 is then `weight` times as large. */
bool shape_serves(const LooseShape *first, const LooseShape *other, double *weight);

#endif
