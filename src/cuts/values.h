/* Reads the values of cuts as a run card spells them. `name` is the cut's, for messages. */
#ifndef SIGMAKIN_CUTS_VALUES_H
#define SIGMAKIN_CUTS_VALUES_H

#include "cuts/cuts.h"

/* Also takes Fortran's exponent, as in 1d5. */
sk_status cut_read_number(const char *name, const char *text, double *value, sk_error *error);

/* Gives 1 for True, T, .true. or 1, in any case, and 0 for their opposites. */
sk_status cut_read_truth(const char *name, const char *text, double *value, sk_error *error);

/* "{6: 100, 25: 50}" replaces the dictionary, and "6: 100" adds to it. */
sk_status cut_read_dictionary(const char *name, const char *text, bool of_truths,
                              ByCode *dictionary, sk_error *error);

/* Takes "21, 1, 2", with or without square brackets. */
sk_status cut_read_codes(const char *name, const char *text, CodeList *list, sk_error *error);

/* Returns the dictionary's value for this code, or its default. */
double by_code_value(const ByCode *dictionary, int code);

#endif
