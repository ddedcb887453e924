#include "reweight/reweight_card.h"

#include "model/card_lines.h"
#include "process/commands.h"
#include "support/compose.h"
#include "support/error.h"
#include "system/files.h"

#include <strings.h>
#include <unistd.h>

#define BLANKS " \t\v\f"

enum { LONGEST_NAME = 255, MOST_EDITS = 1 << 20 };

typedef struct {
  Arena *arena;
  CardLines lines;
  ReweightCard *card;
  Changes changes;
  bool in_launch, has_quit;
  int edits;
} CardReader;

#define REFUSE(reader, error, ...) FAIL_AT_LINE(&(reader)->lines, error, __VA_ARGS__)

static char *copy_text(Arena *arena, const char *text) {
  return arena_copy(arena, text, strlen(text) + 1);
}

/* Cuts the next word off `rest`, or returns NULL. Quotes keep blanks in a word, and are removed. */
static char *next_word(char **rest) {
  char *word = *rest + strspn(*rest, BLANKS), *from = word, *to = word;
  if (!*word)
    return NULL;
  for (char quote = 0; *from && (quote || !strchr(BLANKS, *from)); from++)
    if (quote ? *from == quote : *from == '"' || *from == '\'')
      quote = (char)(quote ? 0 : *from);
    else
      *to++ = *from;
  *rest = from + (*from != '\0');
  *to = '\0';
  return word;
}

