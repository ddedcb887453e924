/* The cross sections of a merged sample, and the factors on its files' weights.
 *
 * Each file is a fair sample of the same distribution, so every event counts alike: a cross section
 * is the mean of the files', each weighted with its number of events. */
#ifndef SIGMAKIN_FARM_MERGE_SUMS_H
#define SIGMAKIN_FARM_MERGE_SUMS_H

#include "farm/merge_header.h"
#include "lhe/read_numbers.h"

typedef ARRAY(InitProcess) InitProcesses;

/* What a first reading finds of one file, or what holds for all together. */
typedef struct {
  const char *path;
  RunFacts facts;
  InitProcesses processes;
  long double sum, size_sum; /* of the events' weights, and of their sizes */
  double least;              /* of those sizes */
  uint64_t least_events;     /* that have it */
  double factor;             /* by which the merged file multiplies all its weights */
} MergedFile;

void merged_file_add(MergedFile *file, double weight);

/* Sets the files' factors, and returns the facts and processes of the whole. */
MergedFile merged_files_sum(Arena *arena, MergedFile *files, int count);

#endif
