/* Computes the ratios for a block of events in three steps:
 *
 *   1. Each event is put on shell, and queued for each subprocess that contributes to it.
 *   2. Each queue is evaluated in batches, once for each card that does not follow from others
 *      (shortcuts.h). New kernels are compiled first.
 *   3. Each event's sum for a new card is divided by its sum for the old card.
 *
 * A file mixes its subprocesses at random, and without the queues a kernel would get one event at a
 * time. */
#include "reweight/ratios.h"

#include "collision/resolution.h"
#include "reweight/shortcuts.h"
#include "support/bits.h"
#include "support/side_by_side.h"

#include <inttypes.h>
#include <string.h>

/* If an event's helicities have less than this share of the sum over all helicities, their matrix
 * element is zero up to rounding. */
static const double negligible_share = 1e-18;

/* A new card may move a peak by `most_shift` old widths, or widen it to `most_width` old widths,
 * before the events no longer cover it. */
static const double most_shift = 3, most_width = 10;

/* So much of a new cross section may lie in helicities that no event has, without a warning. */
static const double most_unsampled_share = 0.01;

/* An event in a subprocess's queue, with its legs in the subprocess's order. The queue is a linked
 * list, and `older` is the index of the next entry, or NO_ENTRY. */
typedef struct {
  int event, older;
  Helicities helicities;
  double momenta[MAX_LEGS][4];
} QueuedEvent;

struct Ratios {
  RatioTask *task;
  Ratios *divisor; /* or NULL */
  Arena *arena;
  bool changes_alpha_s, warned_of_helicities;
  ParticleSet doubtful_peaks; /* the particles whose peak has had a warning */
  EventClasses classes;
  ARRAY(QueuedEvent) entries;
  /* `sums` is indexed [event][card]. `old_totals` has each event's sum over all helicities under
   * the old card, or 0 if it has no helicities of its own. */
  ARRAY(double) sums, old_totals;
  EventBatch batch;
  CardValues values; /* of that batch */
};

Ratios *ratios_create(RatioTask *task, RatioTask *divisor) {
  const CardSet *card_set = &task->card_set;
  Ratios *ratios = NEW(card_set->arena, Ratios, 1);
  ratios->task = task;
  ratios->divisor = divisor ? ratios_create(divisor, NULL) : NULL;
  ratios->values.values =
      arena_allocate(card_set->arena, sizeof *ratios->values.values * (size_t)card_set->card_count);
  ratios->arena = card_set->arena;
  ratios->classes = event_classes_create(task);
  const long double old = card_set->cards[OLD_CARD].parameters.value[card_set->model->alpha_s];
  for (int card = 0; card < card_set->card_count; card++)
    ratios->changes_alpha_s |=
        fabsl(card_set->cards[card].parameters.value[card_set->model->alpha_s] - old) > 0;
  return ratios;
}

void ratios_destroy(Ratios *ratios) {
  if (!ratios)
    return;
  ratios_destroy(ratios->divisor);
  arena_clear(&ratios->task->card_set.scratch);
  for (int k = 0; k < ratios->classes.subprocesses.count; k++)
    matrix_element_destroy(&ratios->task->card_set, &ratios->classes.subprocesses.at[k].element);
}

int ratios_subprocesses(const Ratios *ratios) {
  int count = 0;
  for (int k = 0; k < ratios->classes.subprocesses.count; k++)
    count += ratios->classes.subprocesses.at[k].loaded[0] ||
             ratios->classes.subprocesses.at[k].loaded[1];
  return count;
}

/* ---- Events */

/* Counts the assignment's decays that the event lists as resonances. Only the assignments with the
 * highest count contribute to the event. */
static int matching_resonances(const Assignment *assignment, const ExternalLegs *legs) {
  int count = 0;
  for (int stage = 1; stage < assignment->count; stage++)
    for (int k = 0; k < legs->resonance_count; k++)
      count += legs->resonances[k].legs == assignment->stages[stage].legs &&
               legs->resonances[k].particle == assignment->stages[stage].parent;
  return count;
}

