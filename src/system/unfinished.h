/* The temporary files and the compilers of the calls that are running, in all threads. They are
 * listed so that sk_abandon can clean up for calls that will never return. */
#ifndef SIGMAKIN_SYSTEM_UNFINISHED_H
#define SIGMAKIN_SYSTEM_UNFINISHED_H

#include <sys/types.h>

/* Its owner keeps it in place while it is listed. A field that does not apply is zero. */
typedef struct Unfinished {
  const char *path; /* a file or folder to remove */
  pid_t child;      /* a process to kill, with all that it has started */
  const char *kept; /* a sentence that tells the user which work is saved */
  struct Unfinished *next;
} Unfinished;

/* sk_abandon takes this lock and never releases it. If a file is created and listed under the lock,
 * sk_abandon sees both steps or neither. Do nothing slow while holding it. */
void unfinished_lock(void);
void unfinished_unlock(void);

/* The caller must hold the lock, and also whenever it changes a listed item. */
void unfinished_add(Unfinished *item);

/* Takes the lock itself. Does nothing with an item that is not listed. */
void unfinished_drop(const Unfinished *item);

/* What sk_abandon does. */
const char *unfinished_abandon(void);

#endif
