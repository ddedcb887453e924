/* Matches an event's external legs to the processes in its file's banner.
 *
 * An event lists particles, but its matrix element also depends on the orders, exclusions and decay
 * chains that it was generated with. An assignment picks a line of the banner, and says which of
 * its stages each leg comes from. There can be several. For the line
 *
 *   e+ e- > z z, z > l+ l-
 *
 * an event with two e+ and two e- has two ways to pair them. Each assignment becomes a process
 * string without labels, which can be planned. */
#ifndef SIGMAKIN_REWEIGHT_MATCH_H
#define SIGMAKIN_REWEIGHT_MATCH_H

#include "lhe/read_banner.h"

/* An event's external particles. The incoming and the outgoing ones are each sorted by their
 * numbers in the model. The struct has no padding, so it can be part of a key. */
typedef struct {
  int legs, incoming;
  int particle[MAX_LEGS];
} Flavours;

/* The core process, or one decay. */
typedef struct {
  const Reaction *reaction; /* for its orders, exclusions and s-channels */
  int owner;                /* the enclosing stage; NO_REACTION for the core */
  int parent;
  unsigned legs;       /* a bit for each outgoing leg that it produces */
  unsigned helicities; /* the parent's, as in a Stage */
} AssignedStage;

typedef struct {
  const ProcessLine *line;
  int count;
  AssignedStage stages[MAX_STAGES]; /* the core first */
  int stage_of[MAX_LEGS];           /* the innermost stage of each outgoing leg */
  unsigned helicities[MAX_LEGS];    /* those that the line allows each leg */
} Assignment;

typedef ARRAY(Assignment) Assignments;

/* Whether swapping the first two generations of quarks, or of leptons, leaves all matrix elements
 * unchanged. */
typedef struct {
  bool quarks, leptons;
} FlavourSymmetry;

typedef struct {
  char text[PROCESS_TEXT_BYTES];
  int leg[MAX_LEGS]; /* for each leg of the string, its index in Flavours */
} CanonicalProcess;

/* Finds the assignments to the banner's lines that have the event's number `process`, or to the
 * other lines if none of those fits. If the banner names no process, there is one assignment,
 * without orders or decays. Fails only if there are too many. */
sk_status assignments_find(Arena *arena, const Model *model, const Banner *banner,
                           const Flavours *flavours, int process, Assignments *assignments,
                           sk_error *error);

/* Whether only an event's helicities can tell the line's polarisations: if the line has left them
 * out, or if its beams may be the same particle, and differ in them. */
bool line_needs_helicities(const ProcessLine *line);

/* Writes an assignment as a process string, which is the same for all assignments that share a
 * matrix element. Where `symmetry` allows generations to be swapped, it picks the first string in
 * alphabetical order. */
CanonicalProcess assignment_canonical(const Model *model, const Assignment *assignment,
                                      const Flavours *flavours, FlavourSymmetry symmetry);

#endif
