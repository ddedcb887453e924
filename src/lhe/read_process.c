/* Rewrites a line of MadGraph's commands in sigmakin's own syntax, and passes it to
 * process/syntax.h. For example, "p p > t{L} t~ EW=0 --optimize" becomes "p p > t t~ QED=0". */
#include "lhe/read_process.h"

#include "support/error.h"
#include "support/text.h"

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
    length = (strchr("<=>", text[0]) && text[1] == '=') || !strncmp(text, "$$", 2) ? 2 : 1;
  return (CommandToken){text,
                        strncmp(text, "--", 2) == 0 ? 0 : (int)length}; /* flags end the line */
}

static CommandToken next_word(CommandToken word) {
  return first_word(word.text + word.length);
}

static bool is(CommandToken word, const char *name) {
  return (int)strlen(name) == word.length && !strncasecmp(word.text, name, strlen(name));
}

static bool is_model_order(const Model *model, CommandToken word) {
  for (int k = 0; k < model->order_count; k++)
    if (is(word, model->orders[k].name))
      return true;
  return false;
}

/* MadGraph takes the order EW for QED, unless the model or a label has that name. */
static bool stands_for_qed(const Model *model, const Labels *labels, CommandToken word) {
  return is(word, "EW") && !is_model_order(model, word) &&
         !labels_find(labels, word.text, (size_t)word.length);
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
  text_add(&spelt, " ");
  for (CommandToken word = first_word(text); word.length; word = next_word(word))
    text_add(&spelt, " %.*s", word.length, word.text);
  return keep_first_line(syntax_define_label(model, spelt.data, labels, error), error);
}

sk_status process_line_read(Arena *arena, const Model *model, const Labels *labels,
                            const char *text, int number, ProcessLine *line, sk_error *error) {
  *line = (ProcessLine){0};
  /* Events tell their legs' helicities, but not a parent's, nor any in an interference. */
  const bool keeps_polarisations = strpbrk(text, ",^") != NULL;
  Text spelt = {.arena = arena};
  text_add(&spelt, " ");
  for (CommandToken word = first_word(text); word.length; word = next_word(word)) {
    const char *brace = is(word, "{") ? strchr(word.text, '}') : NULL;
    word.length = brace ? (int)(brace - word.text) + 1 : word.length;
    if (brace && !keeps_polarisations)
      line->polarised = true;
    else if (stands_for_qed(model, labels, word))
      text_add(&spelt, " QED");
    else
      text_add(&spelt, " %.*s", word.length, word.text);
  }
  const Labels *kept = arena_copy(arena, labels, sizeof *labels);
  TRY(keep_first_line(syntax_read(model, spelt.data, kept, &line->syntax, error), error));
  line->number = line->syntax.number == NO_NUMBER ? number : line->syntax.number;
  return SK_OK;
}
