/* A job's settings as lines of "name = value", for its event file, its checkpoint, and the check
 * that all ranks have the same job. The caller frees each text. */
#ifndef SIGMAKIN_INTEGRATE_SETTINGS_H
#define SIGMAKIN_INTEGRATE_SETTINGS_H

#include "collision/collision.h"
#include "system/team.h"

/* Lists the job's fields, and the collision's options as the `record` of each one's row says. */
sk_status settings_text(const sk_collision *collision, const sk_generate_job *job, char **text,
                        sk_error *error);

/* The same, followed by the parameters and a checksum of the densities, which makes it all that the
 * events depend on. A checkpoint resumes only if it holds exactly this text, so the text of a job
 * that a released version could run must never change. */
sk_status settings_identity(const sk_collision *collision, const sk_generate_job *job, char **text,
                            sk_error *error);

/* Refuses ranks whose identities differ, as when one path names different files on their nodes. */
sk_status settings_compare(const Team *team, const sk_collision *collision,
                           const sk_generate_job *job, sk_error *error);

#endif