/* The helicities of an interference have shares of either sign. Any that an event states were drawn
 * by their size, while its weight is that of the sum. A sum over a polarised beam's would take its
 * polarisation away. */
static bool sums_helicities(const RatioTask *task, const Process *process, int leg) {
  const bool keeps_beam = leg < 2 && task->banner.polarised_beams;
  return (task->sum_helicities && !keeps_beam) || process_has_squared_orders(process);
}

sk_status ratios_expect(Ratios *ratios, const EventKind *kind, sk_error *error) {
  const CardSet *card_set = &ratios->task->card_set;
  ExternalLegs legs;
  TRY(legs_of_kind(card_set->model, kind, &legs, error));
  bool has_spin = false;
  for (int leg = 0; leg < legs.flavours.legs; leg++) {
    const int particle = legs.flavours.particle[leg];
    legs.mass[leg] = particle_mass(particle, &card_set->cards[OLD_CARD].parameters);
    has_spin |= card_set->model->particles[particle].spin != SPIN_SCALAR;
  }
  const EventClass *event_class;
  TRY(event_classes_find(&ratios->classes, &legs, kind->process, &event_class, error));
  for (int k = 0; k < event_class->contributions.count; k++) {
    ReweightedProcess *own =
        &ratios->classes.subprocesses.at[event_class->contributions.at[k].subprocess];
    own->expected[has_spin && !sums_helicities(ratios->task, &own->element.process, 0)] = true;
  }
  return ratios->divisor ? ratios_expect(ratios->divisor, kind, error) : SK_OK;
}

static sk_status enqueue(Ratios *ratios, int event, const ExternalLegs *legs,
                         const ClassTerm *contribution, sk_error *error) {
  const RatioTask *task = ratios->task;
  ReweightedProcess *subprocess = &ratios->classes.subprocesses.at[contribution->subprocess];
  const Process *process = &subprocess->element.process;
  QueuedEvent entry = {.event = event};
  for (int leg = 0; leg < legs->flavours.legs; leg++) {
    const int from = contribution->leg[leg];
    memcpy(entry.momenta[leg], legs->momentum[from], sizeof entry.momenta[leg]);
    if (!sums_helicities(task, process, leg) && legs->helicity[from] != ANY_HELICITY)
      helicities_give(&entry.helicities, leg, legs->helicity[from]);
  }
  const bool polarised = entry.helicities.given != 0;
  if (line_needs_helicities(contribution->assignment.line) && !polarised)
    return FAIL(error, SK_ERROR_PROCESS,
                "its process has polarised particles, so it needs the event's helicities");
  if (task->banner.other_frame && (polarised || process_is_polarised(process)))
    return FAIL(error, SK_ERROR_PROCESS,
                "its helicities are defined in the run card's me_frame, and only the partons' rest "
                "frame is supported; unpolarised events can have their helicities summed");
  int *queue = &subprocess->queue[polarised];
  entry.older = *queue;
  *queue = ratios->entries.count;
  PUSH(ratios->arena, ratios->entries, entry);
  return SK_OK;
}

/* Checks the cards that change a resonance's mass or width. If the peak is narrower than the
 * rounding of the event's momenta, the weight would be wrong, and the card is refused. If the new
 * peak merely lies where there are few events, the weights are right, and there is a warning. */
