/* What can be told about all the histories of a subprocess from its diagrams alone, and saves work
 * at each point. */
#ifndef SIGMAKIN_CLUSTER_SHORTCUTS_H
#define SIGMAKIN_CLUSTER_SHORTCUTS_H

#include "cluster/diagram_set.h"

typedef enum {
  FORMULA_NONE,
  FORMULA_ENERGY,         /* sqrt(s) of the incoming legs, as for u u~ > e+ e- */
  FORMULA_TRANSVERSE_MASS /* that of either outgoing leg, as for g g > t t~ */
} ScaleFormula;

/* Returns the formula that all three clustered scales equal at every point, if there is one. */
ScaleFormula clustered_formula(const DiagramSet *set);

/* Whether a point's history can depend on the diagram that it is credited to. If not, as for
 * g g > t t~ g g, its scales need no shares of the diagrams. The trees must have their `jets`. */
bool history_depends_on_diagram(Arena *scratch, const DiagramSet *set);

/* Gives the least and the highest power of alpha_s that the square of a diagram may have, including
 * diagrams with larger vertices. If they are equal, |M|^2 is proportional to that power. */
void strong_power_range(Arena *scratch, const Process *process, const Trees *trees, int range[2]);

#endif
