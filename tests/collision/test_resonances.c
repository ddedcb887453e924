/* The resonance lines of events. */
#include "collision/resonances.h"
#include "collisions.h"

enum { DRAWS = 1000 };

static const double mz = 91.188, mw = 80.419, mt = 173;

/* Only invariant masses matter, so every leg is at rest. */
static Event event_with(int outgoing, const double *energies, const int (*tags)[2]) {
  Event event = {.leg_count = 2 + outgoing, .resonance_count = -1};
  for (int k = 0; k < outgoing; k++)
    event.legs[2 + k] = (EventLeg){.momentum = {energies[k]},
                                   .tags = {tags ? tags[k][0] : 0, tags ? tags[k][1] : 0}};
  return event;
}

static const char *lines_of(const Group *group, double random, Event event) {
  static char text[256];
  resonances_choose(group, random, &event);
  *text = '\0';
  for (const Resonance *r = event.resonances; r < event.resonances + event.resonance_count; r++)
    snprintf(text + strlen(text), 40, "%s%d:%x:%d,%d", *text ? " " : "", r->pdg, r->legs,
             r->tags[0], r->tags[1]);
  return text;
}

static void lines_follow_masses_charges_and_colours(void) {
  const struct {
    const char *process, *options;
    double energies[6];
    int tags[6][2];
    const char *lines; /* code:legs:colour,anticolour */
  } cases[] = {
      {"u d~ > e+ ve", "sqrts=80", {40, 40}, {{0}}, "24:c:0,0"},
      {"d u~ > e- ve~", "sqrts=80", {40, 40}, {{0}}, "-24:c:0,0"},
      {"u d~ > e+ ve", "sqrts=80", {55, 56}, {{0}}, "24:c:0,0"},
      {"u d~ > e+ ve", "sqrts=80", {56, 56}, {{0}}, ""},
      {"u d~ > e+ ve", "sqrts=80 cut=bwcutoff=2", {40, 45}, {{0}}, ""},
      {"u d~ > w+, w+ > e+ ve", "sqrts=80", {200, 200}, {{0}}, "24:c:0,0"},
      {"u d~ > w+", "toy sqrts=500", {mw}, {{0}}, ""},
      {"e+ e- > mu+ mu- / z", "sqrts=91", {45, 46}, {{0}}, ""},
      {"u u~ > d d~ QED=2", "sqrts=91", {45, 46}, {{501, 0}, {0, 501}}, "23:c:0,0"},
      {"u u~ > d d~ QED=2", "sqrts=91", {45, 46}, {{501, 0}, {0, 502}}, ""},
      {"e+ e- > t t~ g", "sqrts=500 cut=ptj=1", {mt, mt, 1}, {{501, 0}, {0, 502}, {502, 501}}, ""},
      {"g g > t t~, (t > b w+, w+ > u d~), t~ > b~ w-",
       "sqrts=500",
       {1, 1, 1, 1, 1},
       {{501, 0}, {503, 0}, {0, 503}, {0, 502}},
       "-6:60:0,502 6:1c:501,0 24:18:0,0"},
      {"e+ e- > b e+ ve t~",
       "sqrts=500 cut=ptl=1",
       {mt - mw, 40, 40, mt},
       {{501, 0}, {0}, {0}, {0, 501}},
       "6:1c:501,0 24:18:0,0"},
      {"e+ e- > t b~ w- g",
       "sqrts=500 cut=ptj=1",
       {mt, 10, 85, 78},
       {{501, 0}, {0, 502}, {0}, {502, 501}},
       "-6:38:0,501"},
      /* A soft gluon leaves both tops near their mass, but only one can be on its shell. */
      {"e+ e- > t t~ g, t~ > b~ w-",
       "sqrts=500 cut=ptj=1",
       {mt, 88, 85, 1},
       {{501, 0}, {0, 502}, {0}, {502, 501}},
       "-6:18:0,502"},
      {"e+ e- > z h, h > mu+ mu- ve ve~",
       "sqrts=500",
       {mz, 45, 46, 17, 17},
       {{0}},
       "25:78:0,0 23:18:0,0"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k].process, cases[k].options);
    const Group *group = &collision->groups.at[0];
    const Event event = event_with(group->process.legs - 2, cases[k].energies, cases[k].tags);
    for (int draw = 0; draw < 3; draw++) {
      const char *lines = lines_of(group, 0.001 + 0.499 * draw, event);
      CHECK_MESSAGE(strcmp(lines, cases[k].lines) == 0, "%s: %s", cases[k].process, lines);
    }
    sk_collision_destroy(collision);
  }
}

static double propagator(double mass, double width, double at) {
  return pow(mass, 4) / (pow(at * at - mass * mass, 2) + pow(mass * width, 2));
}

/* The same leptons come from two W or from two Z, but never from one of each. */
static void rivals_share_by_their_propagators(void) {
  sk_collision *collision = collisions_make("u u~ > mu+ vm mu- vm~", "sqrts=500 cut=mmll=10");
  const Event event = event_with(4, (const double[]){45, 40, 41, 44}, NULL);
  int w_pairs = 0;
  for (int draw = 0; draw < DRAWS; draw++) {
    const char *lines = lines_of(&collision->groups.at[0], (draw + 0.5) / DRAWS, event);
    const bool w_pair = strcmp(lines, "-24:30:0,0 24:c:0,0") == 0;
    CHECK_MESSAGE(w_pair || strcmp(lines, "23:28:0,0 23:14:0,0") == 0, "%s", lines);
    w_pairs += w_pair;
  }
  const double w = pow(propagator(mw, 2.0476, 85), 2);
  const double z = propagator(mz, 2.441404, 86) * propagator(mz, 2.441404, 84);
  CHECK_NEAR(w_pairs, DRAWS * w / (w + z), 1);
  sk_collision_destroy(collision);
}

int main(void) {
  RUN(lines_follow_masses_charges_and_colours);
  RUN(rivals_share_by_their_propagators);
  return 0;
}
