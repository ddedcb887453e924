#include "lhe/read_banner.h"

#include "support/error.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

typedef struct {
  Arena *arena;
  Banner *banner;
  const Model *model;
  Labels labels;
  bool replaced;        /* the caller names the processes */
  const char *obstacle; /* the command that leaves sigmakin's model, or NULL */
} Interpreter;

/* What follows `words`, or NULL if `text` does not start with them. */
static const char *after(const char *text, const char *words) {
  while (*words) {
    const size_t length = strcspn(words, " ");
    text += strspn(text, BLANKS);
    if (strncasecmp(text, words, length) != 0 || !strchr(BLANKS, text[length]))
      return NULL;
    text += length;
    words += length + (words[length] == ' ');
  }
  return text + strspn(text, BLANKS);
}

static bool is_true(const char *text) {
  text += strspn(text, BLANKS "=.");
  return (*text && strchr("TtYy1", *text)) || after(text, "on");
}

/* `text` is such as "sm", "loop_sm-no_b_mass" or "models/sm/ --modelname". */
static bool names_model(const Model *model, const char *text) {
  const char *end = text + strcspn(text, BLANKS);
  while (end > text && end[-1] == '/')
    end--;
  const char *name = end;
  while (name > text && name[-1] != '/')
    name--;
  if (strncmp(name, "loop_", strlen("loop_")) == 0)
    name += strlen("loop_");
  const size_t length = strlen(model->name);
  return strncmp(name, model->name, length) == 0 && strchr(BLANKS "-/", name[length]);
}

static bool leaves_model(const Model *model, const char *command) {
  const char *rest;
  if ((rest = after(command, "set complex_mass_scheme")))
    return is_true(rest);
  if ((rest = after(command, "set default_unset_couplings")))
    return !after(rest, "99");
  if ((rest = after(command, "import model")) || (rest = after(command, "import model_v4")))
    return !names_model(model, rest);
  return after(command, "add model") || after(command, "customize_model");
}

static sk_status add_process(Interpreter *state, const char *text, sk_error *error) {
  ProcessLine line;
  TRY(process_line_read(state->arena, state->model, &state->labels, text, state->banner->lines.count + 1, &line,
                        error));
  PUSH(state->arena, state->banner->lines, line);
  return SK_OK;
}

static sk_status run_banner_command(Interpreter *state, const char *command, sk_error *error) {
  const char *rest;
  if (after(command, "import model") && state->obstacle && !after(state->obstacle, "set"))
    state->obstacle = NULL;
  if (leaves_model(state->model, command))
    state->obstacle = command;
  if (!state->obstacle && (rest = after(command, "define")))
    return label_line_read(state->arena, state->model, &state->labels, rest, error);
  if ((rest = after(command, "set zerowidth_tchannel")))
    state->banner->widths = is_true(rest) ? WIDTHS_ZERO : WIDTHS_KEPT;
  if ((rest = after(command, "set gauge")) && !after(rest, "unitary"))
    state->banner->warning = "the events were made in another gauge than the unitary one, in which "
                             "they are reweighted; with widths, the two differ slightly";
  if (state->replaced || state->obstacle)
    return SK_OK;
  if ((rest = after(command, "generate")))
    state->banner->lines.count = 0;
  if (rest || (rest = after(command, "add process")))
    return add_process(state, rest, error);
  return SK_OK;
}

static sk_status run_given_command(Interpreter *state, const char *command, sk_error *error) {
  const char *rest = after(command, "define");
  return rest ? label_line_read(state->arena, state->model, &state->labels, rest, error)
              : add_process(state, command, error);
}

/* MadGraph breaks long lines with a backslash, anywhere in a word. */
static char *join_lines(Arena *arena, const char *text) {
  char *joined = NEW(arena, char, strlen(text) + 1);
  for (char *end = joined; *text; text++) {
    const char *next = *text == '\\' ? text + 1 + strspn(text + 1, BLANKS) : text;
    if (*text == '\\' && *next == '\n')
      text = next;
    else if (*text == '#')
      text += strcspn(text, "\n") - 1;
    else
      *end++ = *text;
  }
  return joined;
}

/* `file` is NULL for the caller's own commands. */
static sk_status run_commands(Interpreter *state, const char *text, const char *file,
                              sk_error *error) {
  char *rest = join_lines(state->arena, text);
  for (const char *command; (command = strsep(&rest, "\n;"));) {
    command += strspn(command, BLANKS);
    sk_error cause;
    const sk_status status =
        *command ? (file ? run_banner_command : run_given_command)(state, command, &cause) : SK_OK;
    if (status != SK_OK && file)
      return FAIL(error, status, "%s cannot be reweighted: its banner says '%.400s', but %s", file,
                  command, cause.message);
    if (status != SK_OK)
      return FAIL(error, status, "in the process '%.400s', %s", command, cause.message);
  }
  return SK_OK;
}

/* MadEvent has dropped them by default since 2.8.0 and 3.1.0. Old versions write "#5.2.2.1". */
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

/* The run card's line is "1, 2 = me_frame", perhaps with brackets. */
static bool has_other_frame(Arena *arena, const char *run_card) {
  char *rest = join_lines(arena, run_card);
  for (char *line; (line = strsep(&rest, "\n"));) {
    line[strcspn(line, "!")] = '\0';
    const char *name = strrchr(line, '=');
    if (!name || !after(name + 1, "me_frame"))
      continue;
    unsigned legs = 0;
    for (; line < name; line++)
      legs |= *line >= '0' && *line <= '9' ? 1U << (*line - '0') : 0;
    return legs != (1U << 1 | 1U << 2);
  }
  return false;
}

/* Whether the line of sigmakin's settings that starts so has the word. */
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
                      const Model *model, const ParameterSet *zeros, Banner *banner, sk_error *error) {
  const bool drops_widths = head->version && version_drops_widths(head->version);
  *banner = (Banner){.widths = drops_widths ? WIDTHS_ZERO : WIDTHS_KEPT,
                     .other_frame = head->run_card && has_other_frame(arena, head->run_card)};
  Interpreter state = {.arena = arena,
                       .banner = banner,
                       .model = model, .labels = labels_default(model, zeros),
                       .replaced = processes != NULL};
  Label all = {.name = "all"};
  for (int id = 0; id < model->particle_count; id++)
    particle_set_add(&all.particles, id);
  TRY(labels_add(&state.labels, &all, error));
  if (head->commands)
    TRY(run_commands(&state, head->commands, file, error));
  if (head->settings) {
    banner->widths = settings_widths(head->settings);
    banner->factored = setting_has(head->settings, "\nwidths = ", FACTORED_WORD);
    banner->double_double = setting_has(head->settings, "\nprecision = ", "double-double");
  }
  if (state.obstacle && !processes)
    return FAIL(error, SK_ERROR_PROCESS,
                "%s cannot be reweighted: its banner says '%.400s', and sigmakin has only "
                "MadGraph's model %s, with real masses and the usual coupling orders",
                file, state.obstacle, model->name);
  if (state.obstacle) {
    Text warning = {.arena = arena};
    text_add(&warning, "the banner's '%.400s' is ignored: the model is %s", state.obstacle, model->name);
    banner->warning = warning.data;
  }
  if (processes)
    TRY(run_commands(&state, processes, NULL, error));
  if (processes && !banner->lines.count)
    return FAIL(error, SK_ERROR_PROCESS, "'%.400s' names no process", processes);
  return SK_OK;
}
