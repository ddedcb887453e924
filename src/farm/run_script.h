/* The pack's run.sh, which takes the arguments of MadGraph's gridpacks. */
#ifndef SIGMAKIN_FARM_RUN_SCRIPT_H
#define SIGMAKIN_FARM_RUN_SCRIPT_H

#include "farm/staging.h"

/* The name under which the packed program knows the compiler. It exists only while the pack is
 * tried, so a node takes the packed kernels whatever compiler it has. */
#define PACKED_COMPILER "cc"
#define PACKED_CACHE "cache"
#define PACK_VERSION_FILE "VERSION"

/* Lists the instruction sets that this machine can try, the widest first. If `only` is the name of
 * one, there is just that one and the narrowest. */
Words run_script_instruction_sets(Arena *arena, const char *only);

/* `version` is the first line of PACK_VERSION_FILE, and `flags` are those of generate. */
void run_script_print(Text *text, const char *version, const Words *instruction_sets,
                      const Words *flags);

/* Adds a word as the shell reads it back unchanged. */
void shell_quote(Text *text, const char *word);

#endif
