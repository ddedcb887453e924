#include "system/process_tree.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SCANS = 12 };

void process_tree_add(ProcessTree *tree, pid_t process) {
  const bool fits = tree->count < MOST_TREE_PROCESSES;
  kill(process, fits ? SIGSTOP : SIGKILL);
  if (fits)
    tree->at[tree->count++] = process;
}

static bool holds(const ProcessTree *tree, pid_t process) {
  for (int k = 0; k < tree->count; k++)
    if (tree->at[k] == process)
      return true;
  return false;
}

/* The file starts with "number (name) state parent", and the name may hold any character. */
static bool read_parent(pid_t process, pid_t *parent) {
  char path[32], text[256];
  snprintf(path, sizeof path, "/proc/%d/stat", process);
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  const char *rest = strrchr(text, ')');
  if (!rest || strlen(rest) < sizeof ") S ")
    return false;
  *parent = (pid_t)strtol(rest + strlen(") S "), NULL, 10);
  return true;
}

/* Returns whether it has found a new child. */
static bool add_children(ProcessTree *tree) {
  const int before = tree->count;
  DIR *listing = opendir("/proc");
  if (!listing)
    return false;
  for (const struct dirent *item; (item = readdir(listing));) {
    const pid_t process = (pid_t)strtol(item->d_name, NULL, 10);
    pid_t parent;
    if (process > 0 && !holds(tree, process) && read_parent(process, &parent) &&
        holds(tree, parent))
      process_tree_add(tree, process);
  }
  closedir(listing);
  return tree->count > before;
}

/* None is killed before all are found, since an orphan no longer shows whose child it was. A
 * process that is suspended in the middle of a fork still finishes it, so the search ends only
 * after two scans in a row have found nothing. */
void process_tree_kill(ProcessTree *tree) {
  for (int scan = 0, empty = 0; tree->count && scan < MOST_SCANS && empty < 2; scan++)
    empty = add_children(tree) ? 0 : empty + 1;
  for (int k = tree->count - 1; k >= 0; k--)
    kill(tree->at[k], SIGKILL);
}
