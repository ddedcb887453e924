#include "backend/host/redo.h"

#include "backend/host/host.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>

/* Doubtful events are few, so they are gathered until they fill the vectors of many threads. */
enum { MOST_GATHERED = 4096 };

typedef struct {
  u64 count, events[MOST_GATHERED];
  double alpha_s[MOST_GATHERED], values[MOST_GATHERED];
  _Alignas(VECTOR_ALIGNMENT) double momenta[]; /* in the pages of the kernel that redoes them */
} Gathered;

static sk_status redo_gathered(Kernel *redo, const Job *job, Gathered *gathered, sk_error *error) {
  const Paged momenta = job->array[JOB_MOMENTA], alpha_s = job->array[JOB_ALPHA_S];
  Paged pages = kernel_shapes(redo).momenta;
  pages.data = gathered->momenta;
  for (u64 k = 0; k < gathered->count; k++) {
    const double *from =
        (const double *)momenta.data + paged_index(momenta, gathered->events[k], 0);
    double *to = array_from(pages, k).data;
    for (ptrdiff_t number = 0; number < momenta.width; number++)
      to[number * pages.page] = from[number * momenta.page];
    if (alpha_s.data)
      gathered->alpha_s[k] = ((const double *)alpha_s.data)[gathered->events[k]];
  }
  const Job part = {.events = gathered->count,
                    .array = {[JOB_MOMENTA] = pages,
                              [JOB_ALPHA_S] = {alpha_s.data ? gathered->alpha_s : NULL, 1, 1, 8},
                              [JOB_VALUES] = {gathered->values, 1, 1, 8},
                              [JOB_HELICITIES] = {NULL, 1, 1, 8},
                              [JOB_FLOWS] = {NULL, 1, 1, 8}}};
  TRY(redo->backend->run(redo, &part, error));
  for (u64 k = 0; k < gathered->count; k++)
    ((double *)job->array[JOB_VALUES].data)[gathered->events[k]] = gathered->values[k];
  gathered->count = 0;
  return SK_OK;
}

static sk_status gather_doubtful(Kernel *redo, const Job *job, Gathered *gathered,
                                 sk_error *error) {
  const double *values = job->array[JOB_VALUES].data;
  gathered->count = 0;
  for (u64 event = 0; event < job->events; event++) {
    gathered->events[gathered->count] = event;
    gathered->count += isnan(values[event]) != 0;
    if (gathered->count == MOST_GATHERED)
      TRY(redo_gathered(redo, job, gathered, error));
  }
  return gathered->count ? redo_gathered(redo, job, gathered, error) : SK_OK;
}

sk_status redo_doubtful(Kernel *redo, const Job *job, sk_error *error) {
  const u64 most = job->events < MOST_GATHERED ? job->events : MOST_GATHERED;
  const size_t bytes = sizeof(Gathered) + array_bytes(kernel_shapes(redo).momenta, most);
  Gathered *gathered = aligned_alloc(VECTOR_ALIGNMENT, bytes);
  if (!gathered)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = gather_doubtful(redo, job, gathered, error);
  free(gathered);
  return status;
}
