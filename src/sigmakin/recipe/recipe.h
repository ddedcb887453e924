/* A recipe is one task of a kernel, written as steps on whole wavefunctions. It is the intermediate
 * representation between the DAG of currents and real arithmetic, to which expand.h lowers it.
 *
 * The steps name no leg, coupling, sign or place in the workspace. They refer to those through
 * numbered columns, which are like a function's parameters, and each task gives every column a
 * value. Tasks with equal steps have one shape, and share a codelet (codelet.h). For example, the
 * line of a top propagator in g g > t t~ has the recipe
 *
 *   0  STEP_MOMENTUM      leg c0, sign c1
 *   1  STEP_MOMENTUM      step 0 plus leg c2, sign c3
 *   2  STEP_DENOMINATOR   of step 1, with m^2 in argument c4 and m width in c5
 *   3  STEP_STORE         step 2 at place c6
 *
 * and the t-channel and u-channel lines are two tasks that differ only in c0 and c6. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_RECIPE_H
#define SIGMAKIN_SIGMAKIN_RECIPE_RECIPE_H

#include "sigmakin/recipe/cut_order.h"

enum { NO_STEP = -1 };

/* The comments name the fields of Step that each kind uses. A narrowed amplitude is one that is
 * stored as two floats; see dag_narrows_amplitudes. */
typedef enum {
  /* Loads a wave from place column[0]. `number` is 1 for a narrowed amplitude. */
  STEP_LOAD,
  /* Stores wave[0] at place column[0]. `number` is 1 for a narrowed amplitude. */
  STEP_STORE,
  /* Computes the wavefunction of leg column[0] in state `number`, with the mass column[1]. */
  STEP_EXTERNAL,
  /* Takes wave[1] if the argument column[0] is negative, and otherwise wave[0]. */
  STEP_CHOOSE,
  /* Adds the momentum of leg column[0], with the sign column[1], to the line `previous`, if any. */
  STEP_MOMENTUM,
  /* Gives the line `previous` its denominator, with m^2 in column[0] and m width in column[1].
     `number` is 1 if other lines of the task have its momentum. */
  STEP_DENOMINATOR,
  /* Makes the denominator of the line `previous` zero within column[1] of the mass column[0]. */
  STEP_VETO,
  /* Names column[0] as coupling `number` of the next STEP_CUSTOM_LINE. */
  STEP_COUPLING,
  /* Gives the line `previous` the denominator and the coefficients of the propagator `custom`, with
   * m^2 in column[0] and the width in column[1]. */
  STEP_CUSTOM_LINE,
  /* Becomes a comment on the terms that follow. wave[] holds the ranks of their operands' legs. */
  STEP_NOTE,
  /* Adds `rule`, applied to wave[], to the sum `previous`, if any. Its coefficient is column[0] or
   * the fraction, times the sign column[1], times the ratio of g_s to the power `number`. */
  STEP_TERM,
  /* Ends the sum `previous`, and gives its value as a wave. */
  STEP_TOTAL,
  /* Multiplies wave[0] by the propagator of line[0], whose mass term is column[0], plus i times
   * column[1] for a complex mass. If `number` is 1, the denominator is left for STEP_WEIGHT. */
  STEP_PROPAGATE,
  /* Takes the mirror image of the spinor wave[0]. */
  STEP_MIRROR,
  /* Multiplies the late denominators of the lines wave[], and takes the real part of the product if
   * `number` is 0, or else its imaginary part. */
  STEP_WEIGHT,
  /* Names wave[0] as partial amplitude `number` for the next colour sum. */
  STEP_AMPLITUDE,
  /* Adds to the task's sum the share of the colour block whose path is `number`, for the amplitudes
   * that were named since the last such step. */
  STEP_COLOUR_SUM,
  /* Adds |wave[0]|^2, times the square of the fraction, to the task's sum. */
  STEP_SQUARE,
  /* Adds the task's sum to entry column[0] of the breakdown. The sum also counts towards |M|^2 if
   * `number` is 1, and is otherwise reset. */
  STEP_BREAKDOWN
} StepKind;

/* wave[], line[] and `previous` hold the numbers of earlier steps, and column[] those of columns.
 * Shapes are found by comparing steps as bytes, so the struct must have no padding. */
