/* The arguments of MadGraph's program `systematics`, as a run card has them:
 *
 *   ['--mur=0.5,1,2', '--muf=0.5,1,2', '--pdf=errorset']
 *
 * The brackets, the quotes and the commas between the arguments may be left out. */
#ifndef SIGMAKIN_SYSTEMATICS_ARGUMENTS_H
#define SIGMAKIN_SYSTEMATICS_ARGUMENTS_H

#include "sigmakin.h"
#include "support/text.h"

/* What can be varied: the factors on the two scales and on those of MLM's emissions, the formula of
 * the central scale, and the densities. */
typedef enum { VARY_MUR, VARY_MUF, VARY_ALPS, VARY_DYN, VARY_PDF, VARY_COUNT } Varied;

/* The value of VARY_DYN for the event's own scales. The others are 1 to SCALE_FORMULAS. */
enum { OWN_SCALE = -1, SCALE_FORMULAS = 4 };

/* Quantities whose values are taken in all combinations. The last changes fastest. */
typedef struct {
  int count;
  Varied varied[VARY_COUNT];
} VariedTogether;

typedef struct {
  ARRAY(double) numbers[VARY_PDF]; /* the values of each quantity but the densities */
  ARRAY(const char *) sets;        /* errorset, central, SET or SET@MEMBER */
  ARRAY(VariedTogether) blocks;    /* each quantity is in at least one */
  int first_id;
  ARRAY(const char *) words; /* the arguments as given, and then the defaults of the others */
} SystematicsArguments;

/* If `text` is NULL, the arguments are those of MadGraph's default run card, which also vary the
 * scales of the emissions if the events are `merged`. */
sk_status systematics_arguments_parse(Arena *arena, const char *text, bool merged,
                                      SystematicsArguments *arguments, sk_error *error);

/* Prints them as the list that a run card has, escaped for XML. */
void systematics_arguments_print(Text *text, const SystematicsArguments *arguments);

#endif
