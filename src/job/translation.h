/* What the files share that turn a launch's cards into the options of a collision. */
#ifndef SIGMAKIN_JOB_TRANSLATION_H
#define SIGMAKIN_JOB_TRANSLATION_H

#include "job/cards.h"

typedef struct {
  Report *report;
  const JobProcesses *processes;
  const RunSettings *run;
  const Strings *overrides; /* the user's own options, which will follow the cards' */
  Strings options;          /* each is "name=value" */
} Translation;

static inline double number_of(const Translation *translation, const char *setting) {
  return setting_named(translation->run, setting)->number;
}

static inline const char *text_of(const Translation *translation, const char *setting) {
  return setting_named(translation->run, setting)->text;
}

static inline bool is_overridden(const Translation *translation, const char *option) {
  return options_last(translation->overrides, option) != NULL;
}

/* Leaves out an option that the user has given. */
static inline void add_option(Translation *translation, const char *name, const char *value) {
  Arena *arena = translation->report->arena;
  if (!is_overridden(translation, name))
    PUSH(arena, translation->options, formatted(arena, "%s=%s", name, value));
}

/* Reports that the setting's value is not supported. `advice` follows a colon. */
static inline void refuse_setting(const Translation *translation, const char *name,
                                  const char *advice) {
  const RunSetting *setting = setting_named(translation->run, name);
  report_problem(translation->report, setting->where, "%s = %.60s is not supported: %s", name,
                 setting->text, advice);
}

#endif
