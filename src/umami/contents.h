/* What a UMAMI library computes, in the order in which it numbers everything. */
#ifndef SIGMAKIN_UMAMI_CONTENTS_H
#define SIGMAKIN_UMAMI_CONTENTS_H

#include "cluster/diagram_set.h"
#include "plan/plan.h"
#include "support/text.h"

/* As in umami_events.inc. */
enum { VALUE_KERNEL, BREAKDOWN_KERNEL, DIAGRAM_KERNEL, UMAMI_KERNELS };

typedef struct {
  const sk_plan *plan;
  Program *programs[UMAMI_KERNELS];
  int helicities, flows, diagrams;
  int *helicity_entries; /* for each combination, its entry in the breakdown */
  int (*tags)[2];        /* by flow and leg */
  /* By diagram and flow, whether the diagram has the flow with many colours. A last row has the
   * flows of any diagram. */
  bool *has_flow;
  const Tree *trees;
} Contents;

/* Fills in all but the plan and the programs. */
void contents_list(Arena *arena, Contents *contents);

/* Appends the description in JSON. It has only numbers and fixed names. */
void contents_describe(const Contents *contents, Text *text);

#endif
