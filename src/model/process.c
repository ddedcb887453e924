#include "model/process.h"

#include "model/particles.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_TEXT = 400 };

static const char blanks[] = " \t\r\n";

typedef struct {
  const char *text;
  size_t start, length;
} Token;

/* Repeats the string with carets under the token. */
static sk_status refuse(Token token, const char *reason, sk_error *error) {
  char line[MAX_TEXT + 1] = {0};
  char marks[MAX_TEXT + 2] = {0};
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

static Token next_token(Token previous) {
  Token token = {previous.text, previous.start + previous.length, 0};
  token.start += strspn(token.text + token.start, blanks);
  const char *rest = token.text + token.start;
  token.length = strcspn(rest, " \t\r\n>,/$@[(");
  if (!token.length && *rest)
    token.length = 1;
  return token;
}

static bool token_is(Token token, const char *word) {
  return strlen(word) == token.length && !strncasecmp(token.text + token.start, word, token.length);
}

/* The name of the MadGraph syntax that the token starts, or NULL. */
static const char *unsupported_syntax(Token token) {
  static const struct {
    char mark;
    const char *name;
  } marks[] = {{',', "decay chains"},       {'(', "decay chains"},
               {'/', "excluded particles"}, {'$', "excluded s-channel particles"},
               {'@', "process numbers"},    {'[', "loop corrections"},
               {'=', "coupling orders"},    {'{', "polarised particles"}};
  static const char *const labels[] = {"p", "p~", "j", "l+", "l-", "vl", "vl~", "all"};
  for (size_t k = 0; k < sizeof marks / sizeof *marks; k++)
    if (memchr(token.text + token.start, marks[k].mark, token.length))
      return marks[k].name;
  for (size_t k = 0; k < sizeof labels / sizeof *labels; k++)
    if (token_is(token, labels[k]))
      return "multiparticle labels";
  return token_is(token, "qed") || token_is(token, "qcd") ? "coupling orders" : NULL;
}

static sk_status refuse_word(Token token, sk_error *error) {
  char reason[2 * MAX_TEXT];
  const char *syntax = unsupported_syntax(token);
  if (syntax) {
    snprintf(reason, sizeof reason, "%s are not supported", syntax);
    return refuse(token, reason, error);
  }
  size_t used =
      (size_t)snprintf(reason, sizeof reason, "unknown particle '%.*s' (known:", (int)token.length,
                       token.text + token.start);
  for (int id = 0; id < PARTICLE_COUNT; id++)
    used += (size_t)snprintf(reason + used, sizeof reason - used, " %s%s", particles[id].name,
                             id + 1 < PARTICLE_COUNT ? "" : ")");
  return refuse(token, reason, error);
}

static sk_status read_legs(const char *text, Process *process, sk_error *error) {
  int legs = 0;
  Token token = next_token((Token){text, 0, 0});
  for (; token.length; token = next_token(token)) {
    if (token_is(token, ">")) {
      if (process->incoming)
        return refuse(token, "a second '>' (required s-channel particles) is not supported", error);
      if (legs < 1 || legs > 2)
        return refuse(token, "one or two incoming particles must stand before '>'", error);
      process->incoming = legs;
      continue;
    }
    int id = 0;
    while (id < PARTICLE_COUNT && !token_is(token, particles[id].name))
      id++;
    if (id == PARTICLE_COUNT)
      return refuse_word(token, error);
    if (legs < MAX_LEGS)
      process->particle[legs] = id;
    legs++;
  }
  if (!process->incoming)
    return refuse(token, "the process has no '>'; write it like 'g g > t t~'", error);
  if (legs - process->incoming < 2)
    return refuse(token, "at least two outgoing particles must follow '>'", error);
  if (legs > MAX_LEGS)
    return FAIL(error, SK_ERROR_LIMIT, "the process has %d particles, and the limit is %d", legs,
                MAX_LEGS);
  process->legs = legs;
  return SK_OK;
}

static sk_status check_conservation(const Process *process, sk_error *error) {
  static const char *const names[] = {[FAMILY_NONE] = "electric charge",
                                      [FAMILY_QUARK] = "baryon number",
                                      [FAMILY_ELECTRON] = "electron number",
                                      [FAMILY_MUON] = "muon number",
                                      [FAMILY_TAU] = "tau number"};
  int balance[sizeof names / sizeof *names] = {0};
  for (int leg = 0; leg < process->legs; leg++) {
    const Particle *particle = &particles[process->particle[leg]];
    const int direction = leg < process->incoming ? 1 : -1;
    balance[FAMILY_NONE] += direction * particle->charge;
    if (particle->family != FAMILY_NONE)
      balance[particle->family] += particle->spin == SPIN_COLUMN ? direction : -direction;
  }
  for (size_t k = 0; k < sizeof names / sizeof *names; k++)
    if (balance[k])
      return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: it does not conserve %s",
                  process->text, names[k]);
  return SK_OK;
}

sk_status process_parse(const char *text, Process *process, sk_error *error) {
  *process = (Process){0};
  if (strlen(text) > MAX_TEXT)
    return FAIL(error, SK_ERROR_PROCESS, "the process is longer than %d characters", MAX_TEXT);
  TRY(read_legs(text, process, error));
  size_t used = 0;
  for (int leg = 0; leg < process->legs; leg++) {
    const char *before = leg == process->incoming ? " > " : " ";
    used += (size_t)snprintf(process->text + used, sizeof process->text - used, "%s%s",
                             leg ? before : "", process_leg_name(process, leg));
  }
  return check_conservation(process, error);
}

const char *process_leg_name(const Process *process, int leg) {
  return particles[process->particle[leg]].name;
}

long double process_leg_mass(const Process *process, const Parameters *parameters, int leg) {
  const ParameterId mass = particles[process->particle[leg]].mass;
  return mass == PARAMETER_NONE ? 0 : parameters->value[mass];
}
