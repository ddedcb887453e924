/* A recursive-descent parser for the grammar in syntax.h. Its errors point at the faulty token. */
#include "process/syntax.h"

#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define MARKS "><=,/$@()[]{}^|"

/* Larger orders are clamped to these, which no diagram reaches. */
enum { ANY_ORDER = 99, ANY_WEIGHTED = 9999 };

/* An error lists at most this many bytes of known names, which leaves room for the process string
 * below the list. */
enum { LISTED_BYTES = 1024 };

typedef struct {
  const Model *model;
  Token token;
  const Labels *labels;
  Syntax *syntax;
  sk_error *error;
  bool numbered; /* an "@" and its process number have been read */
} SyntaxReader;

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

static sk_status refuse(const SyntaxReader *reader, const char *reason) {
  return syntax_refuse(reader->token, reason, reader->error);
}

static void advance(SyntaxReader *reader) {
  Token *token = &reader->token;
  token->start += token->length;
  token->start += strspn(token->text + token->start, BLANKS);
  const char *rest = token->text + token->start;
  token->length = strcspn(rest, BLANKS MARKS);
  if (!token->length && *rest)
    token->length = (strchr("<=>", rest[0]) && rest[1] == '=') || !strncmp(rest, "$$", 2) ? 2 : 1;
}

static bool is_at(const SyntaxReader *reader, const char *word) {
  const Token token = reader->token;
  return strlen(word) == token.length && !strncasecmp(token.text + token.start, word, token.length);
}

static bool accept(SyntaxReader *reader, const char *word) {
  const bool found = is_at(reader, word);
  if (found)
    advance(reader);
  return found;
}

static int particle_at(const SyntaxReader *reader) {
  const Token token = reader->token;
  return model_find_particle(reader->model, token.text + token.start, token.length);
}

static const Label *label_at(const SyntaxReader *reader, const Labels *labels) {
  for (int k = 0; labels && k < labels->count; k++)
    if (is_at(reader, labels->at[k].name))
      return &labels->at[k];
  return NULL;
}

static bool is_at_particles(const SyntaxReader *reader) {
  return label_at(reader, reader->labels) || particle_at(reader) != NO_PARTICLE;
}

/* Adds a name to a list that ends in "(known:", or three dots once the list is long. */
static void list_name(char *reason, const char *name) {
  const size_t used = strlen(reason);
  if (name && strcmp(reason + used - 3, "...") != 0)
    snprintf(reason + used, MAX_NAME_BYTES + 2, " %s", used < LISTED_BYTES ? name : "...");
}

static sk_status refuse_with_list(const SyntaxReader *reader, char *reason) {
  memcpy(strchr(reason, '\0'), ")", sizeof ")");
  return refuse(reader, reason);
}

/* Refuses the current token. If it starts MadGraph syntax that is not supported, or is an unknown
 * name, the message says so. Otherwise the message is `expected`. */
static sk_status refuse_token(const SyntaxReader *reader, const char *expected) {
  const Token token = reader->token;
  char reason[LISTED_BYTES + 2 * MAX_NAME_BYTES];
  if (is_at(reader, "["))
    return refuse(reader, "loop corrections are not supported");
  const Labels usual = labels_default(reader->model, &(ParameterSet){0});
  if (!reader->labels && label_at(reader, &usual))
    return refuse(reader, "multiparticle labels stand for a sum of subprocesses, which only xsec "
                          "and generate take: name one subprocess");
  if (strchr(MARKS, token.text[token.start]) || is_at_particles(reader))
    return refuse(reader, expected);
  SyntaxReader next = *reader;
  advance(&next);
  if (is_at(&next, "=") || is_at(&next, "<=") || is_at(&next, "==") || is_at(&next, "^")) {
    snprintf(reason, sizeof reason, "unknown coupling order (known:");
    for (int order = 0; order < reader->model->order_count; order++)
      list_name(reason, reader->model->orders[order].name);
    list_name(reason, "WEIGHTED");
    return refuse_with_list(reader, reason);
  }
  snprintf(reason, sizeof reason, "unknown particle '%.*s' (known:", (int)token.length,
           token.text + token.start);
  for (int id = 0; id < reader->model->particle_count; id++)
    list_name(reason, reader->model->particles[id].name);
  for (int k = 0; reader->labels && k < reader->labels->count; k++)
    list_name(reason, reader->labels->at[k].name);
  return refuse_with_list(reader, reason);
}

