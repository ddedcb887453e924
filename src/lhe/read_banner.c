/* Replays the MadGraph commands in an event file's header, to learn which processes made its
 * events. Only the commands that affect a matrix element count: import model, define, generate, add
 * process, and a few of set. */
#include "lhe/read_banner.h"

#include "lhe/read_numbers.h"
#include "model/built_in/built_in.h"
#include "model/standard_model.h"
#include "process/commands.h"
#include "process/veto.h"
#include "support/error.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

typedef struct {
  Arena *arena;
  Banner *banner;
  const Model *model;
  Labels labels;
  const char *imported;    /* the argument of the banner's last "import model", or NULL */
  bool replaced;           /* the caller's processes replace the banner's */
  const char *unsupported; /* the command that selects a model which sigmakin lacks, or NULL */
} BannerReader;

static bool is_true(const char *text) {
  text += strspn(text, BLANKS "=.");
  return (*text && strchr("TtYy1", *text)) || command_after(text, "on");
}

/* Whether the argument of "import model" names this model or a restriction of it, as "sm",
 * "loop_sm-no_b_mass" and "models/sm/ --modelname" all name sm. */
static bool names_model(const char *model, const char *text) {
  const char *end = text + strcspn(text, BLANKS);
  while (end > text && end[-1] == '/')
    end--;
  const char *name = end;
  while (name > text && name[-1] != '/')
    name--;
  if (strncmp(name, "loop_", strlen("loop_")) == 0 && strncmp(model, name, strlen("loop_")) != 0)
    name += strlen("loop_");
  const size_t length = strcspn(model, "-");
  return strncmp(name, model, length) == 0 && strchr(BLANKS "-/", name[length]);
}

static bool is_default_in_any_form(const Model *model) {
  model = standard_model_unmixed(model);
  return (model_has_complex_masses(model) ? model->base : model)->is_default;
}

/* Whether a command selects another model, or changes how this one's diagrams are computed. */
static bool leaves_model(const BannerReader *reader, const char *command) {
  const char *rest;
  if ((rest = command_after(command, "set default_unset_couplings")))
    return !command_after(rest, "99");
  if ((rest = command_after(command, "import model")) ||
      (rest = command_after(command, "import model_v4")))
    return is_default_in_any_form(reader->model)
               ? !names_model(reader->model->name, rest)
               : !reader->imported || strcmp(rest, reader->imported) != 0;
  return command_after(command, "add model") || command_after(command, "customize_model");
}

static sk_status add_process(BannerReader *reader, const char *text, sk_error *error) {
  ProcessLine line;
  TRY(process_line_read(reader->arena, reader->model, &reader->labels, text,
                        reader->banner->lines.count + 1, &line, error));
  PUSH(reader->arena, reader->banner->lines, line);
  return SK_OK;
}

static sk_status run_banner_command(BannerReader *reader, const char *command, sk_error *error) {
  const char *rest;
  if (command_after(command, "import model") && reader->unsupported &&
      !command_after(reader->unsupported, "set"))
    reader->unsupported = NULL;
  if (leaves_model(reader, command))
    reader->unsupported = command;
  if (!reader->unsupported && (rest = command_after(command, "define")))
    return label_line_read(reader->arena, reader->model, &reader->labels, rest, error);
  if ((rest = command_after(command, "set zerowidth_tchannel")))
    reader->banner->widths = is_true(rest) ? WIDTHS_ZERO : WIDTHS_KEPT;
  if ((rest = command_after(command, "set gauge")) && !command_after(rest, "unitary"))
    reader->banner->warning =
        "the events were made in another gauge than the unitary one, in which "
        "they are reweighted; with widths, the two differ slightly";
  if (reader->replaced || reader->unsupported)
    return SK_OK;
  if (command_after(command, "generate"))
    reader->banner->lines.count = 0;
  return (rest = command_process(command)) ? add_process(reader, rest, error) : SK_OK;
}

