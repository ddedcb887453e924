#include "umami/contents.h"

#include "generate/diagram_colours.h"
#include "sigmakin/diagram_squares.h"
#include "support/bits.h"

#include <math.h>

enum { DESCRIPTION_VERSION = 1, INCOMING = 2 };

static const Process *process_of(const Contents *contents) {
  return &contents->plan->kernel.request.process;
}

/* As in MadGraph, a leg counts down from its highest helicity if it is an antiparticle once all
 * legs count as outgoing. */
static bool counts_down(const Process *process, int leg) {
  const Particle *crossed = &process->model->particles[process_crossed_particle(process, leg)];
  return process->model->particles[crossed->antiparticle].pdg < 0;
}

/* The last leg changes fastest. */
static void list_helicities(Arena *arena, Contents *contents) {
  const Process *process = process_of(contents);
  const Program *program = contents->programs[BREAKDOWN_KERNEL];
  contents->helicity_entries = NEW(arena, int, contents->helicities);
  for (int entry = 0; entry < contents->helicities; entry++) {
    int helicities[MAX_LEGS], number = 0;
    program_helicities(program, entry, helicities);
    for (int leg = 0; leg < process->legs; leg++) {
      const int sign = counts_down(process, leg) ? -1 : 1;
      int before = 0, states = 0;
      for (int other = -2; other <= 2; other++) {
        const bool exists = program_has_helicity(program, leg, other);
        states += exists;
        before += exists && sign * other < sign * helicities[leg];
      }
      number = number * states + before;
    }
    contents->helicity_entries[number] = entry;
  }
}

static void list_flows(Arena *arena, Contents *contents) {
  const Process *process = process_of(contents);
  const Program *program = contents->programs[BREAKDOWN_KERNEL];
  const int flows = contents->flows;
  contents->tags = arena_allocate(arena, sizeof *contents->tags * (size_t)(flows * process->legs));
  for (int flow = 0; flow < flows; flow++)
    program_colour_flow(program, flow, contents->tags + (ptrdiff_t)flow * process->legs);
  contents->has_flow = NEW(arena, bool, (size_t)(contents->diagrams + 1) * (size_t)flows);
  double *shares = NEW(arena, double, flows);
  for (int diagram = 0; diagram <= contents->diagrams; diagram++) {
    for (int flow = 0; flow < flows; flow++)
      shares[flow] = program_flow_is_leading(program, flow);
    if (diagram < contents->diagrams)
      diagram_keep_flows(process->model, &contents->trees[diagram], process->legs, *contents->tags,
                         shares, flows);
    for (int flow = 0; flow < flows; flow++)
      contents->has_flow[(ptrdiff_t)diagram * flows + flow] = shares[flow] > 0;
  }
}

void contents_list(Arena *arena, Contents *contents) {
  const ProgramInfo *breakdown = program_info(contents->programs[BREAKDOWN_KERNEL]);
  contents->helicities = breakdown->helicities;
  contents->flows = breakdown->colour_structures;
  contents->diagrams = program_info(contents->programs[DIAGRAM_KERNEL])->breakdown;
  contents->trees =
      diagram_set_create(arena, process_of(contents), &contents->plan->parameters,
                         NEW(arena, ClusterSettings, 1),
                         program_diagrams(contents->programs[DIAGRAM_KERNEL]), contents->diagrams)
          ->trees;
  list_helicities(arena, contents);
  list_flows(arena, contents);
}

/* ---- The description. Its keys are those of a subprocess in MadGraph7's subprocesses.json. */

static const char *comma(int index) {
  return index ? ", " : "";
}

static void add_numbers(Text *text, const int *numbers, int count) {
  text_add(text, "[");
  for (int k = 0; k < count; k++)
    text_add(text, "%s%d", comma(k), numbers[k]);
  text_add(text, "]");
}

static void add_edge(Text *text, const Tree *tree, unsigned legs) {
  const int leg = lowest_bit(legs);
  int line = 0;
  while (bit_count(legs) > 1 && tree->lines[line].legs != legs)
    line++;
  if (bit_count(legs) > 1)
    text_add(text, "\"p%d\"", line);
  else
    text_add(text, "\"%c%d\"", leg < INCOMING ? 'i' : 'o', leg < INCOMING ? leg : leg - INCOMING);
}

