/* A process as one word of letters, digits and underscores. */
#ifndef SIGMAKIN_CLI_COMMON_LABEL_H
#define SIGMAKIN_CLI_COMMON_LABEL_H

/* In MadGraph's manner: "g g > t t~" is gg_ttx, and "e+ e- > mu+ mu- / z" is epem_mupmum_no_z.
 * `process` is as the planner spells it. The caller frees the result. */
char *process_label(const char *process);

#endif
