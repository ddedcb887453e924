/* Assertions for test programs. The first failure ends the program. */
#ifndef SIGMAKIN_TESTS_HARNESS_H
#define SIGMAKIN_TESTS_HARNESS_H

#include "sigmakin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* Runs a function without arguments, naming it first so that a failure has a context. */
#define RUN(test) (puts(#test), fflush(stdout), test())

/* Ends the whole program with the status that CTest reports as skipped. A check that cannot run
 * must not just return, as that counts as a pass: put it last, or in a program of its own. */
#define SKIP(reason) (printf("skipped: %s\n", reason), exit(77))

#define CHECK_MESSAGE(condition, ...)                                                              \
  ((condition) ? (void)0                                                                           \
               : (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__),    \
                  fputc('\n', stderr), exit(EXIT_FAILURE)))

#define CHECK(condition) CHECK_MESSAGE(condition, "%s is false", #condition)

/* |actual - expected| <= tolerance, which a NaN never satisfies. */
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
  harness_compare(actual, expected, tolerance, 0, #actual, __FILE__, __LINE__)

/* The same, with a tolerance relative to `expected`. */
#define CHECK_CLOSE(actual, expected, tolerance)                                                   \
  harness_compare(actual, expected, 0, tolerance, #actual, __FILE__, __LINE__)

/* For calls that write to a variable `sk_error error` of the caller. */
#define CHECK_OK(call) harness_status(call, SK_OK, "", &error, #call, __FILE__, __LINE__)
#define CHECK_FAILS(call, status, words)                                                           \
  harness_status(call, status, words, &error, #call, __FILE__, __LINE__)

static inline void harness_compare(long double actual, long double expected, long double absolute,
                                   long double relative, const char *text, const char *file,
                                   int line) {
  const long double tolerance = absolute + relative * fabsl(expected);
  if (fabsl(actual - expected) <= tolerance)
    return;
  fprintf(stderr, "%s:%d: %s is %.17Lg, not %.17Lg within %.3Lg\n", file, line, text, actual,
          expected, tolerance);
  exit(EXIT_FAILURE);
}

static inline void harness_status(sk_status actual, sk_status expected, const char *words,
                                  const sk_error *error, const char *text, const char *file,
                                  int line) {
  if (actual == expected && (actual == SK_OK || strstr(error->message, words)))
    return;
  fprintf(stderr, "%s:%d: %s\n  gave status %d \"%s\"\n  instead of status %d \"%s\"\n", file, line,
          text, actual, actual == SK_OK ? "" : error->message, expected, words);
  exit(EXIT_FAILURE);
}

#endif
