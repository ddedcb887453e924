#include "job/run_settings.h"

#include "job/lines.h"
#include "support/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* These steer MadEvent's integration, compilers and logs, or belong to features that are off or
 * refused through another setting. The last are those of SysCalc and of older versions, which
 * MadGraph passes over too. */
static const char idle_settings[] =
    "run_tag nhel job_strategy hard_survey tmin_for_channel second_refine_treshold survey_* "
    "refine_evt_by_job small_width_treatment hel_* limhel *_flag mc_grouped_subproc vector_size "
    "nb_warp keep_log python_seed bypass_check gridrun gseed issgridfile highestmult clusinfo "
    "lhe_version bias_parameters fixed_couplings fixed_extra_scale mue_* ievo_eva eva_xcut "
    "evaorder sys_* ptonium etaonium reweight_pdf";

/* Only the run cards of aMC@NLO have these. */
static const char nlo_settings[] = "req_acc req_acc_fo parton_shower jetalgo";

int run_settings_find(const char *name) {
  for (int row = 0; row < setting_row_count; row++)
    if (strcasecmp(setting_rows[row].name, name) == 0)
      return row;
  return -1;
}

const RunSetting *setting_named(const RunSettings *settings, const char *name) {
  return &settings->at[run_settings_find(name)];
}

const RunSetting *setting_of_beam(const RunSettings *settings, const char *stem, int side) {
  char name[32];
  snprintf(name, sizeof name, "%s%d", stem, side + 1);
  return setting_named(settings, name);
}

bool setting_is_preset(const RunSettings *settings, const char *name) {
  const int row = run_settings_find(name);
  return strcasecmp(settings->at[row].text, setting_rows[row].preset) == 0;
}

/* ---- Values. Each reader returns the value's one spelling, or NULL. */

static char *unquoted(char *text) {
  text = trimmed(text);
  const size_t length = strlen(text);
  if (length < 2 || !strchr("'\"", *text) || text[length - 1] != *text)
    return text;
  text[length - 1] = '\0';
  return trimmed(text + 1);
}

static const char *read_truth(const char *text, double *number) {
  *number = is_among(text, "true .true. t on 1");
  return *number != 0 ? "True" : is_among(text, "false .false. f off 0") ? "False" : NULL;
}

static const char *read_number(Arena *arena, const char *text, bool whole, double *number) {
  if (!number_read(text, number) || (whole && (*number != floor(*number) || fabs(*number) > 9e15)))
    return NULL;
  *number += 0.0; /* -0 becomes 0 */
  return whole ? formatted(arena, "%.0f", *number) : spelt_number(arena, *number);
}

static Pieces split_at(Arena *arena, char *text, const char *separators) {
  for (char *c = text; (c = strpbrk(c, separators));)
    *c = ' ';
  return words_split(arena, text);
}

static const char *read_codes(Arena *arena, char *text) {
  const Pieces codes = split_at(arena, text, "[](),");
  Text list = {.arena = arena};
  text_add(&list, "%s", "");
  for (int k = 0; k < codes.count; k++) {
    double number;
    const char *code = read_number(arena, codes.at[k], true, &number);
    if (!code)
      return NULL;
    text_add(&list, "%s%s", k ? "," : "", code);
  }
  return list.data;
}

/* A comma parts two words only outside quotes and before a blank or a dash, since a word such as
 * --mur=0.5,1,2 has commas of its own. */
static const char *read_strings(Arena *arena, char *text) {
  bool is_quoted = false;
  for (char *c = text; *c; c++) {
    if (*c == '\'' || *c == '"') {
      is_quoted = !is_quoted;
      *c = ' ';
    } else if (!is_quoted && (strchr("[]", *c) ||
                              (*c == ',' && (strchr(" '\"]", c[1]) || !strncmp(c, ",--", 3))))) {
      *c = ' ';
    }
  }
  return is_quoted ? NULL : words_join(arena, words_split(arena, text), 0);
}

/* Without braces, as in "6: 100", the entries are added to the `former` ones. */
static const char *read_dictionary(Arena *arena, char *text, const char *former, bool of_truths) {
  char *all = *text == '{' || !former ? text : formatted(arena, "%s %s", former, text);
  const Pieces words = split_at(arena, all, "{}:,'\"");
  if (words.count % 2 || words.count > 200)
    return NULL;
  Text dictionary = {.arena = arena};
  text_add(&dictionary, "{");
  for (int k = 0; k < words.count; k += 2) {
    double number;
    const char *key = of_truths && is_among(words.at[k], "default")
                          ? "'default'"
                          : read_number(arena, words.at[k], true, &number);
    const char *value = of_truths ? read_truth(words.at[k + 1], &number)
                                  : read_number(arena, words.at[k + 1], false, &number);
    if (!key || !value)
      return NULL;
    bool is_replaced = false;
    for (int later = k + 2; later < words.count; later += 2)
      is_replaced |= strcasecmp(words.at[later], words.at[k]) == 0;
    if (!is_replaced)
      text_add(&dictionary, "%s%s:%s", dictionary.length > 1 ? "," : "", key, value);
  }
  text_add(&dictionary, "}");
  return dictionary.data;
}

static const char *read_word(Arena *arena, const SettingRow *row, char *text, double *number) {
  if (strcmp(row->name, "lhaid") == 0)
    return is_among(text, CMS_PROTON_SET " $" CMS_PROTON_SET) ? CMS_PROTON_SET
           : is_among(text, CMS_NUCLEAR_SET)                  ? CMS_NUCLEAR_SET
                                             : read_number(arena, text, true, number);
  if (is_among(row->name, "pdlabel? event_norm systematics_program"))
    for (char *c = text; *c; c++)
      *c = (char)tolower((unsigned char)*c);
  return text;
}

