/* The tables of a colour block are named after its path; see colour_block_at. */
#include "sigmakin/emit/print_colour_loops.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/emit/print_codelet.h"
#include "support/bits.h"

extern const char embedded_target_colour_loops[];

enum { ROWS_IN_GROUP = 8 };

/* Loops are slower, which matters little in a kernel that only completes events. But they keep
 * their elements in local memory, and a workspace in shared memory leaves hardly any L1 cache for
 * that. */
enum { MOST_STRAIGHT_OPERATIONS = 40000, MOST_IN_BREAKDOWN = 1000 };

bool codelet_has_colour_loops(const Schedule *schedule, const Codelet *codelet) {
  const Dag *dag = schedule->instances->dag;
  if (!schedule->strategy.staged || codelet->current != NO_CURRENT || !dag->colour ||
      dag->colour->other_rows)
    return false;
  const bool loops_are_cheap =
      request_gives(dag->request, OUTPUT_HELICITIES) && schedule->strategy.global_workspace;
  const int most = loops_are_cheap ? MOST_IN_BREAKDOWN : MOST_STRAIGHT_OPERATIONS;
  for (const Step *step = codelet->steps; step < codelet->steps + codelet->step_count; step++)
    if (step->kind != STEP_LOAD && step->kind != STEP_AMPLITUDE && step->kind != STEP_COLOUR_SUM &&
        step->kind != STEP_BREAKDOWN)
      return false;
  return colour_block_operations(dag->colour) > most;
}

/* ---- The tables that all codelets share */

static void print_term(Text *text, int element, int place, int offset, long double weight) {
  text_add(text, "  {%d, %d, %d, ", element, place, offset);
  print_number(text, weight);
  text_add(text, "},\n");
}

static void print_rows(Text *text, const ColourBlock *leaf, int path) {
  text_add(text, "COLOUR_TABLE real rows%d[][ROWS_IN_GROUP] = {\n", path);
  for (int first = 0; first < leaf->rank; first += ROWS_IN_GROUP)
    for (int j = 0; j <= leaf->size; j++) {
      text_add(text, "  {");
      for (int k = first; k < smaller(first + ROWS_IN_GROUP, leaf->rank); k++) {
        print_number(text, j < leaf->size ? leaf->rows[k * leaf->size + j] : leaf->pivot[k]);
        text_add(text, ",");
      }
      text_add(text, "},\n");
    }
  text_add(text, "};\n");
}

static bool is_null(const ColourBlock *block) {
  return block->child[0] ? is_null(block->child[0]) && is_null(block->child[1]) : !block->rank;
}

/* Prints the function block<path>, which gives the block's share from its elements. It uses the
 * room after them for those of its descendants. Returns the room that all need. */
static int print_block(Text *text, const ColourBlock *block, int path) {
  int terms[2] = {0}, room = 0;
  for (int side = 0; side < 2 && block->child[0]; side++) {
    const ColourBlock *child = block->child[side];
    if (is_null(child))
      continue;
    room = larger(room, print_block(text, child, 2 * path + side));
    text_add(text, "COLOUR_TABLE ColourTerm terms%d[] = {\n", 2 * path + side);
    for (int i = 0; i < child->size; i++)
      for (int k = 0; k < child->elements[i].count; k++, terms[side]++)
        print_term(text, i, 0, child->elements[i].element[k], child->elements[i].weight[k]);
    text_add(text, "};\n");
  }
  if (!block->child[0] && block->rank)
    print_rows(text, block, path);
  text_add(text, "INLINE real block%d(real *elements) {\n  real sum = 0;\n", path);
  if (!block->child[0] && block->rank)
    text_add(text, "  sum += sum_colour_leaf(elements, %d, rows%d, %d);\n", block->size, path,
             divide_up(block->rank, ROWS_IN_GROUP));
  for (int side = 0; side < 2; side++)
    if (terms[side])
      text_add(text,
               "  combine_colours(elements + %d, %d, (const real *const *)&elements, terms%d, %d, "
               "-1);\n  sum += block%d(elements + %d);\n",
               block->size, block->child[side]->size, 2 * path + side, terms[side], 2 * path + side,
               block->size);
  text_add(text, "  return sum;\n}\n");
  return block->size + room;
}

static void print_shared(Text *text, const ColourBlock *block, int path, Integers *printed) {
  for (int k = 0; k < printed->count; k++)
    if (printed->at[k] == path)
      return;
  if (!printed->count)
    text_add(text, "\n#define ROWS_IN_GROUP %d\n%s", ROWS_IN_GROUP, embedded_target_colour_loops);
  PUSH(text->arena, *printed, path);
  const int room = print_block(text, block, path);
  text_add(text, "enum { ROOM%d = %d };\n", path, room);
}

