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

enum { INIT_BEAM_NUMBERS = 9 };

/* The first line of <init>: its numbers up to IDWTUP, and NPRUP. */
typedef struct {
  double numbers[INIT_BEAM_NUMBERS];
  int processes;
} InitBeams;

/* Each of its other lines. */
typedef struct {
  double sigma, error, largest_weight;
  int number;
} InitProcess;

sk_status numbers_read_beams(NumberReader *numbers, InitBeams *beams, sk_error *error);
sk_status numbers_read_process(NumberReader *numbers, InitProcess *process, sk_error *error);

/* Reads all those lines. */
sk_status numbers_read_init(NumberReader *numbers, LheHead *head, sk_error *error);

/* Returns where an event's third number starts, which is its weight. */
const char *numbers_find_weight(NumberReader numbers);

/* Adds the event's particles to the block. */
sk_status numbers_read_event(NumberReader *numbers, Arena *arena, LheBlock *block, LheEvent *event,
                             sk_error *error);

#endif
