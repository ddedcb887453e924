/* Killing processes together with all that they have started. A compiler's driver, such as gcc,
 * passes no signal on to its cc1, as and ld. A process group of their own would gather them, but
 * would also hide them from the terminal's Ctrl-C and Ctrl-Z. */
#ifndef SIGMAKIN_SYSTEM_PROCESS_TREE_H
#define SIGMAKIN_SYSTEM_PROCESS_TREE_H

#include <sys/types.h>

enum { MOST_TREE_PROCESSES = 4096 };

/* Start from all zeros. */
typedef struct {
  int count;
  pid_t at[MOST_TREE_PROCESSES];
} ProcessTree;

/* Also suspends the process, so that it starts no other. */
void process_tree_add(ProcessTree *tree, pid_t process);

/* Kills those that were added, and their descendants. */
void process_tree_kill(ProcessTree *tree);

#endif