static int order_at(const SyntaxReader *reader);

/* Reads what stands between braces: L or -, R or +, 0 and T, with or without commas. */
static sk_status read_helicities(SyntaxReader *reader, unsigned *helicities) {
  Token *token = &reader->token;
  const char *c = token->text + token->start + 1;
  for (; *c && strchr("LlRrTt0+-, ", *c); c++) {
    *helicities |= strchr("LlTt-", *c) ? HELICITY_MINUS : 0;
    *helicities |= strchr("RrTt+", *c) ? HELICITY_PLUS : 0;
    *helicities |= *c == '0' ? HELICITY_ZERO : 0;
    c += strchr("+-", *c) && c[1] == '1';
  }
  token->length = (size_t)(c - token->text) - token->start + (*c != '\0');
  if (*c != '}' || !*helicities)
    return refuse(reader, "a polarisation is L, R, 0 or T in braces, as in t{L} or w+{0}");
  advance(reader);
  return SK_OK;
}

static sk_status read_particles(SyntaxReader *reader, Reaction *reaction) {
  for (; is_at_particles(reader) && order_at(reader) < 0; reaction->count++) {
    const int place = smaller(reaction->count, MAX_LEGS - 1); /* more are refused anyway */
    reaction->particle[place] = particle_at(reader);
    reaction->label[place] = label_at(reader, reader->labels);
    advance(reader);
    if (is_at(reader, "{"))
      TRY(read_helicities(reader, &reaction->helicities[place]));
  }
  return SK_OK;
}

/* Whether the particles that follow are required s-channels, and not the outgoing ones. */
static bool is_at_required(const SyntaxReader *reader) {
  SyntaxReader next = *reader;
  while (is_at_particles(&next))
    advance(&next);
  return is_at(&next, ">") || is_at(&next, "|");
}

static sk_status read_required(SyntaxReader *reader, SChannels *conditions) {
  char too_many[100];
  snprintf(too_many, sizeof too_many,
           "at most %d different s-channel particles can be required, in %d alternatives",
           MAX_REQUIRED, MAX_ALTERNATIVES);
  do {
    if (conditions->alternative_count == MAX_ALTERNATIVES)
      return refuse(reader, too_many);
    int8_t *least = conditions->least[conditions->alternative_count++];
    do {
      if (label_at(reader, reader->labels))
        return refuse(reader, "a required s-channel cannot be a label: write it as in '> a | z >'");
      if (particle_at(reader) == NO_PARTICLE)
        return refuse_token(reader, "a required s-channel particle must stand here");
      int k = 0;
      while (k < conditions->required_count && conditions->required[k] != particle_at(reader))
        k++;
      if (k == MAX_REQUIRED || least[k] == MAX_LEGS)
        return refuse(reader, too_many);
      conditions->required[k] = particle_at(reader);
      conditions->required_count = larger(conditions->required_count, k + 1);
      least[k]++;
      advance(reader);
    } while (is_at_particles(reader));
  } while (accept(reader, "|"));
  return accept(reader, ">") ? SK_OK : refuse_token(reader, "a '>' must stand here");
}

static sk_status read_set(SyntaxReader *reader, const char *expected, ParticleSet *set) {
  if (!is_at_particles(reader))
    return refuse_token(reader, expected);
  for (; is_at_particles(reader) && order_at(reader) < 0; advance(reader)) {
    const Label *label = label_at(reader, reader->labels);
    if (label)
      particle_set_add_all(set, &label->particles);
    else
      particle_set_add(set, particle_at(reader));
  }
  return SK_OK;
}

static sk_status read_excluded(SyntaxReader *reader, ParticleSet *set) {
  return read_set(reader, "the particles to exclude must follow '/'", set);
}

static sk_status read_number(SyntaxReader *reader, int most, int *number) {
  const char *digits = reader->token.text + reader->token.start;
  if (!reader->token.length || strspn(digits, "0123456789") != reader->token.length)
    return refuse(reader, "a whole number that is not negative must stand here");
  const long value = strtol(digits, NULL, 10);
  *number = value < most ? (int)value : most;
  advance(reader);
  return SK_OK;
}

