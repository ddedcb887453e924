/* The cache, with a maker that only notes its calls. */
#include "backend/cache.h"
#include "fixture.h"
#include "system/spare_home.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { AT_ONCE, SLOWLY, NEVER, FAILS } Manner;

static const char payload_text[] = "the payload";
static int calls[2]; /* a pipe, which gets a byte for each call in any process */
static sk_error error;

static enum { LOCKS_HOLD, LOCKS_DO_NOTHING, LOCKS_FAIL } locks;

/* This takes the place of the C library's, to play the file systems of clusters. */
int flock(int fd, int operation) {
  if (locks == LOCKS_HOLD)
    return (int)syscall(SYS_flock, fd, operation);
  errno = ENOSYS;
  return locks == LOCKS_FAIL ? -1 : 0;
}

static sk_status make(void *context, const char *folder, Bytes *payload, sk_error *unused) {
  (void)unused;
  const Manner manner = *(const Manner *)context;
  const Bytes text = {(void *)payload_text, sizeof payload_text};
  Path leftover;
  CHECK(fixture_count_files(folder, "*", NULL) == 0);
  CHECK(path_format(&leftover, "%s/leftover", folder) && file_write(leftover.text, &text, 1));
  CHECK(write(calls[1], "+", 1) == 1);
  if (manner == FAILS)
    return SK_ERROR_COMPILER;
  if (manner != AT_ONCE)
    usleep(manner == SLOWLY ? 100000 : 60000000);
  *payload = (Bytes){strdup(payload_text), sizeof payload_text};
  return SK_OK;
}

static sk_status try_obtain(const char *key, Manner manner, Path *path) {
  const CacheQuery query = {"test", {(void *)key, strlen(key)}, make, &manner, NULL};
  CacheEntry entry;
  const sk_status status = cache_obtain(&query, &entry, &error);
  if (status != SK_OK)
    return status;
  CHECK(entry.payload.size == sizeof payload_text && !strcmp(entry.payload.data, payload_text));
  free(entry.payload.data);
  *path = entry.path;
  return SK_OK;
}

static Path obtain(const char *key, Manner manner) {
  Path path;
  CHECK_OK(try_obtain(key, manner, &path));
  return path;
}

static pid_t obtain_in_child(const char *key, Manner manner) {
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    obtain(key, manner);
    _exit(0);
  }
  return child;
}

static int new_calls(void) {
  char bytes[256];
  CHECK(write(calls[1], ".", 1) == 1);
  return (int)read(calls[0], bytes, sizeof bytes) - 1;
}

static int leftovers(const Path *cache) {
  Path work;
  CHECK(path_format(&work, "%s/work", cache->text));
  return fixture_count_files(work.text, "*", NULL);
}

static void an_entry_is_made_once_for_each_key(void) {
  const Path cache = fixture_cache("new/nested/folders");
  for (int round = 0; round < 2; round++) {
    obtain("one", AT_ONCE);
    obtain("two", AT_ONCE);
  }
  CHECK(new_calls() == 2);
  CHECK(fixture_count_files(cache.text, "*-test", NULL) == 2 && leftovers(&cache) == 0);
}

static void expect_repair(void) {
  obtain("one", AT_ONCE);
  obtain("one", AT_ONCE);
  CHECK(new_calls() == 1);
}

static void any_damage_is_repaired(void) {
  fixture_cache("damage");
  const Path path = obtain("one", AT_ONCE), other = obtain("two", AT_ONCE);
  CHECK(new_calls() == 2);
  Bytes good;
  CHECK(file_read(path.text, SIZE_MAX, &good));
  for (size_t i = 0; i < good.size; i++) {
    ((char *)good.data)[i] ^= 1;
    CHECK(file_write(path.text, &good, 1));
    ((char *)good.data)[i] ^= 1;
    expect_repair();
    CHECK(truncate(path.text, (off_t)i) == 0);
    expect_repair();
  }
  CHECK(file_write(path.text, (Bytes[]){good, good}, 2));
  expect_repair();
  free(good.data);
  CHECK(truncate(path.text, (off_t)1 << 30) == 0);
  expect_repair();
  CHECK(rename(other.text, path.text) == 0);
  expect_repair();
  CHECK(unlink(path.text) == 0 && mkdir(path.text, 0700) == 0);
  expect_repair();
  CHECK(unlink(path.text) == 0 && mkfifo(path.text, 0600) == 0);
  expect_repair();
  CHECK(unlink(path.text) == 0 && symlink("nowhere", path.text) == 0);
  expect_repair();
}

