#include "process/syntax.h"

#include "model/particles.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define MARKS "><=,/$@()[]{}^"

enum { ANY_ORDER = 99 };

const char *const order_names[ORDER_KINDS] = {"QCD", "QED", "WEIGHTED"};

typedef struct {
  Token token;
  const Labels *labels;
  Syntax *syntax;
  sk_error *error;
  bool numbered; /* past an "@" */
} Reader;

sk_status syntax_refuse(Token token, const char *reason, sk_error *error) {
  char line[MAX_PROCESS_TEXT + 1] = {0};
  char marks[MAX_PROCESS_TEXT + 2] = {0};
  size_t columns = 0;
  for (size_t at = 0; token.text[at]; at++) {
    const unsigned char byte = (unsigned char)token.text[at];
    line[at] = (char)(byte < ' ' || byte == 0x7f ? ' ' : byte);
    const bool continues_character = (byte & 0xc0) == 0x80;
    if (at < token.start + token.length && !continues_character)
      marks[columns++] = at < token.start ? ' ' : '^';
  }
  if (!token.length)
    marks[columns] = '^';
  return FAIL(error, SK_ERROR_PROCESS, "%s\n  %s\n  %s", reason, line, marks);
}

sk_status syntax_refuse_legs(int legs, sk_error *error) {
  return FAIL(error, SK_ERROR_LIMIT,
              "the process has at least %d particles, counting decay products, and the limit is %d",
              legs, MAX_LEGS);
}

static sk_status refuse(const Reader *reader, const char *reason) {
  return syntax_refuse(reader->token, reason, reader->error);
}

static void advance(Reader *reader) {
  Token *token = &reader->token;
  token->start += token->length;
  token->start += strspn(token->text + token->start, BLANKS);
  const char *rest = token->text + token->start;
  token->length = strcspn(rest, BLANKS MARKS);
  if (!token->length && *rest)
    token->length = strchr("<=>", rest[0]) && rest[1] == '=' ? 2 : 1;
}

static bool is_at(const Reader *reader, const char *word) {
  const Token token = reader->token;
  return strlen(word) == token.length && !strncasecmp(token.text + token.start, word, token.length);
}

static bool accept(Reader *reader, const char *word) {
  const bool found = is_at(reader, word);
  if (found)
    advance(reader);
  return found;
}

static int particle_at(const Reader *reader) {
  for (int id = 0; id < PARTICLE_COUNT; id++)
    if (is_at(reader, particles[id].name))
      return id;
  return NO_PARTICLE;
}

static const Label *label_at(const Reader *reader, const Labels *labels) {
  for (int k = 0; labels && k < labels->count; k++)
    if (is_at(reader, labels->at[k].name))
      return &labels->at[k];
  return NULL;
}

/* A bit for each particle that the token names. */
static unsigned particles_at(const Reader *reader) {
  const Label *label = label_at(reader, reader->labels);
  const int particle = particle_at(reader);
  return label ? label->particles : particle == NO_PARTICLE ? 0 : 1U << particle;
}

/* Names the MadGraph syntax that the token starts, or says what was expected. */
static sk_status refuse_token(const Reader *reader, const char *expected) {
  static const char *const unsupported[][2] = {{"$", "excluded s-channel particles ($)"},
                                               {"[", "loop corrections"},
                                               {"{", "polarised particles"},
                                               {"^", "squared coupling orders"},
                                               {">", "required s-channel particles"}};
  const Token token = reader->token;
  char reason[2 * MAX_PROCESS_TEXT + MAX_LABELS * LABEL_NAME_BYTES];
  for (size_t k = 0; k < sizeof unsupported / sizeof *unsupported; k++)
    if (is_at(reader, unsupported[k][0])) {
      snprintf(reason, sizeof reason, "%s are not supported", unsupported[k][1]);
      return refuse(reader, reason);
    }
  const Labels usual = labels_default(0);
  if (!reader->labels && label_at(reader, &usual))
    return refuse(reader, "multiparticle labels stand for a sum of subprocesses, which only xsec "
                          "and generate take: name one subprocess");
  if (strchr(MARKS, token.text[token.start]) || particles_at(reader))
    return refuse(reader, expected);
  Reader next = *reader;
  advance(&next);
  if (is_at(&next, "=") || is_at(&next, "<=") || is_at(&next, "=="))
    return refuse(reader, "unknown coupling order (known: QCD QED WEIGHTED)");
  size_t used =
      (size_t)snprintf(reason, sizeof reason, "unknown particle '%.*s' (known:", (int)token.length,
                       token.text + token.start);
  for (int id = 0; id < PARTICLE_COUNT; id++)
    used += (size_t)snprintf(reason + used, sizeof reason - used, " %s", particles[id].name);
  for (int k = 0; reader->labels && k < reader->labels->count; k++)
    used +=
        (size_t)snprintf(reason + used, sizeof reason - used, " %s", reader->labels->at[k].name);
  snprintf(reason + used, sizeof reason - used, ")");
  return refuse(reader, reason);
}

static void read_particles(Reader *reader, Reaction *reaction) {
  for (; particles_at(reader); advance(reader), reaction->count++)
    if (reaction->count < MAX_LEGS) {
      reaction->particle[reaction->count] = particle_at(reader);
      reaction->label[reaction->count] = label_at(reader, reader->labels);
    }
}

static sk_status read_set(Reader *reader, const char *expected, unsigned *set) {
  if (!particles_at(reader))
    return refuse_token(reader, expected);
  for (; particles_at(reader); advance(reader))
    *set |= particles_at(reader);
  return SK_OK;
}

