#include "systematics/arguments.h"

#include "options/value.h"
#include "support/compose.h"
#include "support/error.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS " \t\r\n'\"[]"
#define REFUSE(error, ...) FAIL(error, SK_ERROR_ARGUMENT, "systematics-arguments: " __VA_ARGS__)

enum { HIGHEST_FIRST_ID = 1000000000, MOST_NAMED_SETS = 2000 };

static const char *const names[VARY_COUNT] = {"mur", "muf", "alps", "dyn", "pdf"};

static Varied varied_named(const char *name) {
  int varied = 0;
  while (varied < VARY_COUNT && strcasecmp(name, names[varied]) != 0)
    varied++;
  return (Varied)varied;
}

static bool block_has(const VariedTogether *block, Varied varied) {
  for (int k = 0; k < block->count; k++)
    if (block->varied[k] == varied)
      return true;
  return false;
}

static sk_status add_block(Arena *arena, char *values, SystematicsArguments *arguments,
                           sk_error *error) {
  VariedTogether block = {0};
  for (const char *name; (name = strsep(&values, ","));) {
    const Varied varied = varied_named(name);
    if (varied == VARY_COUNT || block_has(&block, varied))
      return REFUSE(error, "--together takes mur, muf, alps, dyn and pdf, each once, not '%s'",
                    name);
    block.varied[block.count++] = varied;
  }
  PUSH(arena, arguments->blocks, block);
  return SK_OK;
}

static sk_status add_value(Arena *arena, Varied varied, const char *value,
                           SystematicsArguments *arguments, sk_error *error) {
  if (varied == VARY_PDF) {
    if (!*value)
      return REFUSE(error, "--pdf has an empty name");
    if (arguments->sets.count == MOST_NAMED_SETS)
      return REFUSE(error, "--pdf takes at most %d names", MOST_NAMED_SETS);
    PUSH(arena, arguments->sets, value);
    return SK_OK;
  }
  const double largest_factor = 1e6;
  double number;
  const bool is_number = options_number("", value, &number, NULL) == SK_OK;
  if (varied != VARY_DYN &&
      !(is_number && number >= 1 / largest_factor && number <= largest_factor))
    return REFUSE(error, "--%s takes positive factors, not '%s'", names[varied], value);
  if (varied == VARY_DYN &&
      !(is_number && (number == OWN_SCALE ||
                      (number == floor(number) && number >= 1 && number <= SCALE_FORMULAS))))
    return REFUSE(error, "--dyn takes -1, 1, 2, 3 and 4, not '%s'", value);
  PUSH(arena, arguments->numbers[varied], number);
  return SK_OK;
}

static sk_status read_first_id(const char *value, int *id, sk_error *error) {
  double number;
  if (options_number("", value, &number, NULL) != SK_OK || number != floor(number) || number < 0 ||
      number > HIGHEST_FIRST_ID)
    return REFUSE(error, "--start_id takes a whole number, not '%s'", value);
  *id = (int)number;
  return SK_OK;
}

/* These concern an installation of LHAPDF, or the weights that a file had before. */
static bool has_no_effect(const char *name) {
  return strcasecmp(name, "lhapdf_config") == 0 || strcasecmp(name, "remove_wgts") == 0 ||
         strcasecmp(name, "keep_wgts") == 0;
}

static sk_status read_argument(Arena *arena, char *word, SystematicsArguments *arguments,
                               sk_error *error) {
  for (char *end = strchr(word, '\0'); end > word && end[-1] == ',';)
    *--end = '\0';
  if (!*word)
    return SK_OK;
  PUSH(arena, arguments->words, arena_copy(arena, word, strlen(word) + 1));
  char *values = strchr(word, '=');
  if (!values)
    return REFUSE(error, "'%s' is not of the form --name=values", word);
  *values++ = '\0';
  const char *name = word + strspn(word, ",-");
  if (strcasecmp(name, "together") == 0)
    return add_block(arena, values, arguments, error);
  if (strcasecmp(name, "start_id") == 0)
    return read_first_id(values, &arguments->first_id, error);
  if (has_no_effect(name))
    return SK_OK;
  const Varied varied = varied_named(name);
  if (varied == VARY_COUNT)
    return REFUSE(error,
                  "--%s is not supported; there are --mur, --muf, --alps, --dyn, --pdf, "
                  "--together and --start_id",
                  name);
  for (const char *value; (value = strsep(&values, ","));)
    TRY(add_value(arena, varied, value, arguments, error));
  return SK_OK;
}

static sk_status read_text(Arena *arena, const char *text, SystematicsArguments *arguments,
                           sk_error *error) {
  char *rest = arena_copy(arena, text, strlen(text) + 1);
  for (char *word; (word = strsep(&rest, SEPARATORS));)
    TRY(read_argument(arena, word, arguments, error));
  return SK_OK;
}

/* A quantity that is in no block is varied alone, after the blocks. */
static void add_lone_blocks(Arena *arena, SystematicsArguments *arguments) {
  for (int varied = 0; varied < VARY_COUNT; varied++) {
    bool is_listed = false;
    for (int k = 0; k < arguments->blocks.count; k++)
      is_listed |= block_has(&arguments->blocks.at[k], (Varied)varied);
    if (!is_listed)
      PUSH(arena, arguments->blocks, (VariedTogether){1, {(Varied)varied}});
  }
}

sk_status systematics_arguments_parse(Arena *arena, const char *text, bool merged,
                                      SystematicsArguments *arguments, sk_error *error) {
  static const char *const defaults[VARY_PDF] = {"--mur=0.5,1,2", "--muf=0.5,1,2", "--alps=1",
                                                 "--dyn=-1,1,2,3,4"};
  *arguments = (SystematicsArguments){.first_id = 1};
  TRY(read_text(arena, text ? text : merged ? "--alps=0.5,1,2" : "", arguments, error));
  for (int varied = 0; varied < VARY_PDF; varied++)
    if (!arguments->numbers[varied].count)
      TRY(read_text(arena, defaults[varied], arguments, error));
  if (!arguments->sets.count)
    TRY(read_text(arena, "--pdf=errorset", arguments, error));
  if (!arguments->blocks.count)
    TRY(read_text(arena, "--together=mur,muf,dyn", arguments, error));
  add_lone_blocks(arena, arguments);
  return SK_OK;
}

void systematics_arguments_print(Text *text, const SystematicsArguments *arguments) {
  for (int k = 0; k < arguments->words.count; k++) {
    text_add(text, k ? "', '" : "['");
    text_add_escaped_ascii(text, arguments->words.at[k]);
  }
  text_add(text, "']");
}
