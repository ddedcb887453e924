/* Processes, as MadGraph's strings describe them: "g g > t t~, t > b w+, t~ > b~ w-". */
#ifndef SIGMAKIN_PROCESS_PROCESS_H
#define SIGMAKIN_PROCESS_PROCESS_H

#include "model/parameters.h"
#include "support/legs.h"

enum { MAX_STAGES = MAX_LEGS - 2, CORE_STAGE = 0, PROCESS_TEXT_BYTES = 512 };

/* The core process, or one decay. Each has its own diagrams, orders and exclusions. */
typedef struct {
  unsigned legs;          /* a bit for each leg that comes from it; all for the core */
  int parent;             /* the particle that decays */
  unsigned strong_orders; /* a bit for each power of g_s that its diagrams may have */
  int strongest_only;     /* 1 to keep, of those, only the highest that has diagrams */
  unsigned excluded;      /* a bit for each particle that may not propagate */
} Stage;

/* No padding. A decay's products stand in their parent's place. */
typedef struct {
  int legs, incoming;
  int particle[MAX_LEGS]; /* incoming legs first */
  int stage_count;
  Stage stages[MAX_STAGES];      /* a stage comes before its decays */
  int symmetry;                  /* the factor for identical particles and identical decays */
  char text[PROCESS_TEXT_BYTES]; /* with standard names and single spaces */
} Process;

/* Refuses a misspelt or unsupported string, pointing at the fault, and a process that does not
 * conserve charge, baryon number or a lepton number. */
sk_status process_parse(const char *text, Process *process, sk_error *error);

/* The same, but with `one_product` it takes a 2 > 1, which only a hadron beam can make. */
sk_status process_read(const char *text, bool one_product, Process *process, sk_error *error);

/* The innermost stage that holds all of `legs`; with `strictly`, and at least one more. */
int process_stage_of(const Process *process, unsigned legs, bool strictly);

const char *process_leg_name(const Process *process, int leg);
long double process_leg_mass(const Process *process, const Parameters *parameters, int leg);

#endif
