/* Lowers each node, and decides where the signs go. In the expression graph a negation is free, but
 * here it costs an instruction unless a multiply-add or a subtraction absorbs it. So a node may be
 * computed with either sign. Where the choice is free, it takes the sign that its stores need. */
#include "sigmakin/emit/lower.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  const Codelet *codelet;
  ConstantPool *constants;
  int halves;
  Type type; /* of the operands of the node being lowered */
  SimdNodes nodes;
  Table shared;
  /* For each node of the code, its SimdNode; negated if that holds the negative. */
  Value *lowered;
  signed char *preferred; /* for each node of the code, the sign that its users prefer, or 0 */
} Lowering;

static int sign(Value value) {
  return value < 0 ? -1 : 1;
}

typedef union {
  double bits;
  float twice[2];
} ConstantBits;

static bool is_packed(const ConstantPool *constants, Type type) {
  return type == TYPE_FLOAT && !constants->of_floats;
}

static double constant_at(const ConstantPool *constants, Type type, int index) {
  const ConstantBits element = {*(const double *)constants->numbers.keys.at[index].data};
  return is_packed(constants, type) ? element.twice[0] : element.bits;
}

static int constant_index(ConstantPool *constants, Type type, double number) {
  if (is_packed(constants, type))
    number = (ConstantBits){.twice = {(float)number, (float)number}}.bits;
  return table_intern(constants->arena, &constants->numbers, &number, sizeof number);
}

/* In mixed precision, floats need their own pair of 0 and -0. The second 0 gets a longer key, or
 * the table would merge it with the first. */
ConstantPool constants_create(Arena *arena, const Request *request) {
  ConstantPool constants = {.arena = arena, .of_floats = request->real_bytes == sizeof(float)};
  constant_index(&constants, TYPE_DOUBLE, 0.0);
  constant_index(&constants, TYPE_DOUBLE, -0.0);
  if (request->narrowed == NARROW_CURRENTS) {
    table_intern(arena, &constants.numbers, (double[2]){0}, sizeof(double[2]));
    constant_index(&constants, TYPE_FLOAT, -0.0);
  }
  return constants;
}

static int intern(Lowering *lowering, SimdNode node) {
  node.on_floats = node.op != SIMD_LOAD && lowering->type == TYPE_FLOAT;
  const int index = table_intern(lowering->arena, &lowering->shared, &node, sizeof node);
  if (index == lowering->nodes.count)
    PUSH(lowering->arena, lowering->nodes, node);
  return index;
}

static int binary(Lowering *lowering, SimdOp op, int a, int b) {
  return intern(lowering, (SimdNode){op, .in = {a, b}});
}

static int load(Lowering *lowering, Address address) {
  return intern(lowering, (SimdNode){SIMD_LOAD, .address = address});
}

static int constant(Lowering *lowering, double number) {
  return load(lowering, (Address){BASE_CONSTANTS, NO_ENTRY,
                                  constant_index(lowering->constants, lowering->type, number)});
}

/* Gives a node that holds the value itself and not its negative, by negating it if need be. */
static int materialise(Lowering *lowering, Value value) {
  if (value >= 0)
    return value ? value : constant(lowering, 0);
  const SimdNode node = lowering->nodes.at[-value];
  if (node.address.base == BASE_CONSTANTS)
    return constant(lowering,
                    -constant_at(lowering->constants, lowering->type, node.address.offset));
  return binary(lowering, SIMD_XOR, -value, constant(lowering, -0.0));
}

static Address address_of(const Lowering *lowering, Base base, const Node *node) {
  const Column *column = &lowering->codelet->columns[node->column];
  return (Address){base, column->entry == NO_COLUMN ? NO_ENTRY : column->entry,
                   column->offset * (base == BASE_MOMENTA ? 4 * lowering->halves : 1) +
                       node->offset};
}

static Value lower_add(Lowering *lowering, Value a, Value b, int preferred) {
  if (sign(a) == sign(b))
    return sign(a) * binary(lowering, SIMD_ADD, abs(a), abs(b));
  return sign(a) == preferred ? preferred * binary(lowering, SIMD_SUBTRACT, abs(a), abs(b))
                              : preferred * binary(lowering, SIMD_SUBTRACT, abs(b), abs(a));
}

