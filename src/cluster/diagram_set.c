#include "cluster/diagram_set.h"

#include "process/veto.h"
#include "support/bits.h"

#include <math.h>

static unsigned all_legs(const DiagramSet *set) {
  return (1U << set->process->legs) - 1;
}

/* ---- One tree */

static void insert_line(Tree *tree, int *count, TreeLine line) {
  int place = (*count)++;
  for (; place && tree->lines[place - 1].legs > line.legs; place--)
    tree->lines[place] = tree->lines[place - 1];
  tree->lines[place] = line;
}

static TreeLine orient_line(const DiagramSet *set, const Parameters *parameters, DiagramLine from) {
  const Process *process = set->process;
  const bool turns = has_bit(from.legs, 1);
  const int anti = process->model->particles[from.particle].antiparticle;
  TreeLine line = {.legs = turns ? all_legs(set) & ~from.legs : from.legs,
                   .particle = turns ? from.particle : anti,
                   .mass = particle_mass(from.particle, parameters),
                   .width = particle_width(from.particle, parameters),
                   .twin = NO_TWIN};
  if (!line_is_timelike(&line))
    return line;
  line.is_parent = process->stages[process_stage_of(process, line.legs, false)].legs == line.legs;
  line.has_peak = !line.is_parent && has_narrow_peak(line.particle, parameters) &&
                  !process_vetoes(process, line.legs, turns ? anti : from.particle);
  return line;
}

/* Lists the sets of legs that meet at the vertex below `legs`, by their lowest legs. */
static int list_branches(const Tree *tree, int line_count, unsigned legs, unsigned *branches) {
  int count = 0;
  for (unsigned rest = legs; rest; rest &= ~branches[count++]) {
    branches[count] = 1U << lowest_bit(rest);
    for (const TreeLine *line = tree->lines; line < tree->lines + line_count; line++)
      if ((line->legs & branches[count]) && line->legs != legs && !(line->legs & ~legs))
        branches[count] = line->legs;
  }
  return count;
}

/* Joins two outgoing branches of a vertex that has more, until no such vertex is left. */
static void divide_vertices(const DiagramSet *set, Tree *tree, int count) {
  for (int k = 0; count < set->line_count && k <= count; k++) {
    unsigned branches[MAX_LEGS];
    const unsigned legs = k < count ? tree->lines[k].legs : all_legs(set) & ~2U;
    if (list_branches(tree, count, legs, branches) < 3)
      continue;
    const unsigned *outgoing = branches + (legs & 1);
    insert_line(
        tree, &count,
        (TreeLine){.legs = outgoing[0] | outgoing[1], .particle = NO_PARTICLE, .twin = NO_TWIN});
    k = -1;
  }
}

static void find_twins(const DiagramSet *set, Tree *tree) {
  for (TreeLine *line = tree->lines; line < tree->lines + set->line_count; line++) {
    unsigned branches[MAX_LEGS];
    const int count = list_branches(tree, set->line_count, line->legs, branches);
    for (int k = 0; k < count && (line->is_parent || line->has_peak); k++) {
      if (bit_count(branches[k]) == 1) {
        if (set->process->particle[lowest_bit(branches[k])] == line->particle)
          line->twin = TWIN_IS_LEG;
      } else if (tree_line(set, tree, branches[k])->particle == line->particle) {
        line->twin = (int)(tree_line(set, tree, branches[k]) - tree->lines);
      }
    }
  }
}

const TreeLine *tree_line(const DiagramSet *set, const Tree *tree, unsigned legs) {
  const unsigned own = has_bit(legs, 1) ? all_legs(set) & ~legs : legs;
  const TreeLine *line = tree->lines;
  while (line->legs != own)
    line++;
  return line;
}

/* ---- The set */

static void add_diagram(Arena *arena, const DiagramSet *set, DiagramBits *bits, int diagram) {
  if (!*bits)
    *bits = NEW(arena, uint64_t, set->word_count);
  (*bits)[diagram / 64] |= (uint64_t)1 << diagram % 64;
}

/* A diagram has too few vertices to fill the list. If they did, the last powers would count as
 * one. */
static int power_index(DiagramSet *set, int power) {
  int index = 0;
  while (index < set->power_count && set->powers[index] != power)
    index++;
  if (index == set->power_count && index < MOST_STRONG_POWERS)
    set->powers[set->power_count++] = power;
  return smaller(index, MOST_STRONG_POWERS - 1);
}

static void add_tree(Arena *arena, DiagramSet *set, const Parameters *parameters,
                     const Diagram *diagram, int number) {
  Tree *tree = &set->trees[number];
  int count = 0;
  while (count < diagram->line_count)
    insert_line(tree, &count, orient_line(set, parameters, diagram->lines[count]));
  divide_vertices(set, tree, count);
  find_twins(set, tree);
  tree->power = power_index(set, diagram->strong_power);
  add_diagram(arena, set, &set->of_power[tree->power], number);
  for (const TreeLine *line = tree->lines; line < tree->lines + set->line_count; line++) {
    add_diagram(arena, set, &set->with_line[line->legs], number);
    set->with_line[all_legs(set) & ~line->legs] = set->with_line[line->legs];
    if (line->width > 0 || line->is_parent)
      add_diagram(arena, set, &set->with_width[line->legs], number);
  }
}

DiagramSet *diagram_set_create(Arena *arena, const Process *process, const Parameters *parameters,
                               const ClusterSettings *settings, const Diagram *diagrams,
                               int count) {
  DiagramSet *set = NEW(arena, DiagramSet, 1);
  set->process = process;
  set->settings = settings;
  for (int leg = 0; leg < process->legs; leg++)
    set->mass[leg] = particle_mass(process->particle[leg], parameters);
  set->count = larger(count, 1);
  set->line_count = process->legs - 3;
  set->word_count = divide_up(set->count, 64);
  set->trees = NEW(arena, Tree, set->count);
  for (int k = 0; k < set->count; k++)
    add_tree(arena, set, parameters, count ? &diagrams[k] : &(Diagram){0}, k);
  return set;
}

/* ---- At one point */

double legs_invariant(const double (*p)[4], unsigned legs) {
  double sum[4] = {0};
  for (; legs; legs &= legs - 1)
    for (int mu = 0, leg = lowest_bit(legs); mu < 4; mu++)
      sum[mu] += leg < 2 ? -p[leg][mu] : p[leg][mu];
  return sum[0] * sum[0] - sum[1] * sum[1] - sum[2] * sum[2] - sum[3] * sum[3];
}

/* Of a particle that radiates and stays what it is, only one stretch is a resonance: the leg, or
 * else the parent, or else the one that is nearer to its mass. */
unsigned tree_resonances(const DiagramSet *set, const Tree *tree, const double (*p)[4]) {
  unsigned resonances = 0;
  double offset[MAX_LEGS - 3] = {0};
  for (int k = 0; k < set->line_count; k++) {
    const TreeLine *line = &tree->lines[k];
    if (line->has_peak)
      offset[k] = fabs(sqrt(fmax(legs_invariant(p, line->legs), 0)) - line->mass);
    const bool is_near = line->has_peak && line->twin != TWIN_IS_LEG &&
                         offset[k] < set->settings->resonance_range * line->width;
    if (!line->is_parent && !is_near)
      continue;
    if (line->twin >= 0 && !tree->lines[line->twin].is_parent && offset[k] <= offset[line->twin])
      resonances &= ~(1U << line->twin);
    else if (line->twin >= 0 && !line->is_parent)
      continue;
    resonances |= 1U << k;
  }
  return resonances;
}
