/* Which GPUs a rank works on. */
#ifndef SIGMAKIN_CLI_COMMON_DEVICES_H
#define SIGMAKIN_CLI_COMMON_DEVICES_H

#include "cli/common/flags.h"

enum { MAX_DEVICES = 64 };

typedef struct {
  int count;
  int numbers[MAX_DEVICES];
  bool shared; /* a number comes twice among the node's ranks */
} Devices;

/* This rank's share of the GPUs of `backend` that --device names: N, a list N,M,... or all. The
 * ranks of a node are dealt them in turn, and share if there are too few. With NULL, each rank gets
 * one of all. */
Devices devices_choose(const char *flag, const char *backend);

/* For a job of the library, which takes one GPU or all: gives each of several ranks on a node its
 * own, unless --device says otherwise or the back end is not a GPU's. */
void devices_spread(KernelChoice *choice);

#endif
