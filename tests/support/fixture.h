/* Plans, batches and folders for tests. A failure ends the program. */
#ifndef SIGMAKIN_TESTS_FIXTURE_H
#define SIGMAKIN_TESTS_FIXTURE_H

#include "harness.h"
#include "system/files.h"

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

sk_plan *fixture_plan(const char *process, const char *const *options);
sk_batch *fixture_batch(sk_plan *plan, size_t events);

/* "backend=cuda" or "backend=hip": the one that SIGMAKIN_TEST_BACKEND names, or else the first that
 * can run. If neither can, the program ends as skipped. */
const char *fixture_gpu_backend(void);

/* For a test of one GPU back end, "cuda" or "hip". The program ends as skipped if the tests are to
 * run on the other one, or if there is no GPU and SIGMAKIN_TEST_BACKEND does not demand one. */
void fixture_need_backend(const char *name);

/* Zeros, which the caller frees. */
double *fixture_numbers(size_t count);

/* Events of a host buffer with `width` numbers each, which the caller frees. */
double *fixture_read(const sk_batch *batch, sk_buffer buffer, size_t events, size_t width);

/* RAMBO momenta at 1500 GeV, made on the host, which the caller frees. */
double *fixture_momenta(sk_plan *plan, size_t events);

/* For ordinary events: `in_double`, or what the plan's floats allow. */
double fixture_tolerance(const sk_plan *plan, double in_double);

bool fixture_same_bits(const void *a, const void *b, size_t bytes);

/* `name` inside a folder of this program's own, which is removed when the program ends. */
Path fixture_path(const char *name);

/* Writes a file there, with any parent folders. It is executable. */
Path fixture_file(const char *name, const char *text);

/* Points XDG_CACHE_HOME at a new folder there, and gives the cache's folder inside it. */
Path fixture_cache(const char *name);

/* How many names in a folder match a shell pattern. Unless NULL, `last` receives one of them. */
int fixture_count_files(const char *folder, const char *pattern, Path *last);

#endif
