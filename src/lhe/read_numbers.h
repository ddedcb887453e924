/* The lines of numbers that start <init> and <event>. */
#ifndef SIGMAKIN_LHE_READ_NUMBERS_H
#define SIGMAKIN_LHE_READ_NUMBERS_H

#include "lhe/read.h"

typedef struct {
  const char *text; /* what is left to read; a < comes before its end */
  const char *name; /* of the file, for messages */
  uint64_t line;
} NumberReader;

/* Like strtod. Fortran also writes 1.5D+02, and 1.5-100 where the exponent has three digits. */
double read_fortran_real(const char *text, const char **rest);

sk_status numbers_read_init(NumberReader *numbers, LheHead *head, sk_error *error);

/* Adds the event's particles to the block. */
sk_status numbers_read_event(NumberReader *numbers, Arena *arena, LheBlock *block, LheEvent *event,
                             sk_error *error);

#endif
