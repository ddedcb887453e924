/* The thread that ends the program on a signal. The signals are blocked in every thread, and the
 * watcher never consumes them. So they stay pending for any thread to see, a second one changes
 * nothing, and no handler that a GPU's compiler installs can take them. Unblocking them at the end
 * kills the program by the signal, as a shell expects. */
#include "cli/common/watcher.h"

#include "cli/common/failure.h"
#include "cli/common/progress_log.h"
#include "cli/common/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* A launcher kills all ranks once one has ended, so each gives the others this long to clean up. */
enum { LINGER_MILLISECONDS = 250, MOST_CLEANING_SECONDS = 1 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

enum { ENDING_SIGNALS = sizeof ending_signals / sizeof *ending_signals };

static sigset_t watched;
static int signal_file;
static volatile sig_atomic_t received;
static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static const char *_Atomic kept_by_failed_job;

/* Returns 0 if no watched signal is pending. */
static int pending_signal(void) {
  sigset_t pending;
  sigpending(&pending);
  for (int k = 0; k < ENDING_SIGNALS; k++)
    if (sigismember(&watched, ending_signals[k]) && sigismember(&pending, ending_signals[k]))
      return ending_signals[k];
  return 0;
}

static void end_by_signal(int unused) {
  (void)unused;
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, received);
  sigaction(received, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  sigprocmask(SIG_UNBLOCK, &one, NULL);
  _exit(128 + received); /* the first process of a container is immune to the signal */
}

/* The alarm is for a file system or a pipe that does not answer. Standard output is not flushed,
 * since its reader may have stopped reading. */
static void end_program(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_by_signal}, NULL);
  sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
  alarm(MOST_CLEANING_SECONDS);
  watcher_hold();
  const char *kept = sk_abandon();
  kept = kept ? kept : kept_by_failed_job;
  flockfile(stderr); /* never unlocked, so that no progress bar overwrites the message */
  if (ranks_world().rank == 0)
    fprintf(stderr, "%s%s: interrupted%s%s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "",
            program_name(), kept ? "; " : "", kept ? kept : "");
  if (ranks_world().count > 1)
    poll(NULL, 0, LINGER_MILLISECONDS);
  end_by_signal(0);
}

static void *watch(void *unused) {
  (void)unused;
  while (!(received = pending_signal())) {
    poll(&(struct pollfd){.fd = signal_file, .events = POLLIN}, 1, progress_log_milliseconds());
    progress_log_print_if_due();
  }
  end_program();
  return NULL;
}

/* If the program was started with a standard stream closed, a new descriptor takes its number and
 * would be mistaken for that stream. */
static int above_standard_files(int file) {
  if (file < 0 || file > STDERR_FILENO)
    return file;
  const int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(file);
  return moved;
}

_Noreturn static void fail_to_start(int code) {
  pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
  die("cannot watch for signals: %s", strerror(code));
}

/* A signal that the caller ignores, as for a job in the background, stays ignored. */
void watcher_start(void) {
  progress_log_start();
  signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, a compiler's status would be lost */
  for (int k = 0; k < ENDING_SIGNALS; k++) {
    struct sigaction old;
    if (sigaction(ending_signals[k], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaddset(&watched, ending_signals[k]);
  }
  pthread_sigmask(SIG_BLOCK, &watched, NULL);
  signal_file = above_standard_files(signalfd(-1, &watched, SFD_CLOEXEC));
  if (signal_file < 0)
    fail_to_start(errno);
  pthread_t thread;
  const int code = pthread_create(&thread, NULL, watch, NULL);
  if (code)
    fail_to_start(code);
  pthread_detach(thread);
}

bool watcher_has_signal(void) {
  return pending_signal() != 0;
}

void watcher_take_failure(const char *message) {
  if (!watcher_has_signal())
    return;
  const char *kept = strstr(message, " events are kept in ");
  while (kept && kept > message && kept[-1] != ' ')
    kept--;
  kept_by_failed_job = kept;
  for (;;)
    pause();
}

void watcher_hold(void) {
  pthread_mutex_lock(&held);
}

void watcher_release(void) {
  pthread_mutex_unlock(&held);
}
