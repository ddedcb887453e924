/* A thread that ends the program on SIGINT, SIGTERM or SIGHUP, whatever the other threads are
 * doing: neither NVRTC nor a launch on a GPU can be interrupted. It also keeps the progress log. */
#ifndef SIGMAKIN_CLI_COMMON_WATCHER_H
#define SIGMAKIN_CLI_COMMON_WATCHER_H

#include <stdbool.h>

/* Comes before any other thread starts, and so before ranks_start. */
void watcher_start(void);

/* Whether such a signal has come. */
bool watcher_has_signal(void);

/* For a failure. Once a signal has come, the failure is no news: the terminal's Ctrl-C also ends a
 * compiler. Then this does not return, and the watcher says only which events the message says are
 * kept. */
void watcher_take_failure(const char *message);

/* Between these two, a signal waits, though for no more than a second. */
void watcher_hold(void);
void watcher_release(void);

#endif
