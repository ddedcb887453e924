/* Reads MadGraph's commands into launches. A launch has a model, the commands that name its
 * processes, and the edits that make its cards out of the defaults:
 *
 *   generate p p > t t~      a command
 *   launch
 *   ./my_run_card.dat        an edit of the kind EDIT_CARD
 *   set mt 172.5             one of the kind EDIT_SET
 *
 * This opens no model and no card, and it runs nothing. cards.h applies the edits. */
#ifndef SIGMAKIN_JOB_SCRIPT_H
#define SIGMAKIN_JOB_SCRIPT_H

#include "job/report.h"

typedef enum {
  EDIT_SET,    /* the text is what follows "set" */
  EDIT_WIDTHS, /* what follows "compute_widths" */
  EDIT_CARD,   /* the path of a card, whose content says what it is */
  EDIT_RUN_CARD,
  EDIT_PARAM_CARD,
  EDIT_REWEIGHT_CARD,
  EDIT_MADSPIN_CARD
} EditKind;

typedef struct {
  EditKind kind;
  const char *text, *where;
} Edit;

typedef ARRAY(Edit) Edits;

typedef struct {
  const char *text, *where; /* define, generate or add process */
  bool precedes_model;      /* a definition from before the last "import model" */
} ProcessCommand;

typedef enum { SWITCH_UNSET, SWITCH_ON, SWITCH_OFF } LaunchSwitch;

typedef struct {
  const char *name;                /* after "output", or NULL */
  const char *model, *model_where; /* NULL for the default */
  bool complex_masses, keeps_widths;
  ARRAY(ProcessCommand) commands;
  Edits edits;
  LaunchSwitch madspin, reweight;
  const char *madspin_where;
} Launch;

typedef ARRAY(Launch) Launches;

/* `path` is for messages. The edits of each process start with `cards`. A script without "launch"
 * gives one launch, of its last process. */
Launches script_read(Report *report, const char *path, const char *text, Edits cards);

/* Reads what may follow "launch", as CMS's customizecards.dat has it, and adds it to `edits`. */
void script_read_edits(Report *report, const char *path, const char *text, Edits *edits);

#endif
