#include "sigmakin/lane_interpreter.h"

#include "sigmakin/amplitude/outputs.h"
#include "support/bits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define IN_CALLER static inline __attribute__((always_inline))

enum { SLOT_OF_ZERO, SLOT_OF_ONE, FIRST_FREE_SLOT };

/* An instruction mostly needs the result of the one before. So it is carried out for several tasks
 * in a row, which do not wait for each other. A slot has a value for each of them. */
enum { ABREAST = 8 };
typedef LaneValues Slot[ABREAST];

/* Sums and products all become OP_FMA, which spares the processor a branch to guess. */
typedef struct {
  Op op;
  int result, in[3]; /* slots */
  int column, offset;
  /* OP_LOAD and OP_STORE: the place is `offset` plus each task's number here. */
  const int *places;
  double sign[3]; /* of each operand; for OP_FMA, the first is that of the product */
} Instruction;

typedef ARRAY(Instruction) Instructions;

struct LaneProgram {
  const Schedule *schedule;
  Instructions *codelets;
  int slots; /* the most that any codelet needs */
};

/* ---- Making instructions */

typedef struct {
  const Schedule *schedule;
  const Codelet *codelet;
  const int *zeros; /* one for each task */
} Translation;

static Instruction translate(const Translation *from, const Node *node, const int *slot_of) {
  Instruction made = {.op = node->op, .column = node->column, .offset = node->offset};
  for (int k = 0; k < 3; k++) {
    made.in[k] = slot_of[abs(node->in[k])];
    made.sign[k] = node->in[k] < 0 ? -1 : 1;
  }
  if (node->op == OP_ADD) {
    made.in[2] = made.in[1];
    made.sign[2] = made.sign[1];
    made.in[1] = SLOT_OF_ONE;
    made.op = OP_FMA;
  } else if (node->op == OP_MULTIPLY || node->op == OP_FMA) {
    made.sign[0] *= made.sign[1];
    made.op = OP_FMA;
  } else if (node->op == OP_LOAD || node->op == OP_STORE) {
    const Codelet *codelet = from->codelet;
    const Column *column = &codelet->columns[node->column];
    made.offset = schedule_place(from->schedule, column->offset, node->offset);
    made.places =
        column->entry == NO_COLUMN ? from->zeros : codelet->table + column->entry * codelet->tasks;
  }
  return made;
}

/* A slot is free again after the last node that reads it. */
static Instructions translate_codelet(Arena *arena, const Codelet *codelet, LaneProgram *program) {
  const Code *code = &codelet->code;
  const Translation from = {program->schedule, codelet, NEW(arena, int, codelet->tasks)};
  const int count = code->nodes.count;
  int *last_use = NEW(arena, int, count), *slot_of = NEW(arena, int, count);
  int *free_slots = NEW(arena, int, count), free_count = 0, slots = FIRST_FREE_SLOT;
  for (int index = 1; index < count; index++)
    for (int k = 0; k < 3; k++)
      last_use[abs(code->nodes.at[index].in[k])] = index;
  Instructions list = {0};
  for (int index = 1; index < count; index++) {
    const Node *node = &code->nodes.at[index];
    Instruction made = translate(&from, node, slot_of);
    made.result = slot_of[index] = free_count ? free_slots[--free_count] : slots++;
    if (!last_use[index])
      free_slots[free_count++] = made.result;
    for (int k = 0; k < 3; k++) {
      const int operand = abs(node->in[k]);
      if (operand && last_use[operand] == index) {
        free_slots[free_count++] = slot_of[operand];
        last_use[operand] = 0;
      }
    }
    if (node->op != OP_NOTE)
      PUSH(arena, list, made);
  }
  program->slots = larger(program->slots, slots);
  return list;
}

LaneProgram *lane_program_create(Arena *arena, const Schedule *schedule) {
  LaneProgram *program = NEW(arena, LaneProgram, 1);
  program->schedule = schedule;
  program->slots = FIRST_FREE_SLOT;
  program->codelets = NEW(arena, Instructions, schedule->codelets.count);
  for (int k = 0; k < schedule->codelets.count; k++)
    program->codelets[k] = translate_codelet(arena, &schedule->codelets.at[k], program);
  return program;
}

size_t lane_program_room(const LaneProgram *program) {
  return ABREAST * (size_t)program->slots + (size_t)schedule_places(program->schedule);
}

/* ---- Running */

