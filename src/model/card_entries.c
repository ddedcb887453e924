/* The parser of SLHA statements. The last Block or DECAY line decides how the lines after it are
 * read. */
#include "model/card_entries.h"

#include "model/standard_model.h"
#include "support/error.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"

enum { FEWEST_BRANCHING_FIELDS = 3, MAX_ENTRIES = 100000 };

typedef enum { BEFORE_BLOCKS, SKIPPED_BLOCK, UNKNOWN_BLOCK, KNOWN_BLOCK, DECAY_TABLE } CardSection;

/* These blocks describe particles, programs, scales and derived values. They set no coupling, so
 * they are skipped without a warning. */
static const char *const skipped_blocks[] = {"QNUMBERS", "LOOP",   "SPINFO",
                                             "DCINFO",   "MODSEL", "MGSMPARAM"};

const char *const mixing_block_names[MIXING_BLOCKS] = {BLOCK_WOLFENSTEIN, "CKMBLOCK", "VCKMIN",
                                                       "MGCKM", "VCKM"};

typedef struct {
  const CardLines *lines;
  CardEntries *entries;
  CardSection section;
  CardPlace place;             /* in a known block: its name, and how many keys its entries have */
  char name[CARD_BLOCK_BYTES]; /* of the current block, if it is unknown */
  char *rest;                  /* the unread part of the line */
} CardReader;

CardEntry *card_entry(CardEntries *entries, CardPlace place) {
  const PlaceText key = card_place_text(place);
  const int number = table_intern(entries->arena, &entries->places, key.text, strlen(key.text));
  if (number == entries->at.count) // NOLINTNEXTLINE(bugprone-sizeof-expression)
    PUSH(entries->arena, entries->at, NEW(entries->arena, CardEntry, 1));
  return entries->at.at[number];
}

const CardPlace *card_block_of_model(const Model *model, const char *name) {
  for (const Parameter *p = model->parameters; p < model->parameters + model->parameter_count; p++)
    if (p->place.block && strcasecmp(p->place.block, name) == 0)
      return &p->place;
  return NULL;
}

PlaceText card_place_text(CardPlace place) {
  PlaceText spelt;
  int used =
      snprintf(spelt.text, sizeof spelt.text, "%s%.*s",
               card_block_is(place, BLOCK_DECAY) ? "" : "Block ", CARD_BLOCK_BYTES, place.block);
  for (int k = 0; k < place.key_count; k++)
    used += snprintf(spelt.text + used, sizeof spelt.text - (size_t)used, " %d", place.key[k]);
  return spelt;
}

static void copy_printable(char *copy, size_t size, const char *text) {
  size_t length = 0;
  for (; text[length] && length + 1 < size; length++)
    copy[length] = (char)(isprint((unsigned char)text[length]) ? text[length] : '?');
  copy[length] = '\0';
}

/* Cuts the next word off the line. At the end of the line, the word is empty. */
static char *take_word(CardReader *reader) {
  char *word = reader->rest, *end = word + strcspn(word, BLANKS);
  reader->rest = end + strspn(end, BLANKS);
  *end = '\0';
  return word;
}

static sk_status refuse(const CardReader *reader, const char *word, const char *fault,
                        sk_error *error) {
  char shown[40];
  copy_printable(shown, sizeof shown, word);
  return FAIL_AT_LINE(reader->lines, error, "'%s' %s", shown, fault);
}

/* Accepts decimal numbers with an E or a Fortran D exponent. strtod alone would also accept
 * hexadecimal numbers, inf and nan. */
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

static sk_status parse_key(const CardReader *reader, const char *word, long *key, sk_error *error) {
  char *end;
  *key = strtol(word, &end, 10);
  if (end == word || *end)
    return refuse(reader, word,
                  "is not a whole number; an entry is a key, blanks and a value, and a comment "
                  "starts with #",
                  error);
  return SK_OK;
}

/* Stores an entry. The value is the whole rest of the line, so that "1 234.5" is unreadable and not
 * taken for 1. */
static void record(CardReader *reader, CardPlace place) {
  CardEntry found = {.kind = ENTRY_UNREADABLE, .line = reader->lines->number};
  copy_printable(found.text, sizeof found.text, reader->rest);
  if (strcasecmp(found.text, "auto") == 0 || strcasecmp(found.text, "auto@nlo") == 0)
    found.kind = ENTRY_AUTO;
  else if (parse_number(reader->rest, &found.value))
    found.kind = ENTRY_NUMBER;

  CardEntry *entry = card_entry(reader->entries, place);
  if (entry->kind == ENTRY_MISSING) {
    *entry = found;
  } else if (entry->kind != ENTRY_CONFLICT &&
             (entry->kind != found.kind || entry->value != found.value)) {
    entry->kind = ENTRY_CONFLICT;
    entry->conflict_line = found.line;
  }
}

static sk_status read_entry(CardReader *reader, const char *first, sk_error *error) {
  CardPlace place = reader->place;
  bool in_range = true;
  for (int k = 0; k < place.key_count; k++) {
    long key;
    TRY(parse_key(reader, k ? take_word(reader) : first, &key, error));
    in_range &= key >= -INT_MAX && key <= INT_MAX;
    place.key[k] = in_range ? (int)key : 0;
  }
  /* An antiparticle has its particle's mass and width. */
  if (card_block_is(place, BLOCK_MASS) || card_block_is(place, BLOCK_YUKAWA) ||
      card_block_is(place, BLOCK_DECAY))
    place.key[0] = abs(place.key[0]);
  if (reader->entries->at.count == MAX_ENTRIES)
    return FAIL_AT_LINE(reader->lines, error, "the card has more than %d entries", MAX_ENTRIES);
  if (in_range)
    record(reader, place);
  return SK_OK;
}

