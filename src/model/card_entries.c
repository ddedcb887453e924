#include "model/card_entries.h"

#include "support/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define BLOCK_WORD "Block "

enum { BEFORE_BLOCKS = -1, SKIPPED_BLOCK = -2, UNKNOWN_BLOCK = -3, FEWEST_BRANCHING_FIELDS = 3 };

/* These describe particles, programs, scales and derived values, and set no coupling. */
static const char *const skipped_blocks[] = {"QNUMBERS", "LOOP",   "SPINFO",
                                             "DCINFO",   "MODSEL", "MGSMPARAM"};

static const char *const titles[BLOCK_COUNT] = {
    [BLOCK_SMINPUTS] = BLOCK_WORD "SMINPUTS", [BLOCK_MASS] = BLOCK_WORD "MASS",
    [BLOCK_YUKAWA] = BLOCK_WORD "YUKAWA",     [BLOCK_DECAY] = "DECAY",
    [BLOCK_MGYUKAWA] = BLOCK_WORD "MGYUKAWA", [BLOCK_WOLFENSTEIN] = BLOCK_WORD "WOLFENSTEIN",
    [BLOCK_CKMBLOCK] = BLOCK_WORD "CKMBLOCK", [BLOCK_VCKMIN] = BLOCK_WORD "VCKMIN",
    [BLOCK_MGCKM] = BLOCK_WORD "MGCKM",       [BLOCK_VCKM] = BLOCK_WORD "VCKM"};

typedef struct {
  const CardLines *lines;
  CardEntries *entries;
  int block;                   /* a CardBlock, or one of the three negative values */
  char name[CARD_BLOCK_BYTES]; /* of an unknown block */
  char *rest;                  /* of the line */
} Reader;

const char *card_block_title(CardBlock block) {
  return titles[block];
}

const char *card_block_name(CardBlock block) {
  return titles[block] + (block == BLOCK_DECAY ? 0 : strlen(BLOCK_WORD));
}

static void copy_printable(char *copy, size_t size, const char *text) {
  size_t length = 0;
  for (; text[length] && length + 1 < size; length++)
    copy[length] = (char)(isprint((unsigned char)text[length]) ? text[length] : '?');
  copy[length] = '\0';
}

/* Empty at the end of the line. */
static char *take_word(Reader *reader) {
  char *word = reader->rest, *end = word + strcspn(word, BLANKS);
  reader->rest = end + strspn(end, BLANKS);
  *end = '\0';
  return word;
}

static sk_status refuse(const Reader *reader, const char *word, const char *fault,
                        sk_error *error) {
  char shown[40];
  copy_printable(shown, sizeof shown, word);
  return FAIL_AT_LINE(reader->lines, error, "'%s' %s", shown, fault);
}

/* Decimal only, with an E or a Fortran D exponent: strtod alone also takes hex, inf and nan. */
static bool parse_number(char *text, double *number) {
  if (text[strspn(text, "0123456789+-.eEdD")])
    return false;
  char *exponent = strpbrk(text, "dD"), *end;
  if (exponent)
    *exponent = 'e';
  errno = 0;
  *number = strtod(text, &end) + 0.0; /* the sum turns -0 into 0 */
  return end != text && !*end && errno != ERANGE;
}

static sk_status parse_key(const Reader *reader, const char *word, long *key, sk_error *error) {
  char *end;
  *key = strtol(word, &end, 10);
  if (end == word || *end)
    return refuse(reader, word,
                  "is not a whole number; an entry is a key, blanks and a value, and a comment "
                  "starts with #",
                  error);
  return SK_OK;
}

/* The value is all the rest of the line, so that "1 234.5" is not taken for 1. */
static void record(Reader *reader, long key) {
  if (key < 0 && key > -CARD_KEYS && reader->block >= BLOCK_MASS && reader->block <= BLOCK_DECAY)
    key = -key; /* an antiparticle has its particle's mass and width */
  if (key < 0 || key >= CARD_KEYS)
    return;
  CardEntry found = {.kind = ENTRY_UNREADABLE, .line = reader->lines->number};
  copy_printable(found.text, sizeof found.text, reader->rest);
  if (strcasecmp(found.text, "auto") == 0 || strcasecmp(found.text, "auto@nlo") == 0)
    found.kind = ENTRY_AUTO;
  else if (parse_number(reader->rest, &found.value))
    found.kind = ENTRY_NUMBER;

  CardEntry *entry = &reader->entries->at[reader->block][key];
  if (entry->kind == ENTRY_MISSING) {
    *entry = found;
  } else if (entry->kind != ENTRY_CONFLICT &&
             (entry->kind != found.kind || entry->value != found.value)) {
    entry->kind = ENTRY_CONFLICT;
    entry->conflict_line = found.line;
  }
}

static sk_status read_entry(Reader *reader, const char *first, sk_error *error) {
  long key;
  TRY(parse_key(reader, first, &key, error));
  if (reader->block >= BLOCK_MGCKM) {
    long column;
    TRY(parse_key(reader, take_word(reader), &column, error));
    if (key < 1 || key >= MATRIX_STRIDE || column < 1 || column >= MATRIX_STRIDE)
      return SK_OK;
    key = key * MATRIX_STRIDE + column;
  }
  record(reader, key);
  return SK_OK;
}

