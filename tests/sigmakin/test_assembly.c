/* Tests the instruction scheduler and register allocator of the assembly kernels. Their listings
 * are executed symbolically and compared with the codelets' nodes, so any machine can run this. */
#include "requests.h"
#include "sigmakin/emit/lower.h"
#include "sigmakin/program.h"
#include "simd/allocate.h"
#include "simd/arrange.h"
#include "simd/order.h"
#include "simd/pipeline.h"

static sk_error error;
static jmp_buf exhausted;
static const VectorUnit units[] = {{16, false}, {32, true}, {4, false}};

/* A value is a hash of the operations that computed it, so any mix-up of registers or spill slots
 * changes the result. */
typedef uint64_t Hash;

static Hash mix(Hash a, Hash b) {
  const Hash product = (a ^ a >> 29U) * 0x9e3779b97f4a7c15U + b;
  return (product ^ product >> 32U) * 0xbf58476d1ce4e5b9U;
}

static Hash result_of(SimdOp op, int negations, const Hash *in) {
  return mix(mix(mix(mix(op, (Hash)negations), in[0]), in[1]), in[2]);
}

typedef struct {
  Arena *arena;
  Table addresses;
  ARRAY(Hash) contents;
} Cells;

static Hash *cell(Cells *memory, Address address) {
  const int index = table_intern(memory->arena, &memory->addresses, &address, sizeof address);
  if (index == memory->contents.count)
    PUSH(memory->arena, memory->contents,
         mix(mix(address.base, (Hash)address.entry), (Hash)address.offset));
  return &memory->contents.at[index];
}

static Cells run_listing(Arena *arena, const Listing *listing, VectorUnit unit) {
  Cells memory = {.arena = arena};
  Hash registers[MOST_REGISTERS] = {0};
  for (int step = 0; step < listing->instructions.count; step++) {
    const Instruction *at = &listing->instructions.at[step];
    Hash in[3] = {0};
    int in_memory = 0;
    for (int k = 0; k < 3; k++) {
      in_memory += at->in[k] == IN_MEMORY;
      if (at->in[k] != NO_OPERAND)
        in[k] = at->in[k] == IN_MEMORY ? *cell(&memory, at->address) : registers[at->in[k]];
    }
    CHECK(in_memory <= 1 && at->out < unit.registers);
    CHECK(at->address.base != BASE_FRAME || at->address.offset < listing->frame_vectors);
    CHECK(unit.avx512 || at->op == SIMD_LOAD || !base_is_scalar(at->address.base));
    CHECK(at->op != SIMD_FMA || at->out == at->in[0] || at->out == at->in[1] ||
          at->out == at->in[2]);
    if (at->op == SIMD_STORE)
      *cell(&memory, at->address) = in[0];
    else if (at->op == SIMD_LOAD || at->op == SIMD_COPY)
      registers[at->out] = in[0];
    else
      registers[at->out] = result_of(at->op, at->negations, in);
  }
  return memory;
}

static void check_listing(Arena *arena, const SimdNodes *nodes, const Listing *listing,
                          VectorUnit unit) {
  Cells before = {.arena = arena};
  Cells after = run_listing(arena, listing, unit);
  Hash *values = NEW(arena, Hash, nodes->count);
  for (int index = 1; index < nodes->count; index++) {
    const SimdNode *node = &nodes->at[index];
    const Hash in[] = {values[node->in[0]], values[node->in[1]], values[node->in[2]]};
    values[index] = node->op == SIMD_LOAD ? *cell(&before, node->address)
                                          : result_of(node->op, node->negations, in);
    CHECK(node->op != SIMD_STORE || *cell(&after, node->address) == in[0]);
  }
}

static Program *cpu_program(const char *name) {
  const ReferenceTable table = table_read(name);
  const Machine cpu = {.kind = MACHINE_CPU, .page_events = 4, .vector_registers = 16};
  const Request request = table_request(&table, cpu, 8);
  Strategy strategy;
  Program *program;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  CHECK_OK(program_build(&request, &strategy, &program, &error));
  return program;
}

static void listings_compute_their_nodes(void) {
  const char *const names[] = {"epem_mupmum", "gg_ttx", "gg_ttxgg", "epem_wpwmz"};
  Arena arena = {.exhausted = &exhausted}, scratch = arena;
  for (size_t k = 0; k < LENGTH(names); k++) {
    Program *program = cpu_program(names[k]);
    for (int number = 0; number < program->schedule->codelets.count; number++) {
      ConstantPool constants = constants_create(&arena, &program->request);
      const SimdNodes nodes = lower_codelet(&arena, &program->request,
                                            &program->schedule->codelets.at[number], &constants);
      for (size_t u = 0; u < LENGTH(units); u++) {
        const Listing listing = arrange(&arena, &scratch, &nodes, units[u], 4);
        check_listing(&arena, &nodes, &listing, units[u]);
      }
      arena_clear(&arena);
    }
    program_destroy(program);
  }
}

static void the_search_beats_the_written_order(void) {
  Arena arena = {.exhausted = &exhausted}, scratch = arena;
  Program *program = cpu_program("epem_mupmum");
  ConstantPool constants = constants_create(&arena, &program->request);
  const SimdNodes nodes =
      lower_codelet(&arena, &program->request, &program->schedule->codelets.at[0], &constants);
  const Listing written =
      allocate_registers(&arena, &nodes, order_by_groups(&arena, &nodes, 0), units[0]);
  const Listing found = arrange(&arena, &scratch, &nodes, units[0], 100);
  CHECK(pipeline_cycles(&arena, &found, units[0]) < pipeline_cycles(&arena, &written, units[0]));
  arena_clear(&arena);
  program_destroy(program);
}

/* An instruction set that this CPU lacks is still assembled. */
static void every_instruction_set_assembles(void) {
#ifdef __x86_64__
  const char *const sets[] = {"arch=avx2", "arch=avx512"};
  const char *const precisions[] = {"precision=double", "precision=mixed",
                                    "precision=float-currents", "precision=float"};
  for (int k = 0; k < 8; k++) {
    sk_plan *plan = fixture_plan(
        "u u~ > t t~ g", OPTIONS("backend=cpu", "schedule=staged", sets[k / 4], precisions[k % 4]));
    CHECK_OK(sk_plan_compile(plan, &error));
    sk_plan_destroy(plan);
  }
#endif
}

int main(void) {
  RUN(listings_compute_their_nodes);
  RUN(the_search_beats_the_written_order);
  RUN(every_instruction_set_assembles);
  return 0;
}