/* Whether the word is one of a list in which each has a blank on both sides. */
static bool is_one_of(const char *word, const char *list) {
  const size_t length = strlen(word);
  for (const char *at = list; length && (at = strcasestr(at + 1, word));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

/* Cards are often written on another machine, so the last part of a path is tried too. Returns NULL
 * if there is no such file. `length` bytes of the path must exist, and the rest is kept. */
static const char *find_file(const CardReader *reader, const char *path, size_t length) {
  const Path folder = path_folder(reader->card->path);
  const char *slash = memrchr(path, '/', length > 0 ? length - 1 : 0);
  const char *starts[] = {path, path, slash ? slash + 1 : path};
  for (int k = *path == '/'; k < 3; k++) {
    Text found = {.arena = reader->arena};
    text_add(&found, "%s%s%.*s", k == 1 ? "" : folder.text, k == 1 ? "" : "/",
             (int)(path + length - starts[k]), starts[k]);
    if (access(found.data, F_OK) != 0)
      continue;
    text_add(&found, "%s", path + length);
    return found.data;
  }
  return NULL;
}

/* ---- change */

static sk_status read_truth(const CardReader *reader, const char *name, const char *word,
                            bool *truth, sk_error *error) {
  *truth = is_one_of(word, " true .true. t 1 on yes ");
  if (*truth || is_one_of(word, " false .false. f 0 off no "))
    return SK_OK;
  return REFUSE(reader, error, "'change %s' takes True or False, not '%.100s'", name, word);
}

static void change_process(CardReader *reader, char *process) {
  char *flag = strstr(process, "--add");
  Text all = {.arena = reader->arena};
  if (flag && reader->changes.processes)
    text_add(&all, "%s;", reader->changes.processes);
  size_t length = flag ? (size_t)(flag - process) : strlen(process);
  while (length && strchr(BLANKS, process[length - 1]))
    length--;
  text_add(&all, "%.*s", (int)length, process);
  reader->changes.processes = all.data;
}

/* A bare name is left to the search for models. A restriction may follow a path. */
static const char *find_model(const CardReader *reader, const char *name) {
  if (!strchr(name, '/'))
    return name;
  const char *found = find_file(reader, name, strlen(name)), *dash = strrchr(name, '-');
  if (!found && dash && !strchr(dash, '/'))
    found = find_file(reader, name, (size_t)(dash - name));
  return found ? found : name;
}

static sk_status read_change(CardReader *reader, char *rest, sk_error *error) {
  /* These steer only how MadGraph organises its work, or its reweighting beyond leading order. */
  static const char idle[] = " rwgt_dir multicore mode soft_threshold keep_ordering use_eventid ";
  /* Of these, sigmakin has only the listed values. */
  static const char *const usual[][2] = {
      {"output", " default "},
      {"systematics", " false none off "},
      {"boost", " false none "},
      {"identical_particle_in_prod_and_decay", " average crash "}};
  reader->in_launch = false;
  Changes *changes = &reader->changes;
  const char *name = next_word(&rest);
  rest += strspn(rest, BLANKS);
  if (!name || !*rest)
    return REFUSE(reader, error, "%s", "'change' needs a name and a value");
  if (strcasecmp(name, "process") == 0) {
    change_process(reader, rest);
    return SK_OK;
  }
  const char *value = next_word(&rest);
  if (strcasecmp(name, "model") == 0) {
    changes->model = find_model(reader, value);
    return SK_OK;
  }
  if (strcasecmp(name, "helicity") == 0) {
    bool given;
    TRY(read_truth(reader, name, value, &given, error));
    changes->sums_helicities = !given;
    return SK_OK;
  }
  if (strcasecmp(name, "allow_missing_finalstate") == 0)
    return read_truth(reader, name, value, &changes->allows_missing, error);
  bool is_idle = is_one_of(name, idle);
  for (size_t k = 0; k < sizeof usual / sizeof *usual; k++)
    is_idle |= strcasecmp(name, usual[k][0]) == 0 && is_one_of(value, usual[k][1]);
  return is_idle ? SK_OK
                 : REFUSE(reader, error,
                          "'change %.100s %.100s' is not supported: sigmakin adds tree-level "
                          "weights to the same events, and can change the model, the process and "
                          "the helicity",
                          name, value);
}

/* ---- launch */

/* A name becomes the value of an XML attribute, which tools find by patterns, without unescaping.
 */
static bool is_good_name(const char *name) {
  for (const char *c = name; *c; c++)
    if (*c <= ' ' || *c > '~' || strchr("<>&'\"", *c))
      return false;
  return *name && strlen(name) <= LONGEST_NAME;
}

static sk_status read_launch(CardReader *reader, char *rest, sk_error *error) {
  WeightLaunch launch = {.line = reader->lines.number, .changes = reader->changes, .points = 1};
  for (char *word; (word = next_word(&rest));) {
    char *value = word + strcspn(word, "=");
    const bool has_value = *value != '\0';
    *value = '\0';
    const bool is_name = strcasecmp(word, "--rwgt_name") == 0;
    if (!has_value || !(is_name || strcasecmp(word, "--rwgt_info") == 0))
      return REFUSE(reader, error,
                    "launch takes --rwgt_name=NAME and --rwgt_info=TEXT, not '%.100s'", word);
    *(is_name ? &launch.name : &launch.info) = value + 1;
  }
  if (launch.name && !is_good_name(launch.name))
    return REFUSE(reader, error,
                  "a weight's name needs 1 to %d characters of ASCII, without blanks, quotes, "
                  "<, > and &",
                  LONGEST_NAME);
  PUSH(reader->arena, reader->card->launches, launch);
  reader->in_launch = true;
  return SK_OK;
}

/* Scans of one group advance together, and any others multiply the points. */
static sk_status count_scan(CardReader *reader, WeightLaunch *launch, const Scan *scan,
                            sk_error *error) {
  launch->scans = true;
  for (int k = 0; k < launch->edits.count && scan->group >= 0; k++) {
    const CardEdit *other = &launch->edits.at[k];
    if (other->kind == GIVES_SCAN && other->scan.group == scan->group)
      return other->scan.values.count == scan->values.count
                 ? SK_OK
                 : REFUSE(reader, error, "scan%d has %d values here, but %d on line %lld",
                          scan->group, scan->values.count, other->scan.values.count, other->line);
  }
  launch->points = smaller(launch->points * scan->values.count, MOST_POINTS + 1);
  return SK_OK;
}

/* As in MadGraph, an edit outside a launch starts one. */
static sk_status add_edit(CardReader *reader, CardEdit edit, sk_error *error) {
  if (!reader->in_launch)
    TRY(read_launch(reader, (char[]){""}, error));
  WeightLaunch *launch = &reader->card->launches.at[reader->card->launches.count - 1];
  edit.line = reader->lines.number;
  reader->edits += 1 + edit.scan.values.count;
  if (reader->edits > MOST_EDITS)
    return REFUSE(reader, error, "the card sets more than %d values", MOST_EDITS);
  if (edit.kind == GIVES_SCAN)
    TRY(count_scan(reader, launch, &edit.scan, error));
  PUSH(reader->arena, launch->edits, edit);
  return SK_OK;
}

static sk_status read_value(const CardReader *reader, const char *word, CardEdit *edit,
                            sk_error *error) {
  edit->kind = strcasecmp(word, "auto") == 0      ? GIVES_AUTO
               : strcasecmp(word, "default") == 0 ? GIVES_DEFAULT
                                                  : GIVES_NUMBER;
  if (edit->kind != GIVES_NUMBER || number_read(word, &edit->number))
    return SK_OK;
  return REFUSE(reader, error, "'%.100s' is not a number, auto, default or a scan", word);
}

static sk_status read_set(CardReader *reader, char *rest, sk_error *error) {
  CardEdit edit = {.kind = GIVES_NUMBER};
  for (char *c = rest; *c; c++)
    *c = (char)(strchr(BLANKS "=", *c) ? ' ' : *c);
  const char *after_card = command_after(rest, "param_card");
  rest += after_card ? after_card - rest : 0;
  const char *words[MOST_TARGET_WORDS + 1];
  int count = 0;
  while (*(rest += strspn(rest, " ")) && !is_scan(rest) && count <= MOST_TARGET_WORDS)
    words[count++] = next_word(&rest);
  const bool scans = is_scan(rest);
  edit.word_count = count - !scans;
  if (edit.word_count < 1 || edit.word_count > MOST_TARGET_WORDS || (*rest && !scans))
    return REFUSE(reader, error, "%s",
                  "set takes a parameter's name, or its block and keys, and then one value");
  memcpy(edit.words, words, sizeof *words * (size_t)edit.word_count);
  edit.scan_text = rest;
  if (!scans)
    TRY(read_value(reader, words[count - 1], &edit, error));
  else if (scan_read(reader->arena, rest, &edit.scan))
    edit.kind = GIVES_SCAN;
  else
    return REFUSE(reader, error, "'%.100s' is none of the forms " SCAN_FORMS, rest);
  return add_edit(reader, edit, error);
}

static sk_status read_widths(CardReader *reader, char *rest, sk_error *error) {
  for (const char *word; (word = next_word(&rest));)
    if (strcmp(word, "--nlo") == 0)
      return REFUSE(reader, error, "%s", "widths are computed at tree level, so --nlo is refused");
    else if (strncmp(word, "--", 2) != 0)
      TRY(add_edit(reader, (CardEdit){GIVES_WIDTHS, .words = {word}, .word_count = 1}, error));
  return SK_OK;
}

static sk_status read_command(CardReader *reader, char *command, sk_error *error) {
  static const struct {
    const char *word;
    sk_status (*read)(CardReader *, char *, sk_error *);
  } commands[] = {{"launch", read_launch},
                  {"set", read_set},
                  {"change", read_change},
                  {"compute_widths", read_widths}};
  for (size_t k = 0; k < sizeof commands / sizeof *commands; k++) {
    const char *rest = command_after(command, commands[k].word);
    if (rest)
      return commands[k].read(reader, command + (rest - command), error);
  }
  /* Dependent parameters always follow their inputs here. */
  if (command_after(command, "update dependent") || command_after(command, "update to_full"))
    return SK_OK;
  reader->has_quit = is_one_of(command, " quit exit ");
  if (reader->has_quit || is_one_of(command, " done 0 ")) {
    reader->in_launch = false;
    return SK_OK;
  }
  const char *path = find_file(reader, command, strlen(command));
  if (path)
    return add_edit(reader, (CardEdit){GIVES_CARD, .words = {path}, .word_count = 1}, error);
  return REFUSE(reader, error,
                "'%.200s' is neither launch, set, change or compute_widths, nor a param card that "
                "exists",
                command);
}

/* MadGraph's own examples have comments after " !". */
static sk_status read_line(CardReader *reader, const char *line, sk_error *error) {
  char *text = copy_text(reader->arena, line);
  for (char *c = text; *c; c++)
    if (c[1] == '!' && strchr(BLANKS, *c))
      c[1] = '\0';
  const Commands commands = commands_split(reader->arena, text);
  for (int k = 0; k < commands.count && !reader->has_quit; k++)
    TRY(read_command(reader, commands.at[k], error));
  return SK_OK;
}

static sk_status read_lines(CardReader *reader, sk_error *error) {
  if (setjmp(*reader->arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  ReweightCard *card = reader->card;
  while (!reader->has_quit && card->launches.count <= MOST_POINTS) {
    char *line;
    TRY(card_lines_next(&reader->lines, &line, error));
    if (!line)
      break;
    TRY(read_line(reader, line, error));
  }
  for (int k = 0; k < card->launches.count; k++)
    card->points += card->launches.at[k].points;
  if (card->points > MOST_POINTS)
    return FAIL(error, SK_ERROR_LIMIT,
                "%s has more than %d points: divide it, and reweight the result again", card->path,
                MOST_POINTS);
  return card->points ? SK_OK
                      : FAIL(error, SK_ERROR_ARGUMENT, "%s has no launch, so it gives no weight",
                             card->path);
}

sk_status reweight_card_read(Arena *arena, const char *path, ReweightCard *card, sk_error *error) {
  *card = (ReweightCard){.path = path};
  CardReader reader = {.arena = arena, .card = card};
  TRY(card_lines_open(&reader.lines, (CardSource){.path = path}, error));
  jmp_buf exhausted, *callers = arena->exhausted;
  arena->exhausted = &exhausted;
  const sk_status status = read_lines(&reader, error);
  arena->exhausted = callers;
  card_lines_close(&reader.lines);
  return status;
}

/* ---- Printing */

static bool are_same(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

bool changes_are_equal(const Changes *a, const Changes *b) {
  return are_same(a->model, b->model) && are_same(a->processes, b->processes) &&
         a->sums_helicities == b->sums_helicities && a->allows_missing == b->allows_missing;
}

static void print_changes(Text *text, const Changes *changes) {
  if (changes->model)
    text_add(text, "change model %s\n", changes->model);
  for (const char *line = changes->processes; line && *line;) {
    const int length = (int)strcspn(line, ";");
    text_add(text, "change process %.*s%s\n", length, line,
             line == changes->processes ? "" : " --add");
    line += length + (line[length] == ';');
  }
  text_add(text, "change helicity %s\nchange allow_missing_finalstate %s\n",
           changes->sums_helicities ? "False" : "True", changes->allows_missing ? "True" : "False");
}

static void print_edit(Text *text, const CardEdit *edit) {
  if (edit->kind == GIVES_CARD || edit->kind == GIVES_WIDTHS) {
    text_add(text, "%s%s", edit->kind == GIVES_WIDTHS ? "compute_widths " : "", edit->words[0]);
    return;
  }
  text_add(text, "set ");
  for (int k = 0; k < edit->word_count; k++)
    text_add(text, "%s ", edit->words[k]);
  if (edit->kind == GIVES_NUMBER)
    text_add_exact(text, edit->number);
  else if (edit->kind == GIVES_SCAN)
    text_add(text, "%s", edit->scan_text);
  else
    text_add(text, "%s", edit->kind == GIVES_AUTO ? "auto" : "default");
}

void reweight_card_print(Text *text, const ReweightCard *card) {
  for (int number = 0; number < card->launches.count; number++) {
    const WeightLaunch *launch = &card->launches.at[number];
    if (!number || !changes_are_equal(&launch->changes, &launch[-1].changes))
      print_changes(text, &launch->changes);
    text_add(text, "launch");
    if (launch->name)
      text_add(text, " --rwgt_name=%s", launch->name);
    const char quote = launch->info && strchr(launch->info, '"') ? '\'' : '"';
    if (launch->info)
      text_add(text, " --rwgt_info=%c%s%c", quote, launch->info, quote);
    text_add(text, "\n");
    for (int k = 0; k < launch->edits.count; k++) {
      print_edit(text, &launch->edits.at[k]);
      text_add(text, "\n");
    }
  }
}
