/* How much each task of the staged schedule takes on. A larger tile of states loads and recomputes
 * less, but needs more registers and leaves fewer tasks to share out. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_TILES_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_TILES_H

#include "sigmakin/schedule/schedule.h"
#include "sigmakin/schedule/storage.h"

/* Legs are named by their positions among a current's free legs. */
typedef struct {
  unsigned positions; /* the legs whose states one task takes */
  LegList quad;       /* the legs whose states vary fastest from task to task */
} Tile;

typedef struct {
  Tile *of;              /* each family */
  Integers colour_paths; /* the colour blocks that are tasks of their own */
  int colour_states; /* the combinations of states that such a task takes; 0 for one part of one */
} Tiles;

/* Tries the choices on one member of each family. */
Tiles tiles_choose(Arena *arena, Arena *scratch, const Schedule *schedule, const Families *families,
                   const Storage *storage);

/* The legs of a current whose states vary within a chunk, in the current's order. */
LegList tiles_free_legs(const Current *current, Storage storage, const Strategy *strategy);

/* The legs at `positions` of the list. */
unsigned tiles_legs(const LegList *legs, unsigned positions);

/* The legs outside the tile, in the order in which tasks count through their states. */
LegList tiles_other_legs(const LegList *legs, Tile tile);

#endif