static sk_status run_given_command(BannerReader *reader, const char *command, sk_error *error) {
  const char *rest = command_after(command, "define");
  if (rest)
    return label_line_read(reader->arena, reader->model, &reader->labels, rest, error);
  if (command_after(command, "generate"))
    reader->banner->lines.count = 0;
  rest = command_process(command);
  return add_process(reader, rest ? rest : command, error);
}

/* Returns the argument of the banner's last command that starts with these words, or NULL. */
static const char *last_command(Arena *arena, const LheHead *head, const char *words) {
  const char *last = NULL, *argument;
  const Commands commands = commands_split(arena, head->commands ? head->commands : "");
  for (int k = 0; k < commands.count; k++)
    if ((argument = command_after(commands.at[k], words)))
      last = argument;
  return last;
}

bool banner_has_complex_masses(Arena *arena, const LheHead *head) {
  const char *value = last_command(arena, head, "set complex_mass_scheme");
  return value && is_true(value);
}

bool banner_has_ufo_model(const LheHead *head) {
  const char *line = head->settings ? strstr(head->settings, "\nmodel = ") : NULL;
  return line && !memmem(line, strcspn(line + 1, "\n") + 1, BUILT_IN_MARK, strlen(BUILT_IN_MARK));
}

const char *banner_model(Arena *arena, const LheHead *head) {
  const char *imported = last_command(arena, head, "import model");
  const bool is_ufo = banner_has_ufo_model(head);
  if (!imported || !*imported || (!is_ufo && names_model(STANDARD_MODEL_NAME, imported)))
    return NULL;
  Text name = {.arena = arena};
  text_add(&name, "%.*s", (int)strcspn(imported, BLANKS), imported);
  while (name.length > 1 && name.data[name.length - 1] == '/')
    name.data[--name.length] = '\0';
  return strcmp(name.data, STANDARD_MODEL_NAME) == 0 ? STANDARD_MODEL_NAME "-default" : name.data;
}

/* Runs the commands in `text`. `file` is the event file whose banner they come from, or NULL if the
 * caller gave them. */
static sk_status run_commands(BannerReader *reader, const char *text, const char *file,
                              sk_error *error) {
  const Commands commands = commands_split(reader->arena, text);
  for (int k = 0; k < commands.count; k++) {
    const char *command = commands.at[k];
    sk_error cause;
    const sk_status status =
        (file ? run_banner_command : run_given_command)(reader, command, &cause);
    if (status != SK_OK && file)
      return FAIL(error, status, "%s cannot be reweighted: its banner says '%.400s', but %s", file,
                  command, cause.message);
    if (status != SK_OK)
      return FAIL(error, status, "in the process '%.400s', %s", command, cause.message);
  }
  return SK_OK;
}

/* Whether this version of MadGraph drops the widths of spacelike propagators by default, as it has
 * since 2.8.0 and 3.1.0. Old versions write 2.2.1 as "#5.2.2.1". */
static bool version_drops_widths(const char *text) {
  text += strspn(text, BLANKS "\n#");
  long part[3] = {0};
  for (int k = 0; k < 3; k++) {
    char *end;
    part[k] = strtol(text, &end, 10);
    text = end + (*end == '.');
  }
  const long *version = part + (part[0] == 5);
  return version[0] == 2 ? version[1] >= 8 : version[0] == 3 ? version[1] >= 1 : false;
}

/* Returns the value in the run card's line "value = name", or NULL. */
static const char *run_card_value(Arena *arena, const LheHead *head, const char *name) {
  char *rest =
      head->run_card ? arena_copy(arena, head->run_card, strlen(head->run_card) + 1) : NULL;
  for (char *line; (line = strsep(&rest, "\n"));) {
    line[strcspn(line, "!#")] = '\0';
    char *equals = strrchr(line, '=');
    if (equals && command_after(equals + 1, name)) {
      *equals = '\0';
      return line;
    }
  }
  return NULL;
}

/* Whether the run card defines helicities in another frame than the rest frame of the incoming
 * partons. For that frame its line is "1, 2 = me_frame", perhaps with brackets. */
