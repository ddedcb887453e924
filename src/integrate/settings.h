/* A job's settings as lines of "name = value", for its event file, its checkpoint, and the check
 * that all ranks have the same job. The caller frees each text. */
#ifndef SIGMAKIN_INTEGRATE_SETTINGS_H
#define SIGMAKIN_INTEGRATE_SETTINGS_H

#include "collision/collision.h"
#include "system/team.h"

/* The options in use, with their defaults filled in. */
sk_status settings_text(const sk_collision *collision, const sk_generate_job *job, char **text,
                        sk_error *error);

/* The same, followed by the parameters and a checksum of the densities: all that the events depend
 * on. A checkpoint resumes only if it holds exactly this text, so no line of it may change. */
sk_status settings_identity(const sk_collision *collision, const sk_generate_job *job, char **text,
                            sk_error *error);

/* Refuses ranks whose identities differ, as when one path names different files on their nodes. */
sk_status settings_compare(const Team *team, const sk_collision *collision,
                           const sk_generate_job *job, sk_error *error);

#endif
