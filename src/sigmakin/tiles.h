/* How much each task of the staged schedule takes on. A larger tile of states loads and recomputes
 * less, but needs more registers and leaves fewer tasks to share out. */
#ifndef SIGMAKIN_SIGMAKIN_TILES_H
#define SIGMAKIN_SIGMAKIN_TILES_H

#include "sigmakin/schedule.h"
#include "sigmakin/storage.h"

typedef struct {
  unsigned *positions;   /* of each family: which of a current's free legs make its tile */
  Integers colour_paths; /* the colour blocks that are tasks of their own */
} Tiles;

/* Tries the choices on one member of each family. */
Tiles tiles_choose(Arena *arena, Arena *scratch, const Schedule *schedule, const Families *families,
                   const Storage *storage);

/* The legs of a current whose states vary within a chunk, in the current's order. */
LegList tiles_free_legs(const Current *current, Storage storage, const Strategy *strategy);

/* The legs at `positions` of the list. */
unsigned tiles_legs(const LegList *legs, unsigned positions);

#endif