typedef struct {
  StepKind kind;
  int previous, wave[MAX_OPERANDS], line[MAX_OPERANDS];
  int column[2];
  Rule rule;                  /* its spin also serves STEP_EXTERNAL and STEP_PROPAGATE */
  int numerator, denominator; /* a term's coefficient, if that is a plain fraction */
  unsigned char transverse[2], carrier, unused;
  Pattern pattern; /* of a load or a store */
  int external;    /* an ExternalKind */
  Gauge gauge;     /* of a propagator */
  int custom;      /* of a propagator or its line, as in its CurrentKey */
  /* Of a propagator, as in its CurrentKey. For a leg, 1 if its states are true helicities. */
  unsigned helicities;
  int outgoing; /* 1 for an outgoing leg, if so */
  int number;   /* its meaning depends on the kind; see StepKind */
} Step;

/* What a column holds: a place in the workspace, a leg, the number of one of the kernel's
 * arguments, a sign (1 for minus), or an entry of the breakdown. */
typedef enum {
  COLUMN_PLACE,
  COLUMN_LEG,
  COLUMN_ARGUMENT,
  COLUMN_SIGN,
  COLUMN_BREAKDOWN
} ColumnKind;

typedef enum {
  STORAGE_KEPT,      /* computed once, and kept in the workspace */
  STORAGE_CHUNKED,   /* computed for each chunk of states, and kept until the chunk ends */
  STORAGE_RECOMPUTED /* computed by every task that needs it */
} Storage;

/* The builder of recipes. Each recipe_for_* function overwrites the last recipe's steps and
 * columns. Until workspace.c assigns places, the value of a place column is twice the number of an
 * instance, plus 1 if the access starts at the instance's second real. */
typedef struct {
  Arena *arena;
  const Instances *instances;
  const Storage *storage;             /* of each current */
  Table *arguments;                   /* the kernel's, as Factors */
  bool merges_shapes;                 /* see term_order.h */
  struct OrderedTerm **ordered_terms; /* room for those of each current */
  bool chooses_states;                /* whether an outer leg has the state that `pass` gives it */
  States pass;
  ARRAY(Step) steps;
  ARRAY(ColumnKind) kinds; /* of each column */
  Integers values;         /* of each column, in this task */
  Integers outputs;        /* the place columns that the recipe stores to */
  /* Each leg's position in the colour order of the task's current. Steps are ordered by these ranks
   * and not by legs, so that tasks that differ by a permutation of legs get equal steps. */
  int rank[MAX_LEGS];
  /* `serial` counts the recipes. For each instance, `written_in` is the last recipe that loaded or
   * computed it, and `step_of` the step that did, so that no recipe does so twice. A second half of
   * both arrays is for spinors that are read in the other chirality. */
  int serial, *written_in, *step_of;
} Recipe;

Recipe recipe_create(Arena *arena, const Instances *instances, const Storage *storage,
                     Table *arguments, bool merges_shapes);

/* The task that computes and stores a current, and the rest of its bundle, for all states of the
 * legs in `tile`. `states` gives those of the other legs. Returns false if none of these instances
 * is needed. */
bool recipe_for_tile(Recipe *recipe, int current, unsigned tile, States states);

/* Returns the number, past those of the instances, under which one state of an outer leg is kept.
 */
static inline int spare_instance(const Instances *instances, int leg, int state) {
  return instances->count + (leg << STATE_BITS) + state;
}

/* The task that stores all states of an outer leg's external current as spare instances, and the
 * one that copies a spare instance to the current's only true one. */
void recipe_for_spares(Recipe *recipe, int current);
void recipe_for_switch(Recipe *recipe, int current, int state);

/* The task that adds one colour block's share of |M|^2, from the real (`part` 0) or imaginary (1)
 * parts of the stored amplitudes. `path` names the block, as for colour_block_at. Returns false if
 * all those parts are zero. */
bool recipe_for_colour(Recipe *recipe, int path, int part, States states);

/* The same for both parts at once, and for `count` combinations of states. */
void recipe_for_colours(Recipe *recipe, int path, const States *states, int count);

/* As recipe_for_colour, but the task also adds to the breakdown's entry for these states, and
 * `part` may be BOTH_PARTS. */
enum { BOTH_PARTS = 2 };
bool recipe_for_helicity(Recipe *recipe, int path, int part, States states);

/* The task that adds the squares of one flow's stored amplitude, in the listed combinations of
 * states, to the flow's entry of the breakdown. */
void recipe_for_flow(Recipe *recipe, int flow, StatesList states);

/* The one task of the fused schedule, which is the whole process. It sums over the states in the
 * order of `legs`. */
void recipe_for_process(Recipe *recipe, const LegList *legs);

/* The same in the order of `cuts`. */
void recipe_for_cuts(Recipe *recipe, Cuts cuts);

#endif
