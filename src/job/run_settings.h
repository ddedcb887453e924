/* The settings of MadGraph's leading-order run card: their names, types and defaults, and the
 * reader of the card's lines, "value = name ! comment". All of it needs the C locale. */
#ifndef SIGMAKIN_JOB_RUN_SETTINGS_H
#define SIGMAKIN_JOB_RUN_SETTINGS_H

#include "job/report.h"

/* These stand for the sets that CMS's scripts put in their place. */
#define CMS_PROTON_SET "$DEFAULT_PDF_SETS"
#define CMS_NUCLEAR_SET "$DEFAULT_nPDF_SETS"

typedef enum {
  VALUE_IS_NUMBER,
  VALUE_IS_WHOLE,
  VALUE_IS_TRUTH,
  VALUE_IS_WORD,
  VALUE_IS_CODES,   /* a list of whole numbers */
  VALUE_IS_STRINGS, /* a list of words */
  VALUE_IS_LEAST,   /* a cut that is off at 0 or below */
  VALUE_IS_MOST,    /* a cut that is off below 0 */
  VALUE_IS_BY_CODE  /* a dictionary by PDG code, which is a cut too */
} RunSettingKind;

typedef struct {
  const char *name;
  RunSettingKind kind;
  const char *preset;
  /* For a cut on single particles or pairs, the classes that it needs: j, b, a or l. */
  const char *classes;
} SettingRow;

enum { MOST_RUN_SETTINGS = 192 };
extern const SettingRow setting_rows[];
extern const int setting_row_count;

typedef struct {
  const char *text;  /* in one spelling, such as "True", "6500" or "{6:100}"; or else a scan */
  double number;     /* 0 or 1 for a truth */
  const char *where; /* NULL for a default */
} RunSetting;

typedef struct {
  RunSetting at[MOST_RUN_SETTINGS]; /* in the order of the rows */
  bool has_common_fixed_scale;      /* fixed_fac_scale was given, and not one for each beam */
} RunSettings;

/* The defaults that do not depend on the process. */
RunSettings run_settings_default(Report *report);

/* Returns the number of the row, or -1. */
int run_settings_find(const char *name);

/* The name must be that of a row. */
const RunSetting *setting_named(const RunSettings *settings, const char *name);

/* The same for a setting of beam 0 or 1, such as "lpp". */
const RunSetting *setting_of_beam(const RunSettings *settings, const char *stem, int side);

/* Whether it has the default that does not depend on the process. */
bool setting_is_preset(const RunSettings *settings, const char *name);

/* Gives a setting a value, or reports why it cannot. Settings that only steer MadEvent are passed
 * over. Returns false if no run card has the name. */
bool run_settings_set(Report *report, RunSettings *settings, const char *name, const char *value,
                      const char *where);

/* Reads the text of a run card. What it lacks has the default, whatever the process. */
RunSettings run_settings_read(Report *report, const char *path, const char *text);

/* MadGraph's "set no_parton_cut". */
void run_settings_remove_cuts(Report *report, RunSettings *settings, const char *where);

/* Whether the row is a cut, and its value takes something away. */
bool setting_cuts(const RunSettings *settings, int row);

#endif
