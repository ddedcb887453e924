/* Spells a listing's instructions in AT&T syntax, inside GCC's extended asm. */
#include "sigmakin/emit/print_x86.h"

#include "support/bits.h"

#include <stdio.h>

/* Of the 16 general registers, two hold the stack and frame pointers and one counts the tasks. */
enum { GENERAL_REGISTERS = 13 };

static const char *const base_names[] = {[BASE_FRAME] = "frame",
                                         [BASE_WORK] = "work",
                                         [BASE_MOMENTA] = "momenta",
                                         [BASE_ARGUMENTS] = "arguments",
                                         [BASE_CONSTANTS] = "constants"};

/* The registers that need no REX bit come first, since they make shorter instructions. For the same
 * reason, the frame is in rax. */
static const char *const pointer_names[] = {"rbx", "rcx", "rdx", "rsi", "rdi", "r8",
                                            "r9",  "r10", "r11", "r14", "r15"};

typedef struct {
  Text *text;
  bool avx512;
  /* 'd' or 's' as in vaddpd and vaddps: of the scalar arrays, and of the current instruction. */
  char scalar_type, type;
} X86Printer;

typedef struct {
  char text[48];
} Operand;

static Operand register_operand(const X86Printer *printer, int reg) {
  Operand operand;
  snprintf(operand.text, sizeof operand.text, "%%%%%cmm%d", printer->avx512 ? 'z' : 'y', reg);
  return operand;
}

static void set_pointer(const X86Printer *printer, Address address, Access access) {
  const char *pointer = pointer_names[access.pointer];
  const char *base = base_names[address.base];
  if (address.entry == NO_ENTRY)
    text_add(printer->text, "    \"leaq %d(%%[%s]), %%%%%s\\n\"\n", access.origin, base, pointer);
  else
    text_add(printer->text,
             "    \"movslq %d(%%[row]), %%%%%s; leaq %d(%%[%s], %%%%%s), %%%%%s\\n\"\n",
             4 * address.entry, pointer, access.origin, base, pointer, pointer);
}

static Operand memory_operand(const X86Printer *printer, const Instruction *instruction,
                              Access access) {
  const Base base = instruction->address.base;
  const char *broadcast = !base_is_scalar(base) || instruction->op == SIMD_LOAD ? ""
                          : printer->type == 'd'                                ? "%{1to8%}"
                                                                                : "%{1to16%}";
  Operand operand = {""};
  if (access.pointer != NO_POINTER)
    snprintf(operand.text, sizeof operand.text, "%d(%%%%%s)%s", access.displacement,
             pointer_names[access.pointer], broadcast);
  else if (base)
    snprintf(operand.text, sizeof operand.text, "%d(%%[%s])%s", access.displacement,
             base_names[base], broadcast);
  return operand;
}

/* Each of these instructions has one operand that is half as wide as the others. */
static void print_conversion(const X86Printer *printer, const Instruction *instruction) {
  Text *text = printer->text;
  const char whole = printer->avx512 ? 'z' : 'y', half = printer->avx512 ? 'y' : 'x';
  const char *lanes = printer->avx512 ? "64x4" : "128";
  const int a = instruction->in[0], b = instruction->in[1], out = instruction->out;
  if (instruction->op == SIMD_NARROW)
    text_add(text, "vcvtpd2ps %%%%%cmm%d, %%%%%cmm%d", whole, a, half, out);
  else if (instruction->op == SIMD_WIDEN)
    text_add(text, "vcvtps2pd %%%%%cmm%d, %%%%%cmm%d", half, a, whole, out);
  else if (instruction->op == SIMD_UPPER_HALF)
    text_add(text, "vextractf%s $1, %%%%%cmm%d, %%%%%cmm%d", lanes, whole, a, half, out);
  else
    text_add(text, "vinsertf%s $1, %%%%%cmm%d, %%%%%cmm%d, %%%%%cmm%d", lanes, half, b, whole, a,
             whole, out);
}

/* Picks the form (132, 213 or 231) that overwrites the output register and has any memory operand
 * in the position that allows one. */
static void print_fma(const X86Printer *printer, const Instruction *fma, const Operand *in,
                      const char *out) {
  static const char *const names[] = {"vfmadd", "vfnmadd", "vfmsub", "vfnmsub"};
  int form = 231;
  int last = fma->in[0] == IN_MEMORY ? 0 : 1;
  int middle = 1 - last;
  if (fma->in[2] != fma->out) {
    const int factor = fma->in[0] == fma->out ? 1 : 0;
    form = fma->in[2] == IN_MEMORY ? 213 : 132;
    last = form == 213 ? 2 : factor;
    middle = form == 213 ? factor : 2;
  }
  text_add(printer->text, "%s%dp%c %s, %s, %s", names[fma->negations], form, printer->type,
           in[last].text, in[middle].text, out);
}

