/* The further weights that a run gives each event as it writes it. They come in groups, such as
 * those of the option systematics, and each group has some columns of one table. A new group adds
 * its ids and its declaration in event_weights_open, and fills its columns in
 * event_weights_compute. */
#ifndef SIGMAKIN_GENERATE_FILES_EVENT_WEIGHTS_H
#define SIGMAKIN_GENERATE_FILES_EVENT_WEIGHTS_H

#include "collision/collision.h"
#include "lhe/write.h"
#include "system/team.h"
#include "systematics/variations.h"

/* The weights of one batch of events. */
typedef struct {
  double *ratios; /* to the event's own weight, as [event][column] */
  double *shifts; /* as in EventWeights, for this batch */
  uint64_t undefined;
  double *products, *scratch; /* see variations_weigh; the products go by event */
} WeightTable;

/* It starts as all zeros. */
typedef struct {
  Arena arena; /* is allocated from only while opening */
  jmp_buf exhausted;
  ARRAY(const char *) ids; /* by column; the variations come first */
  Text declarations;       /* the content of <initrwgt> */
  size_t text_bytes;       /* the most that one event takes in the file, with its weights */
  size_t batch;            /* the most events that event_weights_compute takes */
  int threads;
  WeightTable *tables; /* one for each of those */
  double *shifts;      /* by column: the sum over all events of weight * (ratio - 1) */
  uint64_t undefined;  /* the ratios that were not finite */
  /* The rest is NULL without systematics. */
  Variations *variations;
  Pdf *running;   /* an alpha_s for a collision whose own does not run */
  char *declared; /* the variations' part of the declarations */
} EventWeights;

/* Loads what the weights need, so that a missing set is refused before the work starts. */
sk_status event_weights_open(EventWeights *weights, sk_collision *collision, sk_error *error);

/* Fails on all ranks unless they would give an event the same weights. */
sk_status event_weights_compare(const EventWeights *weights, const Team *team, sk_error *error);

/* Fills a table's first `count` rows. */
sk_status event_weights_compute(const EventWeights *weights, WeightTable *table,
                                const Event *events, size_t count, sk_error *error);
WeightRow event_weights_row(const EventWeights *weights, const WeightTable *table, size_t row);

/* Adds a table to the sums. Taking the batches in their order makes those independent of the
 * threads. */
void event_weights_add(EventWeights *weights, const WeightTable *table);

/* Forgets all that was added. */
void event_weights_clear(EventWeights *weights);

/* Warns of the ratios since the last call that were not finite. */
void event_weights_warn(EventWeights *weights, sk_collision *collision);

/* After the last event, gives the collision its uncertainties. The job must have its results. */
void event_weights_report(EventWeights *weights, const sk_generate_job *job,
                          sk_collision *collision);

void event_weights_close(EventWeights *weights);

#endif
