/* Simulates dispatch, execution ports and retirement. The numbers are fitted to timings of a Zen 3
 * core. */
#include "simd/pipeline.h"

#include "support/bits.h"

#include <string.h>

enum {
  DISPATCH_WIDTH = 5,
  WINDOW = 40,     /* instructions that can wait for their inputs */
  IN_FLIGHT = 140, /* instructions from the oldest that is not finished to the newest */
  RETIRE_CYCLES = 6,
  LOAD_CYCLES = 7,
  FORWARD_CYCLES = 3, /* from a store until a load of it can start */
  HORIZON = 4096,     /* more cycles than a full window of square roots takes */
  SHORT_LISTING = 1000
};

typedef enum { PORT_MULTIPLY, PORT_ADD, PORT_DIVIDE, PORT_LOAD, PORT_STORE, PORT_COUNT } Port;

typedef struct {
  unsigned char busy[PORT_COUNT];
  unsigned char started;
} Cycle;

typedef struct {
  VectorUnit unit;
  Cycle cycles[HORIZON]; /* a ring buffer of the cycles from `now` on */
  int now, dispatched, waiting;
  int register_ready[MOST_REGISTERS];
  int *slot_ready;
  int retired[IN_FLIGHT]; /* a ring buffer: when each of the latest instructions retires */
  int newest;
} CoreModel;

static void tick(CoreModel *core) {
  Cycle *cycle = &core->cycles[core->now++ % HORIZON];
  core->waiting -= cycle->started;
  memset(cycle, 0, sizeof *cycle);
  core->dispatched = 0;
}

/* Reserves the port in the first cycle from `ready` on in which it is free, and returns that
 * cycle. */
static int take_port(CoreModel *core, Port port, int ready) {
  const int width = port == PORT_DIVIDE || port == PORT_STORE ? 1 : 2;
  while (core->cycles[ready % HORIZON].busy[port] >= width)
    ready++;
  core->cycles[ready % HORIZON].busy[port]++;
  return ready;
}

static int start(CoreModel *core, SimdOp op, int ready) {
  switch (op) {
  case SIMD_STORE:
    return take_port(core, PORT_STORE, ready);
  case SIMD_DIVIDE:
  case SIMD_SQRT:
    ready = take_port(core, PORT_DIVIDE, ready);
    for (int k = 1; k < (core->unit.avx512 ? 16 : 5); k++)
      take_port(core, PORT_DIVIDE, ready);
    return ready;
  case SIMD_MULTIPLY:
  case SIMD_FMA:
  case SIMD_BLEND:
    return take_port(core, PORT_MULTIPLY, ready);
  default:
    return take_port(core, core->unit.avx512 ? PORT_MULTIPLY : PORT_ADD, ready);
  }
}

static void dispatch(CoreModel *core, const Instruction *instruction) {
  const int place = (core->newest + 1) % IN_FLIGHT;
  while (core->dispatched == DISPATCH_WIDTH || core->waiting >= WINDOW ||
         core->now < core->retired[place])
    tick(core);
  core->dispatched++;
  const Address address = instruction->address;
  int *slot = address.base == BASE_FRAME ? &core->slot_ready[address.offset] : NULL;
  int ready = core->now;
  /* Loads run ahead of the queue in which vector instructions wait to be dispatched. */
  if (address.base && instruction->op != SIMD_STORE) {
    const int stored = slot ? *slot : 0;
    ready = larger(take_port(core, PORT_LOAD, larger(ready, stored)) + 2, stored + LOAD_CYCLES);
  }
  for (int k = 0; k < 3; k++)
    if (instruction->in[k] >= 0)
      ready = larger(ready, core->register_ready[instruction->in[k]]);
  if (instruction->op != SIMD_LOAD && instruction->op != SIMD_COPY) {
    ready = start(core, instruction->op, ready);
    core->cycles[ready % HORIZON].started++;
    core->waiting++;
  }
  const int done = ready + simd_latency(instruction->op);
  core->retired[place] = larger(core->retired[core->newest], done + RETIRE_CYCLES);
  core->newest = place;
  if (instruction->op != SIMD_STORE)
    core->register_ready[instruction->out] = done;
  else if (slot)
    *slot = ready + FORWARD_CYCLES;
}

double pipeline_cycles(Arena *arena, const Listing *listing, VectorUnit unit) {
  CoreModel *core = NEW(arena, CoreModel, 1);
  core->unit = unit;
  core->slot_ready = NEW(arena, int, listing->frame_vectors);
  const int count = listing->instructions.count;
  int begin = 0;
  for (int run = 0; run < (count < SHORT_LISTING ? 2 : 1); run++) {
    begin = core->now;
    for (int k = 0; k < count; k++)
      dispatch(core, &listing->instructions.at[k]);
  }
  /* Memory accesses take longer in measurements than their ports explain. */
  double cycles = core->now - begin;
  for (int k = 0; k < count; k++)
    if (listing->instructions.at[k].address.base)
      cycles += listing->instructions.at[k].op == SIMD_STORE ? 0.28 : 0.15;
  return cycles + 0.02 * count;
}
