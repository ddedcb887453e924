/* Gives generated events the weights of the collision's reweight card. The events go to a temporary
 * file first, which the room reweight then copies to the output. So the weights are those that
 * `sigmakin reweight` would add, and the checkpoint lasts until they are written. */
#ifndef SIGMAKIN_GENERATE_REWEIGHTING_H
#define SIGMAKIN_GENERATE_REWEIGHTING_H

#include "collision/collision.h"
#include "system/output.h"
#include "system/team.h"

/* It starts as all zeros, and stays so without a reweight card. */
typedef struct {
  Output *output; /* the run's own, while the events go to the temporary file */
  int file;
} Detour;

/* Refuses a card that the reweighting would, as far as that shows without events. It does nothing
 * without a card, and nor do the other functions. */
sk_status reweighting_check(const sk_collision *collision, sk_error *error);

/* Takes over `*events`, and puts the temporary file in its place. */
sk_status reweighting_start(Detour *detour, const sk_collision *collision, Output **events,
                            sk_error *error);

/* Writes the run's output and puts it in place, after the temporary file has been closed. */
sk_status reweighting_finish(Detour *detour, sk_collision *collision, const Team *team,
                             sk_error *error);
void reweighting_close(Detour *detour);

#endif
