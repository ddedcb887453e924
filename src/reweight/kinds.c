#include "reweight/kinds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MadGraph prints seven digits of a card's masses. */
static const double same_mass_within = 2e-6;
/* Generators add or drop masses below this, in GeV, without changing their matrix elements. */
static const double light_mass = 10;

/* No padding. */
typedef struct {
  Flavours flavours;
  int process;
  unsigned massless; /* a bit for each leg that lacks the mass which the card gives it */
} KindKey;

static bool is_zero_in_all_cards(const Theories *theories, ParameterId id) {
  bool zero = true;
  for (int card = 0; card < theories->card_count && id != PARAMETER_NONE; card++)
    zero &= theories->cards[card].parameters.value[id] == 0;
  return zero;
}

Kinds kinds_create(RatioTask *task) {
  const Theories *theories = &task->theories;
  Twins twins = {true, true};
  for (int id = 0; id < theories->model->particle_count; id++) {
    const Particle *particle = &theories->model->particles[id];
    if (particle->counterpart != id && !(is_zero_in_all_cards(theories, particle->mass) &&
                                         is_zero_in_all_cards(theories, particle->yukawa_mass)))
      *(particle->colours > 1 ? &twins.quarks : &twins.leptons) = false;
  }
  return (Kinds){.task = task, .arena = theories->arena, .twins = twins};
}

static double card_mass(const Card *card, int particle) {
  return particle_mass(particle, &card->parameters);
}

static sk_status refuse_mass(const Card *card, int particle, double old, sk_error *error) {
  const Model *model = card->parameters.model;
  const Parameter *mass = &model->parameters[model->particles[particle].mass];
  char inputs[200], cause[sizeof inputs + 16] = "";
  model_spell_parameters(model, &mass->inputs, "or", inputs, sizeof inputs);
  if (mass->formula)
    snprintf(cause, sizeof cause, " (through %s)", inputs);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s changes %s%s, the mass of the external particle %s, from %.9g to %.9g GeV, which "
              "no weight can do",
              card->name, mass->name, cause, model->particles[particle].name, old,
              card_mass(card, particle));
}

static sk_status check_card_masses(const Theories *theories, int particle, sk_error *error) {
  const Particle *external = &theories->model->particles[particle];
  for (const Card *card = theories->cards; card < theories->cards + theories->card_count; card++) {
    TRY(card_require(card, &card->parameters, parameter_set_of(external->mass), external->name, error));
    const double old = card_mass(&theories->cards[OLD_CARD], particle);
    if (fabs(card_mass(card, particle) - old) > same_mass_within * old)
      return refuse_mass(card, particle, old, error);
  }
  return SK_OK;
}

static int find_subprocess(Kinds *kinds, const char *text, const char *name, const ParameterSet *massless) {
  struct {
    ParameterSet massless;
    char text[PROCESS_TEXT_BYTES];
  } key = {.massless = *massless};
  snprintf(key.text, sizeof key.text, "%s", text);
  const int number = table_intern(kinds->arena, &kinds->subprocess_keys, &key, sizeof key);
  if (number < kinds->subprocesses.count)
    return number;
  PUSH(kinds->arena, kinds->subprocesses, (ReweightedProcess){.queue = {NO_ENTRY, NO_ENTRY}});
  ReweightedProcess *subprocess = &kinds->subprocesses.at[number];
  sk_error cause;
  if (amplitude_create(&kinds->task->theories, text, name, massless, &subprocess->amplitude,
                       &cause))
    subprocess->obstacle = arena_copy(kinds->arena, &cause, sizeof cause);
  return number;
}

static sk_status refuse_flavours(const Model *model, const Flavours *flavours, sk_error *error) {
  char text[PROCESS_TEXT_BYTES] = "";
  for (int leg = 0; leg < flavours->legs; leg++)
    sprintf(strchr(text, '\0'), "%s %s", leg == flavours->incoming ? " >" : "",
            model->particles[flavours->particle[leg]].name);
  return FAIL(error, SK_ERROR_PROCESS,
              "'%s' is none of the processes that are named for the file; if it was decayed "
              "afterwards, as by MadSpin, give the whole chain with --process",
              text + 1);
}

