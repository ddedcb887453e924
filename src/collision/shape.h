/* A fingerprint of a subprocess that does not depend on the names of its flavours or on the order
 * of its legs. Subprocesses with equal ones can share a kernel. */
#ifndef SIGMAKIN_COLLISION_SHAPE_H
#define SIGMAKIN_COLLISION_SHAPE_H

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

#endif
