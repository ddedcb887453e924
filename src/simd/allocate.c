/* Allocates registers in one pass over the order, and folds loads into memory operands as it
 * goes. */
#include "simd/allocate.h"

#include <limits.h>

enum { NEVER = INT_MAX / 4, NO_REGISTER = -1, NOT_LOADED = -1 };

typedef struct {
  int reg;
  int next_use;
  Address home; /* where the value is in memory, if it is */
  bool spilled;
  /* The instruction that loaded the value, and the one that used it. As long as there is only one
   * user, the load can still become that user's memory operand. */
  int load, user;
} ValueLocation;

typedef struct {
  Arena *arena;
  VectorUnit unit;
  ValueLocation *values;
  int holder[MOST_REGISTERS]; /* the node in each register, or 0 */
  Integers free_slots;
  Listing listing;
  int now;
} Allocator;

static int emit(Allocator *allocator, Instruction instruction) {
  PUSH(allocator->arena, allocator->listing.instructions, instruction);
  return allocator->listing.instructions.count - 1;
}

static bool takes_memory(SimdOp op, int k) {
  switch (op) {
  case SIMD_STORE:
  case SIMD_NARROW:
  case SIMD_JOIN:
  case SIMD_UPPER_HALF:
  case SIMD_WIDEN:
    return false;
  case SIMD_SUBTRACT:
  case SIMD_DIVIDE:
  case SIMD_AND_NOT:
  case SIMD_LESS:
  case SIMD_BLEND:
    return k == 1;
  default:
    return true;
  }
}

static bool can_be_operand(const Allocator *allocator, Address address) {
  return allocator->unit.avx512 || !base_is_scalar(address.base);
}

/* Turns a load with a single user into that user's memory operand. The load becomes a copy of a
 * register to itself, which drop_idle_copies removes. */
static void fold_load(Allocator *allocator, const ValueLocation *value) {
  Instruction *load = &allocator->listing.instructions.at[value->load];
  Instruction *user = &allocator->listing.instructions.at[value->user];
  int position = 0;
  int matches = 0;
  for (int k = 0; k < 3; k++)
    if (user->in[k] == value->reg) {
      position = k;
      matches++;
    }
  if (matches != 1 || user->address.base || !takes_memory(user->op, position) ||
      (user->op == SIMD_FMA && user->out == value->reg) ||
      (user->op != SIMD_COPY && !can_be_operand(allocator, load->address)))
    return;
  user->op = user->op == SIMD_COPY ? SIMD_LOAD : user->op;
  user->in[position] = IN_MEMORY;
  user->address = load->address;
  *load = (Instruction){SIMD_COPY, .out = load->out, .in = {load->out, NO_OPERAND, NO_OPERAND}};
}

static void release(Allocator *allocator, ValueLocation *value) {
  if (value->load != NOT_LOADED)
    fold_load(allocator, value);
  allocator->holder[value->reg] = 0;
  value->reg = NO_REGISTER;
  value->load = NOT_LOADED;
}

static void spill(Allocator *allocator, ValueLocation *value) {
  if (value->home.base || value->next_use == NEVER)
    return;
  Integers *slots = &allocator->free_slots;
  const int slot = slots->count ? slots->at[--slots->count] : allocator->listing.frame_vectors++;
  value->home = (Address){BASE_FRAME, NO_ENTRY, slot};
  value->spilled = true;
  emit(
      allocator,
      (Instruction){
          SIMD_STORE, 0, NO_OPERAND, {value->reg, NO_OPERAND, NO_OPERAND}, .address = value->home});
}

/* An empty register, or else the one whose value is needed last. A value that is in memory already
 * counts as three times as far away, since evicting it costs no store. */
static int cheapest_register(const Allocator *allocator) {
  int best = 0;
  int farthest = -1;
  for (int reg = 0; reg < allocator->unit.registers; reg++) {
    if (!allocator->holder[reg])
      return reg;
    const ValueLocation *value = &allocator->values[allocator->holder[reg]];
    const int distance = (value->next_use - allocator->now) * (value->home.base ? 3 : 1);
    if (distance > farthest) {
      farthest = distance;
      best = reg;
    }
  }
  return best;
}

static void vacate(Allocator *allocator, int reg) {
  if (!allocator->holder[reg])
    return;
  spill(allocator, &allocator->values[allocator->holder[reg]]);
  release(allocator, &allocator->values[allocator->holder[reg]]);
}

static void load(Allocator *allocator, int node) {
  ValueLocation *value = &allocator->values[node];
  const int reg = cheapest_register(allocator);
  vacate(allocator, reg);
  allocator->holder[reg] = node;
  value->reg = reg;
  value->load =
      emit(allocator,
           (Instruction){
               SIMD_LOAD, 0, reg, {IN_MEMORY, NO_OPERAND, NO_OPERAND}, .address = value->home});
}

/* Picks an input to be the memory operand: one that is not in a register, and is not needed again.
 * For an FMA any of the three will do, since the instruction has a form for each. */
static int choose_memory_operand(const Allocator *allocator, const SimdNode *node,
                                 const int *next_uses) {
  for (int k = 0; k < 3; k++) {
    const ValueLocation *value = &allocator->values[node->in[k]];
    if (node->in[k] && value->reg == NO_REGISTER && next_uses[k] == NEVER &&
        node->in[k] != node->in[(k + 1) % 3] && node->in[k] != node->in[(k + 2) % 3] &&
        takes_memory(node->op, k) && can_be_operand(allocator, value->home))
      return k;
  }
  return NO_OPERAND;
}

/* Picks the register for the result, preferably that of an input which dies here. Otherwise the
 * register's old value is spilled. */
