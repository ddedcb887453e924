/* Paths, and operations on whole files and folders. A function that returns false has failed, with
 * the cause in errno. draft.h replaces a file in one step. */
#ifndef SIGMAKIN_SYSTEM_FILES_H
#define SIGMAKIN_SYSTEM_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct {
  void *data;
  size_t size;
} Bytes;

/* Gives a buffer, which starts as all zeros, at least that size. Its contents may be lost. Returns
 * false if memory runs out. */
bool bytes_reserve(Bytes *buffer, size_t size);

typedef struct {
  char text[PATH_MAX];
} Path;

bool path_format(Path *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The folder that holds `path`, which must fit a Path. That of a bare name is ".". */
Path path_folder(const char *path);

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Reads a regular file of at most `limit` bytes, and adds a NUL. The caller frees the data. */
bool file_read(const char *path, size_t limit, Bytes *contents);

/* Creates or replaces a file with the parts, one after the other. */
bool file_write(const char *path, const Bytes *parts, int count);

/* Writes all the bytes at an open file's position. */
bool file_append(int file, const void *data, size_t bytes);

/* Writes them at a place, and leaves the position as it is. */
bool file_write_at(int file, uint64_t place, const void *data, size_t bytes);

/* Creates a folder and its missing parents, for this user only. The folder may exist already. */
bool folder_create(const char *path);

/* Removes a file, or a folder with all that is in it. Does not follow links. */
bool tree_remove(const char *path);

#endif
