/* A recursive-descent parser for the grammar in syntax.h. Its errors point at the faulty token. */
#include "process/syntax.h"

#include "support/error.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define MARKS "><=,/$@()[]{}^|"

#define LABELS_ARE_SUMS                                                                            \
  "multiparticle labels stand for a sum of subprocesses, which only xsec and generate take: "      \
  "name one subprocess"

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
} SyntaxReader;

sk_status syntax_refuse(Token token, const char *reason, sk_error *error) {
  char line[MAX_PROCESS_TEXT + 1] = {0};
  char marks[MAX_PROCESS_TEXT + 2] = {0};
  size_t columns = 0;
  if (token.start >= MAX_PROCESS_TEXT) { /* of a long definition, only a part is shown */
    token.text += token.start - MAX_PROCESS_TEXT / 2;
    token.start = MAX_PROCESS_TEXT / 2;
  }
  for (size_t at = 0; token.text[at] && at < MAX_PROCESS_TEXT; at++) {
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

/* The token may be a particle's name or its PDG code. */
static int particle_at(const SyntaxReader *reader) {
  const Token token = reader->token;
  const char *word = token.text + token.start;
  const int named = model_find_particle(reader->model, word, token.length);
  const size_t sign = *word == '-', digits = strspn(word + sign, "0123456789");
  if (named != NO_PARTICLE || !digits || digits > 9 || sign + digits != token.length)
    return named;
  return model_particle_of_pdg(reader->model, (int)strtol(word, NULL, 10));
}

static const Label *label_at(const SyntaxReader *reader, const Labels *labels) {
  const Token token = reader->token;
  return labels ? labels_find(labels, token.text + token.start, token.length) : NULL;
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
    return refuse(reader, LABELS_ARE_SUMS);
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
  snprintf(reason, sizeof reason, "unknown particle '%.*s' (known:",
           (int)(token.length < MAX_PROCESS_TEXT ? token.length : MAX_PROCESS_TEXT),
           token.text + token.start);
  for (int id = 0; id < reader->model->particle_count; id++)
    list_name(reason, reader->model->particles[id].name);
  for (int k = 0; reader->labels && k < reader->labels->count; k++)
    list_name(reason, reader->labels->at[k].name);
  return refuse_with_list(reader, reason);
}

static int order_at(const SyntaxReader *reader);

/* Reads what stands between braces: L or -, R or +, 0, T, -2 and +2, with or without commas. */
static sk_status read_helicities(SyntaxReader *reader, unsigned *helicities) {
  Token *token = &reader->token;
  const char *c = token->text + token->start + 1;
  for (; *c && strchr("LlRrTt012+-, ", *c); c++) {
    if (*c == '1' || *c == '2' || (strchr("+-", *c) && (c[1] == '1' || c[1] == '2'))) {
      const int sign = *c == '-' ? -1 : 1;
      c += strchr("+-", *c) != NULL;
      *helicities |= helicity_bit(sign * (*c - '0'));
      continue;
    }
    *helicities |= strchr("LlTt-", *c) ? HELICITY_MINUS : 0;
    *helicities |= strchr("RrTt+", *c) ? HELICITY_PLUS : 0;
    *helicities |= *c == '0' ? HELICITY_ZERO : 0;
  }
  token->length = (size_t)(c - token->text) - token->start + (*c != '\0');
  if (*c != '}' || !*helicities)
    return refuse(reader, "a polarisation is L, R, 0 or T in braces, as in t{L} or w+{0}");
  advance(reader);
  return SK_OK;
}

/* Passes the digit of a repeat such as "2j", and returns it. Returns 1 for any other token. */
static int accept_repeat(SyntaxReader *reader) {
  const char digit = reader->token.text[reader->token.start];
  if (reader->token.length < 2 || digit < '1' || digit > '9' || is_at_particles(reader))
    return 1;
  SyntaxReader rest = *reader;
  rest.token.start++;
  rest.token.length--;
  const char next = rest.token.text[rest.token.start];
  if (!isalpha((unsigned char)next) || !is_at_particles(&rest))
    return 1;
  *reader = rest;
  return digit - '0';
}

static sk_status read_particles(SyntaxReader *reader, Reaction *reaction) {
  for (;;) {
    int copies = accept_repeat(reader);
    if (!is_at_particles(reader) || order_at(reader) >= 0)
      return SK_OK;
    const Label *label = label_at(reader, reader->labels);
    const int particle = particle_at(reader);
    unsigned helicities = 0;
    advance(reader);
    if (is_at(reader, "{"))
      TRY(read_helicities(reader, &helicities));
    for (; copies; copies--) {
      const int place = smaller(reaction->count++, MAX_LEGS - 1); /* more are refused anyway */
      reaction->particle[place] = particle;
      reaction->label[place] = label;
      reaction->helicities[place] = helicities;
    }
  }
}

/* Whether the particles that follow are required s-channels, and not the outgoing ones. */
static bool is_at_required(const SyntaxReader *reader) {
  SyntaxReader next = *reader;
  while (is_at_particles(&next))
    advance(&next);
  return is_at(&next, ">") || is_at(&next, "|");
}

static sk_status refuse_required(const SyntaxReader *reader) {
  char too_many[100];
  snprintf(too_many, sizeof too_many,
           "at most %d different s-channel particles can be required, in %d alternatives",
           MAX_REQUIRED, MAX_ALTERNATIVES);
  return refuse(reader, too_many);
}

/* Adds each of the particles to one alternative. */
static sk_status require(const SyntaxReader *reader, const ParticleSet *particles, int alternative,
                         SChannels *conditions) {
  for (int id = -1; particle_set_next(particles, &id);) {
    int k = 0;
    while (k < conditions->required_count && conditions->required[k] != id)
      k++;
    if (k == MAX_REQUIRED || conditions->least[alternative][k] == MAX_LEGS)
      return refuse_required(reader);
    conditions->required[k] = id;
    conditions->required_count = larger(conditions->required_count, k + 1);
    conditions->least[alternative][k]++;
  }
  return SK_OK;
}

/* Adds the token to the alternatives from `first` on. As in MadGraph, a plain label requires all of
 * its particles, and one with "|" multiplies the alternatives: "> v h >" with "v = a | z" is
 * "> a h | z h >". */
static sk_status require_token(const SyntaxReader *reader, int first, SChannels *conditions) {
  const Label *label = label_at(reader, reader->labels);
  const ParticleSet all = label ? label->particles : particle_set_of(particle_at(reader));
  const int parts = label ? label->alternative_count : 0;
  const int count = conditions->alternative_count - first;
  if (first + count * parts > MAX_ALTERNATIVES)
    return refuse_required(reader);
  conditions->alternative_count = first + count * larger(parts, 1);
  for (int k = conditions->alternative_count - first - 1; k >= 0; k--) {
    memmove(conditions->least[first + k], conditions->least[first + k % count],
            sizeof *conditions->least);
    TRY(require(reader, parts ? &label->alternatives[k / count] : &all, first + k, conditions));
  }
  return SK_OK;
}

static sk_status read_required(SyntaxReader *reader, SChannels *conditions) {
  do {
    if (conditions->alternative_count == MAX_ALTERNATIVES)
      return refuse_required(reader);
    if (!is_at_particles(reader))
      return refuse_token(reader, "a required s-channel particle must stand here");
    for (const int first = conditions->alternative_count++; is_at_particles(reader);
         advance(reader))
      TRY(require_token(reader, first, conditions));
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

static sk_status read_process_number(SyntaxReader *reader) {
  const Token digits = reader->token;
  TRY(read_number(reader, INT_MAX, &reader->syntax->number));
  if (reader->syntax->number == INT_MAX)
    return syntax_refuse(digits, "this process number is too large", reader->error);
  return SK_OK;
}

static sk_status read_order(SyntaxReader *reader, Reaction *reaction, int kind) {
  const int most = kind == ORDER_WEIGHTED ? ANY_WEIGHTED : ANY_ORDER;
  const Token name = reader->token;
  if (reader->syntax->number != NO_NUMBER && reader->syntax->count > 1)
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
      TRY(read_process_number(reader));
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
  reaction->tracked = orders_always_tracked(reader->model);
  if (reaction->tracked.count > MAX_ORDERS)
    return refuse_many_orders(reader);
  return read_options(reader, reaction);
}

static sk_status read_chain(SyntaxReader *reader, int owner) {
  const int number = reader->syntax->count;
  TRY(read_reaction(reader, owner));
  while (accept(reader, ",")) {
    const bool nested = accept(reader, "(");
    const int decay = reader->syntax->count;
    TRY((nested ? read_chain : read_reaction)(reader, number));
    if (nested && !accept(reader, ")"))
      return refuse_token(reader, "a ')' must stand here");
    /* MadGraph drops the parentheses around a single decay, so options may follow them. */
    if (nested && reader->syntax->count == decay + 1)
      TRY(read_options(reader, &reader->syntax->reactions[decay]));
  }
  return SK_OK;
}

static void start(SyntaxReader *reader, const char *text) {
  reader->token = (Token){text, 0, 0};
  advance(reader);
}

sk_status syntax_read(const Model *model, const char *text, const Labels *labels, Syntax *syntax,
                      sk_error *error) {
  syntax->model = model;
  syntax->count = 0;
  syntax->number = NO_NUMBER;
  SyntaxReader reader = {.model = model, .labels = labels, .syntax = syntax, .error = error};
  if (strlen(text) > MAX_PROCESS_TEXT)
    return FAIL(error, SK_ERROR_PROCESS, "the process is longer than %d characters",
                MAX_PROCESS_TEXT);
  start(&reader, text);
  TRY(read_chain(&reader, NO_REACTION));
  if (accept(&reader, "@")) /* after a closing parenthesis */
    TRY(read_process_number(&reader));
  if (reader.token.length)
    return refuse_token(&reader, "the process should end here");
  for (int number = 0; number < syntax->count && syntax->count > 1; number++)
    if (reaction_has_squared_orders(&syntax->reactions[number]))
      return syntax_refuse(syntax->reactions[number].first,
                           "a process with decays cannot have squared orders", error);
  return SK_OK;
}

sk_status syntax_remove_labels(Syntax *syntax, sk_error *error) {
  for (Reaction *r = syntax->reactions; r < syntax->reactions + syntax->count; r++)
    for (int k = 0; k < r->count; k++) {
      if (!r->label[k])
        continue;
      const ParticleSet choices = r->label[k]->particles;
      const ParticleSet first = particle_set_of(particle_set_first(&choices));
      if (!particle_set_equal(&choices, &first)) {
        SyntaxReader reader = {.token = r->first, .error = error};
        while (reader.token.length && !is_at(&reader, r->label[k]->name))
          advance(&reader);
        return refuse(&reader, LABELS_ARE_SUMS);
      }
      r->particle[k] = particle_set_first(&choices);
      r->label[k] = NULL;
    }
  return SK_OK;
}

/* ---- Definitions */

/* A name goes into event files, so it must be plain ASCII without a mark of commands. */
static bool is_at_free_name(const SyntaxReader *reader) {
  const Token name = reader->token;
  for (size_t k = name.start; k < name.start + name.length; k++)
    if (name.text[k] <= ' ' || name.text[k] > '~' || strchr(MARKS "#;\\", name.text[k]))
      return false;
  return name.length && name.length < LABEL_NAME_BYTES && particle_at(reader) == NO_PARTICLE;
}

/* Counts the parts beyond the limit too. They matter only among required s-channels, which then
 * refuse the label. */
static void add_alternative(Label *label, const ParticleSet *part) {
  if (label->alternative_count < MAX_ALTERNATIVES)
    label->alternatives[label->alternative_count] = *part;
  label->alternative_count++;
  particle_set_add_all(&label->particles, part);
}

/* Reads the words up to the next "|". A label with parts of its own multiplies them out. */
static sk_status read_label_part(SyntaxReader *reader, Label *label) {
  if (!is_at_particles(reader))
    return refuse_token(reader, "the label's particles must stand here");
  Label product = {.alternative_count = 1};
  for (; is_at_particles(reader); advance(reader)) {
    const Label *inner = label_at(reader, reader->labels);
    const ParticleSet all = inner ? inner->particles : particle_set_of(particle_at(reader));
    const int parts = inner ? inner->alternative_count : 0, count = product.alternative_count;
    particle_set_add_all(&label->particles, &all);
    product.alternative_count = smaller(count * larger(parts, 1), MAX_ALTERNATIVES + 1);
    for (int k = smaller(product.alternative_count, MAX_ALTERNATIVES) - 1; k >= 0; k--) {
      product.alternatives[k] = product.alternatives[k % count];
      particle_set_add_all(&product.alternatives[k],
                           parts ? &inner->alternatives[k / count] : &all);
    }
  }
  for (int k = 0; k < product.alternative_count; k++)
    add_alternative(label, &product.alternatives[smaller(k, MAX_ALTERNATIVES - 1)]);
  return SK_OK;
}

static void remove_from_label(Label *label, const ParticleSet *removed) {
  particle_set_remove_all(&label->particles, removed);
  if (label->alternative_count > MAX_ALTERNATIVES)
    return;
  int kept = 0;
  for (int k = 0; k < label->alternative_count; k++) {
    label->alternatives[kept] = label->alternatives[k];
    particle_set_remove_all(&label->alternatives[kept], removed);
    kept += !particle_set_is_empty(&label->alternatives[kept]);
  }
  label->alternative_count = kept > 1 ? kept : 0;
}

sk_status syntax_define_label(const Model *model, const char *text, Labels *labels,
                              sk_error *error) {
  Label label = {0};
  SyntaxReader reader = {.model = model, .labels = labels, .error = error};
  start(&reader, text);
  const Token name = reader.token;
  if (!is_at_free_name(&reader))
    return refuse(&reader, "this cannot be the name of a label");
  memcpy(label.name, text + name.start, name.length);
  advance(&reader);
  accept(&reader, "=");
  do
    TRY(read_label_part(&reader, &label));
  while (accept(&reader, "|"));
  ParticleSet excluded = {0};
  if (accept(&reader, "/"))
    TRY(read_excluded(&reader, &excluded));
  if (reader.token.length)
    return refuse_token(&reader, "the definition should end here");
  remove_from_label(&label, &excluded);
  if (particle_set_is_empty(&label.particles))
    return syntax_refuse(name, "this label has no particle", error);
  return labels_add(labels, &label, error);
}
