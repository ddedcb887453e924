/* Collisions for tests, on the ref back end. */
#ifndef SIGMAKIN_TESTS_COLLISIONS_H
#define SIGMAKIN_TESTS_COLLISIONS_H

#include "collision/collision.h"
#include "fixture.h"

/* `options` are separated by spaces. The word "toy" stands for the option that names that set. */
sk_status collisions_try(const char *process, const char *options, sk_collision **collision,
                         sk_error *error);

/* A failure ends the program. */
sk_collision *collisions_make(const char *process, const char *options);

#endif