static sk_status check_peak(Ratios *ratios, const ExternalLegs *legs, ResonanceLine line,
                            sk_error *error) {
  const int particle = line.particle;
  if (particle == NO_PARTICLE)
    return SK_OK;
  const CardSet *card_set = &ratios->task->card_set;
  const char *name = card_set->model->particles[particle].name;
  const Parameters *old = &card_set->cards[OLD_CARD].parameters;
  const double old_mass = particle_mass(particle, old), old_width = particle_width(particle, old);
  double energy = 0;
  for (unsigned rest = line.legs; rest; rest &= rest - 1)
    energy += legs->momentum[lowest_bit(rest)][0];
  const double rounding = resolution_blur(&card_set->options, energy);
  for (const Card *card = card_set->cards; card < card_set->cards + card_set->card_count; card++) {
    const double mass = particle_mass(particle, &card->parameters);
    const double width = particle_width(particle, &card->parameters);
    const double narrower = fmin(width, old_width);
    if ((mass != old_mass || width != old_width) && narrower > 0 &&
        mass * narrower <= fmax(line.blur, rounding))
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "%s changes the peak of %s, which is too narrow for %s; %s", card->name, name,
                  line.blur > rounding ? "the digits of the file" : "this precision",
                  line.blur <= rounding && card_set->options.precision == PRECISION_FLOAT
                      ? "use a wider one"
                      : "keep its mass and width, or generate again");
    const bool unsampled =
        fabs(mass - old_mass) > most_shift * old_width || width > most_width * old_width;
    if (!(old_width > 0 && (unsampled || width == 0)) ||
        particle_set_has(&ratios->doubtful_peaks, particle))
      continue;
    particle_set_add(&ratios->doubtful_peaks, particle);
    if (width == 0)
      listener_warn(ratios->task->listener,
                    "with %s, the resonance %s has no width: a cross section that includes its "
                    "peak is infinite, whatever the weights add up to",
                    card->name, name);
    else
      listener_warn(ratios->task->listener,
                    "with %s, much of the peak of %s lies where the sample has few events or none, "
                    "so the new cross section can be far too low, whatever its error",
                    card->name, name);
  }
  return SK_OK;
}

/* Returns the event's alpha_s, or -1 if each card's value is to be used. With hadron beams, alpha_s
 * comes from the parton densities. Without them, a value that equals the old card's to the digits
 * of a file is taken to come from that card. */
static double own_alpha_s(const Ratios *ratios, const LheEvent *event) {
  const RatioTask *task = ratios->task;
  const long double old =
      task->card_set.cards[OLD_CARD].parameters.value[task->card_set.model->alpha_s];
  return !task->has_hadron_beam && fabsl(event->alpha_s - old) <= 5e-6 * old ? -1 : event->alpha_s;
}

static sk_status add_event(Ratios *ratios, const LheBlock *block, int number, sk_error *error) {
  const LheEvent *event = &block->events.at[number];
  ExternalLegs legs;
  TRY(legs_read(ratios->task->card_set.model, block->particles.at + event->first, event->count,
                &legs, error));
  const EventClass *event_class;
  TRY(event_classes_find(&ratios->classes, &legs, event->process, &event_class, error));
  TRY(legs_put_on_shell(&legs, event_class->mass, error));
  for (int k = 0; k < legs.resonance_count; k++)
    TRY(check_peak(ratios, &legs, legs.resonances[k], error));
  int best = 0;
  for (int k = 0; k < event_class->contributions.count; k++)
    best = larger(best, matching_resonances(&event_class->contributions.at[k].assignment, &legs));
  for (int k = 0; k < event_class->contributions.count; k++)
    if (matching_resonances(&event_class->contributions.at[k].assignment, &legs) == best)
      TRY(enqueue(ratios, number, &legs, &event_class->contributions.at[k], error));
  if (ratios->changes_alpha_s && own_alpha_s(ratios, event) > 0) {
    ratios->changes_alpha_s = false;
    listener_warn(ratios->task->listener,
                  "the cards differ in aS, which has no effect: each event keeps its own alpha_s");
  }
  return SK_OK;
}

static sk_status refuse_event(const Ratios *ratios, const LheEvent *event, sk_status status,
                              const char *reason, sk_error *error) {
  return FAIL(error, status, "%s, line %" PRIu64 ": event %" PRIu64 " cannot be reweighted: %s",
              ratios->task->file, event->line, event->number, reason);
}

/* ---- Queues */

