/* The text of a script or card, as lines and words. */
#ifndef SIGMAKIN_JOB_LINES_H
#define SIGMAKIN_JOB_LINES_H

#include "job/report.h"

/* Returns the text of a file or pipe, which may be gzipped. Of an event file it returns only the
 * header. After a failure it reports the problem at `where`, and returns NULL. */
const char *lines_load(Report *report, const char *where, const char *path);

typedef ARRAY(char *) Pieces;

/* Splits a copy of the text at the line ends of any system. Element k is line k + 1. Tabs and
 * no-break spaces become blanks. */
Pieces lines_split(Arena *arena, const char *text);

Pieces words_split(Arena *arena, const char *text);

/* Joins the words from `first` on with blanks. */
const char *words_join(Arena *arena, Pieces words, int first);

/* Removes the outer blanks in place. */
char *trimmed(char *text);

/* Whether the word, in any letter case, matches one of some patterns of the shell, which have
 * blanks between them, as in "set cluster_*". */
bool is_among(const char *word, const char *patterns);

#endif