/* Returns a block's standard name and the number of keys that its entries have. The name is NULL
 * for a block that neither the model nor the checks of card_extras.c read. */
static CardPlace find_block(const Model *model, const char *name) {
  static const char *const usual[] = {BLOCK_MASS, BLOCK_YUKAWA, BLOCK_MGYUKAWA};
  const CardPlace *own = card_block_of_model(model, name);
  if (own && !card_block_is(*own, BLOCK_DECAY))
    return *own;
  for (size_t k = 0; k < sizeof usual / sizeof *usual; k++)
    if (strcasecmp(name, usual[k]) == 0)
      return (CardPlace){.block = usual[k], .key_count = 1};
  for (MixingBlock block = 0; block < MIXING_BLOCKS; block++)
    if (strcasecmp(name, mixing_block_names[block]) == 0)
      return (CardPlace){.block = mixing_block_names[block], .key_count = block >= MGCKM ? 2 : 1};
  return (CardPlace){0};
}

/* What follows the name, such as Q= 91.2, does not matter at tree level. */
static sk_status start_block(CardReader *reader, const char *keyword, sk_error *error) {
  const char *name = take_word(reader);
  if (!*name)
    return refuse(reader, keyword, "has no name", error);
  reader->section = UNKNOWN_BLOCK;
  copy_printable(reader->name, sizeof reader->name, name);
  for (char *comma; (comma = strchr(reader->name, ','));)
    *comma = '?'; /* commas separate the names in a list */
  for (size_t k = 0; k < sizeof skipped_blocks / sizeof *skipped_blocks; k++)
    if (strcasecmp(name, skipped_blocks[k]) == 0)
      reader->section = SKIPPED_BLOCK;
  reader->place = find_block(reader->entries->model, name);
  if (reader->place.block)
    reader->section = KNOWN_BLOCK;
  return SK_OK;
}

/* Notes an unknown block once it has an entry that is not zero. The value is the line's last word,
 * after any number of keys. */
static sk_status read_unknown_entry(CardReader *reader, char *word, sk_error *error) {
  while (*reader->rest)
    word = take_word(reader);
  double value;
  if (parse_number(word, &value) && value == 0)
    return SK_OK;
  CardEntries *entries = reader->entries;
  reader->section = SKIPPED_BLOCK;
  for (int k = 0; k < entries->unknown_count; k++)
    if (strcasecmp(entries->unknown[k], reader->name) == 0)
      return SK_OK;
  if (entries->unknown_count == CARD_UNKNOWN_BLOCKS)
    return FAIL_AT_LINE(reader->lines, error, "more than %d blocks are not the model's",
                        CARD_UNKNOWN_BLOCKS);
  memcpy(entries->unknown[entries->unknown_count++], reader->name, sizeof reader->name);
  return SK_OK;
}

/* Refuses a line that comes before any block. MadGraph's other cards lie beside the param card and
 * are easily given in its place, so the message recognises them. */
static sk_status refuse_start(const CardReader *reader, const char *first, sk_error *error) {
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

/* Branching ratios are not used. Their form is still checked, so that an entry which has strayed
 * below a DECAY line is not silently dropped. */
static sk_status skip_branching_ratio(CardReader *reader, const char *first, sk_error *error) {
  int fields = 1;
  while (*take_word(reader))
    fields++;
  if (fields < FEWEST_BRANCHING_FIELDS || !strchr("0123456789+-.", *first))
    return refuse(reader, first, "follows a DECAY line, but starts no branching ratio", error);
  return SK_OK;
}

static sk_status read_statement(CardReader *reader, sk_error *error) {
  char *first = take_word(reader);
  if (strcasecmp(first, "block") == 0)
    return start_block(reader, first, error);
  if (strcasecmp(first, "decay") == 0) {
    if (!*reader->rest)
      return refuse(reader, first, "has no particle code", error);
    reader->section = DECAY_TABLE;
    reader->place = (CardPlace){.block = BLOCK_DECAY, .key_count = 1};
    return read_entry(reader, take_word(reader), error);
  }
  if (strcasecmp(first, "xsection") == 0 || strcasecmp(first, "decay1l") == 0)
    reader->section = SKIPPED_BLOCK;
  switch (reader->section) {
  case SKIPPED_BLOCK:
    return SK_OK;
  case UNKNOWN_BLOCK:
    return read_unknown_entry(reader, first, error);
  case BEFORE_BLOCKS:
    return refuse_start(reader, first, error);
  case DECAY_TABLE:
    return skip_branching_ratio(reader, first, error);
  default:
    return read_entry(reader, first, error);
  }
}

sk_status card_entries_read(CardLines *lines, CardEntries *entries, sk_error *error) {
  CardReader reader = {.lines = lines, .entries = entries, .section = BEFORE_BLOCKS};
  for (;;) {
    TRY(card_lines_next(lines, &reader.rest, error));
    if (!reader.rest)
      break;
    TRY(read_statement(&reader, error));
  }
  if (reader.section == BEFORE_BLOCKS)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s holds no card: it has no Block or DECAY line",
                lines->name);
  return SK_OK;
}
