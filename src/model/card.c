#include "model/card.h"

#include "model/card_extras.h"
#include "support/bits.h"
#include "support/error.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LENGTH(array) (int)(sizeof(array) / sizeof(array)[0])

/* MadGraph prints seven digits, both of the inputs and of what follows from them. */
static const double same_within = 2e-6;

typedef struct {
  CardBlock block;
  int key;
} Place;

static const Place places[PARAMETER_INPUTS] = {
    [PARAMETER_AEWM1] = {BLOCK_SMINPUTS, 1}, [PARAMETER_GF] = {BLOCK_SMINPUTS, 2},
    [PARAMETER_AS] = {BLOCK_SMINPUTS, 3},    [PARAMETER_MZ] = {BLOCK_MASS, 23},
    [PARAMETER_MH] = {BLOCK_MASS, 25},       [PARAMETER_MT] = {BLOCK_MASS, 6},
    [PARAMETER_MB] = {BLOCK_MASS, 5},        [PARAMETER_MC] = {BLOCK_MASS, 4},
    [PARAMETER_MTA] = {BLOCK_MASS, 15},      [PARAMETER_MM] = {BLOCK_MASS, 13},
    [PARAMETER_ME] = {BLOCK_MASS, 11},       [PARAMETER_YMT] = {BLOCK_YUKAWA, 6},
    [PARAMETER_YMB] = {BLOCK_YUKAWA, 5},     [PARAMETER_YMC] = {BLOCK_YUKAWA, 4},
    [PARAMETER_YMTAU] = {BLOCK_YUKAWA, 15},  [PARAMETER_YMM] = {BLOCK_YUKAWA, 13},
    [PARAMETER_YME] = {BLOCK_YUKAWA, 11},    [PARAMETER_WT] = {BLOCK_DECAY, 6},
    [PARAMETER_WZ] = {BLOCK_DECAY, 23},      [PARAMETER_WW] = {BLOCK_DECAY, 24},
    [PARAMETER_WH] = {BLOCK_DECAY, 25},      [PARAMETER_WTAU] = {BLOCK_DECAY, 15}};

static const char *const particle_names[CARD_KEYS] = {
    [1] = "d",   [2] = "u",   [3] = "s",    [4] = "c",   [5] = "b",    [6] = "t",
    [11] = "e-", [12] = "ve", [13] = "mu-", [14] = "vm", [15] = "ta-", [16] = "vt",
    [21] = "g",  [22] = "a",  [23] = "z",   [24] = "w+", [25] = "h"};

enum { KEY_W = 24 };

static const CardEntry *entry_at(const CardEntries *entries, Place place) {
  return &entries->at[place.block][place.key];
}

/* Whether an entry is there and says something other than `value`. */
static bool contradicts(const CardEntry *entry, double value) {
  return entry->kind != ENTRY_MISSING &&
         (entry->kind != ENTRY_NUMBER || fabs(entry->value - value) > same_within * value);
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...) {
  const size_t length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, size - length, format, arguments);
  va_end(arguments);
}

__attribute__((format(printf, 3, 4))) static void warn(Card *card, long long line,
                                                       const char *format, ...) {
  if (card->warning_count == CARD_WARNINGS)
    return;
  char *text = card->warnings[card->warning_count++];
  const size_t size = sizeof card->warnings[0];
  if (card->warning_count == CARD_WARNINGS) {
    append(text, size, "%s: further warnings are left out", card->name);
    return;
  }
  if (line)
    append(text, size, "%s, line %lld: ", card->name, line);
  else
    append(text, size, "%s: ", card->name);
  const size_t length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, size - length, format, arguments);
  va_end(arguments);
}

/* ---- Inputs */

/* Why a missing input is zero, or NULL if it is unknown. */
static const char *reason_for_zero(const Card *card, const CardEntries *entries, ParameterId id) {
  if (id == PARAMETER_MC || id == PARAMETER_MM || id == PARAMETER_ME || id == PARAMETER_WTAU)
    return "as MadGraph's default model fixes it";
  if (places[id].block != BLOCK_YUKAWA ||
      contradicts(&entries->at[BLOCK_MGYUKAWA][places[id].key], 0))
    return NULL;
  for (int mass = 0; mass < id; mass++)
    if (places[mass].block == BLOCK_MASS && places[mass].key == places[id].key &&
        card->parameters.value[mass] == 0)
      return "like the particle's mass";
  return NULL;
}

