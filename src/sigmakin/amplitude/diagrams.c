#include "sigmakin/amplitude/diagrams.h"

#include "support/bits.h"

/* What tells one propagator from another. It is compared as bytes. */
typedef struct {
  int legs, colours, mass, width;
} LineClass;

static LineClass class_of(const Process *process, DiagramLine line) {
  const Model *model = process->model;
  const Particle *particle = &model->particles[line.particle];
  const bool is_spacelike = process->incoming == 2 && bit_count(line.legs & 3) == 1;
  const bool is_like_photon = particle->antiparticle == line.particle && particle->colours == 1 &&
                              (particle->spin == SPIN_SCALAR || particle->mass == model->z_mass);
  if (is_spacelike && is_like_photon)
    return (LineClass){(int)line.legs, 1, PARAMETER_NONE, PARAMETER_NONE};
  return (LineClass){(int)line.legs, particle->colours, particle->mass, particle->width};
}

static void insert_line(Diagram *tree, DiagramLine line) {
  int place = tree->line_count++;
  for (; place && tree->lines[place - 1].legs > line.legs; place--)
    tree->lines[place] = tree->lines[place - 1];
  tree->lines[place] = line;
}

static int number_of(Arena *arena, Subtrees *subtrees, const Process *process,
                     const Diagram *tree) {
  LineClass key[MAX_LEGS - 3] = {{0}};
  for (int k = 0; k < tree->line_count; k++)
    key[k] = class_of(process, tree->lines[k]);
  const int number = table_intern(arena, &subtrees->known, key, sizeof key);
  if (number == subtrees->list.count)
    PUSH(arena, subtrees->list, *tree);
  return number;
}

int subtrees_join(Arena *arena, Subtrees *subtrees, const Process *process, const int *branches,
                  int count, const DiagramLine *line) {
  Diagram tree = {0};
  if (!subtrees->list.count)
    number_of(arena, subtrees, process, &tree);
  for (int k = 0; k < count; k++) {
    const Diagram *branch = &subtrees->list.at[branches[k]];
    for (int i = 0; i < branch->line_count; i++)
      insert_line(&tree, branch->lines[i]);
  }
  if (line)
    insert_line(&tree, *line);
  return number_of(arena, subtrees, process, &tree);
}

/* Three gluons have two flows, and every vertex of theirs must take the same one, since diagrams
 * that differ only in a vertex are summed. The colour tensors f, d and T6, and the unit matrix of
 * two octets, are each twice their flows. */
Factor vertex_without_colour(const Vertex *vertex, const signed char name[MAX_LEGS],
                             ReferenceFlow *reference) {
  int octets = 0, triplets = 0;
  for (int field = 0; field < vertex->fields; field++) {
    octets += vertex->colours[field] == 8;
    triplets += vertex->colours[field] == 3;
  }
  Flow flow;
  const int sign = flow_rename(&vertex->colour.flow, name, false, &flow);
  const bool is_other_cycle = vertex->fields == 3 && octets == 3 && flow.next[0] != 1;
  if (!reference->is_chosen && !is_other_cycle)
    *reference = (ReferenceFlow){true, flow};
  if (is_other_cycle || memcmp(&flow, &reference->flow, sizeof flow) != 0)
    return factor_fraction(0, 1);
  return factor_fraction(sign, octets && !triplets ? 2 : 1);
}
