#include "generate/plot.h"

#include "generate/plot_svg.h"
#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_EVENTS = 2000, MOST_SLOTS = MAX_LEGS, MOST_HISTOGRAMS = 48 };

/* Particles of one kind share their histograms. A kind is the PDG code of one of them. */
enum { KIND_JET = 21, KIND_LEPTON = 11, KIND_NEUTRINO = 12 };

/* The particle of a kind that has the highest pT, or the next, and so on. */
typedef struct {
  int kind, rank;
} Slot;

typedef enum { PT, RAPIDITY, PAIR_MASS, RESONANCE_MASS, TOTAL_MASS, TOTAL_RAPIDITY } Quantity;

typedef struct {
  Quantity quantity;
  int first, second; /* slots; a resonance's first is its PDG code */
} Observable;

struct Plot {
  const Model *model;
  int waiting; /* events, until the histograms are laid out */
  Event first_events[FIRST_EVENTS];
  int slot_count, count;
  Slot slots[MOST_SLOTS];
  Observable observables[MOST_HISTOGRAMS];
  Histogram histograms[MOST_HISTOGRAMS];
  int only_code[MOST_SLOTS]; /* of the slot's kind: 0 before its first particle, MIXED after two */
  double total_weight;
};

enum { MIXED = INT_MAX };

sk_status plot_check_name(const char *path, sk_error *error) {
  const char *slash = strrchr(path, '/'), *suffix = strrchr(slash ? slash : path, '.');
  if (suffix && strcmp(suffix, ".svg") != 0 && strcmp(suffix, ".SVG") != 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "the plot is drawn as SVG: name it %.*s.svg, not %s",
                (int)(suffix - path), path, path);
  return SK_OK;
}

Plot *plot_create(const Model *model) {
  Plot *plot = calloc(1, sizeof *plot);
  if (plot)
    plot->model = model;
  return plot;
}

/* ---- Values */

static int kind_of(const EventLeg *leg) {
  const int code = abs(leg->pdg);
  if (code <= 4 || (code == 5 && leg->mass == 0))
    return KIND_JET;
  if (code == 11 || code == 13)
    return leg->pdg < 0 ? -KIND_LEPTON : KIND_LEPTON;
  return code == 12 || code == 14 || code == 16 ? KIND_NEUTRINO : leg->pdg;
}

static double pt_squared(const double *momentum) {
  return momentum[1] * momentum[1] + momentum[2] * momentum[2];
}

static Slot slot_of(const Event *event, int leg) {
  Slot slot = {kind_of(&event->legs[leg]), 0};
  const double own = pt_squared(event->legs[leg].momentum);
  for (int other = 2; other < event->leg_count; other++) {
    const double rival = pt_squared(event->legs[other].momentum);
    slot.rank +=
        kind_of(&event->legs[other]) == slot.kind && (rival > own || (rival == own && other < leg));
  }
  return slot;
}

static int find_slot(const Plot *plot, Slot slot) {
  int k = 0;
  while (k < plot->slot_count &&
         (plot->slots[k].kind != slot.kind || plot->slots[k].rank != slot.rank))
    k++;
  return k;
}

/* The leg in each slot; 0 for one that is empty. */
typedef struct {
  int leg[MOST_SLOTS + 1];
} Seating;

static Seating seat(const Plot *plot, const Event *event) {
  Seating seating = {0};
  for (int leg = 2; leg < event->leg_count; leg++)
    seating.leg[find_slot(plot, slot_of(event, leg))] = leg;
  return seating;
}

static unsigned outgoing_legs(const Event *event) {
  return (1U << event->leg_count) - 4;
}

static double rapidity(const double *momentum) {
  return log((momentum[0] + momentum[3]) / (momentum[0] - momentum[3])) / 2;
}

