/* Finds subprocesses that two processes of one job have in common. MadGraph adds them up twice. */
#ifndef SIGMAKIN_PROCESS_OVERLAP_H
#define SIGMAKIN_PROCESS_OVERLAP_H

#include "process/process.h"
#include "support/table.h"

typedef enum {
  OVERLAP_NONE,
  OVERLAP_POSSIBLE, /* the same particles, with conditions that need not exclude each other */
  OVERLAP_CERTAIN   /* the same particles with the same conditions */
} OverlapKind;

typedef struct {
  OverlapKind kind;
  int owner; /* the earlier process */
} Overlap;

typedef struct SeenSubprocess SeenSubprocess;

/* Start from all zeros but `arena`. */
typedef struct {
  Arena *arena;
  Table particles;
  ARRAY(SeenSubprocess *) newest; /* for each key of `particles` */
} SeenSubprocesses;

/* Records a subprocess of the process `owner`, and returns its worst overlap with one of another
 * process. The order of outgoing particles and of decays does not matter. The subprocess must
 * outlive `seen`. */
Overlap overlap_add(SeenSubprocesses *seen, const Process *process, int owner);

#endif
