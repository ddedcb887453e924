/* Rewrites a line of MadGraph's commands in sigmakin's own syntax, and passes it to
 * process/syntax.h. For example, "21 21 > t t~ 2j EW=0" becomes "g g > t t~ j j QED=0". */
#include "lhe/read_process.h"

#include "support/error.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define MARKS "><=,/$@()[]{}^|"

typedef struct {
  const char *text;
  int length; /* 0 at the end */
} CommandToken;

static CommandToken first_word(const char *text) {
  text += strspn(text, BLANKS);
  size_t length = strcspn(text, BLANKS MARKS);
  if (!length && *text)
    length = strchr("<=>", text[0]) && text[1] == '=' ? 2 : 1;
  return (CommandToken){text,
                        strncmp(text, "--", 2) == 0 ? 0 : (int)length}; /* flags end the line */
}

static CommandToken next_word(CommandToken word) {
  return first_word(word.text + word.length);
}

static bool is(CommandToken word, const char *name) {
  return (int)strlen(name) == word.length && !strncasecmp(word.text, name, strlen(name));
}

static bool is_label(const Labels *labels, CommandToken word) {
  for (int k = 0; k < labels->count; k++)
    if (is(word, labels->at[k].name))
      return true;
  return false;
}

static bool is_model_order(const Model *model, CommandToken word) {
  for (int k = 0; k < model->order_count; k++)
    if (is(word, model->orders[k].name))
      return true;
  return false;
}

/* Whether the next number is an order or a process number, and so is not a PDG code. */
static bool comes_before_number(const Model *model, CommandToken word) {
  return is_model_order(model, word) || is(word, "EW") || is(word, "WEIGHTED") || is(word, "@");
}

/* Appends a word in sigmakin's syntax. A number is a PDG code, and a number before a name repeats
 * that name. */
static void spell_word(Text *text, const Model *model, const Labels *labels, CommandToken word) {
  char *end;
  const long number = strtol(word.text, &end, 10);
  const CommandToken rest = {end, word.length - (int)(end - word.text)};
  const int particle =
      word.length <= 9 && !rest.length ? model_particle_of_pdg(model, (int)number) : NO_PARTICLE;
  if (particle != NO_PARTICLE) {
    text_add(text, " %s", model->particles[particle].name);
  } else if (number > 0 && number <= MAX_LEGS && rest.length > 0 && !is_label(labels, word)) {
    for (int copy = 0; copy < number; copy++)
      text_add(text, " %.*s", rest.length, rest.text);
  } else if (is(word, "EW") && !is_model_order(model, word)) {
    text_add(text, " QED"); /* MadGraph takes one name for the other */
  } else {
    text_add(text, " %.*s", word.length, word.text);
  }
}

/* Cuts the parser's message after its first line. The rest shows the rewritten string, which the
 * user has not seen. */
static sk_status keep_first_line(sk_status status, sk_error *error) {
  if (status != SK_OK && error)
    error->message[strcspn(error->message, "\n")] = '\0';
  return status;
}

sk_status label_line_read(Arena *arena, const Model *model, Labels *labels, const char *text,
                          sk_error *error) {
  Text spelt = {.arena = arena};
  const CommandToken name = first_word(text);
  text_add(&spelt, "%.*s", name.length, name.text);
  for (CommandToken word = next_word(name); word.length; word = next_word(word))
    if (!is(word, "|"))
      spell_word(&spelt, model, labels, word);
  return keep_first_line(syntax_define_label(model, spelt.data, labels, error), error);
}

/* A required s-channel particle has been rewritten as a decay: "u u~ > z > e+ e-" became "u u~ > z,
 * z > e+ e-". That is right only for a 2 > 2 process, which then has one diagram. Since events were
 * made, any orders and exclusions allowed that diagram, and they are dropped. */
static sk_status check_s_channel(Syntax *syntax, sk_error *error) {
  Reaction *decay = &syntax->reactions[1];
  if (syntax->count != 2 || syntax->reactions[0].count != 3 || decay->count != 3 || decay->label[0])
    return FAIL(error, SK_ERROR_PROCESS,
                "required s-channel particles are not supported, except a single one in a 2 > 2");
  memset(decay->order, 0, sizeof decay->order);
  decay->excluded = (ParticleSet){0};
  return SK_OK;
}

sk_status process_line_read(Arena *arena, const Model *model, const Labels *labels,
                            const char *text, int number, ProcessLine *line, sk_error *error) {
  *line = (ProcessLine){.number = number};
  Text spelt = {.arena = arena};
  text_add(&spelt, " ");
  bool awaits_number = false, s_channel = false;
  int arrows = 0;
  for (CommandToken word = first_word(text), last = word; word.length;
       last = word, word = next_word(word)) {
    if (is(word, "{") && strchr(word.text, '}')) {
      line->polarised = true;
      word.text = strchr(word.text, '}');
    } else if (awaits_number) {
      awaits_number = !isdigit((unsigned char)*word.text) || is(last, "^");
      text_add(&spelt, " %.*s", word.length, word.text);
    } else if (!is(word, "|")) {
      arrows = is(word, ",") ? 0 : arrows + is(word, ">");
      if (is(word, ">") && arrows == 2) {
        s_channel = true;
        text_add(&spelt, ",");
        spell_word(&spelt, model, labels, last);
      }
      if (is(word, "@"))
        line->number = (int)strtol(word.text + 1, NULL, 10);
      awaits_number = comes_before_number(model, word);
      spell_word(&spelt, model, labels, word);
    }
  }
  const Labels *kept = arena_copy(arena, labels, sizeof *labels);
  TRY(keep_first_line(syntax_read(model, spelt.data, kept, &line->syntax, error), error));
  TRY(syntax_check_for_job(&line->syntax, "reweighting", false, error));
  if (line->polarised && line->syntax.count > 1)
    return FAIL(error, SK_ERROR_PROCESS, "polarised particles are not supported in a decay chain");
  return s_channel ? check_s_channel(&line->syntax, error) : SK_OK;
}