static sk_status create_kind(Kinds *kinds, const KindKey *key, Kind *kind, sk_error *error) {
  const Theories *theories = &kinds->task->theories;
  const Model *model = theories->model;
  const Flavours *flavours = &key->flavours;
  ParameterSet massless = {0};
  for (int leg = 0; leg < flavours->legs; leg++)
    if (has_bit(key->massless, leg))
      parameter_set_add(&massless, model->particles[flavours->particle[leg]].mass);
  for (int leg = 0; leg < flavours->legs; leg++) {
    const int particle = flavours->particle[leg];
    TRY(check_card_masses(theories, particle, error));
    kind->mass[leg] =
        parameter_set_has(&massless, model->particles[particle].mass) ? 0 : card_mass(&theories->cards[OLD_CARD], particle);
  }
  Ways ways;
  TRY(ways_find(kinds->arena, model, &kinds->task->banner, flavours, key->process, &ways, error));
  const sk_error *obstacle = NULL;
  for (int k = 0; k < ways.count; k++) {
    const SpeltWay spelt = way_spell(model, &ways.at[k], flavours, kinds->twins);
    const SpeltWay literal = way_spell(model, &ways.at[k], flavours, (Twins){0});
    Term term = {ways.at[k],
                 .subprocess = find_subprocess(kinds, spelt.text, literal.text, &massless)};
    memcpy(term.leg, spelt.leg, sizeof term.leg);
    obstacle = kinds->subprocesses.at[term.subprocess].obstacle;
    if (!obstacle)
      PUSH(kinds->arena, kind->terms, term);
  }
  if (kind->terms.count)
    return SK_OK;
  return obstacle ? FAIL(error, SK_ERROR_PROCESS, "%s", obstacle->message)
                  : refuse_flavours(model, flavours, error);
}

static sk_status check_event_masses(Kinds *kinds, const Legs *legs, Kind *kind, sk_error *error) {
  const Model *model = kinds->task->theories.model;
  const Particle *particles = model->particles;
  bool warned = kind->warned_of_masses;
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const int particle = legs->flavours.particle[leg];
    const char *name = particles[particle].name;
    const double own = legs->mass[leg], used = kind->mass[leg];
    const double listed = card_mass(&kinds->task->theories.cards[OLD_CARD], particle);
    const bool moves = fabs(own - used) > 1e-4 * used + 1e-7 * legs->momentum[leg][0];
    if (moves && fmax(own, listed) >= light_mass)
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "its %s has a mass of %.7g GeV, but the old card gives %.7g GeV", name, own,
                  listed);
    if (kind->warned_of_masses || (!moves && used == listed))
      continue;
    warned = true;
    const int positive = model_particle_of_pdg(model, abs(particles[particle].pdg));
    if (used != listed)
      listener_warn(kinds->task->listener,
                    "%s is massless in some events, which are reweighted with %s = 0",
                    particles[positive].name, parameter_name(model, particles[particle].mass));
    else
      listener_warn(kinds->task->listener,
                    "%s has another mass in some events than the old card's %.7g GeV; their matrix "
                    "elements are those of momenta with the card's",
                    particles[positive].name, listed);
  }
  kind->warned_of_masses = warned;
  return SK_OK;
}

sk_status kinds_find(Kinds *kinds, const Legs *legs, int process, const Kind **kind,
                     sk_error *error) {
  KindKey key = {legs->flavours, kinds->task->banner.lines.count ? process : 0, 0};
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const int particle = legs->flavours.particle[leg];
    const double mass = card_mass(&kinds->task->theories.cards[OLD_CARD], particle);
    if (spin_is_fermion(kinds->task->theories.model->particles[particle].spin) && mass < light_mass &&
        legs->mass[leg] < mass / 100)
      key.massless |= 1U << leg;
  }
  const int number = table_intern(kinds->arena, &kinds->kind_keys, &key, sizeof key);
  if (number == kinds->known.count) {
    Kind created = {0};
    TRY(create_kind(kinds, &key, &created, error));
    PUSH(kinds->arena, kinds->known, created);
  }
  *kind = &kinds->known.at[number];
  return check_event_masses(kinds, legs, &kinds->known.at[number], error);
}