/* Adds the vertex at which the `legs` join, and from which the edge `onward` leads to leg 1. */
static void add_vertex(Text *text, const Tree *tree, int lines, unsigned legs, unsigned onward) {
  unsigned largest = legs & -legs;
  for (const TreeLine *line = tree->lines; line < tree->lines + lines; line++)
    if (line->legs != legs && !(line->legs & ~legs) && bit_count(line->legs) > bit_count(largest))
      largest = line->legs;
  const unsigned edges[] = {largest, legs ^ largest, onward};
  for (int k = 0; k < 3; k++) {
    text_add(text, k ? ", " : "[");
    add_edge(text, tree, edges[k]);
  }
  text_add(text, "]");
}

static void add_channel(const Contents *contents, int diagram, Text *text) {
  const Process *process = process_of(contents);
  const Tree *tree = &contents->trees[diagram];
  const int lines = process->legs - 3;
  text_add(text, "    {\"propagators\": [");
  for (int k = 0; k < lines; k++) {
    const int particle = tree->lines[k].particle;
    text_add(text, "%s%d", comma(k),
             particle == NO_PARTICLE ? 0 : process->model->particles[particle].pdg);
  }
  text_add(text, "], \"masses\": [");
  for (int k = 0; k < lines; k++)
    text_add(text, "%s%.17g", comma(k), tree->lines[k].mass);
  text_add(text, "], \"widths\": [");
  for (int k = 0; k < lines; k++)
    text_add(text, "%s%.17g", comma(k), isnan(tree->lines[k].width) ? 0 : tree->lines[k].width);
  text_add(text, "],\n     \"vertices\": [");
  for (int k = 0; k < lines; k++) {
    add_vertex(text, tree, lines, tree->lines[k].legs, tree->lines[k].legs);
    text_add(text, ", ");
  }
  add_vertex(text, tree, lines, ((1U << process->legs) - 1) ^ 2, 2);
  text_add(text,
           "], \"active_flavors\": [0],\n     \"diagrams\": [{\"diagram\": %d, \"permutation\": [",
           diagram);
  for (int leg = 0; leg < process->legs; leg++)
    text_add(text, "%s%d", comma(leg), leg);
  text_add(text, "], \"active_colors\": [");
  for (int flow = 0, listed = 0; flow < contents->flows; flow++)
    if (contents->has_flow[(ptrdiff_t)diagram * contents->flows + flow])
      text_add(text, "%s%d", comma(listed++), flow);
  text_add(text, "]}]}");
}

static void add_legs(const Contents *contents, Text *text) {
  const Process *process = process_of(contents);
  int codes[MAX_LEGS] = {0};
  for (int leg = 0; leg < process->legs; leg++)
    codes[leg] = process_particle(process, leg)->pdg;
  text_add(text, "  \"incoming\": ");
  add_numbers(text, codes, INCOMING);
  text_add(text, ",\n  \"outgoing\": ");
  add_numbers(text, codes + INCOMING, process->legs - INCOMING);
  text_add(text, ",\n  \"masses\": [");
  for (int leg = 0; leg < process->legs; leg++)
    text_add(text, "%s%.17g", comma(leg), plan_mass(contents->plan, leg));
  text_add(text, "],\n  \"pdg_color_types\": {");
  for (int id = 0; id < process->model->particle_count; id++) {
    const Particle *particle = &process->model->particles[id];
    text_add(text, "%s\"%d\": %d", comma(id), particle->pdg,
             particle->anticolour ? -particle->colours : particle->colours);
  }
  text_add(text, "},\n");
}

void contents_describe(const Contents *contents, Text *text) {
  const int legs = process_of(contents)->legs;
  text_add(text, "{\n  \"version\": %d,\n", DESCRIPTION_VERSION);
  add_legs(contents, text);
  text_add(text, "  \"diagram_count\": %d,\n  \"channels\": [\n", contents->diagrams);
  for (int diagram = 0; diagram < contents->diagrams; diagram++) {
    text_add(text, "%s", diagram ? ",\n" : "");
    add_channel(contents, diagram, text);
  }
  text_add(text, "\n  ],\n  \"helicities\": [");
  for (int k = 0; k < contents->helicities; k++) {
    int helicities[MAX_LEGS];
    program_helicities(contents->programs[BREAKDOWN_KERNEL], contents->helicity_entries[k],
                       helicities);
    text_add(text, "%s\n    ", k ? "," : "");
    add_numbers(text, helicities, legs);
  }
  text_add(text, "\n  ],\n  \"color_flows\": [");
  for (int flow = 0; flow < contents->flows; flow++) {
    text_add(text, "%s\n    [", flow ? "," : "");
    for (int leg = 0; leg < legs; leg++) {
      text_add(text, "%s", comma(leg));
      add_numbers(text, contents->tags[flow * legs + leg], 2);
    }
    text_add(text, "]");
  }
  text_add(text, "\n  ]\n}\n");
}
