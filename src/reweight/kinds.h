/* Events with the same particles and masses are of one kind. Its matrix element is a sum of terms,
 * of which there is more than one only if its legs fit the banner's processes in several ways. */
#ifndef SIGMAKIN_REWEIGHT_KINDS_H
#define SIGMAKIN_REWEIGHT_KINDS_H

#include "reweight/amplitude.h"
#include "reweight/legs.h"
#include "reweight/listener.h"

enum { NO_ENTRY = -1 };

typedef struct {
  const char *file;
  Banner banner;
  Theories theories;
  bool sum_helicities;
  bool has_hadron_beam;
  Listener *listener;
} RatioTask;

typedef struct {
  Amplitude amplitude;
  sk_error *obstacle; /* NULL if it has diagrams */
  /* For events without and with helicities: the last that waits, and whether their kernel is ready.
   */
  int queue[2];
  bool loaded[2];
} ReweightedProcess;

typedef struct {
  Way way;
  int leg[MAX_LEGS]; /* the event's leg for each of the subprocess's */
  int subprocess;
} Term;

typedef struct {
  ARRAY(Term) terms;
  double mass[MAX_LEGS]; /* that the matrix elements give the legs */
  bool warned_of_masses;
} Kind;

typedef struct {
  RatioTask *task;
  Arena *arena;
  Twins twins;
  Table kind_keys, subprocess_keys;
  ARRAY(Kind) known;
  ARRAY(ReweightedProcess) subprocesses;
} Kinds;

Kinds kinds_create(RatioTask *task);

/* Refuses an event whose masses the cards do not all have, or that fits no process. The kind lasts
 * until the next call. */
sk_status kinds_find(Kinds *kinds, const Legs *legs, int process, const Kind **kind,
                     sk_error *error);

#endif