static void read_input(Card *card, const CardEntries *entries, ParameterId id) {
  const Place place = places[id];
  const CardEntry *entry = entry_at(entries, place);
  const bool may_vanish = parameter_may_vanish(id);
  if (entry->kind == ENTRY_NUMBER && (entry->value > 0 || (entry->value == 0 && may_vanish))) {
    card->parameters.value[id] = entry->value;
    return;
  }
  card->parameters.value[id] = NAN;
  card->notes[id].line = entry->line;
  char *note = card->notes[id].text;
  const size_t size = CARD_NOTE_BYTES;
  append(note, size, "%s (%s %d) ", parameter_name(id), card_block_title(place.block), place.key);
  switch (entry->kind) {
  case ENTRY_MISSING: {
    const char *reason = reason_for_zero(card, entries, id);
    append(note, size, "is missing");
    if (reason) {
      card->parameters.value[id] = 0;
      append(note, size, ", so it is 0 %s", reason);
    } else if (place.block == BLOCK_YUKAWA && entries->at[BLOCK_MGYUKAWA][place.key].line) {
      append(note, size, ", and MadGraph 4's Block MGYUKAWA is not used");
    }
    return;
  }
  case ENTRY_AUTO:
    append(note, size, "is Auto, which sigmakin does not compute");
    return;
  case ENTRY_NUMBER:
    append(note, size, "is %s, but must be %s", entry->text,
           may_vanish ? "positive or 0" : "positive");
    break;
  case ENTRY_UNREADABLE:
    append(note, size, "is '%s', not a number like 172.5 or 1.725e+02", entry->text);
    break;
  case ENTRY_CONFLICT:
    append(note, size, "is %s, but line %lld gives another value", entry->text,
           entry->conflict_line);
    break;
  }
  warn(card, entry->line, "%s", note);
}

/* ---- Lines that are not inputs, and so have no effect */

static void check_dependent_masses(Card *card, const CardEntries *entries) {
  static const struct {
    Place place;
    ParameterId id;
    const char *source;
  } repeats[] = {{{BLOCK_MASS, KEY_W}, PARAMETER_MW, "aEWM1, Gf and MZ"},
                 {{BLOCK_SMINPUTS, 4}, PARAMETER_MZ, "Block MASS 23"},
                 {{BLOCK_SMINPUTS, 6}, PARAMETER_MT, "Block MASS 6"},
                 {{BLOCK_SMINPUTS, 7}, PARAMETER_MTA, "Block MASS 15"}};
  for (int k = 0; k < LENGTH(repeats); k++) {
    const Place place = repeats[k].place;
    const CardEntry *entry = entry_at(entries, place);
    const double value = (double)card->parameters.value[repeats[k].id];
    if (!isnan(value) && contradicts(entry, value))
      warn(card, entry->line, "%s %d (%s) is ignored: %s = %.10g comes from %s",
           card_block_title(place.block), place.key, entry->text, parameter_name(repeats[k].id),
           value, repeats[k].source);
  }
}

static bool is_input(Place place) {
  for (int id = 0; id < PARAMETER_INPUTS; id++)
    if (places[id].block == place.block && places[id].key == place.key)
      return true;
  return false;
}

static void check_fixed_zeros(Card *card, const CardEntries *entries, CardBlock block,
                              const char *quantity) {
  for (int key = 0; key < CARD_KEYS; key++) {
    const CardEntry *entry = &entries->at[block][key];
    if (particle_names[key] && key != KEY_W && !is_input((Place){block, key}) &&
        contradicts(entry, 0))
      warn(card, entry->line, "%s %d (%s) is ignored: the model gives %s no %s",
           card_block_title(block), key, entry->text, particle_names[key], quantity);
  }
}

static void interpret(Card *card, const CardEntries *entries) {
  for (ParameterId id = 0; id < PARAMETER_INPUTS; id++)
    read_input(card, entries, id);
  parameters_derive(&card->parameters);
  if (!(parameters_unknown(&card->parameters) & parameter_inputs(PARAMETER_MW)) &&
      isnan(card->parameters.value[PARAMETER_SW]))
    warn(card, 0, "aEWM1, Gf and MZ give no usable W mass");
  check_dependent_masses(card, entries);
  card_extras_find(entries, card);
  check_fixed_zeros(card, entries, BLOCK_MASS, "mass");
  check_fixed_zeros(card, entries, BLOCK_YUKAWA, "Yukawa coupling");
  check_fixed_zeros(card, entries, BLOCK_DECAY, "width");
}

