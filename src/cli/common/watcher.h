/* A thread that ends the program on SIGINT, SIGTERM or SIGHUP, whatever the other threads are
 * doing: neither NVRTC nor a launch on a GPU can be interrupted. It also keeps the progress log. */
#ifndef SIGMAKIN_CLI_COMMON_WATCHER_H
#define SIGMAKIN_CLI_COMMON_WATCHER_H

#include <stdbool.h>

/* Call this before any other thread starts, and therefore before ranks_start. */
void watcher_start(void);

/* Whether such a signal has come. */
bool watcher_has_signal(void);

/* Returns at once unless a signal has come. A failure after a signal is probably caused by it, as
 * when Ctrl-C also ends a compiler, and is not reported. This call then never returns: the watcher
 * ends the program, and prints only the part of `message` that says which events are kept. */
void watcher_take_failure(const char *message);

/* Between these two calls, the watcher delays ending the program, though for at most a second. */
void watcher_hold(void);
void watcher_release(void);

#endif
