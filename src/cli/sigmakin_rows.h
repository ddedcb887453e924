/* Rows of numbers from a text file, one at a time. Any fault is fatal and names file and line. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_ROWS_H
#define SIGMAKIN_CLI_SIGMAKIN_ROWS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MAX_ROW_BYTES = 16384 };

typedef struct {
  FILE *file;
  const char *name; /* for messages */
  uint64_t line;    /* of the last row read, from 1 */
  char text[MAX_ROW_BYTES + 1];
} Rows;

/* The path "-" is standard input. */
void rows_open(Rows *rows, const char *path);
void rows_close(Rows *rows);

/* Reads E px py pz for each of `legs` particles. Returns false at the end of the file. */
bool rows_next(Rows *rows, int legs, double *momenta);

_Noreturn void rows_die(const Rows *rows, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
