#include "system/spawn.h"

#include "support/error.h"
#include "system/files.h"
#include "system/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* This process's environment, with `setting` in the place of TMPDIR. The caller frees the list. */
static char **environment_with_tmpdir(char *setting) {
  size_t count = 0, kept = 0;
  while (environ && environ[count])
    count++;
  char **list = calloc(count + 2, sizeof *list);
  if (!list)
    return NULL;
  for (size_t i = 0; i < count; i++)
    if (strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0)
      list[kept++] = environ[i];
  list[kept] = setting;
  return list;
}

/* A child inherits the signals that its thread blocks, and would then outlast a Ctrl-C. */
static int spawn_unblocked(const char *const *command, char **environment,
                           const posix_spawn_file_actions_t *actions, pid_t *child) {
  posix_spawnattr_t attributes;
  int failure = posix_spawnattr_init(&attributes);
  if (failure)
    return failure;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  failure =
      posix_spawnp(child, command[0], actions, &attributes, (char *const *)command, environment);
  posix_spawnattr_destroy(&attributes);
  return failure;
}

/* Returns 0 or an errno. The child reads /dev/null, because this process's standard input may hold
 * the user's data. */
static int start(const char *const *command, char **environment, int output, pid_t *child) {
  posix_spawn_file_actions_t actions;
  int failure = posix_spawn_file_actions_init(&actions);
  if (failure)
    return failure;
  failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!failure)
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (!failure)
    failure = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!failure)
    failure = spawn_unblocked(command, environment, &actions, child);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/* Reads to the end even after the text is full, because the child would block on a full pipe. */
static void collect(int pipe_end, CompilerOutput *output) {
  size_t length = 0;
  for (;;) {
    char discarded[4096];
    const size_t room = sizeof output->text - 1 - length;
    const ssize_t got = room ? read(pipe_end, output->text + length, room)
                             : read(pipe_end, discarded, sizeof discarded);
    if (got == 0 || (got < 0 && errno != EINTR))
      break;
    if (got > 0 && room)
      length += (size_t)got;
  }
  while (length > 0 && output->text[length - 1] == '\n')
    length--;
  output->text[length] = '\0';
}

/* Waits without reaping the child, so that its process ID cannot be reused while sk_abandon may
 * still kill it. */
static void await_end(pid_t child) {
  siginfo_t unused;
  while (waitid(P_PID, (id_t)child, &unused, WEXITED | WNOWAIT) != 0)
    if (errno != EINTR)
      return;
}

static sk_status finish(const char *name, pid_t child, const CompilerOutput *output,
                        sk_error *error) {
  int status;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return FAIL(error, SK_ERROR_COMPILER,
                  "cannot wait for the C compiler '%s' (is SIGCHLD ignored?): %s", name,
                  strerror(errno));
  if (WIFSIGNALED(status))
    return FAIL(error, SK_ERROR_COMPILER, "the C compiler '%s' was killed by signal %d", name,
                WTERMSIG(status));
  if (WEXITSTATUS(status) != 0)
    return FAIL(error, SK_ERROR_COMPILER, "the C compiler '%s' failed with status %d%s%s", name,
                WEXITSTATUS(status), *output->text ? ":\n" : "", output->text);
  return SK_OK;
}

static sk_status run(const char *const *command, char **environment, CompilerOutput *output,
                     sk_error *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return FAIL(error, SK_ERROR_COMPILER, "cannot make a pipe for the C compiler: %s",
                strerror(errno));
  Unfinished compiler = {0};
  unfinished_lock();
  const int failure = start(command, environment, ends[1], &compiler.child);
  if (!failure)
    unfinished_add(&compiler);
  unfinished_unlock();
  close(ends[1]);
  collect(ends[0], output);
  close(ends[0]);
  if (failure)
    return FAIL(error, SK_ERROR_COMPILER,
                "cannot run the C compiler '%s': %s; install gcc or clang, name one in "
                "SIGMAKIN_CC, or use the ref back end",
                command[0], strerror(failure));
  await_end(compiler.child);
  unfinished_drop(&compiler);
  return finish(command[0], compiler.child, output, error);
}

sk_status spawn_compiler(const char *const *command, const char *scratch, CompilerOutput *output,
                         sk_error *error) {
  if (!scratch)
    return run(command, environ, output, error);
  Path setting;
  char **environment =
      path_format(&setting, "TMPDIR=%s", scratch) ? environment_with_tmpdir(setting.text) : NULL;
  if (!environment)
    return FAIL(error, SK_ERROR_COMPILER, "cannot set the C compiler's environment: %s",
                strerror(errno));
  const sk_status status = run(command, environment, output, error);
  free(environment);
  return status;
}
