/* The text files that keep what sk_tune has found, one for each kernel. */
#ifndef SIGMAKIN_PLAN_TUNING_FILE_H
#define SIGMAKIN_PLAN_TUNING_FILE_H

#include "backend/backend.h"
#include "sigmakin/tuning.h"
#include "system/files.h"

enum { TUNING_KEYS = 9 };

typedef struct {
  Path folder, path;          /* empty if tunings are off, or have no folder */
  bool in_home;               /* the user has named no folder, so the spare home may stand in */
  char key[TUNING_KEYS][512]; /* what the kernel is for */
  bool has_tuning;            /* false if the default won */
  Tuning tuning;
  sk_error misfit; /* empty unless the file has a setting that this version does not know */
  bool too_new;    /* after a failure to read */
} TuningFile;

typedef enum { TUNING_TO_READ, TUNING_TO_WRITE } TuningUse;

/* The file for a kernel whose machine is chosen. `folder` is the option's value, or empty. A file
 * that the home cannot take is written to the spare home, and the newer of the two is read. */
sk_status tuning_file_find(const Kernel *kernel, const char *folder, TuningUse use,
                           TuningFile *file, sk_error *error);

bool tuning_file_exists(const TuningFile *file);
sk_status tuning_file_read(TuningFile *file, sk_error *error);

/* Creates the folder, and fails unless it can be written to. */
sk_status tuning_file_prepare(const TuningFile *file, sk_error *error);

/* Replaces the file in one step. `remark` is one line, which goes in as a comment. */
sk_status tuning_file_write(const TuningFile *file, const char *remark, sk_error *error);

#endif