static const char *read_value(Arena *arena, const SettingRow *row, char *text,
                              RunSetting *setting) {
  switch (row->kind) {
  case VALUE_IS_TRUTH:
    return read_truth(unquoted(text), &setting->number);
  case VALUE_IS_WORD:
    return read_word(arena, row, unquoted(text), &setting->number);
  case VALUE_IS_CODES:
    return read_codes(arena, text);
  case VALUE_IS_STRINGS:
    return read_strings(arena, text);
  case VALUE_IS_BY_CODE:
    return read_dictionary(arena, text, setting->text, strstr(row->preset, "False"));
  default:
    return is_scan(text)
               ? text
               : read_number(arena, unquoted(text), row->kind == VALUE_IS_WHOLE, &setting->number);
  }
}

static const char *kind_text(RunSettingKind kind) {
  return kind == VALUE_IS_TRUTH                            ? "True or False"
         : kind == VALUE_IS_WHOLE || kind == VALUE_IS_WORD ? "a whole number"
         : kind == VALUE_IS_CODES   ? "whole numbers with commas between them"
         : kind == VALUE_IS_STRINGS ? "a list such as ['a', 'b']"
         : kind == VALUE_IS_BY_CODE ? "a dictionary by PDG code, such as {6: 100}"
                                    : "a number";
}

static void set_row(Report *report, RunSettings *settings, int number, const char *value,
                    const char *where) {
  const SettingRow *row = &setting_rows[number];
  RunSetting setting = settings->at[number];
  setting.text =
      read_value(report->arena, row, trimmed(formatted(report->arena, "%s", value)), &setting);
  setting.where = where;
  if (setting.text)
    settings->at[number] = setting;
  else
    report_problem(report, where, "%s takes %s, not '%.60s'", row->name, kind_text(row->kind),
                   value);
}

bool run_settings_set(Report *report, RunSettings *settings, const char *name, const char *value,
                      const char *where) {
  if (is_among(name, "fixed_fac_scale*"))
    settings->has_common_fixed_scale = is_among(name, "fixed_fac_scale");
  if (is_among(name, "pdlabel fixed_fac_scale")) {
    for (int side = 1; side <= 2; side++)
      set_row(report, settings, run_settings_find(formatted(report->arena, "%s%d", name, side)),
              value, where);
    return true;
  }
  const int row = run_settings_find(name);
  if (row >= 0)
    set_row(report, settings, row, value, where);
  return row >= 0 || is_among(name, idle_settings);
}

/* ---- Cards */

RunSettings run_settings_default(Report *report) {
  RunSettings settings = {0};
  for (int row = 0; row < setting_row_count; row++)
    set_row(report, &settings, row, setting_rows[row].preset, NULL);
  return settings;
}

RunSettings run_settings_read(Report *report, const char *path, const char *text) {
  RunSettings settings = run_settings_default(report);
  /* A card without these two has what MadGraph did before they came. */
  run_settings_set(report, &settings, "event_norm", "sum", NULL);
  run_settings_set(report, &settings, "sde_strategy", "1", NULL);
  const Pieces lines = lines_split(report->arena, text);
  int known = 0;
  for (int k = 0; k < lines.count; k++) {
    char *line = lines.at[k];
    line[strcspn(line, "#!")] = '\0';
    line = trimmed(line);
    if (!*line || is_among(line, "<* *]>"))
      continue;
    const char *where = formatted(report->arena, "%s, line %d", path, k + 1);
    char *equals = strrchr(line, '=');
    if (!equals) {
      report_warning(report, where, "'%.60s' is passed over, as it is not 'value = name'", line);
      continue;
    }
    *equals = '\0';
    const char *name = trimmed(equals + 1), *value = trimmed(line);
    if (is_among(name, nlo_settings)) {
      report_problem(report, path, "this is a run card for NLO, and sigmakin is at leading order");
      return run_settings_default(report);
    }
    if (run_settings_set(report, &settings, name, value, where))
      known++;
    else if (run_settings_find(value) >= 0)
      report_problem(report, where, "a run card has the value first, as in '%.60s = %s'", name,
                     value);
    else
      report_warning(report, where, "'%.60s' is no setting of a run card, and is passed over",
                     name);
  }
  if (!known)
    report_problem(report, path, "this is no run card: it has no line such as '10000 = nevents'");
  return settings;
}

void run_settings_remove_cuts(Report *report, RunSettings *settings, const char *where) {
  for (int row = 0; row < setting_row_count; row++)
    if (setting_cuts(settings, row) || is_scan(settings->at[row].text)) {
      const RunSettingKind kind = setting_rows[row].kind;
      if (kind >= VALUE_IS_LEAST)
        set_row(report, settings, row,
                kind == VALUE_IS_LEAST  ? "0"
                : kind == VALUE_IS_MOST ? "-1"
                                        : "{}",
                where);
    }
  run_settings_set(report, settings, "xqcut", "0", where);
  run_settings_set(report, settings, "cut_decays", "False", where);
}

bool setting_cuts(const RunSettings *settings, int row) {
  const RunSetting *setting = &settings->at[row];
  switch (setting_rows[row].kind) {
  case VALUE_IS_LEAST:
    return setting->number > 0;
  case VALUE_IS_MOST:
    return setting->number >= 0;
  case VALUE_IS_BY_CODE:
    return strcmp(setting_rows[row].preset, "{}") == 0 && strcmp(setting->text, "{}") != 0;
  default:
    return false;
  }
}
