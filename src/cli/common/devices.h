/* Which GPUs a rank works on. */
#ifndef SIGMAKIN_CLI_COMMON_DEVICES_H
#define SIGMAKIN_CLI_COMMON_DEVICES_H

#include "cli/common/flags.h"

enum { MAX_DEVICES = 64 };

typedef struct {
  int count;
  int numbers[MAX_DEVICES];
  bool shared; /* some GPU serves more than one worker on this node */
} Devices;

/* This rank's share of the GPUs of `backend` that --device names: N, a list N,M,... or all. The
 * ranks of a node get them round robin, and share them if there are too few. If `flag` is NULL,
 * each rank gets one of the node's GPUs. */
Devices devices_choose(const char *flag, const char *backend);

/* For a job of the library, which takes one GPU or all: gives each of several ranks on a node its
 * own, unless --device says otherwise or the back end is not a GPU's. */
void devices_spread(Flags *flags);

#endif
