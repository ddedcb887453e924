/* The lines of numbers that start <init> and <event>. */
#ifndef SIGMAKIN_LHE_READ_NUMBERS_H
#define SIGMAKIN_LHE_READ_NUMBERS_H

#include "lhe/read.h"

typedef struct {
  const char *text; /* what is left to read; a < comes before its end */
  const char *name; /* the file's */
  uint64_t line;
} Numbers;

sk_status numbers_read_init(Numbers *numbers, LheHead *head, sk_error *error);

/* Adds the event's particles to the block. */
sk_status numbers_read_event(Numbers *numbers, Arena *arena, LheBlock *block, LheEvent *event,
                             sk_error *error);

#endif
