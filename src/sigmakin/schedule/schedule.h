/* A schedule is a whole kernel before it is printed: its codelets, the tasks of each, and the
 * phases in which those tasks run. The printers and the interpreter read nothing else.
 *
 * The tasks of a phase read only what earlier phases wrote, so they can run in any order or at
 * once. For example, the staged schedule of g g > t t~ on a CPU has nine tasks for wavefunctions
 * and lines, then two for partial amplitudes, and then two for the colour sum. The fused schedule
 * is the case of one task and no workspace. fused.c and staged.c make the two kinds.
 *
 * On a GPU, a block of threads takes one group of events after another. Only the first phase reads
 * momenta, and it mostly waits for them. So its tasks for the next group run during the last phase
 * of the present one. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SCHEDULE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SCHEDULE_H

#include "sigmakin/recipe/codelet.h"
#include "sigmakin/schedule/warp_layout.h"

/* The first two arguments of every kernel. |M|^2 is the sum of the tasks' results, times the
 * normalisation, times (the event's alpha_s / the model's) to the power `strong_order`. */
enum { NORMALISATION_ARGUMENT = 0, INVERSE_ALPHA_S_ARGUMENT = 1 };

enum { MOST_FUSED_OPERATIONS = 50000 }; /* compilers take minutes on longer straight-line code */

enum { MOST_FUSED_OUTER_LEGS = 3 };

/* Limits on one launch of a GPU kernel: its blocks, which every maker's GPUs allow, and the bytes
 * of their workspaces in global memory. */
enum { MOST_BLOCKS = 1 << 21, MOST_GLOBAL_BYTES = 2000000000 };

/* Consecutive tasks of one codelet. */
typedef struct {
  int codelet, first_task, tasks;
} Run;

typedef ARRAY(Run) Runs;

typedef struct {
  const Instances *instances;
  Strategy strategy;
  ARRAY(Codelet) codelets;
  ARRAY(Runs) phases; /* those that passes repeat have the same `at` */
  Table arguments;    /* the Factors that the host evaluates and passes to the kernel */
  int workspace_reals;
  /* A stored value's reals come in pairs, and this is the distance from one pair to the next,
   * counted in pairs. */
  int pair_stride;
  WarpLayout warp_layout;
  int strong_order;
  Memory tables;   /* GPU, staged: the memory that holds the codelets' tables */
  int max_private; /* GPU, fused: see placement.h */
  ARRAY(sk_placement) placements;
} Schedule;

/* These build a finished schedule in `arena`, and clear `scratch`. */
Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy);
Schedule *schedule_staged(Arena *arena, Arena *scratch, const Instances *instances,
                          const Strategy *strategy);

/* schedule_staged in two steps, so that a caller can give up on a kernel that is too long. The
 * first makes the tasks. The second expands the codelets into arithmetic, and returns their number
 * of statements. Once that exceeds `most`, it leaves the schedule unfinished and returns an
 * estimate. */
Schedule *schedule_outline(Arena *arena, Arena *scratch, const Instances *instances,
                           const Strategy *strategy);
long long schedule_finish(Arena *arena, Arena *scratch, Schedule *schedule, long long most);

/* Returns an empty schedule, with only the first two arguments, for fused.c or staged.c to fill. */
Schedule *schedule_create(Arena *arena, const Instances *instances, const Strategy *strategy);

/* Returns the place of real number `k` of the value that is stored at `place`. */
static inline int schedule_place(const Schedule *schedule, int place, int k) {
  return place + k / 2 * 2 * schedule->pair_stride + k % 2;
}

/* Returns the first phase that is the same as this one. */
int schedule_original_phase(const Schedule *schedule, int phase);

/* Returns one more than the largest place. In global memory that exceeds an event's reals, because
 * the events of a block are interleaved. */
int schedule_places(const Schedule *schedule);

/* Whether all entries of the codelets' tables fit 16 bits. Besides places, they hold entries of the
 * breakdown, of which legs of spin 2 can bring more. */
bool schedule_has_short_entries(const Schedule *schedule);

/* Returns the arithmetic operations that one event takes. */
uint64_t schedule_operations(const Schedule *schedule);

/* Returns the statements of all codelets, which decide how long the kernel takes to compile. */
int schedule_statements(const Schedule *schedule);

/* Whether a GPU's compiler would take minutes if all codelets were inlined into one function. */
bool schedule_is_long(const Schedule *schedule);

/* Returns how many values Strategy.state_order can have. */
int fused_state_orders(const Dag *dag);

#endif
