/* A task, spelt out as steps on whole wavefunctions.
 *
 * The steps name no leg, flavour, sign or place: those are the task's columns. Tasks with equal
 * steps have one shape, and share a codelet. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_RECIPE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_RECIPE_H

#include "sigmakin/amplitude/instances.h"
#include "sigmakin/schedule/strategy.h"

enum { NO_STEP = -1 };

typedef enum {
  STEP_LOAD,        /* from the place column[0]; with `number`, a narrowed amplitude */
  STEP_STORE,       /* wave[0] to the place column[0]; with `number`, narrowed */
  STEP_EXTERNAL,    /* of leg column[0], with the mass column[1] */
  STEP_MOMENTUM,    /* `previous` plus the momentum of leg column[0] with the sign column[1] */
  STEP_DENOMINATOR, /* for the line `previous`, with m^2 column[0] and m width column[1] */
  STEP_NOTE,        /* describes the next terms: wave[] holds their operands' legs */
  STEP_TERM,        /* the sum `previous` plus a term with coefficient column[0], sign column[1] */
  STEP_TOTAL,       /* of the sum `previous` */
  STEP_PROPAGATE,   /* wave[0] along line[0], with the constant column[0]; with `number`, the
                       numerator only */
  STEP_MIRROR,      /* the mirror image of the spinor wave[0] */
  STEP_WEIGHT,      /* part `number` of the product of the denominators of the lines wave[] */
  STEP_AMPLITUDE,   /* wave[0] is a partial amplitude */
  STEP_COLOUR_SUM,  /* of the partial amplitudes named since the last one */
  STEP_SQUARE,      /* adds |wave[0]|^2 times the fraction to the sum */
  STEP_BREAKDOWN    /* adds the colour sum to the entry column[0]; if `number`, to |M|^2 too */
} StepKind;

/* Steps refer to earlier steps by number. No padding. */
typedef struct {
  StepKind kind;
  int previous, wave[MAX_OPERANDS], line[2];
  int column[2];
  Rule rule;                  /* its spin also serves STEP_EXTERNAL and STEP_PROPAGATE */
  int numerator, denominator; /* a term's coefficient, if that is a plain fraction */
  unsigned char transverse[2], carrier;
  Pattern pattern; /* of a load or a store */
  int external;    /* an ExternalKind */
  Gauge gauge;     /* of a propagator */
  int outgoing;    /* an external with true helicities */
  int number; /* a state, a term's power of alpha_s, an amplitude, or the path to a colour block */
} Step;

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

/* Writes recipes, one after another. Until the schedule settles places, the value of a place
 * column is twice an instance's number, plus 1 to start at its second real. */
typedef struct {
  Arena *arena;
  const Instances *instances;
  const Storage *storage; /* of each current */
  Table *arguments;       /* the kernel's, as Factors */
  ARRAY(Step) steps;
  ARRAY(ColumnKind) kinds;
  Integers values;
  Integers outputs; /* the place columns that the recipe stores to */
  int rank[MAX_LEGS];
  int serial, *written_in, *step_of; /* the recipe that last had each instance, and its step */
} Recipe;

Recipe recipe_create(Arena *arena, const Instances *instances, const Storage *storage,
                     Table *arguments);

/* Computes and stores a current, and the rest of its bundle, for all states of the legs in `tile`;
 * `states` has the others'. Returns false if none of these instances is needed. */
bool recipe_for_tile(Recipe *recipe, int current, unsigned tile, States states);

/* The share of one colour block for real (0) or imaginary (1) parts of stored amplitudes. `path`
 * is 1 for the root, and 2 path + k for child k. Returns false if all those parts are zero. */
bool recipe_for_colour(Recipe *recipe, int path, int part, States states);

/* The same for both parts, in several combinations of states. */
void recipe_for_colours(Recipe *recipe, int path, const int *states, int count);

/* The whole colour sum for one combination of states, which also goes to the breakdown. */
void recipe_for_helicity(Recipe *recipe, States states);

/* A colour flow's entry in the breakdown, from its stored amplitude in these combinations of
 * states. */
void recipe_for_flow(Recipe *recipe, int flow, Integers states);

/* The whole process, with the states counted through in the order of `legs`. */
void recipe_for_process(Recipe *recipe, const LegList *legs);

#endif
