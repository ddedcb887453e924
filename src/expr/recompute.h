/* Lowers the number of live values in straight-line code, by computing some of them twice.
 *
 * Sharing equal nodes keeps a value live from its first use to its last. If two uses lie far apart,
 * and a few operations give the value again from others that are still live at the second, it can
 * be dropped in between. */
#ifndef SIGMAKIN_EXPR_RECOMPUTE_H
#define SIGMAKIN_EXPR_RECOMPUTE_H

#include "expr/code.h"

/* Drops the values that are cheapest to recompute, wherever more than `most_live` are live. The
 * result may still have more. */
Code recompute_values(Arena *arena, Arena *scratch, const Code *code, int most_live);

#endif
