/* A string that grows in an arena. */
#ifndef SIGMAKIN_SUPPORT_TEXT_H
#define SIGMAKIN_SUPPORT_TEXT_H

#include "support/arena.h"

/* Start from all zeros but `arena`. */
typedef struct {
  Arena *arena;
  char *data;
  size_t length, capacity;
} Text;

void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_add_bytes(Text *text, const char *data, size_t bytes);

/* The offset of the first line in which two texts differ. They must not be equal. */
size_t first_different_line(const char *a, const char *b);

/* Prints into a new string in the arena. */
char *formatted(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
