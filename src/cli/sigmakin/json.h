/* What the commands that print JSON share. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_JSON_H
#define SIGMAKIN_CLI_SIGMAKIN_JSON_H

#include <jansson.h>

/* Adds a member to a JSON object, which then owns the value. Dies if the value is NULL. */
void add_fact(json_t *facts, const char *key, json_t *value);

/* For a path or a message, which need not be UTF-8: if it is not, all but ASCII becomes '?'. */
json_t *json_of_text(const char *text);

#endif
