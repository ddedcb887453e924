/* Creates a class when its first event comes, and checks that the masses of events and cards
 * agree. */
#include "reweight/event_classes.h"

#include "reweight/shortcuts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MadGraph prints seven digits of a card's masses. */
static const double same_mass_within = 2e-6;
/* Generators give light fermions a mass in the event file, or drop one, without changing their
 * matrix elements. So an event's mass may differ from the card's if both are below this value, in
 * GeV. */
static const double light_mass = 10;

/* No generator does that to a particle that a UFO model adds. */
static bool is_light(const Model *model, int particle, double mass) {
  return mass < light_mass && (model->is_default || model->particles[particle].role != ROLE_OTHER);
}

/* The key has no padding, so it can be hashed as bytes. */
typedef struct {
  Flavours flavours;
  int process;
  unsigned massless; /* a bit for each leg that lacks the mass which the card gives it */
} EventClassKey;

static bool is_zero_in_all_cards(const CardSet *card_set, ParameterId id) {
  bool zero = true;
  for (int card = 0; card < card_set->card_count && id != PARAMETER_NONE; card++)
    zero &= card_set->cards[card].parameters.value[id] == 0;
  return zero;
}

EventClasses event_classes_create(RatioTask *task) {
  const CardSet *card_set = &task->card_set;
  FlavourSymmetry symmetry = {true, true};
  for (int id = 0; id < card_set->model->particle_count; id++) {
    const Particle *particle = &card_set->model->particles[id];
    if (particle->counterpart != id && !(is_zero_in_all_cards(card_set, particle->mass) &&
                                         is_zero_in_all_cards(card_set, particle->yukawa_mass)))
      *(particle->colours > 1 ? &symmetry.quarks : &symmetry.leptons) = false;
  }
  return (EventClasses){.task = task, .arena = card_set->arena, .symmetry = symmetry};
}

static double card_mass(const Card *card, int particle) {
  return particle_mass(particle, &card->parameters);
}

