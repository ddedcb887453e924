#include "lhe/colour_tags.h"

#include "support/bits.h"

#include <stdlib.h>

/* Each resonance adds at most two pairs of junctions to those of the flow. */
enum { MOST_JUNCTIONS = MAX_JUNCTIONS + 4 * MAX_RESONANCES };
enum { MOST_ENDS = 2 * MAX_LEGS + 3 * MOST_JUNCTIONS, INCOMING = 2, PRODUCTION = 0 };

/* One of the two ends of a colour line, at a leg or at a junction. */
typedef struct {
  short tag;
  bool anti; /* whether it is an anticolour, if all legs count as outgoing */
  /* The leg's bit, or the products of the resonance at whose decay the junction is, or PRODUCTION.
   */
  uint16_t legs;
} LineEnd;

/* The legs' ends come first, and then three for each junction. */
typedef struct {
  int count, of_legs;
  short last_tag;
  LineEnd at[MOST_ENDS];
} ColourLines;

/* The ends within some legs whose lines leave those, as colours and as anticolours. */
typedef struct {
  int count[2];
  unsigned char at[2][MOST_ENDS];
} OpenEnds;

/* Returns the other end of a line, or -1. */
static int other_end(const ColourLines *lines, int end) {
  for (int k = 0; k < lines->count; k++)
    if (k != end && lines->at[k].tag == lines->at[end].tag)
      return k;
  return -1;
}

/* Whether the tag occurs only once, and as the given kind. */
static bool is_unpaired(const ColourLines *lines, int tag, bool anti) {
  for (int end = 0; end < lines->count; end++)
    if (lines->at[end].tag == tag)
      return lines->at[end].anti == anti && other_end(lines, end) < 0;
  return false;
}

static ColourLines read_lines(const Event *event) {
  ColourLines lines = {0};
  int first_tag = INT16_MAX;
  for (int leg = 0; leg < event->leg_count; leg++)
    for (int side = 0; side < 2; side++) {
      const int tag = event->legs[leg].tags[side];
      if (!tag)
        continue;
      lines.at[lines.count++] = (LineEnd){
          (short)abs(tag), (side + (tag < 0) + (leg < INCOMING)) % 2, (uint16_t)(1U << leg)};
      first_tag = smaller(first_tag, abs(tag));
      lines.last_tag = (short)larger(lines.last_tag, abs(tag));
    }
  lines.of_legs = lines.count;
  for (int tag = first_tag; tag + 2 <= lines.last_tag; tag++)
    for (int anti = 0; anti < 2; anti++) {
      const bool is_junction = is_unpaired(&lines, tag, anti) &&
                               is_unpaired(&lines, tag + 1, anti) &&
                               is_unpaired(&lines, tag + 2, anti);
      for (int k = 0; k < 3 && is_junction; k++)
        lines.at[lines.count++] = (LineEnd){(short)(tag + k), !anti, PRODUCTION};
    }
  return lines;
}

static void write_lines(const ColourLines *lines, Event *event) {
  const LineEnd *end = lines->at;
  for (int leg = 0; leg < event->leg_count; leg++)
    for (int *tag = event->legs[leg].tags; tag < event->legs[leg].tags + 2; tag++)
      if (*tag)
        *tag = (*tag < 0 ? -1 : 1) * end++->tag;
}

static bool is_within(const ColourLines *lines, int end, unsigned legs) {
  return end >= 0 && lines->at[end].legs != PRODUCTION && !(lines->at[end].legs & ~legs);
}

static OpenEnds open_ends(const ColourLines *lines, unsigned legs) {
  OpenEnds open = {0};
  for (int end = 0; end < lines->count; end++)
    if (is_within(lines, end, legs) && !is_within(lines, other_end(lines, end), legs))
      open.at[lines->at[end].anti][open.count[lines->at[end].anti]++] = (unsigned char)end;
  return open;
}

static bool has_colours_of(const OpenEnds *open, const Particle *particle) {
  return open->count[0] == particle_colour_indices(particle, false) &&
         open->count[1] == particle_colour_indices(particle, true);
}

/* ---- Moving junctions into a decay */

/* Returns the size of the smallest part of the event that has both ends. A part is a resonance, the
 * incoming legs, or all legs. */
static int distance(const Event *event, const ColourLines *lines, int a, int b) {
  int least = MAX_LEGS;
  for (int k = -1; k < event->resonance_count; k++) {
    const unsigned legs = k < 0 ? (1U << INCOMING) - 1 : event->resonances[k].legs;
    if (is_within(lines, a, legs) && is_within(lines, b, legs))
      least = smaller(least, bit_count(legs));
  }
  return least;
}

/* The planner has replaced each two junctions that one line joins by two plain lines. This undoes
 * that for two of the lines that leave `legs`, with one junction within those. It takes the lines
 * whose other ends are closest, since those came from the other junction. */
static void restore_junctions(const Event *event, ColourLines *lines, unsigned legs,
                              const OpenEnds *open, bool anti) {
  const unsigned char *ends = open->at[anti];
  int best[2] = {0}, least = MAX_LEGS + 1;
  for (int a = 0; a < open->count[anti]; a++)
    for (int b = a + 1; b < open->count[anti]; b++) {
      const int own = distance(event, lines, other_end(lines, ends[a]), other_end(lines, ends[b]));
      if (own < least) {
        least = own;
        best[0] = ends[a];
        best[1] = ends[b];
      }
    }
  LineEnd *inner = lines->at + lines->count, *outer = inner + 3;
  for (int k = 0; k < 3; k++) {
    const short tag = ++lines->last_tag;
    inner[k] = (LineEnd){tag, !anti, (uint16_t)legs};
    outer[k] = (LineEnd){tag, anti, PRODUCTION};
    if (k < 2) {
      outer[k].tag = lines->at[best[k]].tag;
      lines->at[best[k]].tag = tag;
    }
  }
  lines->count += 6;
}