/* Returns how many values the event has, of which only a resonance's mass may have several. */
static int measure(Observable observable, const Event *event, const Seating *seating,
                   double values[MAX_RESONANCES]) {
  double sum[4];
  int count = 0;
  if (observable.quantity == RESONANCE_MASS) {
    for (int k = 0; k < event->resonance_count; k++)
      if (event->resonances[k].pdg == observable.first)
        values[count++] = event_sum(event, event->resonances[k].legs, sum);
    return count;
  }
  const int first = seating->leg[observable.first], second = seating->leg[observable.second];
  switch (observable.quantity) {
  case PT:
    values[0] = sqrt(pt_squared(event->legs[first].momentum));
    return first != 0;
  case RAPIDITY:
    values[0] = rapidity(event->legs[first].momentum);
    return first != 0;
  case PAIR_MASS:
    values[0] = event_sum(event, 1U << first | 1U << second, sum);
    return first && second;
  default:
    values[0] = event_sum(event, outgoing_legs(event), sum);
    values[0] = observable.quantity == TOTAL_MASS ? values[0] : rapidity(sum);
    return 1;
  }
}

static void fill(Plot *plot, const Event *event) {
  const Seating seating = seat(plot, event);
  for (int index = 0; index < plot->count; index++) {
    Histogram *histogram = &plot->histograms[index];
    double values[MAX_RESONANCES];
    for (int k = measure(plot->observables[index], event, &seating, values) - 1; k >= 0; k--) {
      const double bin = (values[k] - histogram->least) / histogram->width;
      if (bin >= 0 && bin < histogram->bins) {
        histogram->sum[(int)bin] += event->weight;
        histogram->squares[(int)bin] += event->weight * event->weight;
      } else {
        histogram->outside += event->weight;
      }
    }
  }
  for (const EventLeg *leg = event->legs + 2; leg < event->legs + event->leg_count; leg++)
    for (int slot = 0; slot < plot->slot_count; slot++) {
      int *only = &plot->only_code[slot];
      if (plot->slots[slot].kind == kind_of(leg))
        *only = *only == 0 || *only == leg->pdg ? leg->pdg : MIXED;
    }
  plot->total_weight += event->weight;
}

/* ---- Which histograms, and their bins */