static bool has_other_frame(Arena *arena, const LheHead *head) {
  const char *value = run_card_value(arena, head, "me_frame");
  unsigned legs = 0;
  for (const char *c = value; c && *c; c++)
    legs |= *c >= '0' && *c <= '9' ? 1U << (*c - '0') : 0;
  return value && legs != (1U << 1 | 1U << 2);
}

/* Returns 0 for a setting that the run card lacks. */
static double run_card_number(Arena *arena, const LheHead *head, const char *name) {
  const char *value = run_card_value(arena, head, name);
  return value ? read_fortran_real(value + strspn(value, BLANKS), &value) : 0;
}

static double find_veto_range(Arena *arena, const LheHead *head) {
  const double range = run_card_number(arena, head, "bwcutoff");
  return range > 0 ? range : USUAL_BWCUTOFF;
}

/* Whether the line of sigmakin's settings that begins with `start` contains `word`. */
static bool setting_has(const char *settings, const char *start, const char *word) {
  const char *line = strstr(settings, start);
  return line && memmem(line + 1, strcspn(line + 1, "\n"), word, strlen(word));
}

static WidthRule settings_widths(const char *settings) {
  const char *text = strstr(settings, "spacelike-widths");
  if (!text)
    return WIDTHS_KEPT;
  text += strlen("spacelike-widths");
  text += strspn(text, BLANKS "=>\"'");
  WidthRule rule = WIDTHS_AUTO;
  while (rule != WIDTHS_KEPT && strncmp(text, widths_name(rule), strlen(widths_name(rule))) != 0)
    rule--;
  return rule;
}

sk_status banner_read(Arena *arena, const LheHead *head, const char *file, const char *processes,
                      const Model *model, const ParameterSet *zeros, Banner *banner,
                      sk_error *error) {
  const bool drops_widths = head->version && version_drops_widths(head->version);
  *banner = (Banner){.widths = drops_widths ? WIDTHS_ZERO : WIDTHS_KEPT,
                     .veto_range = find_veto_range(arena, head),
                     .other_frame = has_other_frame(arena, head),
                     .polarised_beams = fabs(run_card_number(arena, head, "polbeam1")) > 0 ||
                                        fabs(run_card_number(arena, head, "polbeam2")) > 0};
  BannerReader reader = {.arena = arena,
                         .banner = banner,
                         .model = model,
                         .labels = labels_default(model, zeros),
                         .imported = last_command(arena, head, "import model"),
                         .replaced = processes != NULL};
  if (head->commands)
    TRY(run_commands(&reader, head->commands, file, error));
  if (head->settings) {
    banner->widths = settings_widths(head->settings);
    banner->factored = setting_has(head->settings, "\nwidths = ", FACTORED_WORD);
    banner->double_double = setting_has(head->settings, "\nprecision = ", "double-double");
    for (int k = 0; k < banner->lines.count; k++) {
      char words[64];
      snprintf(words, sizeof words, OWN_WIDTH_RULE, k + 1);
      banner->lines.at[k].drops_widths = setting_has(head->settings, "\nwidths = ", words);
    }
  }
  if (model_has_complex_masses(model))
    banner->widths = WIDTHS_KEPT;
  if (!is_default_in_any_form(model) && reader.imported &&
      !names_model(model->name, reader.imported)) {
    Text warning = {.arena = arena};
    text_add(&warning, "the banner names the model '%.400s', and the events are reweighted with %s",
             reader.imported, model->name);
    banner->warning = warning.data;
  }
  if (reader.unsupported && !processes)
    return FAIL(error, SK_ERROR_PROCESS,
                "%s cannot be reweighted: its banner says '%.400s', and sigmakin has only "
                "MadGraph's model %s, with the usual coupling orders",
                file, reader.unsupported, model->name);
  if (reader.unsupported) {
    Text warning = {.arena = arena};
    text_add(&warning, "the banner's '%.400s' is ignored: the model is %s", reader.unsupported,
             model->name);
    banner->warning = warning.data;
  }
  if (processes)
    TRY(run_commands(&reader, processes, NULL, error));
  if (processes && !banner->lines.count)
    return FAIL(error, SK_ERROR_PROCESS, "'%.400s' names no process", processes);
  return SK_OK;
}