/* AVX-512 compares into a mask register and blends by one. */
static void print_masked(const X86Printer *printer, SimdOp op, const Operand *in, const char *out) {
  Text *text = printer->text;
  const char type = printer->type;
  const char integer = type == 'd' ? 'q' : 'd';
  if (op == SIMD_LESS && printer->avx512)
    text_add(text, "vcmpltp%c %s, %s, %%%%k1; vpmovm2%c %%%%k1, %s", type, in[1].text, in[0].text,
             integer, out);
  else if (op == SIMD_LESS)
    text_add(text, "vcmpltp%c %s, %s, %s", type, in[1].text, in[0].text, out);
  else if (printer->avx512)
    text_add(text, "vpmov%c2m %s, %%%%k1; vblendmp%c %s, %s, %s%%{%%%%k1%%}", integer, in[0].text,
             type, in[1].text, in[2].text, out);
  else
    text_add(text, "vblendvp%c %s, %s, %s, %s", type, in[0].text, in[1].text, in[2].text, out);
}

static void print_instruction(const X86Printer *printer, const Instruction *instruction,
                              Access access) {
  static const char *const names[] = {
      [SIMD_LOAD] = "mova", [SIMD_COPY] = "mova",    [SIMD_STORE] = "mova",   [SIMD_SQRT] = "sqrt",
      [SIMD_ADD] = "add",   [SIMD_SUBTRACT] = "sub", [SIMD_MULTIPLY] = "mul", [SIMD_DIVIDE] = "div",
      [SIMD_XOR] = "xor",   [SIMD_AND] = "and",      [SIMD_AND_NOT] = "andn"};
  Text *text = printer->text;
  const SimdOp op = instruction->op;
  if (access.fresh)
    set_pointer(printer, instruction->address, access);
  const Operand memory = memory_operand(printer, instruction, access);
  const Operand out = op == SIMD_STORE ? memory : register_operand(printer, instruction->out);
  Operand in[3];
  for (int k = 0; k < 3; k++)
    in[k] = instruction->in[k] < 0 ? memory : register_operand(printer, instruction->in[k]);
  const int last = instruction->in[0] != IN_MEMORY;
  text_add(text, "    \"");
  if (op == SIMD_FMA)
    print_fma(printer, instruction, in, out.text);
  else if (op == SIMD_LESS || op == SIMD_BLEND)
    print_masked(printer, op, in, out.text);
  else if (op == SIMD_NARROW || op == SIMD_WIDEN || op == SIMD_UPPER_HALF || op == SIMD_JOIN)
    print_conversion(printer, instruction);
  else if (op == SIMD_LOAD && base_is_scalar(instruction->address.base))
    text_add(text, "vbroadcasts%c %s, %s", printer->scalar_type, memory.text, out.text);
  else if (instruction->in[1] == NO_OPERAND)
    text_add(text, "v%sp%c %s, %s", names[op], printer->type, in[0].text, out.text);
  else
    text_add(text, "v%sp%c %s, %s, %s", names[op], printer->type, in[last].text, in[1 - last].text,
             out.text);
  text_add(text, "\\n\"\n");
}

static void print_constraints(const X86Printer *printer, unsigned bases, int entries,
                              int pointers) {
  Text *text = printer->text;
  text_add(text, "    :\n    : [frame] \"a\"(frame)%s", entries ? ", [row] \"r\"(row)" : "");
  for (int base = BASE_FRAME + 1; base < BASE_COUNT; base++)
    if (has_bit(bases, base))
      text_add(text, ", [%s] \"r\"(%s)", base_names[base], base_names[base]);
  text_add(text, "\n    : \"memory\"%s", printer->avx512 ? ", \"k1\"" : "");
  for (int k = 0; k < pointers; k++)
    text_add(text, ", \"%s\"", pointer_names[k]);
  for (int reg = 0; reg < (printer->avx512 ? 32 : 16); reg++)
    text_add(text, ", \"xmm%d\"", reg);
}

void print_x86(Text *text, const Listing *listing, int entries, ElementSizes sizes) {
  X86Printer printer = {text, sizes.vector == 64,
                        .scalar_type = sizes.scalar == sizeof(double) ? 'd' : 's'};
  /* BASE_NONE's bit reserves a register for `row`. */
  unsigned bases = 1U << BASE_NONE | 1U << BASE_FRAME;
  for (int k = 0; k < listing->instructions.count; k++)
    bases |= 1U << listing->instructions.at[k].address.base;
  const Access *accesses =
      x86_accesses(text->arena, listing, GENERAL_REGISTERS - bit_count(bases), sizes);
  int pointers = 0;
  text_add(text, "  __asm__ volatile(\n");
  for (int k = 0; k < listing->instructions.count; k++) {
    printer.type = listing->instructions.at[k].on_floats ? 's' : 'd';
    print_instruction(&printer, &listing->instructions.at[k], accesses[k]);
    pointers = larger(pointers, accesses[k].pointer + 1);
  }
  print_constraints(&printer, bases, entries, pointers);
  text_add(text, ");\n");
}