static int choose_output(Allocator *allocator, const SimdNode *node) {
  int best = NO_REGISTER;
  for (int k = 0; k < 3; k++) {
    const ValueLocation *value = &allocator->values[node->in[k]];
    if (node->in[k] && value->reg != NO_REGISTER && value->next_use == NEVER &&
        (best == NO_REGISTER || value->load == NOT_LOADED))
      best = value->reg;
  }
  if (best != NO_REGISTER)
    return best;
  best = cheapest_register(allocator);
  if (allocator->holder[best])
    spill(allocator, &allocator->values[allocator->holder[best]]);
  return best;
}

/* An FMA overwrites one of its inputs. If the output register is none of them, this copies an input
 * there, choosing the one that is most likely to be evicted. */
static void tie_output(Allocator *allocator, const SimdNode *node, Instruction *fma) {
  int copied = 0;
  int farthest = -1;
  for (int k = 0; k < 3; k++) {
    const ValueLocation *value = &allocator->values[node->in[k]];
    if (fma->in[k] == fma->out)
      return;
    const int distance = value->load == NOT_LOADED ? 0 : value->next_use;
    if (fma->in[k] != IN_MEMORY && distance > farthest) {
      farthest = distance;
      copied = k;
    }
  }
  const int source = fma->in[copied];
  allocator->values[node->in[copied]].user = emit(
      allocator, (Instruction){SIMD_COPY, .out = fma->out, .in = {source, NO_OPERAND, NO_OPERAND}});
  for (int k = 0; k < 3; k++)
    fma->in[k] = fma->in[k] == source ? fma->out : fma->in[k];
}

static void fetch_inputs(Allocator *allocator, const SimdNode *node, const int *next_uses,
                         Instruction *instruction) {
  const int in_memory = choose_memory_operand(allocator, node, next_uses);
  for (int k = 0; k < 3; k++) {
    ValueLocation *value = &allocator->values[node->in[k]];
    if (k == in_memory) {
      instruction->in[k] = IN_MEMORY;
      instruction->address = value->home;
    } else if (simd_new_input(node, k) && value->reg == NO_REGISTER) {
      load(allocator, node->in[k]);
    } else if (simd_new_input(node, k)) {
      value->load = NOT_LOADED;
    }
    if (k != in_memory)
      instruction->in[k] = node->in[k] ? value->reg : NO_OPERAND;
  }
  for (int k = 0; k < 3; k++)
    if (simd_new_input(node, k)) {
      allocator->values[node->in[k]].next_use = next_uses[k];
      allocator->values[node->in[k]].user = NOT_LOADED;
    }
}

static void retire_inputs(Allocator *allocator, const SimdNode *node, int user) {
  for (int k = 0; k < 3; k++) {
    ValueLocation *value = &allocator->values[node->in[k]];
    if (!simd_new_input(node, k))
      continue;
    value->user = value->user == NOT_LOADED ? user : value->user;
    if (value->next_use == NEVER && value->reg != NO_REGISTER)
      release(allocator, value);
    if (value->next_use == NEVER && value->spilled)
      PUSH(allocator->arena, allocator->free_slots, value->home.offset);
  }
}

static void allocate_node(Allocator *allocator, const SimdNode *node, int index,
                          const int *next_uses) {
  Instruction instruction = {node->op, node->negations, NO_OPERAND, .address = node->address,
                             .on_floats = node->on_floats};
  fetch_inputs(allocator, node, next_uses, &instruction);
  if (node->op != SIMD_STORE)
    instruction.out = choose_output(allocator, node);
  else if (!allocator->values[node->in[0]].home.base)
    allocator->values[node->in[0]].home = node->address;
  if (node->op == SIMD_FMA)
    tie_output(allocator, node, &instruction);
  retire_inputs(allocator, node, emit(allocator, instruction));
  if (node->op == SIMD_STORE)
    return;
  vacate(allocator, instruction.out);
  allocator->holder[instruction.out] = index;
  allocator->values[index].reg = instruction.out;
}

static void drop_idle_copies(Listing *listing) {
  int kept = 0;
  for (int k = 0; k < listing->instructions.count; k++) {
    const Instruction *instruction = &listing->instructions.at[k];
    if (instruction->op != SIMD_COPY || instruction->out != instruction->in[0])
      listing->instructions.at[kept++] = *instruction;
  }
  listing->instructions.count = kept;
}

Listing allocate_registers(Arena *arena, const SimdNodes *nodes, Integers order, VectorUnit unit) {
  Allocator allocator = {.arena = arena,
                         .unit = unit,
                         .values = NEW(arena, ValueLocation, nodes->count),
                         .listing.frame_vectors = FRAME_SPILLS};
  allocator.listing.instructions.capacity = 2 * nodes->count;
  allocator.listing.instructions.at = NEW(arena, Instruction, 2 * nodes->count);
  for (int index = 0; index < nodes->count; index++)
    allocator.values[index] =
        (ValueLocation){NO_REGISTER, NEVER, nodes->at[index].address, .load = NOT_LOADED};
  int(*next_uses)[3] = arena_allocate(arena, sizeof *next_uses * (size_t)order.count);
  for (int step = order.count - 1; step >= 0; step--) {
    const SimdNode *node = &nodes->at[order.at[step]];
    for (int k = 0; k < 3; k++)
      next_uses[step][k] = allocator.values[node->in[k]].next_use;
    for (int k = 0; k < 3; k++)
      allocator.values[node->in[k]].next_use = step;
  }
  for (; allocator.now < order.count; allocator.now++) {
    const int index = order.at[allocator.now];
    allocate_node(&allocator, &nodes->at[index], index, next_uses[allocator.now]);
  }
  drop_idle_copies(&allocator.listing);
  return allocator.listing;
}
