#include "fixture.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

static Path root;
static pid_t root_owner;

sk_plan *fixture_plan(const char *process, const char *const *options) {
  sk_error error;
  sk_plan *plan;
  CHECK_OK(sk_plan_create(process, options, &plan, &error));
  return plan;
}

sk_batch *fixture_batch(sk_plan *plan, size_t events) {
  sk_error error;
  sk_batch *batch;
  CHECK_OK(sk_batch_create(plan, events, &batch, &error));
  return batch;
}

const char *fixture_gpu_backend(void) {
  const char *named = getenv("SIGMAKIN_TEST_BACKEND");
  sk_error error, amd;
  if (named && *named) {
    CHECK_OK(sk_gpu_backend_available(named, &error));
    return strcmp(named, "hip") == 0 ? "backend=hip" : "backend=cuda";
  }
  if (sk_gpu_available(&error) == SK_OK)
    return "backend=cuda";
  if (sk_gpu_backend_available("hip", &amd) != SK_OK) {
    puts(amd.message);
    SKIP(error.message);
  }
  return "backend=hip";
}

void fixture_need_backend(const char *name) {
  if (strcmp(fixture_gpu_backend() + strlen("backend="), name) == 0)
    return;
  char reason[64];
  snprintf(reason, sizeof reason, "this test is for the %s back end", name);
  SKIP(reason);
}

double *fixture_numbers(size_t count) {
  double *numbers = calloc(count, sizeof *numbers);
  CHECK(numbers);
  return numbers;
}

double *fixture_read(const sk_batch *batch, sk_buffer buffer, size_t events, size_t width) {
  sk_error error;
  double *numbers = fixture_numbers(events * width);
  CHECK_OK(sk_batch_read(batch, buffer, 0, events, numbers, &error));
  return numbers;
}

double *fixture_momenta(sk_plan *plan, size_t events) {
  sk_error error;
  sk_batch *batch = fixture_batch(plan, events);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, 1500, &error));
  double *momenta =
      fixture_read(batch, SK_MOMENTA, events, 4 * (size_t)sk_plan_describe(plan)->legs);
  sk_batch_destroy(batch);
  return momenta;
}

double fixture_tolerance(const sk_plan *plan, double in_double) {
  const char *precision = sk_plan_describe(plan)->precision;
  return strcmp(precision, "float") == 0            ? 2e-3
         : strcmp(precision, "float-currents") == 0 ? 2e-4
         : strcmp(precision, "mixed") == 0          ? 5e-6
                                                    : in_double;
}

bool fixture_same_bits(const void *a, const void *b, size_t bytes) {
  return memcmp(a, b, bytes) == 0;
}

static void remove_root(void) {
  if (getpid() == root_owner)
    tree_remove(root.text);
}

Path fixture_path(const char *name) {
  if (!root_owner) {
    const char *temporary = getenv("TMPDIR");
    CHECK(path_format(&root, "%s/sigmakin-test-XXXXXX", temporary ? temporary : "/tmp"));
    CHECK(mkdtemp(root.text));
    root_owner = getpid();
    atexit(remove_root);
  }
  Path path;
  CHECK(path_format(&path, "%s/%s", root.text, name));
  return path;
}

Path fixture_file(const char *name, const char *text) {
  const Path path = fixture_path(name);
  Path folder = path;
  *strrchr(folder.text, '/') = '\0';
  const Bytes contents = {(void *)text, strlen(text)};
  CHECK(folder_create(folder.text) && file_write(path.text, &contents, 1));
  CHECK(chmod(path.text, 0700) == 0);
  return path;
}

Path fixture_cache(const char *name) {
  const Path home = fixture_path(name);
  CHECK(setenv("XDG_CACHE_HOME", home.text, 1) == 0);
  Path cache;
  CHECK(path_format(&cache, "%s/sigmakin", home.text));
  return cache;
}

int fixture_count_files(const char *folder, const char *pattern, Path *last) {
  DIR *listing = opendir(folder);
  CHECK_MESSAGE(listing, "cannot list %s", folder);
  int count = 0;
  for (const struct dirent *item; (item = readdir(listing));)
    if (fnmatch(pattern, item->d_name, FNM_PERIOD) == 0) {
      count++;
      CHECK(!last || path_format(last, "%s/%s", folder, item->d_name));
    }
  closedir(listing);
  return count;
}