static bool awaits_kernel(const ReweightedProcess *subprocess, bool polarised) {
  return (subprocess->queue[polarised] != NO_ENTRY || subprocess->expected[polarised]) &&
         !subprocess->loaded[polarised];
}

static sk_status load_subprocess(const void *context, int number, sk_error *error) {
  const Ratios *ratios = context;
  const CardSet *card_set = &ratios->task->card_set;
  ReweightedProcess *subprocess = &ratios->classes.subprocesses.at[number];
  for (int polarised = 0; polarised < 2; polarised++)
    if (awaits_kernel(subprocess, polarised)) {
      TRY(matrix_element_load(card_set, &subprocess->element, polarised, error));
      subprocess->loaded[polarised] = true;
    }
  return SK_OK;
}

static sk_status load_kernels(Ratios *ratios, sk_error *error) {
  const CardSet *card_set = &ratios->task->card_set;
  ReweightedProcess *subprocesses = ratios->classes.subprocesses.at;
  const int count = ratios->classes.subprocesses.count;
  bool needed = false;
  for (int k = 0; k < count; k++) {
    if (!awaits_kernel(&subprocesses[k], false) && !awaits_kernel(&subprocesses[k], true))
      continue;
    needed = true;
    for (int card = 0; card < card_set->card_count; card++)
      if (subprocesses[k].element.card_plans[card].vanishes)
        listener_warn(ratios->task->listener, "with %s, '%s' has no diagram: its weights are 0",
                      card_set->cards[card].name, subprocesses[k].element.name);
  }
  if (!needed)
    return SK_OK;
  TRY(listener_report(ratios->task->listener, "compiling", 0, error));
  TRY(side_by_side(count, load_subprocess, ratios, error));
  for (int k = 0; k < count; k++) {
    const sk_plan *plan = subprocesses[k].element.card_plans[OLD_CARD].plan;
    if (plan && *plan->tuning_warning.message)
      listener_warn(ratios->task->listener, "%s", plan->tuning_warning.message);
  }
  return SK_OK;
}

static sk_status evaluate_card(Ratios *ratios, const MatrixElement *element, int card,
                               sk_error *error) {
  const CardSet *card_set = &ratios->task->card_set;
  EventBatch *batch = &ratios->batch;
  TRY(matrix_element_evaluate(card_set, element, card, batch, error));
  memcpy(ratios->values.values[card], batch->values, sizeof(double) * (size_t)batch->events);
  if (batch->unsampled_share > most_unsampled_share && !ratios->warned_of_helicities) {
    ratios->warned_of_helicities = true;
    listener_warn(ratios->task->listener,
                  "with %s, part of the cross section has helicities that the old card gives to no "
                  "event, so the new weights are too low: use --helicities summed",
                  card_set->cards[card].name);
  }
  return SK_OK;
}

/* Gives the batch its values under every card. `events` are their numbers in the block. */
static sk_status evaluate_cards(Ratios *ratios, const MatrixElement *element, const int *events,
                                sk_error *error) {
  const int cards = ratios->task->card_set.card_count;
  const EventBatch *batch = &ratios->batch;
  CardValues *values = &ratios->values;
  values->events = batch->events;
  memset(values->largest, 0, sizeof values->largest);
  for (int card = 0; card < cards; card++) {
    if (element->card_plans[card].vanishes || element->card_plans[card].combination.count)
      continue;
    TRY(evaluate_card(ratios, element, card, error));
    for (int k = 0; k < batch->events; k++)
      values->largest[k] = fmax(values->largest[k], fabs(batch->values[k]));
    for (int k = 0; k < batch->events && card == OLD_CARD && batch->polarised; k++)
      ratios->old_totals.at[events[k]] += batch->all_helicities[k];
  }
  for (int card = 0; card < cards; card++) {
    if (element->card_plans[card].combination.count && !shortcut_take(element, card, values))
      TRY(evaluate_card(ratios, element, card, error));
    for (int k = 0; k < batch->events && !element->card_plans[card].vanishes; k++)
      ratios->sums.at[events[k] * cards + card] += values->values[card][k];
  }
  return SK_OK;
}

