/* Splits a text into commands, keeps the list of processes that they build, and writes it back. */
#include "process/commands.h"

#include "process/reaction.h"
#include "support/error.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

/* ---- Splitting */

const char *command_after(const char *command, const char *words) {
  while (*words) {
    const size_t length = strcspn(words, " ");
    command += strspn(command, BLANKS);
    if (strncasecmp(command, words, length) != 0 || !strchr(BLANKS, command[length]))
      return NULL;
    command += length;
    words += length + (words[length] == ' ');
  }
  return command + strspn(command, BLANKS);
}

const char *command_process(const char *command) {
  const char *rest = command_after(command, "generate");
  return rest ? rest : command_after(command, "add process");
}

/* Returns a copy without comments and with continued lines joined. */
static char *join_lines(Arena *arena, const char *text) {
  char *joined = NEW(arena, char, strlen(text) + 1);
  for (char *end = joined; *text; text++) {
    const char *next = *text == '\\' ? text + 1 + strspn(text + 1, " \t\r") : text;
    if (*text == '\\' && *next == '\n')
      text = next;
    else if (*text == '#')
      text += strcspn(text, "\n") - 1;
    else
      *end++ = *text;
  }
  return joined;
}

static char *trim(char *text) {
  text += strspn(text, BLANKS);
  for (char *end = strchr(text, '\0'); end > text && strchr(BLANKS, end[-1]);)
    *--end = '\0';
  return text;
}

static Commands split(Arena *arena, char *rest, const char *separators) {
  Commands commands = {0};
  for (char *command; (command = strsep(&rest, separators));)
    if (*(command = trim(command)))
      PUSH(arena, commands, command);
  return commands;
}

Commands commands_split(Arena *arena, const char *text) {
  return split(arena, join_lines(arena, text), "\n;");
}

/* Whether the text is one process without a command word, in which a line break is only a blank.
 * That is so unless a later line starts with a command, or with a second process. */
static bool is_one_process(const char *text) {
  bool has_arrow = false;
  char last = ',';
  for (const char *line = text; *(line += strspn(line, BLANKS));) {
    const size_t length = strcspn(line, "\n");
    const bool arrow = memchr(line, '>', length) != NULL;
    if (command_after(line, "define") || command_process(line) ||
        (arrow && has_arrow && !strchr(",(>", last) && !strchr(",(>", *line)))
      return false;
    has_arrow |= arrow;
    for (const char *end = line + length; line < end; line++)
      last = (char)(strchr(BLANKS, *line) ? last : *line);
  }
  return true;
}

/* ---- Running */

ProcessList process_list_start(Arena *arena, const Model *model, const ParameterSet *zeros) {
  const Labels labels = labels_default(model, zeros);
  return (ProcessList){.arena = arena,
                       .model = model,
                       .defaults = arena_copy(arena, &labels, sizeof labels),
                       .labels = arena_copy(arena, &labels, sizeof labels)};
}

static sk_status add_process(ProcessList *list, const char *text, sk_error *error) {
  if (list->processes.count == MAX_PROCESSES)
    return FAIL(error, SK_ERROR_LIMIT, "a job may have at most %d processes", MAX_PROCESSES);
  ListedProcess process = {.text = text,
                           .labels = arena_copy(list->arena, list->labels, sizeof *list->labels)};
  TRY(syntax_read(list->model, text, process.labels, &process.syntax, error));
  process.number =
      process.syntax.number == NO_NUMBER ? list->processes.count + 1 : process.syntax.number;
  PUSH(list->arena, list->processes, process);
  return SK_OK;
}

static bool is_other_command(const ProcessList *list, const char *command) {
  static const char *const words[] = {"import", "set", "output", "launch", "display", "add"};
  for (size_t k = 0; k < sizeof words / sizeof *words; k++)
    if (command_after(command, words[k]) &&
        !labels_find(list->labels, words[k], strlen(words[k])) &&
        model_find_particle(list->model, words[k], strlen(words[k])) == NO_PARTICLE)
      return true;
  return false;
}

sk_status process_list_run(ProcessList *list, const char *command, sk_error *error) {
  const char *rest = command_after(command, "define");
  if (rest)
    return syntax_define_label(list->model, rest, list->labels, error);
  if (command_after(command, "generate") && list->processes.count) {
    list->discarded = list->processes.at[list->processes.count - 1].text;
    list->processes.count = 0;
  }
  rest = command_process(command);
  if (!rest && is_other_command(list, command))
    return syntax_refuse((Token){command, 0, strcspn(command, BLANKS)},
                         "of MadGraph's commands, a process takes only define, generate and add "
                         "process; the model and the settings have options of their own",
                         error);
  return add_process(list, rest ? rest : command, error);
}