static sk_status read_order(SyntaxReader *reader, Reaction *reaction, int kind) {
  const int most = kind == ORDER_WEIGHTED ? ANY_WEIGHTED : ANY_ORDER;
  const Token name = reader->token;
  if (reader->numbered && reader->syntax->count > 1)
    return refuse(reader, "orders for a whole decay chain, after '@', are not supported");
  advance(reader);
  const bool squared = accept(reader, "^");
  if (squared && !accept(reader, "2"))
    return refuse(reader, "a squared order is written as in QED^2<=2");
  OrderBound *bound = squared ? &reaction->squared[kind] : &reaction->order[kind];
  if (bound->given)
    return syntax_refuse(name, "this coupling order is given twice", reader->error);
  const bool exact = is_at(reader, "==");
  const bool above = is_at(reader, ">");
  if (!exact && !above && !is_at(reader, "=") && !is_at(reader, "<="))
    return refuse(reader, "a coupling order takes =, <=, == or >");
  advance(reader);
  int number = 0;
  TRY(read_number(reader, most, &number));
  *bound = (OrderBound){true, above ? number + 1 : exact ? number : 0, above ? 2 * most : number};
  return SK_OK;
}

/* Returns the model's order that the token names, or -1. A name that is also a particle's counts
 * as an order only if a comparison follows. */
static int order_at(const SyntaxReader *reader) {
  SyntaxReader next = *reader;
  advance(&next);
  if (is_at_particles(reader) && !is_at(&next, "=") && !is_at(&next, "<=") && !is_at(&next, "==") &&
      !is_at(&next, "^"))
    return -1;
  int found = -1;
  for (int order = 0; order < reader->model->order_count; order++) {
    const char *name = reader->model->orders[order].name;
    if (is_at(reader, name) &&
        (found < 0 || !strncmp(name, reader->token.text + reader->token.start, strlen(name))))
      found = order;
  }
  return found;
}

static sk_status refuse_many_orders(const SyntaxReader *reader) {
  char reason[128];
  snprintf(reason, sizeof reason,
           "at most %d coupling orders can be limited, counting those that the model caps",
           MAX_ORDERS);
  return refuse(reader, reason);
}

static sk_status read_options(SyntaxReader *reader, Reaction *reaction) {
  reaction->tracked = orders_always_tracked(reader->model);
  if (reaction->tracked.count > MAX_ORDERS)
    return refuse_many_orders(reader);
  for (;;) {
    const int order = order_at(reader);
    if (order >= 0) {
      const int slot = orders_track(&reaction->tracked, order);
      if (slot < 0)
        return refuse_many_orders(reader);
      TRY(read_order(reader, reaction, slot));
    } else if (is_at(reader, "WEIGHTED")) {
      TRY(read_order(reader, reaction, ORDER_WEIGHTED));
    } else if (accept(reader, "@")) {
      int ignored = 0;
      TRY(read_number(reader, 0, &ignored));
      reader->numbered = true;
    } else if (accept(reader, "/")) {
      TRY(read_excluded(reader, &reaction->excluded));
    } else if (accept(reader, "$$")) {
      TRY(read_set(reader, "the particles to forbid must follow '$$'",
                   &reaction->s_channels.forbidden));
    } else if (accept(reader, "$")) {
      TRY(read_set(reader, "the particles to veto must follow '$'", &reaction->s_channels.vetoed));
    } else {
      return SK_OK;
    }
  }
}

