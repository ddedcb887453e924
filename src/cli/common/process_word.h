/* A process as one word of letters, digits and underscores. */
#ifndef SIGMAKIN_CLI_COMMON_PROCESS_WORD_H
#define SIGMAKIN_CLI_COMMON_PROCESS_WORD_H

/* The full process_name, such as gg_ttx for "g g > t t~". The caller frees it. */
char *process_word(const char *process);

#endif