sk_status process_list_read(ProcessList *list, const char *text, sk_error *error) {
  const Commands parts = split(list->arena, join_lines(list->arena, text), ";");
  if (!parts.count)
    return add_process(list, "", error);
  for (int part = 0; part < parts.count; part++) {
    const Commands lines =
        split(list->arena, parts.at[part], is_one_process(parts.at[part]) ? "" : "\n");
    for (int k = 0; k < lines.count; k++)
      TRY(process_list_run(list, lines.at[k], error));
  }
  return list->processes.count
             ? SK_OK
             : FAIL(error, SK_ERROR_PROCESS,
                    "no process follows the definitions, as in 'define v = w+ w-; p p > v'");
}

/* ---- Writing */

static void write_definition(const Model *model, const Label *label, const char *end, Text *text) {
  text_add(text, "define %s =", label->name);
  for (int id = -1; particle_set_next(&label->particles, &id);)
    text_add(text, " %s", model->particles[id].name);
  text_add(text, "%s", end);
}

/* Defines the labels of a process's legs, unless they are `known` with the same particles. Those
 * among s-channels and exclusions are written out in the process itself. */
static void write_definitions(const Syntax *syntax, Labels *known, const char *end, Text *text) {
  for (const Reaction *r = syntax->reactions; r < syntax->reactions + syntax->count; r++)
    for (int k = 0; k < r->count; k++) {
      const Label *label = r->label[k];
      const Label *old = label ? labels_find(known, label->name, strlen(label->name)) : NULL;
      if (!label || (old && particle_set_equal(&old->particles, &label->particles)))
        continue;
      write_definition(syntax->model, label, end, text);
      labels_add(known, label, NULL); /* the list had room for all of them */
    }
}

static void write_processes(const ProcessList *list, bool as_script, Text *text) {
  Labels known = *list->defaults;
  const int count = list->processes.count;
  const char *end = as_script ? "\n" : "; ";
  for (int k = 0; k < count; k++) {
    const ListedProcess *process = &list->processes.at[k];
    write_definitions(&process->syntax, &known, end, text);
    char spelt[PROCESS_TEXT_BYTES] = "";
    reaction_spell_chain(&process->syntax, 0, spelt);
    text_add(text, "%s%s", !as_script ? "" : k ? "add process " : "generate ", spelt);
    if (count > 1 || (as_script && process->number != 1))
      text_add(text, " @%d", process->number);
    text_add(text, "%s", as_script || k + 1 < count ? end : "");
  }
}

void process_list_spell(const ProcessList *list, Text *text) {
  write_processes(list, false, text);
}

void process_list_write_script(const ProcessList *list, Text *text) {
  const Labels *defaults = list->defaults;
  for (const Label *label = defaults->at; label < defaults->at + defaults->count; label++)
    if (strcmp(label->name, LABEL_OF_ALL) != 0)
      write_definition(list->model, label, "\n", text);
  write_processes(list, true, text);
}

/* ---- One process */

typedef struct {
  jmp_buf exhausted;
  Arena arena;
  bool one_product;
  Process *process;
} LoneProcess;

static sk_status read_one(LoneProcess *lone, const Model *model, const ParameterSet *zeros,
                          const char *text, sk_error *error) {
  if (setjmp(lone->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  ProcessList list = process_list_start(&lone->arena, model, zeros);
  TRY(process_list_read(&list, text, error));
  if (list.processes.count > 1 || list.discarded)
    return FAIL(error, SK_ERROR_PROCESS,
                "only xsec and generate take several processes: name one subprocess");
  Syntax *syntax = &list.processes.at[0].syntax;
  TRY(syntax_remove_labels(syntax, error));
  return process_build(syntax, lone->one_product, lone->process, error);
}

sk_status commands_read_one(const Model *model, const ParameterSet *zeros, const char *text,
                            bool one_product, Process *process, sk_error *error) {
  LoneProcess lone = {.one_product = one_product, .process = process};
  lone.arena.exhausted = &lone.exhausted;
  const sk_status status = read_one(&lone, model, zeros, text, error);
  arena_clear(&lone.arena);
  return status;
}
