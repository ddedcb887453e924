/* Tiling: how much work one task of the staged schedule does.
 *
 * A task computes a current for all combinations of the states of some of its legs, which are its
 * tile. For example, a current of three gluons has eight combinations. A tile of two legs makes
 * that two tasks of four each, and a task loads each operand once for all four. A larger tile loads
 * and recomputes less, but needs more registers, and leaves fewer tasks to run in parallel. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_TILES_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_TILES_H

#include "sigmakin/schedule/schedule.h"
#include "sigmakin/schedule/storage.h"

/* A tile names legs by their positions in tiles_free_legs, so that it fits every current of a
 * family. */
typedef struct {
  unsigned positions; /* a bit for each leg whose states all belong to one task */
  LegList quad; /* the legs whose states differ between the tasks of a GPU's quad of threads */
} Tile;

typedef struct {
  Tile *of;              /* the tile of each family */
  Integers colour_paths; /* the colour blocks that get their own tasks, as in recipe_for_colour */
  /* How many combinations of states one colour task sums; 0 if it takes only the real or only the
   * imaginary parts of one combination. */
  int colour_states;
} Tiles;

/* Chooses the tiles by expanding candidates for one current of each family, and comparing them in
 * the cost model. */
Tiles tiles_choose(Arena *arena, Arena *scratch, const Schedule *schedule, const Families *families,
                   const Storage *storage);

/* The legs of a current whose states neither the chunk nor the pass fixes. Those that a tile may
 * have come first, and each kind is in the current's order. */
typedef struct {
  LegList list;
  int tileable;
} FreeLegs;

FreeLegs tiles_free_legs(const Dag *dag, int id, Storage storage, const Strategy *strategy);

/* Returns the set of the legs that stand at `positions` in the list, and that a tile may have. */
unsigned tiles_legs(const FreeLegs *legs, unsigned positions);

/* Returns the legs outside the tile, in the order in which consecutive tasks count through their
 * states: those of the quad first. */
LegList tiles_other_legs(const FreeLegs *legs, Tile tile);

#endif