static void await_success(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void many_processes_make_each_entry_once(void) {
  const Path cache = fixture_cache("concurrent");
  const char *const keys[] = {"one", "two", "three"};
  pid_t children[24];
  for (size_t i = 0; i < LENGTH(children); i++)
    children[i] = obtain_in_child(keys[i % LENGTH(keys)], SLOWLY);
  for (size_t i = 0; i < LENGTH(children); i++)
    await_success(children[i]);
  CHECK(new_calls() == LENGTH(keys) && leftovers(&cache) == 0);
}

static void without_locks_no_process_harms_another(void) {
  for (locks = LOCKS_FAIL; locks != LOCKS_HOLD; locks--) {
    const Path cache = fixture_cache(locks == LOCKS_FAIL ? "failing" : "local");
    const char *const keys[] = {"one", "two", "three"};
    pid_t children[24];
    for (size_t i = 0; i < LENGTH(children); i++)
      children[i] = obtain_in_child(keys[i % LENGTH(keys)], i % LENGTH(keys) ? SLOWLY : AT_ONCE);
    for (size_t i = 0; i < LENGTH(children); i++)
      await_success(children[i]);
    CHECK(new_calls() >= (int)LENGTH(keys) && leftovers(&cache) == 0);
  }
}

static void an_entry_in_use_is_not_replaced(void) {
  fixture_cache("in use");
  locks = LOCKS_DO_NOTHING;
  const pid_t child = obtain_in_child("one", SLOWLY);
  char started;
  CHECK(read(calls[0], &started, 1) == 1);
  const int file = open(obtain("one", AT_ONCE).text, O_RDONLY);
  await_success(child);
  struct stat status;
  CHECK(fstat(file, &status) == 0 && status.st_nlink == 1 && close(file) == 0);
  new_calls();
  locks = LOCKS_HOLD;
}

static void the_work_of_another_machine_stays_until_it_is_old(void) {
  const Path cache = fixture_cache("shared");
  Path folder = fixture_file("shared/sigmakin/work/1-test.far.2147483647.abcdef/kernel.c", "");
  *strrchr(folder.text, '/') = '\0';
  obtain("one", AT_ONCE);
  CHECK(leftovers(&cache) == 1);
  const struct timespec long_ago[2] = {{.tv_sec = 1000000000}, {.tv_sec = 1000000000}};
  CHECK(utimensat(AT_FDCWD, folder.text, long_ago, 0) == 0);
  obtain("two", AT_ONCE);
  CHECK(new_calls() == 2 && leftovers(&cache) == 0);
}

static void a_killed_maker_blocks_nobody_and_is_cleaned_up(void) {
  const Path cache = fixture_cache("kill");
  const char *const next_keys[] = {"another", "killed"};
  for (size_t i = 0; i < LENGTH(next_keys); i++) {
    const pid_t child = obtain_in_child("killed", NEVER);
    char started;
    CHECK(read(calls[0], &started, 1) == 1);
    obtain(i ? "meanwhile" : "in between", AT_ONCE);
    CHECK(leftovers(&cache) == 2); /* the living maker's folder and lock */
    CHECK(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
    obtain(next_keys[i], AT_ONCE);
    CHECK(new_calls() == 2 && leftovers(&cache) == 0);
  }
}

static void a_failure_leaves_nothing(void) {
  const Path cache = fixture_cache("failure");
  Path path;
  CHECK(try_obtain("one", FAILS, &path) == SK_ERROR_COMPILER && new_calls() == 1);
  CHECK(fixture_count_files(cache.text, "*-test", NULL) == 0 && leftovers(&cache) == 0);
}

static void an_unusable_folder_is_named(void) {
  Path path;
  fixture_file("a file", "");
  const Path cache = fixture_cache("a file");
  CHECK_FAILS(try_obtain("one", AT_ONCE, &path), SK_ERROR_IO, cache.text);
  CHECK(strstr(error.message, "XDG_CACHE_HOME"));
}

static void the_folder_defaults_to_the_home(void) {
  CHECK(setenv("XDG_CACHE_HOME", "", 1) == 0 && setenv("HOME", fixture_path("home").text, 1) == 0);
  obtain("one", AT_ONCE);
  CHECK(fixture_count_files(fixture_path("home/.cache/sigmakin").text, "*-test", NULL) == 1);
  CHECK(new_calls() == 1);
}

static void without_a_writable_home_the_temporary_folder_serves(void) {
  const Path temporary = fixture_path("temporary");
  CHECK(folder_create(temporary.text) && setenv("TMPDIR", temporary.text, 1) == 0);
  /* Modes would not stop root from writing, but a file in the place of the folder work does. */
  CHECK(tree_remove(fixture_path("home/.cache/sigmakin/work").text));
  fixture_file("home/.cache/sigmakin/work", "");
  CHECK(strstr(obtain("one", AT_ONCE).text, "/home/.cache/") && new_calls() == 0);
  CHECK(strstr(obtain("two", AT_ONCE).text, "/temporary/sigmakin-") && new_calls() == 1);
  fixture_cache("home/.cache");
  CHECK(strstr(obtain("two", AT_ONCE).text, "/temporary/sigmakin-"));
  CHECK(unsetenv("XDG_CACHE_HOME") == 0 && unsetenv("HOME") == 0);
  CHECK(strstr(obtain("two", AT_ONCE).text, "/temporary/sigmakin-") && new_calls() == 0);
}

static void a_folder_that_others_could_change_is_refused(void) {
  const Path outer = fixture_path("outer"), parent = fixture_path("outer/parent");
  Path own, found;
  CHECK(folder_create(parent.text) && chmod(parent.text, 01777) == 0);
  CHECK_FAILS(spare_home_in(parent.text, false, &own, &error), SK_ERROR_IO, "No such file");
  CHECK_OK(spare_home_in(parent.text, true, &own, &error));
  struct stat status;
  CHECK(stat(own.text, &status) == 0 && (status.st_mode & 0777) == 0700);

  CHECK(chmod(outer.text, 0777) == 0);
  CHECK_FAILS(spare_home_in(parent.text, true, &found, &error), SK_ERROR_IO, "other users can");
  CHECK(chmod(outer.text, 0700) == 0 && chmod(own.text, 0770) == 0);
  CHECK_FAILS(spare_home_in(parent.text, true, &found, &error), SK_ERROR_IO, "only you");
  CHECK(rmdir(own.text) == 0 && symlink(outer.text, own.text) == 0);
  CHECK_FAILS(spare_home_in(parent.text, true, &found, &error), SK_ERROR_IO, "only you");
  CHECK(unlink(own.text) == 0 && mkdir(own.text, 0700) == 0);
  if (chown(own.text, geteuid() + 1, -1) != 0)
    SKIP("the last two checks need root, who can give a folder to another user");
  CHECK_FAILS(spare_home_in(parent.text, true, &found, &error), SK_ERROR_IO, "only you");
  CHECK(chown(parent.text, geteuid() + 1, -1) == 0);
  CHECK_FAILS(spare_home_in(parent.text, true, &found, &error), SK_ERROR_IO, "other users can");
}

int main(void) {
  CHECK(pipe(calls) == 0);
  RUN(an_entry_is_made_once_for_each_key);
  RUN(any_damage_is_repaired);
  RUN(many_processes_make_each_entry_once);
  RUN(without_locks_no_process_harms_another);
  RUN(an_entry_in_use_is_not_replaced);
  RUN(the_work_of_another_machine_stays_until_it_is_old);
  RUN(a_killed_maker_blocks_nobody_and_is_cleaned_up);
  RUN(a_failure_leaves_nothing);
  RUN(an_unusable_folder_is_named);
  RUN(the_folder_defaults_to_the_home);
  RUN(without_a_writable_home_the_temporary_folder_serves);
  RUN(a_folder_that_others_could_change_is_refused); /* last, since it may skip */
}