static Value lower_fma(Lowering *lowering, const Value *in, int preferred) {
  const int negations = (sign(in[0]) * sign(in[1]) == preferred ? 0 : NEGATE_PRODUCT) +
                        (sign(in[2]) == preferred ? 0 : NEGATE_ADDEND);
  return preferred *
         intern(lowering,
                (SimdNode){SIMD_FMA, {abs(in[0]), abs(in[1]), abs(in[2])}, .negations = negations});
}

static Value lower_select(Lowering *lowering, const Value *in) {
  if (in[1] == -in[2] && abs(in[0]) == abs(in[2]))
    return sign(in[0]) * sign(in[2]) *
           binary(lowering, SIMD_AND_NOT, constant(lowering, -0.0), abs(in[0]));
  const int zero = constant(lowering, 0);
  const int mask = in[0] < 0 ? binary(lowering, SIMD_LESS, zero, -in[0])
                             : binary(lowering, SIMD_LESS, materialise(lowering, in[0]), zero);
  if (!in[1] || !in[2])
    return sign(in[1] + in[2]) *
           binary(lowering, in[1] ? SIMD_AND : SIMD_AND_NOT, mask, abs(in[1] + in[2]));
  const int lead = sign(in[2]);
  const int if_negative = materialise(lowering, lead * in[1]);
  return lead * intern(lowering, (SimdNode){SIMD_BLEND, .in = {mask, if_negative, abs(in[2])}});
}

static void store(Lowering *lowering, Value value, Address address) {
  intern(lowering, (SimdNode){SIMD_STORE, {materialise(lowering, value)}, .address = address});
}

static Value lower_flip(Lowering *lowering, const Node *node, Value a) {
  Address mask = address_of(lowering, BASE_CONSTANTS, node);
  mask.offset += constant_index(lowering->constants, lowering->type, -0.0) - 1;
  return sign(a) * binary(lowering, SIMD_XOR, abs(a), load(lowering, mask));
}

static Value lower_narrow(Lowering *lowering, const Value *in) {
  const int lead = sign(in[0] ? in[0] : in[1]);
  int halves[2];
  for (int k = 0; k < 2; k++)
    halves[k] = in[k] ? binary(lowering, SIMD_NARROW, materialise(lowering, lead * in[k]), 0) : 0;
  if (!in[1]) /* the upper half is zero already */
    return lead * halves[0];
  return lead * binary(lowering, SIMD_JOIN, materialise(lowering, halves[0]), halves[1]);
}

static Value lower_widen(Lowering *lowering, Value a, int half) {
  const int lower = half ? binary(lowering, SIMD_UPPER_HALF, abs(a), 0) : abs(a);
  return sign(a) * binary(lowering, SIMD_WIDEN, lower, 0);
}

/* A constant is lowered anew for each user, since it takes the user's type. */
static Value operand(Lowering *lowering, Value value) {
  const Code *code = &lowering->codelet->code;
  const Node *node = &code->nodes.at[abs(value)];
  return sign(value) * (node->op == OP_CONSTANT
                            ? constant(lowering, (double)code->constants[node->offset])
                            : lowering->lowered[abs(value)]);
}

