/* MadGraph's commands that name the processes of a job:
 *
 *   define v = w+ w- z
 *   generate p p > v @0
 *   add process p p > v j @1
 *
 * Line breaks or semicolons part them, and a process without a command word is added. A reader of
 * whole scripts can split its text with commands_split, and hand these commands to
 * process_list_run. */
#ifndef SIGMAKIN_PROCESS_COMMANDS_H
#define SIGMAKIN_PROCESS_COMMANDS_H

#include "process/syntax.h"
#include "support/text.h"

enum { MAX_PROCESSES = 200 };

typedef ARRAY(char *) Commands;

/* Returns the commands of a text, without comments and outer blanks. A backslash at the end of a
 * line continues it, even within a word. */
Commands commands_split(Arena *arena, const char *text);

/* Returns what follows `words` in any letter case, or NULL if `command` does not start with them.
 */
const char *command_after(const char *command, const char *words);

/* Returns the process of a generate or add process command, or NULL for any other command. */
const char *command_process(const char *command);

typedef struct {
  const char *text;     /* as it was typed, without the command word */
  const Labels *labels; /* as they were defined at that point */
  Syntax syntax;
  int number; /* after its "@", or else its place in the list from 1 */
} ListedProcess;

typedef struct {
  Arena *arena;
  const Model *model;
  const Labels *defaults;
  Labels *labels;
  ARRAY(ListedProcess) processes;
  const char *discarded; /* the last process that a later generate has dropped, or NULL */
} ProcessList;

/* Starts an empty list. `zeros` decide whether p and j hold the b quark. */
ProcessList process_list_start(Arena *arena, const Model *model, const ParameterSet *zeros);

/* Runs one command, which must outlive the list. As in MadGraph, generate starts the list anew. */
sk_status process_list_run(ProcessList *list, const char *command, sk_error *error);

/* Runs the commands of a text, and fails if they name no process. */
sk_status process_list_read(ProcessList *list, const char *text, sk_error *error);

/* Appends one line from which process_list_read gets the same processes. It has standard names, and
 * defines only the labels that the processes need. A lone process is written without its number. */
void process_list_spell(const ProcessList *list, Text *text);

/* Appends the same as a script for MadGraph, which also defines the model's own labels. */
void process_list_write_script(const ProcessList *list, Text *text);

/* Like process_read, but definitions may come before the process. Labels may stand among its
 * s-channels and exclusions, and as a leg if they have one particle. */
sk_status commands_read_one(const Model *model, const ParameterSet *zeros, const char *text,
                            bool one_product, Process *process, sk_error *error);

#endif