/* ---- One codelet */

typedef struct {
  Text *text;
  const Codelet *codelet;
  const Step **loads; /* of each amplitude in the sum at hand; NULL if it is zero */
  int part;           /* 0 for the amplitudes' real parts, 1 for the imaginary ones */
} Gathering;

/* Prints the terms that one element of `block` gives to the element `target`, down to the stored
 * amplitudes. Returns their number. */
static int print_gathered(const Gathering *gathering, const ColourBlock *block, int element,
                          int target, long double weight) {
  if (block->parent) {
    const LinearCombination *combination = &block->elements[element];
    int count = 0;
    for (int k = 0; k < combination->count; k++)
      count += print_gathered(gathering, block->parent, combination->element[k], target,
                              weight * combination->weight[k]);
    return count;
  }
  const Step *load = gathering->loads[element];
  if (!load || !has_bit(load->pattern, gathering->part))
    return 0;
  const Column *column = &gathering->codelet->columns[load->column[0]];
  const bool is_narrowed = load->number;
  const bool is_second = !is_narrowed && gathering->part && has_bit(load->pattern, 0);
  print_term(gathering->text, target, column->entry == NO_COLUMN ? 0 : 1 + column->entry,
             column->offset + is_second, weight);
  return 1;
}

/* Prints the tables of one STEP_COLOUR_SUM, and adds its statements to `body`. */
static void print_sum(Gathering gathering, const Dag *dag, int number, int step, Text *body) {
  const int path = gathering.codelet->steps[step].number;
  const ColourBlock *block = colour_block_at(dag->colour, path);
  for (; gathering.part < 2; gathering.part++) {
    Text terms = {.arena = body->arena};
    Gathering own = gathering;
    own.text = &terms;
    int count = 0;
    for (int i = 0; i < block->size; i++)
      count += print_gathered(&own, block, i, i, 1);
    if (!count)
      continue;
    const int table = 2 * step + gathering.part;
    text_add(gathering.text, "COLOUR_TABLE ColourTerm gathered%d_%d[] = {\n%s};\n", number, table,
             terms.data);
    text_add(body,
             "  {\n    real elements[ROOM%d];\n"
             "    combine_colours(elements, %d, places, gathered%d_%d, %d, %d);\n"
             "    sum += block%d(elements);\n  }\n",
             path, block->size, number, table, count,
             dag_narrows_amplitudes(dag) ? gathering.part : -1, path);
  }
}

static void print_breakdown(Text *body, const Column *column) {
  if (column->entry == NO_COLUMN)
    text_add(body, "  BREAKDOWN(%d, 0) += sum;\n", column->offset);
  else
    text_add(body, "  BREAKDOWN(ENTRY(, %d) + %d, 0) += sum;\n", column->entry, column->offset);
}

static void print_places(Text *text, const Codelet *codelet) {
  bool *is_place = NEW(text->arena, bool, codelet->entries);
  for (const Column *own = codelet->columns; own < codelet->columns + codelet->column_count; own++)
    if (own->kind == COLUMN_PLACE && own->entry != NO_COLUMN)
      is_place[own->entry] = true;
  text_add(text, "  const real *const places[] = {work");
  for (int entry = 0; entry < codelet->entries; entry++)
    if (is_place[entry])
      text_add(text, ", PLACE(%d)", entry);
    else
      text_add(text, ", 0");
  text_add(text, "};\n");
}

void print_colour_loops(Text *text, const Schedule *schedule, int number, Integers *printed) {
  const Dag *dag = schedule->instances->dag;
  const Codelet *codelet = &schedule->codelets.at[number];
  const Step **loads = NEW(text->arena, const Step *, dag->amplitudes.count);
  Text body = {.arena = text->arena};
  for (int k = 0; k < codelet->step_count; k++) {
    const Step *step = &codelet->steps[k];
    if (step->kind == STEP_AMPLITUDE) {
      loads[step->number] = &codelet->steps[step->wave[0]];
    } else if (step->kind == STEP_BREAKDOWN) {
      print_breakdown(&body, &codelet->columns[step->column[0]]);
    } else if (step->kind == STEP_COLOUR_SUM) {
      print_shared(text, colour_block_at(dag->colour, step->number), step->number, printed);
      print_sum((Gathering){text, codelet, loads, 0}, dag, number, k, &body);
      loads = NEW(text->arena, const Step *, dag->amplitudes.count);
    }
  }
  text_add(text, "CODELET(codelet%d) {\n", number);
  print_places(text, codelet);
  text_add(text, "  wide sum = 0;\n%s  total[0] += sum;\n}\n", body.length ? body.data : "");
}