static sk_status read_file(CardSource source, Card *card, sk_error *error) {
  const char *path = source.path;
  CardEntries entries = {0};
  CardLines lines;
  TRY(card_lines_open(&lines, source, error));
  const sk_status status = card_entries_read(&lines, &entries, error);
  card_lines_close(&lines);
  TRY(status);
  *card = (Card){0};
  const size_t length = strlen(path), room = sizeof card->name - sizeof "...";
  append(card->name, sizeof card->name, "%s%s", length > room ? "..." : "",
         length > room ? path + length - room : path);
  interpret(card, &entries);
  return SK_OK;
}

sk_status card_read(const char *path, Card *card, sk_error *error) {
  return card_read_source((CardSource){.path = path}, card, error);
}

sk_status card_read_source(CardSource source, Card *card, sk_error *error) {
  /* The application's locale may write 172,5, or have another capital for i. */
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  locale_t previous = uselocale(plain);
  const sk_status status = read_file(source, card, error);
  uselocale(previous);
  freelocale(plain);
  return status;
}

static void print_entry(Text *text, Place place, double value, const char *name, const char *note) {
  if (isnan(value))
    return;
  text_add(text, "%-5s %2d ", place.block == BLOCK_DECAY ? "DECAY" : "", place.key);
  text_add_exact(text, value);
  text_add(text, " # %s%s\n", name, note);
}

/* MadGraph's tools look up the mass and the width of every particle. */
static void print_dependent_entries(Text *text, const Parameters *parameters, CardBlock block) {
  for (int key = 0; key < CARD_KEYS; key++) {
    const Place place = {block, key};
    if (block == BLOCK_MASS && key == KEY_W)
      print_entry(text, place, (double)parameters->value[PARAMETER_MW], "MW", ", derived");
    else if (particle_names[key] && !is_input(place))
      print_entry(text, place, 0, particle_names[key], ", fixed");
  }
}

void card_print(Text *text, const Parameters *parameters) {
  for (CardBlock block = BLOCK_SMINPUTS; block <= BLOCK_DECAY; block++) {
    if (block != BLOCK_DECAY)
      text_add(text, "%s\n", card_block_title(block));
    for (ParameterId id = 0; id < PARAMETER_INPUTS; id++)
      if (places[id].block == block)
        print_entry(text, places[id], (double)parameters->value[id], parameter_name(id), "");
    if (block == BLOCK_MASS || block == BLOCK_DECAY)
      print_dependent_entries(text, parameters, block);
  }
}

const char *card_warning(const Card *card, int index) {
  return index >= 0 && index < card->warning_count ? card->warnings[index] : NULL;
}

sk_status card_require(const Card *card, const Parameters *parameters, uint64_t needed,
                       const char *process, sk_error *error) {
  uint32_t wanted = 0;
  ParameterId first = PARAMETER_NONE;
  for (ParameterId id = PARAMETER_COUNT - 1; id >= 0; id--)
    if (needed >> id & 1 && isnan(parameters->value[id])) {
      wanted |= parameter_inputs(id) & parameters_unknown(parameters);
      first = id;
    }
  if (first == PARAMETER_NONE)
    return SK_OK;
  if (!wanted)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s: '%s' needs %s, for which the inputs give no usable value", card->name, process,
                parameter_name(first));
  char reasons[sizeof error->message] = "";
  for (ParameterId id = 0; id < PARAMETER_INPUTS; id++)
    if (has_bit(wanted, id)) {
      append(reasons, sizeof reasons, "%s", *reasons ? "; " : "");
      if (card->notes[id].line)
        append(reasons, sizeof reasons, "on line %lld, ", card->notes[id].line);
      append(reasons, sizeof reasons, "%s", card->notes[id].text);
    }
  return FAIL(error, SK_ERROR_ARGUMENT, "'%s' needs %s that %s does not give: %s", process,
              bit_count(wanted) > 1 ? "values" : "a value", card->name, reasons);
}