static sk_status read_excluded(Reader *reader, unsigned *set) {
  return read_set(reader, "the particles to exclude must follow '/'", set);
}

static sk_status read_number(Reader *reader, int *number) {
  const char *digits = reader->token.text + reader->token.start;
  if (!reader->token.length || strspn(digits, "0123456789") != reader->token.length)
    return refuse(reader, "a whole number that is not negative must stand here");
  const long value = strtol(digits, NULL, 10);
  *number = value < ANY_ORDER ? (int)value : ANY_ORDER;
  advance(reader);
  return SK_OK;
}

static sk_status read_order(Reader *reader, OrderBound *bound) {
  if (bound->given)
    return refuse(reader, "this coupling order is given twice");
  if (reader->numbered && reader->syntax->count > 1)
    return refuse(reader, "orders for a whole decay chain, after '@', are not supported");
  advance(reader);
  const bool exact = is_at(reader, "==");
  const bool above = is_at(reader, ">");
  if (!exact && !above && !is_at(reader, "=") && !is_at(reader, "<="))
    return is_at(reader, "^") ? refuse_token(reader, NULL)
                              : refuse(reader, "a coupling order takes =, <=, == or >");
  advance(reader);
  int number = 0;
  TRY(read_number(reader, &number));
  *bound = (OrderBound){true,
                        above   ? number + 1
                        : exact ? number
                                : 0,
                        above ? 2 * ANY_ORDER : number};
  return SK_OK;
}

static sk_status read_options(Reader *reader, Reaction *reaction) {
  for (;;) {
    int kind = 0;
    while (kind < ORDER_KINDS && !is_at(reader, order_names[kind]))
      kind++;
    if (kind < ORDER_KINDS) {
      TRY(read_order(reader, &reaction->order[kind]));
    } else if (accept(reader, "@")) {
      int ignored = 0;
      TRY(read_number(reader, &ignored));
      reader->numbered = true;
    } else if (accept(reader, "/")) {
      TRY(read_excluded(reader, &reaction->excluded));
    } else {
      return SK_OK;
    }
  }
}

static sk_status read_reaction(Reader *reader, int owner) {
  Syntax *syntax = reader->syntax;
  if (syntax->count == MAX_STAGES)
    return syntax_refuse_legs(MAX_LEGS + 1, reader->error);
  Reaction *reaction = &syntax->reactions[syntax->count++];
  *reaction = (Reaction){.first = reader->token, .owner = owner};
  read_particles(reader, reaction);
  reaction->incoming = reaction->count;
  if (!is_at(reader, ">"))
    return refuse_token(reader, "there is no '>' here; write a process like 'g g > t t~'");
  if (owner != NO_REACTION && reaction->incoming != 1)
    return refuse(reader, "a decay has one particle before '>'");
  if (reaction->incoming < 1 || reaction->incoming > 2)
    return refuse(reader, "one or two incoming particles must stand before '>'");
  advance(reader);
  read_particles(reader, reaction);
  if (reaction->count > MAX_LEGS)
    return syntax_refuse_legs(reaction->count, reader->error);
  if (reaction->count == reaction->incoming)
    return refuse_token(reader, "the outgoing particles must follow '>'");
  return read_options(reader, reaction);
}

static sk_status read_chain(Reader *reader, int owner) {
  const int number = reader->syntax->count;
  TRY(read_reaction(reader, owner));
  while (accept(reader, ",")) {
    const bool nested = accept(reader, "(");
    TRY((nested ? read_chain : read_reaction)(reader, number));
    if (nested && !accept(reader, ")"))
      return refuse_token(reader, "a ')' must stand here");
  }
  return SK_OK;
}

static sk_status start(Reader *reader, const char *text) {
  if (strlen(text) > MAX_PROCESS_TEXT)
    return FAIL(reader->error, SK_ERROR_PROCESS, "the process is longer than %d characters",
                MAX_PROCESS_TEXT);
  reader->token = (Token){text, 0, 0};
  advance(reader);
  return SK_OK;
}

sk_status syntax_read(const char *text, const Labels *labels, Syntax *syntax, sk_error *error) {
  syntax->count = 0;
  Reader reader = {.labels = labels, .syntax = syntax, .error = error};
  TRY(start(&reader, text));
  TRY(read_chain(&reader, NO_REACTION));
  if (accept(&reader, "@")) { /* after a closing parenthesis */
    int ignored = 0;
    TRY(read_number(&reader, &ignored));
  }
  return reader.token.length ? refuse_token(&reader, "the process should end here") : SK_OK;
}

sk_status syntax_read_label(const char *text, const Labels *labels, Label *label, sk_error *error) {
  Reader reader = {.labels = labels, .error = error};
  TRY(start(&reader, text));
  const Token name = reader.token;
  if (strchr(MARKS, text[name.start]) || name.length >= sizeof label->name ||
      particle_at(&reader) != NO_PARTICLE)
    return refuse(&reader, "this cannot be the name of a label");
  *label = (Label){0};
  memcpy(label->name, text + name.start, name.length);
  advance(&reader);
  accept(&reader, "=");
  TRY(read_set(&reader, "the label's particles must stand here", &label->particles));
  unsigned excluded = 0;
  if (accept(&reader, "/"))
    TRY(read_excluded(&reader, &excluded));
  if (reader.token.length)
    return refuse_token(&reader, "the definition should end here");
  label->particles &= ~excluded;
  return label->particles ? SK_OK : syntax_refuse(name, "this label has no particle", error);
}
