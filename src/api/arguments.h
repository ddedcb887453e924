/* The checks that the public functions make of their arguments, before any other room sees them. */
#ifndef SIGMAKIN_API_ARGUMENTS_H
#define SIGMAKIN_API_ARGUMENTS_H

#include "support/error.h"

#include <stddef.h>

/* Refuses a NULL argument of a public function. */
#define REQUIRE(pointer, error)                                                                    \
  do {                                                                                             \
    if (!(pointer))                                                                                \
      return FAIL(error, SK_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);                 \
  } while (0)

/* A job struct starts with its size, and grows only at its end. So a program that was built with
 * an older or a newer header can hand one to this library. */
typedef struct {
  const char *name;
  size_t least, own; /* its size when it was first released, and now */
} JobLayout;

#define JOB_LAYOUT(type, last_released)                                                            \
  ((JobLayout){#type, offsetof(type, last_released) + sizeof((type *)0)->last_released,            \
               sizeof(type)})

/* Gives the job to work on. That is the caller's own if it has every field, so that a progress
 * function sees its results grow. A shorter one is copied into `spare`, which has the library's
 * size, with zeros in the fields that it lacks. A longer one is refused if it sets a field that the
 * library lacks. */
sk_status job_open(JobLayout layout, void *given, void *spare, void **job, sk_error *error);

/* Hands back the results that the caller's version has room for. Returns `status`. */
sk_status job_close(void *given, const void *job, sk_status status);

sk_status accuracy_check(double accuracy, sk_error *error);

/* Refuses device memory or a stream unless the plan has a GPU. */
sk_status place_check(const sk_plan *plan, sk_place place, const void *stream, sk_error *error);

/* Refuses a plan whose kernel cannot leave the library as source. */
sk_status export_check(const sk_plan *plan, sk_error *error);

#endif
