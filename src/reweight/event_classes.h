/* Sorts events into classes, so that the work of finding their matrix element is done once for each
 * class. Events are of one class if they have the same particles and process number, and the same
 * light fermions are massless in them.
 *
 * A class's matrix element is a sum of contributions, one for each assignment of its legs to the
 * banner's processes (match.h). Usually there is only one. Classes can share a subprocess, and so
 * its kernels, as u u~ > t t~ and c c~ > t t~ do when the c quark is massless. */
#ifndef SIGMAKIN_REWEIGHT_EVENT_CLASSES_H
#define SIGMAKIN_REWEIGHT_EVENT_CLASSES_H

#include "reweight/legs.h"
#include "reweight/listener.h"
#include "reweight/matrix_element.h"

enum { NO_ENTRY = -1 };

/* All that the ratios depend on, apart from the events. */
typedef struct {
  const char *file;
  Banner banner;
  CardSet card_set;
  bool sum_helicities;
  bool has_hadron_beam;
  bool allows_missing; /* an event without a process or a diagram has the matrix element 0 */
  Listener *listener;
} RatioTask;

typedef struct {
  MatrixElement element;
  sk_error *refusal; /* why it cannot be evaluated, or NULL */
  /* Index 0 is for events without helicities, and 1 for those with them. `queue` is the newest
   * event that waits for the kernel, or NO_ENTRY, `expected` says that events may yet need it, and
   * `loaded` that it is compiled. */
  int queue[2];
  bool expected[2], loaded[2];
} ReweightedProcess;

typedef struct {
  Assignment assignment;
  int leg[MAX_LEGS]; /* the event's leg for each of the subprocess's */
  int subprocess;
} ClassTerm;

typedef struct {
  ARRAY(ClassTerm) contributions;
  double mass[MAX_LEGS]; /* of each leg, as the matrix elements take it */
  bool warned_of_masses;
} EventClass;

typedef struct {
  RatioTask *task;
  Arena *arena;
  FlavourSymmetry symmetry;
  Table class_keys, subprocess_keys;
  ARRAY(EventClass) known;
  ARRAY(ReweightedProcess) subprocesses;
} EventClasses;

EventClasses event_classes_create(RatioTask *task);

/* Finds or creates an event's class, which is valid until the next call. `process` is the event's
 * IDPRUP. Refuses an event that fits no process, or whose masses differ from those of a card. */
sk_status event_classes_find(EventClasses *classes, const ExternalLegs *legs, int process,
                             const EventClass **event_class, sk_error *error);

/* Refuses a card that changes the mass of an external particle, since the events would then be off
 * its mass shell. */
sk_status card_keeps_mass(const Card *card, int particle, double old, sk_error *error);

#endif
