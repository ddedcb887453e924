/* Chooses and fills the histograms of a run.
 *
 * Events of one run can have different particles, so histograms are defined on objects, as in an
 * analysis: the leading jet, the second jet, the positive lepton. The first FIRST_EVENTS events are
 * held back until they have shown which objects there are, and which range each observable has.
 * Then the histograms are laid out and filled with them, and later events are filled in
 * directly. */
#include "plot/plot.h"

#include "plot/plot_svg.h"
#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_EVENTS = 2000, MOST_OBJECTS = MAX_LEGS, MOST_HISTOGRAMS = 48 };

/* Particles of one species, such as all jets, share their histograms. A species is named by the PDG
 * code of one of its particles. */
enum { SPECIES_JET = 21, SPECIES_LEPTON = 11, SPECIES_NEUTRINO = 12 };

/* A particle of a species, ranked by falling pT from 0. The second jet is {SPECIES_JET, 1}. */
typedef struct {
  int species, rank;
} PlotObject;

typedef enum { PT, RAPIDITY, PAIR_MASS, RESONANCE_MASS, TOTAL_MASS, TOTAL_RAPIDITY } ObservableType;

typedef struct {
  ObservableType type;
  int first, second; /* indices of objects; for a resonance, `first` is its PDG code */
} Observable;