IN_CALLER void run_rare(LaneJob *job, const Codelet *codelet, const Instruction *step, int task,
                        int own) {
  const int column = step->column == NO_COLUMN ? 0 : codelet_column(codelet, step->column, task);
  Slot *slots = (Slot *)job->room;
  LaneValues value = {0};
  const LaneValues a = step->sign[0] * slots[step->in[0]][own];
  switch (step->op) {
  case OP_CONSTANT:
    value += (double)codelet->code.constants[step->offset];
    break;
  case OP_MOMENTUM:
    value = job->momenta[column][step->offset];
    break;
  case OP_ARGUMENT:
    value += job->arguments[column];
    break;
  case OP_ALPHA_S_RATIO:
    value = job->alpha_s_ratio;
    break;
  case OP_INVERSE:
    value = 1 / a;
    break;
  case OP_SQRT:
    for (int lane = 0; lane < INTERPRETED_LANES; lane++)
      value[lane] = sqrt(a[lane]);
    break;
  case OP_SELECT:
    for (int lane = 0; lane < INTERPRETED_LANES; lane++) {
      const int k = a[lane] < 0 ? 1 : 2;
      value[lane] = step->sign[k] * slots[step->in[k]][own][lane];
    }
    break;
  case OP_FLIP:
    value = column ? -a : a;
    break;
  case OP_BREAKDOWN:
    job->breakdown[column] += a;
    break;
  case OP_RESULT:
    job->value += a;
    break;
  default: /* the kernel has no floats */
    break;
  }
  slots[step->result][own] = value;
}

IN_CALLER void run_abreast(const LaneProgram *program, LaneJob *job, int number, int first,
                           int count) {
  const Schedule *schedule = program->schedule;
  const Codelet *codelet = &schedule->codelets.at[number];
  const Instructions list = program->codelets[number];
  Slot *slots = (Slot *)job->room;
  LaneValues *workspace = slots[program->slots];
  for (const Instruction *step = list.at; step < list.at + list.count; step++) {
    LaneValues *result = slots[step->result];
    const LaneValues *a = slots[step->in[0]], *b = slots[step->in[1]], *c = slots[step->in[2]];
    const double sign = step->sign[0], last_sign = step->sign[2];
    if (step->op == OP_FMA) {
#pragma GCC unroll 8
      for (int k = 0; k < count; k++)
        result[k] = sign * a[k] * b[k] + last_sign * c[k];
    } else if (step->op == OP_LOAD) {
      const LaneValues *base = workspace + step->offset;
      const int *places = step->places + first;
#pragma GCC unroll 8
      for (int k = 0; k < count; k++)
        result[k] = base[places[k]];
    } else if (step->op == OP_STORE) {
      LaneValues *base = workspace + step->offset;
      const int *places = step->places + first;
#pragma GCC unroll 8
      for (int k = 0; k < count; k++)
        base[places[k]] = sign * a[k];
    } else {
      for (int k = 0; k < count; k++)
        run_rare(job, codelet, step, first + k, k);
    }
  }
}

IN_CALLER void run_tasks(const LaneProgram *program, LaneJob *job, Run run) {
  int done = 0;
  for (; done + ABREAST <= run.tasks; done += ABREAST) /* a constant count unrolls the loops */
    run_abreast(program, job, run.codelet, run.first_task + done, ABREAST);
  if (done < run.tasks)
    run_abreast(program, job, run.codelet, run.first_task + done, run.tasks - done);
}

static void run_plainly(const LaneProgram *program, LaneJob *job, Run run) {
  run_tasks(program, job, run);
}

#if defined(__x86_64__)
static __attribute__((target("avx2"))) void run_with_avx2(const LaneProgram *program, LaneJob *job,
                                                          Run run) {
  run_tasks(program, job, run);
}

static __attribute__((target("avx512f"))) void run_with_avx512(const LaneProgram *program,
                                                               LaneJob *job, Run run) {
  run_tasks(program, job, run);
}
#endif

void lane_program_run(const LaneProgram *program, LaneJob *job) {
  void (*run)(const LaneProgram *, LaneJob *, Run) = run_plainly;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2"))
    run = __builtin_cpu_supports("avx512f") ? run_with_avx512 : run_with_avx2;
#endif
  for (int k = 0; k < ABREAST; k++) {
    ((Slot *)job->room)[SLOT_OF_ZERO][k] = (LaneValues){0};
    ((Slot *)job->room)[SLOT_OF_ONE][k] = (LaneValues){0} + 1;
  }
  const Schedule *schedule = program->schedule;
  const int entries = breakdown_count(schedule->instances->dag);
  memset(job->breakdown, 0, (size_t)entries * sizeof *job->breakdown);
  job->value = (LaneValues){0};
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++)
      run(program, job, schedule->phases.at[phase].at[k]);
  LaneValues normalisation = (LaneValues){0} + job->arguments[NORMALISATION_ARGUMENT];
  for (int k = 0; k < schedule->strong_order; k++)
    normalisation *= job->alpha_s_ratio;
  job->value *= normalisation;
  for (int k = 0; k < entries; k++)
    job->breakdown[k] *= normalisation;
}