/* What follows the name, such as Q= 91.2, does not matter at tree level. */
static sk_status start_block(Reader *reader, const char *keyword, sk_error *error) {
  const char *name = take_word(reader);
  if (!*name)
    return refuse(reader, keyword, "has no name", error);
  reader->block = UNKNOWN_BLOCK;
  copy_printable(reader->name, sizeof reader->name, name);
  for (char *comma; (comma = strchr(reader->name, ','));)
    *comma = '?'; /* which parts the names in a list */
  for (size_t k = 0; k < sizeof skipped_blocks / sizeof *skipped_blocks; k++)
    if (strcasecmp(name, skipped_blocks[k]) == 0)
      reader->block = SKIPPED_BLOCK;
  for (int block = 0; block < BLOCK_COUNT; block++)
    if (block != BLOCK_DECAY && strcasecmp(name, card_block_name(block)) == 0)
      reader->block = block;
  return SK_OK;
}

/* An entry ends with its value, after any number of keys. */
static sk_status read_unknown_entry(Reader *reader, char *word, sk_error *error) {
  while (*reader->rest)
    word = take_word(reader);
  double value;
  if (parse_number(word, &value) && value == 0)
    return SK_OK;
  CardEntries *entries = reader->entries;
  reader->block = SKIPPED_BLOCK;
  for (int k = 0; k < entries->unknown_count; k++)
    if (strcasecmp(entries->unknown[k], reader->name) == 0)
      return SK_OK;
  if (entries->unknown_count == CARD_UNKNOWN_BLOCKS)
    return FAIL_AT_LINE(reader->lines, error, "more than %d blocks are not the Standard Model's",
                        CARD_UNKNOWN_BLOCKS);
  memcpy(entries->unknown[entries->unknown_count++], reader->name, sizeof reader->name);
  return SK_OK;
}

/* MadGraph's other cards lie beside the param card, and are easily given in its place. */
static sk_status refuse_start(const Reader *reader, const char *first, sk_error *error) {
  static const char *const commands[] = {"import", "generate", "define", "set", "launch", "change"};
  /* A run card's lines are "value = name". */
  const char *equals = strchr(first, '=') ? strchr(first, '=') : strchr(reader->rest, '=');
  const char *name = equals && equals[1] ? equals + 1 : reader->rest;
  const char *kind =
      equals && isalpha((unsigned char)name[strspn(name, BLANKS)]) ? "a run card" : NULL;
  for (size_t k = 0; k < sizeof commands / sizeof *commands; k++)
    if (strcasecmp(first, commands[k]) == 0)
      kind = "a card of MadGraph's commands";
  if (kind)
    return FAIL_AT_LINE(reader->lines, error,
                        "this looks like %s, and a param card is needed: one with lines such as "
                        "'Block MASS', as in MadGraph's param_card.dat",
                        kind);
  return refuse(reader, first,
                "stands before any Block or DECAY line; in a param card, a comment starts with #",
                error);
}

/* Unused, but an entry that has strayed from its block must not pass for one. */
static sk_status skip_branching_ratio(Reader *reader, const char *first, sk_error *error) {
  int fields = 1;
  while (*take_word(reader))
    fields++;
  if (fields < FEWEST_BRANCHING_FIELDS || !strchr("0123456789+-.", *first))
    return refuse(reader, first, "follows a DECAY line, but starts no branching ratio", error);
  return SK_OK;
}

static sk_status read_statement(Reader *reader, sk_error *error) {
  char *first = take_word(reader);
  if (strcasecmp(first, "block") == 0)
    return start_block(reader, first, error);
  if (strcasecmp(first, "decay") == 0) {
    if (!*reader->rest)
      return refuse(reader, first, "has no particle code", error);
    reader->block = BLOCK_DECAY;
    return read_entry(reader, take_word(reader), error);
  }
  if (strcasecmp(first, "xsection") == 0 || strcasecmp(first, "decay1l") == 0)
    reader->block = SKIPPED_BLOCK;
  switch (reader->block) {
  case SKIPPED_BLOCK:
    return SK_OK;
  case UNKNOWN_BLOCK:
    return read_unknown_entry(reader, first, error);
  case BEFORE_BLOCKS:
    return refuse_start(reader, first, error);
  case BLOCK_DECAY:
    return skip_branching_ratio(reader, first, error);
  default:
    return read_entry(reader, first, error);
  }
}

sk_status card_entries_read(CardLines *lines, CardEntries *entries, sk_error *error) {
  Reader reader = {.lines = lines, .entries = entries, .block = BEFORE_BLOCKS};
  for (;;) {
    TRY(card_lines_next(lines, &reader.rest, error));
    if (!reader.rest)
      break;
    TRY(read_statement(&reader, error));
  }
  if (reader.block == BEFORE_BLOCKS)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s holds no card: it has no Block or DECAY line",
                lines->name);
  return SK_OK;
}