static sk_status read_reaction(SyntaxReader *reader, int owner) {
  Syntax *syntax = reader->syntax;
  if (syntax->count == MAX_STAGES)
    return syntax_refuse_legs(MAX_LEGS + 1, reader->error);
  Reaction *reaction = &syntax->reactions[syntax->count++];
  *reaction = (Reaction){.first = reader->token, .owner = owner};
  TRY(read_particles(reader, reaction));
  reaction->incoming = reaction->count;
  if (!is_at(reader, ">"))
    return refuse_token(reader, "there is no '>' here; write a process like 'g g > t t~'");
  if (owner != NO_REACTION && reaction->incoming != 1)
    return refuse(reader, "a decay has one particle before '>'");
  if (reaction->incoming < 1 || reaction->incoming > 2)
    return refuse(reader, "one or two incoming particles must stand before '>'");
  if (owner != NO_REACTION && reaction->helicities[0])
    return syntax_refuse(
        reaction->first,
        "a polarisation stands where the particle is made, as in 'g g > t{L} t~, t "
        "> b w+'",
        reader->error);
  advance(reader);
  if (is_at_required(reader))
    TRY(read_required(reader, &reaction->s_channels));
  TRY(read_particles(reader, reaction));
  if (reaction->count > MAX_LEGS)
    return syntax_refuse_legs(reaction->count, reader->error);
  if (reaction->count == reaction->incoming)
    return refuse_token(reader, "the outgoing particles must follow '>'");
  return read_options(reader, reaction);
}

static sk_status read_chain(SyntaxReader *reader, int owner) {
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

static sk_status start(SyntaxReader *reader, const char *text) {
  if (strlen(text) > MAX_PROCESS_TEXT)
    return FAIL(reader->error, SK_ERROR_PROCESS, "the process is longer than %d characters",
                MAX_PROCESS_TEXT);
  reader->token = (Token){text, 0, 0};
  advance(reader);
  return SK_OK;
}

static bool has_squared_order(const Reaction *reaction) {
  bool given = false;
  for (int kind = 0; kind < ORDER_KINDS; kind++)
    given |= reaction->squared[kind].given;
  return given;
}

sk_status syntax_read(const Model *model, const char *text, const Labels *labels, Syntax *syntax,
                      sk_error *error) {
  syntax->model = model;
  syntax->count = 0;
  SyntaxReader reader = {.model = model, .labels = labels, .syntax = syntax, .error = error};
  TRY(start(&reader, text));
  TRY(read_chain(&reader, NO_REACTION));
  if (accept(&reader, "@")) { /* after a closing parenthesis */
    int ignored = 0;
    TRY(read_number(&reader, 0, &ignored));
  }
  if (reader.token.length)
    return refuse_token(&reader, "the process should end here");
  for (int number = 0; number < syntax->count && syntax->count > 1; number++)
    if (has_squared_order(&syntax->reactions[number]))
      return syntax_refuse(syntax->reactions[number].first,
                           "a process with decays cannot have squared orders", error);
  return SK_OK;
}

sk_status syntax_check_for_job(const Syntax *syntax, const char *job, bool takes_selections,
                               sk_error *error) {
  for (const Reaction *r = syntax->reactions; r < syntax->reactions + syntax->count; r++) {
    const char *what = has_squared_order(r) ? "squared coupling orders" : NULL;
    for (int k = 0; k < r->count; k++)
      what = r->helicities[k] ? "polarised particles" : what;
    if (s_channels_select_diagrams(&r->s_channels))
      what = "required and forbidden s-channel particles";
    if (!particle_set_is_empty(&r->s_channels.vetoed))
      return FAIL(error, SK_ERROR_PROCESS, "vetoed s-channel particles ($) are not supported in %s",
                  job);
    if (what && !takes_selections)
      return FAIL(error, SK_ERROR_PROCESS, "%s are not supported in %s", what, job);
  }
  return SK_OK;
}

sk_status syntax_define_label(const Model *model, const char *text, Labels *labels,
                              sk_error *error) {
  Label label = {0};
  SyntaxReader reader = {.model = model, .labels = labels, .error = error};
  TRY(start(&reader, text));
  const Token name = reader.token;
  if (strchr(MARKS, text[name.start]) || name.length >= sizeof label.name ||
      particle_at(&reader) != NO_PARTICLE)
    return refuse(&reader, "this cannot be the name of a label");
  memcpy(label.name, text + name.start, name.length);
  advance(&reader);
  accept(&reader, "=");
  TRY(read_set(&reader, "the label's particles must stand here", &label.particles));
  ParticleSet excluded = {0};
  if (accept(&reader, "/"))
    TRY(read_excluded(&reader, &excluded));
  if (reader.token.length)
    return refuse_token(&reader, "the definition should end here");
  particle_set_remove_all(&label.particles, &excluded);
  if (particle_set_is_empty(&label.particles))
    return syntax_refuse(name, "this label has no particle", error);
  return labels_add(labels, &label, error);
}