static Value lower_node(Lowering *lowering, const Node *node, int preferred) {
  const Address total = {BASE_FRAME, NO_ENTRY, FRAME_TOTAL + node->offset};
  lowering->type = node_operand_type(node);
  Value in[3];
  for (int k = 0; k < 3; k++)
    in[k] = operand(lowering, node->in[k]);
  switch (node->op) {
  case OP_LOAD:
    return load(lowering, address_of(lowering, BASE_WORK, node));
  case OP_MOMENTUM:
    return load(lowering, address_of(lowering, BASE_MOMENTA, node));
  case OP_ARGUMENT:
    return load(lowering, address_of(lowering, BASE_ARGUMENTS, node));
  case OP_ALPHA_S_RATIO:
    return load(lowering, (Address){BASE_FRAME, NO_ENTRY, FRAME_ALPHA_S_RATIO});
  case OP_ADD:
    return lower_add(lowering, in[0], in[1], preferred);
  case OP_MULTIPLY:
    return sign(in[0]) * sign(in[1]) * binary(lowering, SIMD_MULTIPLY, abs(in[0]), abs(in[1]));
  case OP_FMA:
    return lower_fma(lowering, in, preferred);
  case OP_INVERSE:
    return preferred * binary(lowering, SIMD_DIVIDE, constant(lowering, preferred * sign(in[0])),
                              materialise(lowering, abs(in[0])));
  case OP_SQRT:
    return binary(lowering, SIMD_SQRT, materialise(lowering, in[0]), 0);
  case OP_SELECT:
    return lower_select(lowering, in);
  case OP_FLIP:
    return lower_flip(lowering, node, in[0]);
  case OP_NARROW:
    return lower_narrow(lowering, in);
  case OP_WIDEN:
    return lower_widen(lowering, in[0], node->offset);
  case OP_PACK:
  case OP_UNPACK:
    return materialise(lowering, in[0]);
  case OP_STORE:
    store(lowering, in[0], address_of(lowering, BASE_WORK, node));
    break;
  case OP_RESULT:
    store(lowering, lower_add(lowering, load(lowering, total), in[0], 1), total);
    break;
  case OP_NOTE:
  case OP_CONSTANT:
  case OP_BREAKDOWN: /* see lower_accepts */
    break;
  }
  return 0;
}

static bool has_free_sign(const Code *code, Value value) {
  const Op op = code->nodes.at[abs(value)].op;
  return op == OP_FMA || op == OP_INVERSE || op == OP_ADD || op == OP_FLIP;
}

static void prefer_sign(signed char *preferred, Value wanted) {
  if (wanted && !preferred[abs(wanted)])
    preferred[abs(wanted)] = (signed char)sign(wanted);
}

/* Propagates the preferred signs backwards from the stores. A product passes its preference to one
 * factor, and assumes that the other gets the sign preferred for it so far, or else is positive. */
static signed char *find_preferred_signs(Arena *arena, const Code *code) {
  signed char *preferred = NEW(arena, signed char, code->nodes.count);
  for (int index = code->nodes.count - 1; index > 0; index--) {
    const Node *node = &code->nodes.at[index];
    Value wanted = 0;
    if (node->op == OP_STORE || node->op == OP_SQRT || node->op == OP_PACK)
      wanted = node->in[0];
    else if (node->op == OP_FLIP || node->op == OP_ADD)
      wanted = preferred[index] * node->in[0];
    else if (node->op == OP_MULTIPLY) {
      const int k = has_free_sign(code, node->in[1]);
      const int other = preferred[abs(node->in[1 - k])] < 0 ? -1 : 1;
      wanted = preferred[index] * other * sign(node->in[1 - k]) * node->in[k];
    }
    prefer_sign(preferred, wanted);
    for (int k = 0; k < 2 && node->op == OP_NARROW; k++) /* both halves need the same sign */
      prefer_sign(preferred, sign(preferred[index]) * node->in[k]);
  }
  return preferred;
}

bool lower_accepts(const Code *code) {
  int results = 0;
  for (int index = 1; index < code->nodes.count; index++) {
    if (code->nodes.at[index].op == OP_BREAKDOWN)
      return false;
    results += code->nodes.at[index].op == OP_RESULT && !code->nodes.at[index].offset;
  }
  return results <= 1 && results + code->stores > 0;
}

SimdNodes lower_codelet(Arena *arena, const Request *request, const Codelet *codelet,
                        ConstantPool *constants) {
  const Code *code = &codelet->code;
  Lowering lowering = {.arena = arena,
                       .codelet = codelet,
                       .constants = constants,
                       .halves = request_halves(request),
                       .lowered = NEW(arena, Value, code->nodes.count),
                       .preferred = find_preferred_signs(arena, code)};
  load(&lowering, (Address){0}); /* occupies index 0, which means no input */
  for (int index = 1; index < code->nodes.count; index++)
    lowering.lowered[index] =
        lower_node(&lowering, &code->nodes.at[index], sign(lowering.preferred[index]));
  return lowering.nodes;
}
