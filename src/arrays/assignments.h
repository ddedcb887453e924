/* The ways to deal an event's momenta to the subprocesses of a process with labels.
 *
 * A collision counts u g > u g once, as it integrates over both jets' momenta. At given momenta of
 * p p > j j, either jet can be the quark. The flavour sum takes the mean of both ways, so that it
 * is symmetric in the jets and still has the cross section as its integral. */
#ifndef SIGMAKIN_ARRAYS_ASSIGNMENTS_H
#define SIGMAKIN_ARRAYS_ASSIGNMENTS_H

#include "integrate/integrator.h"

typedef struct {
  const Group *first; /* NULL if no subprocess is within the beams' reach */
  bool is_mixed;      /* its subprocesses differ in their legs' number or masses */
  ARRAY(LegAssignment) list;
} Assignments;

/* Lists those of the collision's process `owner`, unless it is mixed. */
void assignments_list(Arena *arena, const Integrator *integrator, int owner,
                      Assignments *assignments);

#endif
