#include "farm/run_script.h"

#include "backend/host/instruction_set.h"
#include "farm/pack_inputs.h"
#include "farm/pack_program.h"

#include <string.h>

/* The names of backend/host/instruction_set.c, with the flags of /proc/cpuinfo that each needs. */
static const struct {
  const char *name, *needs;
} known_sets[] = {{"avx512", "avx2 fma avx512f avx512dq avx512vl"},
                  {"avx2", "avx2 fma"},
                  {"sse2", ""},
                  {"neon", ""}};

enum { KNOWN_SETS = sizeof known_sets / sizeof *known_sets };

Words run_script_instruction_sets(Arena *arena, const char *only) {
  const InstructionSet *set;
  if (only && instruction_set_find(only, &set, NULL) != SK_OK)
    only = NULL; /* a GPU's */
  Words names = {0};
  for (int k = 0; k < KNOWN_SETS; k++)
    if (instruction_set_find(known_sets[k].name, &set, NULL) == SK_OK && set->runs_here() &&
        (!only || strcmp(only, set->name) == 0 || !*known_sets[k].needs))
      PUSH(arena, names, set->name);
  return names;
}

void shell_quote(Text *text, const char *word) {
  text_add(text, "'");
  for (; *word; word++)
    text_add_bytes(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  text_add(text, "'");
}

static void print_choice_of_set(Text *text, const Words *sets) {
  text_add(text, "features=\n"
                 "if [ -r /proc/cpuinfo ]; then\n"
                 "  while read -r name rest; do\n"
                 "    if [ \"$name\" = flags ]; then features=\"$rest \"; break; fi\n"
                 "  done < /proc/cpuinfo\n"
                 "fi\n"
                 "has() {\n"
                 "  for feature; do\n"
                 "    case $features in *\" $feature \"*) ;; *) return 1 ;; esac\n"
                 "  done\n"
                 "}\n");
  for (int k = sets->count - 1; k >= 0; k--)
    for (int known = 0; known < KNOWN_SETS; known++)
      if (strcmp(sets->at[k], known_sets[known].name) == 0)
        text_add(text, "if has %s; then arch=%s; fi\n", known_sets[known].needs, sets->at[k]);
}

void run_script_print(Text *text, const char *version, const Words *instruction_sets,
                      const Words *flags) {
  text_add(text,
           "#!/bin/sh\n"
           "# Writes EVENTS unweighted events to ./events.lhe.gz. Give each job its own SEED.\n"
           "# A third argument, which is MadGraph's granularity, has no effect.\n"
           "if [ $# -lt 2 ] || [ $# -gt 3 ]; then\n"
           "  echo 'Usage: run.sh EVENTS SEED' >&2\n"
           "  exit 1\n"
           "fi\n"
           "output=$(pwd)/events.lhe.gz\n"
           "case $0 in */*) here=${0%%/*} ;; *) here=. ;; esac\n"
           "CDPATH= cd -P -- \"$here/" PACK_FOLDER "\" && read -r version < " PACK_VERSION_FILE "\n"
           "if [ \"$version\" != '%s' ]; then\n"
           "  echo 'run.sh: the folder " PACK_FOLDER
           " beside it is missing, or from another pack' >&2\n"
           "  exit 1\n"
           "fi\n\n",
           version);
  if (instruction_sets->count)
    print_choice_of_set(text, instruction_sets);
  text_add(
      text,
      "\n# The program takes nothing from the node: no library, compiler, cache or MPI.\n"
      "unset LD_PRELOAD LD_AUDIT LHAPATH SIGMAKIN_MODEL_PATH\n"
      "export SIGMAKIN_CC=./" PACKED_COMPILER " XDG_CACHE_HOME=" PACKED_CACHE
      " LHAPDF_DATA_PATH=" PACKED_DENSITIES "\n"
      "export SIGMAKIN_TUNINGS=off SIGMAKIN_MPI=off OMP_NUM_THREADS=\"${OMP_NUM_THREADS:-1}\"\n"
      "exec ./" PACKED_LOADER
      " --inhibit-cache --inhibit-rpath '' --library-path ./" PACKED_LIBRARIES " ./" PACKED_PROGRAM
      " generate \\\n"
      "  --events=\"$1\" --seed=\"$2\" --output=\"$output\"%s",
      instruction_sets->count ? " --arch=\"${SIGMAKIN_ARCH:-$arch}\"" : "");
  for (int k = 0; k < flags->count; k++) {
    text_add(text, " \\\n  ");
    shell_quote(text, flags->at[k]);
  }
  text_add(text, "\n");
}
