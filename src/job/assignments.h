/* Turns MadGraph's changes to a param card, such as "set mass 6 172.5", into values of the model's
 * inputs. All of it needs the C locale. */
#ifndef SIGMAKIN_JOB_ASSIGNMENTS_H
#define SIGMAKIN_JOB_ASSIGNMENTS_H

#include "job/lines.h"
#include "model/model.h"

typedef struct {
  const char *name;  /* of an input */
  const char *value; /* a number, "auto" or a scan */
  const char *where;
} Assignment;

/* An input has at most one. */
typedef ARRAY(Assignment) Assignments;

typedef struct {
  Report *report;
  const Model *model;
  const char *card; /* the path of the param card, or NULL for the model's own values */
  Assignments assignments;
} ParamCard;

/* Starts anew from a card, and takes the scans that it holds. Both are NULL for the defaults. */
void param_card_replace(ParamCard *card, const char *path, const char *text);

/* `words` follow "set" or "set param_card": a parameter's name, or a block and its keys, and then
 * the value. Returns false if the first is neither a parameter nor a block of the model. */
bool param_card_set(ParamCard *card, Pieces words, const char *where);

/* `words` follow "compute_widths". */
void param_card_compute_widths(ParamCard *card, Pieces words, const char *where);

#endif
