/* What the commands that print JSON share. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_JSON_H
#define SIGMAKIN_CLI_SIGMAKIN_JSON_H

#include <jansson.h>

/* Adds a member to a JSON object, which then owns the value. Dies if the value is NULL. */
void add_fact(json_t *facts, const char *key, json_t *value);

/* The same, for the end of an array. */
void append_fact(json_t *list, json_t *value);

/* A number, or null if it is not finite. */
json_t *json_of_number(double number);

/* For a path or a message, which need not be UTF-8: if it is not, all but ASCII becomes '?'. */
json_t *json_of_text(const char *text);

#endif
