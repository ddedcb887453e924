/* Spells a process as one word of letters, digits and underscores, in MadGraph's manner, so that
 * it can name a file or a C function: "g g > t t~" becomes gg_ttx. Users' files and scripts hold
 * these names, so neither spelling may change. */
#ifndef SIGMAKIN_SUPPORT_PROCESS_NAME_H
#define SIGMAKIN_SUPPORT_PROCESS_NAME_H

#include <stddef.h>

/* The two differ only for a process with restrictions, such as "e+ e- > mu+ mu- / z". */
typedef enum {
  PROCESS_NAME_SHORT, /* epem_mupmumz, as in the name of a tuning file */
  PROCESS_NAME_FULL   /* epem_mupmum_no_z, as in an export and in check.exe's report */
} ProcessNameStyle;

/* `process` is spelled as sk_plan_describe gives it. Like snprintf, this writes at most `size`
 * bytes with the final NUL, and returns the length of the whole name. */
size_t process_name(const char *process, ProcessNameStyle style, char *name, size_t size);

#endif
