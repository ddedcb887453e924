/* Files that appear whole or not at all. */
#include "fixture.h"
#include "system/output.h"

#include <fcntl.h>
#include <omp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { LARGE = 3 << 19 };
static sk_error error;
static char numbers[LARGE];

static sk_status write_file(const char *path, const char *data, size_t bytes, size_t piece) {
  Output *output;
  sk_status status = output_open(path, NULL, &output, &error);
  for (size_t done = 0; done < bytes && status == SK_OK; done += piece)
    status = output_write(output, data + done, bytes - done < piece ? bytes - done : piece, &error);
  return output_close(output, status, &error);
}

static void check_holds(const char *path, const void *data, size_t bytes) {
  Bytes found;
  CHECK(file_read(path, 2 * LARGE, &found));
  CHECK(found.size == bytes && memcmp(found.data, data, bytes) == 0);
  free(found.data);
}

static void gzip_depends_only_on_the_data(void) {
  static char unpacked[LARGE + 1];
  const size_t sizes[] = {0, 1, 1 << 19, LARGE - 1};
  const Path path = fixture_path("numbers.gz");
  for (size_t k = 0; k < LENGTH(sizes); k++) {
    omp_set_num_threads(1);
    CHECK_OK(write_file(path.text, numbers, sizes[k], 1000));
    gzFile file = gzopen(path.text, "rb");
    CHECK(gzread(file, unpacked, sizeof unpacked) == (int)sizes[k] && !gzdirect(file));
    CHECK(gzclose(file) == Z_OK && memcmp(unpacked, numbers, sizes[k]) == 0);
    Bytes first;
    CHECK(file_read(path.text, 2 * LARGE, &first));
    omp_set_num_threads(3);
    CHECK_OK(write_file(path.text, numbers, sizes[k], LARGE));
    check_holds(path.text, first.data, first.size);
    free(first.data);
  }
}

/* Each turn leaves small numbers in freed memory, and moves the heap's end. */
static void gzip_does_not_depend_on_the_heap(void) {
  enum { TURNS = 2000, TEXT = 5000, STALE = 1 << 16 };
  static char first[2 * TEXT], packed[2 * TEXT];
  static void *held[TURNS];
  for (int turn = 0; turn < TURNS; turn++) {
    held[turn] = malloc(STALE);
    volatile uint16_t *stale = malloc(STALE * sizeof *stale);
    CHECK(stale);
    for (int k = 0; stale && k < 256; k++)
      stale[k] = (uint16_t)(turn % 16);
    free((void *)stale);
    GzipPiece piece = {0};
    CHECK(gzip_pack(numbers, TEXT, &piece, turn ? packed : first));
    CHECK(!turn || memcmp(first, packed, piece.packed_bytes) == 0);
  }
  for (int turn = 0; turn < TURNS; turn++)
    free(held[turn]);
}

static void a_failure_leaves_the_old_file(void) {
  const char *names[] = {"full/old", "full/old.gz"};
  struct rlimit before;
  CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  for (int k = 0; k < 2; k++) {
    const Path path = fixture_file(names[k], "old");
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max}) == 0);
    const sk_status status = write_file(path.text, numbers, LARGE, 999);
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0);
    CHECK_FAILS(status, SK_ERROR_IO, "File too large");
    check_holds(path.text, "old", 3);
    CHECK(fixture_count_files(fixture_path("full").text, "old*", NULL) == k + 1);
  }
  CHECK_FAILS(write_file("/dev/full", "new", 3, 3), SK_ERROR_IO, "No space left");
}

static void bad_paths_are_refused(void) {
  Output *output;
  const Path input = fixture_file("bad/input", "old"), alias = fixture_path("bad/alias");
  CHECK(symlink("input", alias.text) == 0);
  CHECK_FAILS(output_open(alias.text, OPTIONS("absent", input.text), &output, &error),
              SK_ERROR_ARGUMENT, "same file");
  CHECK_FAILS(output_open(fixture_path("bad").text, NULL, &output, &error), SK_ERROR_IO, "folder");
  CHECK_FAILS(output_open(fixture_path("none/out").text, NULL, &output, &error), SK_ERROR_IO,
              "none does not exist");
  const Path partial = fixture_file("bad/out.sigmakin-partial", "old");
  CHECK_FAILS(output_open(fixture_path("bad/out").text, OPTIONS(partial.text), &output, &error),
              SK_ERROR_ARGUMENT, "same file");
  check_holds(partial.text, "old", 3);
  CHECK_FAILS(output_open(fixture_path("out.lhe.xz").text, NULL, &output, &error),
              SK_ERROR_ARGUMENT, "the only compression is .gz");
  CHECK_FAILS(output_open("", NULL, &output, &error), SK_ERROR_ARGUMENT, "empty");
}

static void links_and_streams_stay(void) {
  const Path link = fixture_path("link"), target = fixture_path("target");
  CHECK(symlink("target", link.text) == 0);
  CHECK_OK(write_file(link.text, numbers, LARGE, 777));
  check_holds(target.text, numbers, LARGE);
  CHECK_OK(write_file(link.text, "one", 3, 3));

  Path descriptor;
  const int file = open(target.text, O_WRONLY | O_APPEND);
  CHECK(path_format(&descriptor, "/dev/fd/%d", file));
  CHECK_OK(write_file(descriptor.text, "two", 3, 3));
  check_holds(target.text, "onetwo", 6);
  close(file);

  const Path fifo = fixture_path("fifo");
  CHECK(mkfifo(fifo.text, 0600) == 0);
  const int reader = open(fifo.text, O_RDONLY | O_NONBLOCK);
  CHECK_OK(write_file(fifo.text, "three", 5, 5));
  char text[8] = "";
  CHECK(read(reader, text, sizeof text) == 5 && strcmp(text, "three") == 0);
  close(reader);
}

int main(void) {
  for (uint64_t k = 0, state = 1; k < LARGE; k++) {
    state = state * 6364136223846793005U + 1;
    numbers[k] = (char)(k < LARGE / 2 ? '0' + (state >> 40) % 10 : state >> 56);
  }
  RUN(gzip_depends_only_on_the_data);
  RUN(gzip_does_not_depend_on_the_heap);
  RUN(a_failure_leaves_the_old_file);
  RUN(bad_paths_are_refused);
  RUN(links_and_streams_stay);
  return 0;
}