static sk_status run_queue(Ratios *ratios, const LheBlock *block, ReweightedProcess *subprocess,
                           bool polarised, sk_error *error) {
  const MatrixElement *element = &subprocess->element;
  const int reals = 4 * element->process.legs;
  EventBatch *batch = &ratios->batch;
  batch->polarised = polarised;
  for (int *queue = &subprocess->queue[polarised]; *queue != NO_ENTRY;) {
    int events[BATCH_EVENTS] = {0};
    int count = 0;
    for (; count < BATCH_EVENTS && *queue != NO_ENTRY; count++) {
      const QueuedEvent *entry = &ratios->entries.at[*queue];
      memcpy(batch->momenta + count * reals, entry->momenta, sizeof(double) * (size_t)reals);
      batch->alpha_s[count] = own_alpha_s(ratios, &block->events.at[entry->event]);
      batch->helicities[count] = entry->helicities;
      events[count] = entry->event;
      *queue = entry->older;
    }
    batch->events = count;
    TRY(evaluate_cards(ratios, element, events, error));
  }
  return SK_OK;
}

/* Turns one event's matrix elements into ratios to the old card's. */
static sk_status divide(const CardSet *card_set, double *sums, double old, double old_total,
                        sk_error *error) {
  if (isfinite(old_total) && old_total > 0 && fabs(old) <= negligible_share * old_total)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "with the old card, its helicities have a matrix element of zero, so they are not "
                "those that it was made with; sum over helicities to ignore them");
  if (!isfinite(old) || old == 0)
    return FAIL(error, SK_ERROR_KINEMATICS, "with the old card, its matrix element is %s",
                old == 0 ? "zero" : "not finite");
  for (int card = 0; card < card_set->card_count; card++) {
    sums[card] /= old;
    if (!isfinite(sums[card]))
      return FAIL(error, SK_ERROR_KINEMATICS, "with %s, its matrix element is not finite",
                  card_set->cards[card].name);
  }
  return SK_OK;
}

/* Fills `sums` and `old_totals`. */
static sk_status evaluate_block(Ratios *ratios, const LheBlock *block, sk_error *error) {
  const CardSet *card_set = &ratios->task->card_set;
  ratios->entries.count = ratios->sums.count = ratios->old_totals.count = 0;
  sk_error cause;
  for (int event = 0; event < block->events.count; event++) {
    const sk_status status = add_event(ratios, block, event, &cause);
    if (status != SK_OK)
      return refuse_event(ratios, &block->events.at[event], status, cause.message, error);
    PUSH(ratios->arena, ratios->old_totals, 0);
    for (int card = 0; card < card_set->card_count; card++)
      PUSH(ratios->arena, ratios->sums, 0);
  }
  TRY(load_kernels(ratios, error));
  for (int k = 0; k < ratios->classes.subprocesses.count; k++)
    for (int polarised = 0; polarised < 2; polarised++)
      TRY(run_queue(ratios, block, &ratios->classes.subprocesses.at[k], polarised, error));
  return SK_OK;
}

sk_status ratios_compute(Ratios *ratios, const LheBlock *block, const double **values,
                         sk_error *error) {
  const CardSet *card_set = &ratios->task->card_set;
  if (ratios->divisor)
    TRY(evaluate_block(ratios->divisor, block, error));
  TRY(evaluate_block(ratios, block, error));
  const Ratios *old = ratios->divisor ? ratios->divisor : ratios;
  for (int event = 0; event < block->events.count; event++) {
    sk_error cause;
    const sk_status status = divide(card_set, ratios->sums.at + event * card_set->card_count,
                                    old->sums.at[event * old->task->card_set.card_count + OLD_CARD],
                                    old->old_totals.at[event], &cause);
    if (status != SK_OK)
      return refuse_event(ratios, &block->events.at[event], status, cause.message, error);
  }
  *values = ratios->sums.at;
  return SK_OK;
}