sk_status card_keeps_mass(const Card *card, int particle, double old, sk_error *error) {
  if (!(fabs(card_mass(card, particle) - old) > same_mass_within * old))
    return SK_OK;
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

static sk_status check_card_masses(const CardSet *card_set, int particle, sk_error *error) {
  const Particle *external = &card_set->model->particles[particle];
  for (const Card *card = card_set->cards; card < card_set->cards + card_set->card_count; card++) {
    TRY(card_require(card, &card->parameters, parameter_set_of(external->mass), external->name,
                     error));
    TRY(card_keeps_mass(card, particle, card_mass(&card_set->cards[OLD_CARD], particle), error));
  }
  return SK_OK;
}

/* Returns the number of the subprocess with this canonical string, rule of widths and masses set to
 * zero, and creates it if it is new. */
static int find_subprocess(EventClasses *classes, const char *text, const char *name,
                           const ParameterSet *massless, WidthRule widths) {
  struct {
    ParameterSet massless;
    uint64_t widths; /* as wide as leaves no padding */
    char text[PROCESS_TEXT_BYTES];
  } key = {.massless = *massless, .widths = widths};
  snprintf(key.text, sizeof key.text, "%s", text);
  const int number = table_intern(classes->arena, &classes->subprocess_keys, &key, sizeof key);
  if (number < classes->subprocesses.count)
    return number;
  PUSH(classes->arena, classes->subprocesses, (ReweightedProcess){.queue = {NO_ENTRY, NO_ENTRY}});
  ReweightedProcess *subprocess = &classes->subprocesses.at[number];
  sk_error cause;
  if (matrix_element_create(&classes->task->card_set, text, name, massless, widths,
                            &subprocess->element, &cause))
    subprocess->refusal = arena_copy(classes->arena, &cause, sizeof cause);
  else
    shortcuts_find(&classes->task->card_set, &subprocess->element);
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

static sk_status create_class(EventClasses *classes, const EventClassKey *key,
                              EventClass *event_class, sk_error *error) {
  const CardSet *card_set = &classes->task->card_set;
  const Model *model = card_set->model;
  const Flavours *flavours = &key->flavours;
  ParameterSet massless = {0};
  for (int leg = 0; leg < flavours->legs; leg++)
    if (has_bit(key->massless, leg))
      parameter_set_add(&massless, model->particles[flavours->particle[leg]].mass);
  for (int leg = 0; leg < flavours->legs; leg++) {
    const int particle = flavours->particle[leg];
    TRY(check_card_masses(card_set, particle, error));
    event_class->mass[leg] = parameter_set_has(&massless, model->particles[particle].mass)
                                 ? 0
                                 : card_mass(&card_set->cards[OLD_CARD], particle);
  }
  Assignments assignments;
  TRY(assignments_find(classes->arena, model, &classes->task->banner, flavours, key->process,
                       &assignments, error));
  const sk_error *refusal = NULL;
  for (int k = 0; k < assignments.count; k++) {
    const CanonicalProcess canonical =
        assignment_canonical(model, &assignments.at[k], flavours, classes->symmetry);
    const CanonicalProcess literal =
        assignment_canonical(model, &assignments.at[k], flavours, (FlavourSymmetry){0});
    const bool drops = assignments.at[k].line->drops_widths && !card_set->options.widths_are_given;
    ClassTerm contribution = {assignments.at[k],
                              .subprocess =
                                  find_subprocess(classes, canonical.text, literal.text, &massless,
                                                  drops ? WIDTHS_ZERO : card_set->options.widths)};
    memcpy(contribution.leg, canonical.leg, sizeof contribution.leg);
    refusal = classes->subprocesses.at[contribution.subprocess].refusal;
    if (!refusal)
      PUSH(classes->arena, event_class->contributions, contribution);
  }
  if (event_class->contributions.count || classes->task->allows_missing)
    return SK_OK;
  return refusal ? FAIL(error, SK_ERROR_PROCESS, "%s", refusal->message)
                 : refuse_flavours(model, flavours, error);
}

/* Refuses an event in which a heavy particle's mass is not the old card's. For a light particle it
 * only warns. */
static sk_status check_event_masses(EventClasses *classes, const ExternalLegs *legs,
                                    EventClass *event_class, sk_error *error) {
  const Model *model = classes->task->card_set.model;
  const Particle *particles = model->particles;
  bool warned = event_class->warned_of_masses;
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const int particle = legs->flavours.particle[leg];
    const char *name = particles[particle].name;
    const double own = legs->mass[leg], used = event_class->mass[leg];
    const double listed = card_mass(&classes->task->card_set.cards[OLD_CARD], particle);
    const bool moves = fabs(own - used) > 1e-4 * used + 1e-7 * legs->momentum[leg][0];
    if (moves && !is_light(model, particle, fmax(own, listed)))
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "its %s has a mass of %.7g GeV, but the old card gives %.7g GeV", name, own,
                  listed);
    if (event_class->warned_of_masses || (!moves && used == listed))
      continue;
    warned = true;
    const int positive = model_particle_of_pdg(model, abs(particles[particle].pdg));
    if (used != listed)
      listener_warn(classes->task->listener,
                    "%s is massless in some events, which are reweighted with %s = 0",
                    particles[positive].name, parameter_name(model, particles[particle].mass));
    else
      listener_warn(classes->task->listener,
                    "%s has another mass in some events than the old card's %.7g GeV; their matrix "
                    "elements are those of momenta with the card's",
                    particles[positive].name, listed);
  }
  event_class->warned_of_masses = warned;
  return SK_OK;
}

sk_status event_classes_find(EventClasses *classes, const ExternalLegs *legs, int process,
                             const EventClass **event_class, sk_error *error) {
  EventClassKey key = {legs->flavours, classes->task->banner.lines.count ? process : 0, 0};
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const int particle = legs->flavours.particle[leg];
    const double mass = card_mass(&classes->task->card_set.cards[OLD_CARD], particle);
    if (spin_is_fermion(classes->task->card_set.model->particles[particle].spin) &&
        is_light(classes->task->card_set.model, particle, mass) && legs->mass[leg] < mass / 100)
      key.massless |= 1U << leg;
  }
  const int number = table_intern(classes->arena, &classes->class_keys, &key, sizeof key);
  if (number == classes->known.count) {
    EventClass created = {0};
    TRY(create_class(classes, &key, &created, error));
    PUSH(classes->arena, classes->known, created);
  }
  *event_class = &classes->known.at[number];
  return check_event_masses(classes, legs, &classes->known.at[number], error);
}
