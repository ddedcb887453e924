/* Finds the cards of a job in a folder, under MadGraph's names, such as Cards/run_card.dat, or
 * under CMS's, such as NAME_run_card.dat. */
#ifndef SIGMAKIN_JOB_FOLDER_H
#define SIGMAKIN_JOB_FOLDER_H

#include "job/script.h"

typedef struct {
  const char *script; /* the path of the script or proc card; NULL after a problem */
  const char *folder; /* that holds it */
  Edits cards;
} JobFiles;

/* `path` is a folder, a proc card with the other cards beside it, or a script. */
JobFiles folder_find(Report *report, const char *path);

#endif
