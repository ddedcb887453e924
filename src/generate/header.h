/* What a run says of itself, in its checkpoint and its file. The caller frees each text. */
#ifndef SIGMAKIN_GENERATE_HEADER_H
#define SIGMAKIN_GENERATE_HEADER_H

#include "collision/collision.h"
#include "system/team.h"

/* Lines "name = value" with all that the events depend on. */
sk_status header_identity(const sk_collision *collision, const sk_generate_job *job, char **text,
                          sk_error *error);

/* Refuses ranks whose identities differ, as when one path names different files on their nodes. */
sk_status header_compare(const Team *team, const sk_collision *collision,
                         const sk_generate_job *job, sk_error *error);

/* All that precedes the first event, for a job that has its results. */
sk_status header_preamble(const sk_collision *collision, const sk_generate_job *job, char **text,
                          sk_error *error);

/* The card and the parameters of any plan are those of all. */
static inline const sk_plan *first_plan(const sk_collision *collision) {
  return collision->groups.at[0].plans[0];
}

#endif
