#include "sigmakin/amplitude/closing.h"

#include "support/bits.h"

typedef struct {
  int apart;  /* the current that stays apart */
  Terms rest; /* the amputated current that meets it */
} Meeting;

typedef struct {
  Dag *dag;
  const signed char *order;
  Meeting *meetings; /* room for one for each junction */
  int count;
  int settled; /* the meetings of earlier turns */
} Closing;

static int find_meeting(const Closing *closing, int current) {
  int k = 0;
  while (k < closing->count && closing->meetings[k].apart != current)
    k++;
  return k;
}

static CurrentKey branch_key(const Closing *closing, const Junction *junction, int field) {
  return closing->dag->currents.at[junction->current[field]].key;
}

/* The largest branch leaves the amputated current the fewest states. */
static unsigned largest_branches(const Closing *closing, const Junction *junction) {
  int most = 0;
  unsigned fields = 0;
  for (int field = 0; field < junction->vertex->fields; field++) {
    const int legs = bit_count(branch_key(closing, junction, field).legs);
    if (legs > most)
      fields = 0;
    most = larger(most, legs);
    fields |= (unsigned)(legs == most) << field;
  }
  return fields;
}

static unsigned bosons_among(const Closing *closing, const Junction *junction, unsigned fields) {
  for (int field = 0; field < junction->vertex->fields; field++)
    if (spin_is_fermion(branch_key(closing, junction, field).spin))
      fields &= ~(1U << field);
  return fields;
}

/* Of equally large branches, one that is apart already costs no further dot product, and a boson's
 * is the shortest. Then the order of the legs decides, so that permuted amplitudes choose alike. */
static int choose_field(const Closing *closing, const Junction *junction, unsigned fields) {
  unsigned known = 0;
  for (int field = 0; field < junction->vertex->fields; field++)
    if (find_meeting(closing, junction->current[field]) < closing->settled)
      known |= fields & 1U << field;
  const unsigned bosons = bosons_among(closing, junction, fields);
  fields = known ? known : bosons ? bosons : fields;
  for (int k = 0;; k++)
    for (unsigned rest = fields; rest; rest &= rest - 1)
      if (has_bit(branch_key(closing, junction, lowest_bit(rest)).legs, closing->order[k]))
        return lowest_bit(rest);
}

/* Junctions with no choice go first, then those with only fermions to choose from. */
static int turn_of(const Closing *closing, const Junction *junction, unsigned fields) {
  if (bit_count(fields) == 1)
    return 0;
  return bosons_among(closing, junction, fields) ? 2 : 1;
}

static void assign(Closing *closing, const Junction *junction, int field) {
  Arena *arena = closing->dag->arena;
  const int k = find_meeting(closing, junction->current[field]);
  if (k == closing->count)
    closing->meetings[closing->count++].apart = junction->current[field];
  PUSH(arena, closing->meetings[k].rest,
       term_for_field(junction->vertex, field, junction->current, junction->factor));
}

static Multiple amputated_current(const Closing *closing, const Meeting *meeting) {
  Dag *dag = closing->dag;
  const CurrentKey apart = dag->currents.at[meeting->apart].key;
  const Spin conjugate = apart.spin == SPIN_ROW      ? SPIN_COLUMN
                         : apart.spin == SPIN_COLUMN ? SPIN_ROW
                                                     : apart.spin;
  const CurrentKey key = {
      CURRENT_AMPUTATED, conjugate,      ((1U << dag->leg_count) - 1) & ~apart.legs,
      PARAMETER_NONE,    PARAMETER_NONE, GAUGE_USUAL};
  signed char order[MAX_LEGS] = {0};
  for (int k = 0, count = 0; k < dag->leg_count; k++)
    if (has_bit(key.legs, closing->order[k]))
      order[count++] = closing->order[k];
  return current_sum(dag, key, order, meeting->rest, NULL);
}

void closing_add_terms(Dag *dag, const Junction *junctions, int count,
                       const signed char order[MAX_LEGS], Terms *terms) {
  Closing closing = {.dag = dag, .order = order, .meetings = NEW(dag->arena, Meeting, count)};
  for (int turn = 0; turn < 3; turn++, closing.settled = closing.count)
    for (const Junction *junction = junctions; junction < junctions + count; junction++) {
      const unsigned fields = largest_branches(&closing, junction);
      if (turn_of(&closing, junction, fields) == turn)
        assign(&closing, junction, choose_field(&closing, junction, fields));
    }

  for (int k = 0; k < closing.count; k++) {
    const int apart = closing.meetings[k].apart;
    const Multiple rest = amputated_current(&closing, &closing.meetings[k]);
    if (rest.current == NO_CURRENT)
      continue;
    const Spin spin = dag->currents.at[apart].key.spin;
    Term term = {
        rule_closing(spin), {NO_CURRENT, NO_CURRENT, NO_CURRENT}, junctions->late, rest.factor};
    term.operand[spin != SPIN_ROW] = apart;
    term.operand[spin == SPIN_ROW] = rest.current;
    PUSH(dag->arena, *terms, term);
  }
}