/* Tries to give `legs` the particle's colours, by moving junctions into its decay. Each move leaves
 * fewer lines open. Leaves `lines` as they were if it fails. */
static bool fit(const Event *event, ColourLines *lines, unsigned legs, const Particle *particle,
                bool is_parent) {
  const OpenEnds open = open_ends(lines, legs);
  if (has_colours_of(&open, particle))
    return true;
  for (int first = lines->of_legs; first < lines->count; first += 3) {
    int within = 0;
    for (int end = first; end < first + 3; end++)
      within += is_within(lines, other_end(lines, end), legs);
    if (within < 2 || lines->at[first].legs != PRODUCTION)
      continue;
    ColourLines moved = *lines;
    for (int end = first; end < first + 3; end++)
      moved.at[end].legs = (uint16_t)legs;
    if (fit(event, &moved, legs, particle, is_parent)) {
      *lines = moved;
      return true;
    }
  }
  const int spare[] = {open.count[0] - particle_colour_indices(particle, false),
                       open.count[1] - particle_colour_indices(particle, true)};
  for (int anti = 0; anti < 2 && lines->count + 6 <= MOST_ENDS; anti++) {
    /* As many spare colours as anticolours mostly mean that the flow is that of other diagrams. */
    if (open.count[anti] < 2 || spare[anti] < 1 || (!is_parent && spare[anti] <= spare[!anti]))
      continue;
    ColourLines restored = *lines;
    restore_junctions(event, &restored, legs, &open, anti);
    if (fit(event, &restored, legs, particle, is_parent)) {
      *lines = restored;
      return true;
    }
  }
  return false;
}

bool colour_tags_fit(const Event *event, unsigned legs, const Particle *particle, bool is_parent) {
  ColourLines lines = read_lines(event);
  return fit(event, &lines, legs, particle, is_parent);
}

/* ---- Removing pairs of junctions */

/* Whether every resonance still has its colours, and no octet's line runs straight back into it. */
static bool is_sound(const Model *model, const Event *event, const ColourLines *lines) {
  for (int end = 1; end < lines->of_legs; end++)
    if (lines->at[end].tag == lines->at[end - 1].tag &&
        lines->at[end].legs == lines->at[end - 1].legs)
      return false;
  for (const Resonance *r = event->resonances; r < event->resonances + event->resonance_count;
       r++) {
    const OpenEnds open = open_ends(lines, r->legs);
    if (!has_colours_of(&open, &model->particles[model_particle_of_pdg(model, r->pdg)]))
      return false;
  }
  return true;
}

/* Joins the lines of two junctions in one of the six ways, and removes the junctions. */
static ColourLines without_junctions(ColourLines lines, int first, int second, int way) {
  for (int k = 0; k < 3; k++) {
    const short old = lines.at[second + (way + (way < 3 ? k : 3 - k)) % 3].tag;
    const short kept = lines.at[first + k].tag;
    for (int end = 0; end < lines.count; end++)
      if (lines.at[end].tag == old)
        lines.at[end].tag = kept;
  }
  int count = first;
  for (int end = first + 3; end < lines.count; end++)
    if (end < second || end >= second + 3)
      lines.at[count++] = lines.at[end];
  lines.count = count;
  return lines;
}

/* Removes one pair of unlike junctions that are in the same production or decay, if there is one.
 */
static bool remove_pair(const Model *model, const Event *event, double random, ColourLines *lines) {
  for (int first = lines->of_legs; first < lines->count; first += 3)
    for (int second = first + 3; second < lines->count; second += 3) {
      if (lines->at[first].legs != lines->at[second].legs ||
          lines->at[first].anti == lines->at[second].anti)
        continue;
      ColourLines sound[6];
      int count = 0;
      for (int way = 0; way < 6; way++) {
        sound[count] = without_junctions(*lines, first, second, way);
        count += is_sound(model, event, &sound[count]);
      }
      if (count) {
        *lines = sound[smaller((int)(random * count), count - 1)];
        return true;
      }
    }
  return false;
}

void colour_tags_complete(const Model *model, double random, Event *event) {
  ColourLines lines = read_lines(event);
  /* Daughters come last, and take their junctions first. */
  for (int k = event->resonance_count - 1; k >= 0; k--) {
    Resonance *own = &event->resonances[k];
    if (!fit(event, &lines, own->legs, &model->particles[model_particle_of_pdg(model, own->pdg)],
             true))
      memmove(own, own + 1, sizeof *own * (size_t)(--event->resonance_count - k));
  }
  while (remove_pair(model, event, random, &lines))
    continue;
  write_lines(&lines, event);
  for (Resonance *own = event->resonances; own < event->resonances + event->resonance_count;
       own++) {
    const OpenEnds open = open_ends(&lines, own->legs);
    own->tags[0] = own->tags[1] = 0;
    for (int anti = 0; anti < 2; anti++)
      for (int k = 0; k < open.count[anti]; k++)
        own->tags[anti != k] = (k ? -1 : 1) * lines.at[open.at[anti][k]].tag;
  }
}