static int compare_values(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* One a first event, in rising order. */
static int first_values(const Plot *plot, Observable observable, double values[FIRST_EVENTS]) {
  int count = 0;
  for (const Event *event = plot->first_events; event < plot->first_events + plot->waiting;
       event++) {
    const Seating seating = seat(plot, event);
    double own[MAX_RESONANCES];
    if (measure(observable, event, &seating, own) && isfinite(own[0]))
      values[count++] = own[0];
  }
  qsort(values, (size_t)count, sizeof *values, compare_values);
  return count;
}

static void add_histogram(Plot *plot, Observable observable) {
  double values[FIRST_EVENTS];
  const int count = first_values(plot, observable, values), tail = count / 400;
  if (count == 0 || plot->count == MOST_HISTOGRAMS)
    return;
  const bool is_rapidity = observable.quantity == RAPIDITY || observable.quantity == TOTAL_RAPIDITY;
  double least = values[observable.quantity == PT ? 0 : tail], most = values[count - 1 - tail];
  if (most - least < 1e-6 * fmax(most, 1)) {
    if (observable.quantity == TOTAL_RAPIDITY)
      return;
    /* One bin is centred on the value, so that rounding cannot split the peak. */
    const double width = round_step(fmax(fabs(most), 1) / 100);
    plot->histograms[plot->count] = (Histogram){
        .in_gev = !is_rapidity, .least = most - 10.5 * width, .width = width, .bins = 21};
  } else {
    if (is_rapidity) {
      most = fmax(most, -least);
      least = -most;
    }
    const int most_bins = plot->waiting < FIRST_EVENTS ? MOST_BINS / 2 : MOST_BINS;
    const double width = round_step((most - least) / (most_bins - 2));
    least = width * floor(least / width);
    plot->histograms[plot->count] = (Histogram){.in_gev = !is_rapidity,
                                                .least = least,
                                                .width = width,
                                                .bins = (int)((most - least) / width) + 1};
  }
  plot->observables[plot->count++] = observable;
}

static void find_slots(Plot *plot, const Event *event) {
  for (int leg = 2; leg < event->leg_count; leg++) {
    const Slot own = slot_of(event, leg);
    for (Slot slot = {own.kind, 0}; slot.rank <= own.rank; slot.rank++)
      if (find_slot(plot, slot) == plot->slot_count && plot->slot_count < MOST_SLOTS)
        plot->slots[plot->slot_count++] = slot;
  }
}

/* The highest PDG code of the model below `code`, or 0. */
static int next_lower_code(const Model *model, int code) {
  int next = 0;
  for (int id = 0; id < model->particle_count; id++)
    if (model->particles[id].pdg < code && (!next || model->particles[id].pdg > next))
      next = model->particles[id].pdg;
  return next;
}

static void lay_out(Plot *plot) {
  for (int k = 0; k < plot->waiting; k++)
    find_slots(plot, &plot->first_events[k]);
  for (Quantity quantity = PT; quantity <= RAPIDITY; quantity++)
    for (int slot = 0; slot < plot->slot_count; slot++)
      add_histogram(plot, (Observable){quantity, slot, slot});
  add_histogram(plot, (Observable){.quantity = TOTAL_RAPIDITY});
  add_histogram(plot, (Observable){.quantity = TOTAL_MASS});
  if (plot->first_events[0].leg_count > 4) {
    for (int code = INT_MAX; (code = next_lower_code(plot->model, code));)
      add_histogram(plot, (Observable){RESONANCE_MASS, code, 0});
    for (int first = 0; first < plot->slot_count; first++)
      for (int second = first + 1; second < plot->slot_count; second++)
        add_histogram(plot, (Observable){PAIR_MASS, first, second});
  }
  for (int k = 0; k < plot->waiting; k++)
    fill(plot, &plot->first_events[k]);
  plot->waiting = 0;
}

void plot_add(Plot *plot, const Event *event) {
  if (plot->count > 0) {
    fill(plot, event);
    return;
  }
  plot->first_events[plot->waiting++] = *event;
  if (plot->waiting == FIRST_EVENTS)
    lay_out(plot);
}

/* ---- Labels */

static const char *code_name(const Plot *plot, int pdg) {
  return plot->model->particles[model_particle_of_pdg(plot->model, pdg)].name;
}

static void append_slot(const Plot *plot, Slot slot, Histogram *histogram) {
  static const char *const ranks[MAX_LEGS] = {"leading ", "2nd ", "3rd ", "4th ", "5th ", "6th "};
  const int code = plot->only_code[find_slot(plot, slot)];
  const char *name = code != MIXED                ? code_name(plot, code)
                     : slot.kind == KIND_JET      ? "jet"
                     : slot.kind == KIND_NEUTRINO ? "neutrino"
                     : slot.kind == KIND_LEPTON   ? "l-"
                                                  : "l+";
  const bool several = find_slot(plot, (Slot){slot.kind, 1}) < plot->slot_count;
  const size_t length = strlen(histogram->subject);
  snprintf(histogram->subject + length, sizeof histogram->subject - length, "%s%s%s",
           length ? ", " : "", several ? ranks[slot.rank] : "", name);
}

static void label(const Plot *plot, Observable observable, Histogram *histogram) {
  const Quantity quantity = observable.quantity;
  histogram->symbol = quantity == PT ? "pT" : histogram->in_gev ? "mass" : "rapidity";
  if (quantity == RESONANCE_MASS)
    snprintf(histogram->subject, sizeof histogram->subject, "resonant %s",
             code_name(plot, observable.first));
  else if (quantity == TOTAL_MASS || quantity == TOTAL_RAPIDITY)
    snprintf(histogram->subject, sizeof histogram->subject, "all outgoing");
  else
    append_slot(plot, plot->slots[observable.first], histogram);
  if (quantity == PAIR_MASS)
    append_slot(plot, plot->slots[observable.second], histogram);
}

sk_status plot_draw(Plot *plot, PlotTitle title, char **svg, sk_error *error) {
  if (plot->count == 0)
    lay_out(plot);
  for (int index = 0; index < plot->count; index++)
    label(plot, plot->observables[index], &plot->histograms[index]);
  return sheet_draw(&(Sheet){title, plot->total_weight, plot->histograms, plot->count}, svg, error);
}