struct Plot {
  const Model *model;
  int waiting; /* the events held back in first_events */
  Event first_events[FIRST_EVENTS];
  int object_count, count;
  PlotObject objects[MOST_OBJECTS];
  Observable observables[MOST_HISTOGRAMS];
  Histogram histograms[MOST_HISTOGRAMS];
  /* For each object's label, the PDG code that all particles of its species have had: 0 before the
   * first, and MIXED once two differ. */
  int only_code[MOST_OBJECTS];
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

static int species_of(const EventLeg *leg) {
  const int code = abs(leg->pdg);
  if (code <= 4 || (code == 5 && leg->mass == 0))
    return SPECIES_JET;
  if (code == 11 || code == 13)
    return leg->pdg < 0 ? -SPECIES_LEPTON : SPECIES_LEPTON;
  return code == 12 || code == 14 || code == 16 ? SPECIES_NEUTRINO : leg->pdg;
}

static double pt_squared(const double *momentum) {
  return momentum[1] * momentum[1] + momentum[2] * momentum[2];
}

static PlotObject object_of(const Event *event, int leg) {
  PlotObject object = {species_of(&event->legs[leg]), 0};
  const double own = pt_squared(event->legs[leg].momentum);
  for (int other = 2; other < event->leg_count; other++) {
    const double rival = pt_squared(event->legs[other].momentum);
    object.rank += species_of(&event->legs[other]) == object.species &&
                   (rival > own || (rival == own && other < leg));
  }
  return object;
}

static int find_object(const Plot *plot, PlotObject object) {
  int k = 0;
  while (k < plot->object_count &&
         (plot->objects[k].species != object.species || plot->objects[k].rank != object.rank))
    k++;
  return k;
}

/* The leg that is each object in one event, or 0 if the event lacks that object. The extra element
 * takes the legs that are no object of the plot. */
typedef struct {
  int leg[MOST_OBJECTS + 1];
} ObjectLegs;

static ObjectLegs legs_of_objects(const Plot *plot, const Event *event) {
  ObjectLegs object_legs = {0};
  for (int leg = 2; leg < event->leg_count; leg++)
    object_legs.leg[find_object(plot, object_of(event, leg))] = leg;
  return object_legs;
}

static unsigned outgoing_legs(const Event *event) {
  return (1U << event->leg_count) - 4;
}

static double rapidity(const double *momentum) {
  return log((momentum[0] + momentum[3]) / (momentum[0] - momentum[3])) / 2;
}

/* Computes an observable, and returns how many values the event has for it. Only a resonance's mass
 * can have more than one. */
static int measure(Observable observable, const Event *event, const ObjectLegs *object_legs,
                   double values[MAX_RESONANCES]) {
  double sum[4];
  int count = 0;
  if (observable.type == RESONANCE_MASS) {
    for (int k = 0; k < event->resonance_count; k++)
      if (event->resonances[k].pdg == observable.first)
        values[count++] = event_sum(event, event->resonances[k].legs, sum);
    return count;
  }
  const int first = object_legs->leg[observable.first],
            second = object_legs->leg[observable.second];
  switch (observable.type) {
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
    values[0] = observable.type == TOTAL_MASS ? values[0] : rapidity(sum);
    return 1;
  }
}

static void fill(Plot *plot, const Event *event) {
  const ObjectLegs object_legs = legs_of_objects(plot, event);
  for (int index = 0; index < plot->count; index++) {
    Histogram *histogram = &plot->histograms[index];
    double values[MAX_RESONANCES];
    for (int k = measure(plot->observables[index], event, &object_legs, values) - 1; k >= 0; k--) {
      const double bin = (values[k] - histogram->least) / histogram->width;
      if (bin >= 0 && bin < histogram->bins) {
        histogram->sum[(int)bin] += event->weight;
        histogram->squares[(int)bin] += event->weight * event->weight;
      } else {
        histogram->outside += fabs(event->weight);
      }
    }
  }
  for (const EventLeg *leg = event->legs + 2; leg < event->legs + event->leg_count; leg++)
    for (int object = 0; object < plot->object_count; object++) {
      int *only = &plot->only_code[object];
      if (plot->objects[object].species == species_of(leg))
        *only = *only == 0 || *only == leg->pdg ? leg->pdg : MIXED;
    }
  plot->total_weight += fabs(event->weight);
}

/* ---- Which histograms, and their bins */

static int compare_values(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Collects an observable's value from each event that was held back, in ascending order, and
 * returns their number. */
static int first_values(const Plot *plot, Observable observable, double values[FIRST_EVENTS]) {
  int count = 0;
  for (const Event *event = plot->first_events; event < plot->first_events + plot->waiting;
       event++) {
    const ObjectLegs object_legs = legs_of_objects(plot, event);
    double own[MAX_RESONANCES];
    if (measure(observable, event, &object_legs, own) && isfinite(own[0]))
      values[count++] = own[0];
  }
  qsort(values, (size_t)count, sizeof *values, compare_values);
  return count;
}

/* Adds a histogram whose range covers the first events, except for one in 400 at either end. A pT
 * histogram starts at the lowest value, which is often a cut. */
static void add_histogram(Plot *plot, Observable observable) {
  double values[FIRST_EVENTS];
  const int count = first_values(plot, observable, values), tail = count / 400;
  if (count == 0 || plot->count == MOST_HISTOGRAMS)
    return;
  const bool is_rapidity = observable.type == RAPIDITY || observable.type == TOTAL_RAPIDITY;
  double least = values[observable.type == PT ? 0 : tail], most = values[count - 1 - tail];
  if (most - least < 1e-6 * fmax(most, 1)) {
    if (observable.type == TOTAL_RAPIDITY)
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

static void find_objects(Plot *plot, const Event *event) {
  for (int leg = 2; leg < event->leg_count; leg++) {
    const PlotObject own = object_of(event, leg);
    for (PlotObject object = {own.species, 0}; object.rank <= own.rank; object.rank++)
      if (find_object(plot, object) == plot->object_count && plot->object_count < MOST_OBJECTS)
        plot->objects[plot->object_count++] = object;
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
  int most_legs = 0;
  for (int k = 0; k < plot->waiting; k++) {
    find_objects(plot, &plot->first_events[k]);
    most_legs = larger(most_legs, plot->first_events[k].leg_count);
  }
  for (ObservableType type = PT; type <= RAPIDITY; type++)
    for (int object = 0; object < plot->object_count; object++)
      add_histogram(plot, (Observable){type, object, object});
  add_histogram(plot, (Observable){.type = TOTAL_RAPIDITY});
  add_histogram(plot, (Observable){.type = TOTAL_MASS});
  if (most_legs > 4) {
    for (int code = INT_MAX; (code = next_lower_code(plot->model, code));)
      add_histogram(plot, (Observable){RESONANCE_MASS, code, 0});
    for (int first = 0; first < plot->object_count; first++)
      for (int second = first + 1; second < plot->object_count; second++)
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

static void append_object(const Plot *plot, PlotObject object, Histogram *histogram) {
  static const char *const ranks[MAX_LEGS] = {"leading ", "2nd ", "3rd ", "4th ", "5th ",
                                              "6th ",     "7th ", "8th ", "9th ", "10th "};
  const int code = plot->only_code[find_object(plot, object)];
  const char *name = code != MIXED                        ? code_name(plot, code)
                     : object.species == SPECIES_JET      ? "jet"
                     : object.species == SPECIES_NEUTRINO ? "neutrino"
                     : object.species == SPECIES_LEPTON   ? "l-"
                                                          : "l+";
  const bool several = find_object(plot, (PlotObject){object.species, 1}) < plot->object_count;
  const size_t length = strlen(histogram->subject);
  snprintf(histogram->subject + length, sizeof histogram->subject - length, "%s%s%s",
           length ? ", " : "", several ? ranks[object.rank] : "", name);
}

static void label(const Plot *plot, Observable observable, Histogram *histogram) {
  const ObservableType type = observable.type;
  histogram->symbol = type == PT ? "pT" : histogram->in_gev ? "mass" : "rapidity";
  if (type == RESONANCE_MASS)
    snprintf(histogram->subject, sizeof histogram->subject, "resonant %s",
             code_name(plot, observable.first));
  else if (type == TOTAL_MASS || type == TOTAL_RAPIDITY)
    snprintf(histogram->subject, sizeof histogram->subject, "all outgoing");
  else
    append_object(plot, plot->objects[observable.first], histogram);
  if (type == PAIR_MASS)
    append_object(plot, plot->objects[observable.second], histogram);
}

sk_status plot_draw(Plot *plot, PlotTitle title, char **svg, sk_error *error) {
  if (plot->count == 0)
    lay_out(plot);
  for (int index = 0; index < plot->count; index++)
    label(plot, plot->observables[index], &plot->histograms[index]);
  return figure_draw(&(Figure){title, plot->total_weight, plot->histograms, plot->count}, svg,
                     error);
}
