#include "sigmakin/print_x86.h"

#include "support/bits.h"

#include <stdio.h>

/* The 16 general registers, but for the stack's two and one for the loop over tasks. */
enum { GENERAL_REGISTERS = 13 };

static const char *const base_names[] = {[BASE_FRAME] = "frame",
                                         [BASE_WORK] = "work",
                                         [BASE_MOMENTA] = "momenta",
                                         [BASE_ARGUMENTS] = "arguments",
                                         [BASE_CONSTANTS] = "constants"};

/* A general register that holds a base plus an entry. */
typedef struct {
  int entry, next_use;
} Pointer;

typedef struct {
  Text *text;
  int lanes, real_bytes;
  bool wide;
  char type; /* as in vaddpd and vaddps */
  Pointer pointers[GENERAL_REGISTERS];
  int pointer_count;
} Printer;

typedef struct {
  char text[48];
} Operand;

static Operand register_operand(const Printer *printer, int reg) {
  Operand operand;
  snprintf(operand.text, sizeof operand.text, "%%%%%cmm%d", printer->wide ? 'z' : 'y', reg);
  return operand;
}

/* Loads the entry, unless a pointer has it, in place of the one that is needed last. */
static int pointer_to(Printer *printer, Address address, int next_use) {
  Pointer *pointers = printer->pointers;
  int best = 0;
  for (int k = 1; k < printer->pointer_count && pointers[best].entry != address.entry; k++)
    if (pointers[k].entry == address.entry || pointers[k].next_use > pointers[best].next_use)
      best = k;
  if (pointers[best].entry != address.entry)
    text_add(printer->text, "    \"movl %d(%%[row]), %%k[p%d]; addq %%[%s], %%[p%d]\\n\"\n",
             4 * address.entry, best, base_names[address.base], best);
  pointers[best] = (Pointer){address.entry, next_use};
  return best;
}

static Operand memory_operand(Printer *printer, const Instruction *instruction, int next_use) {
  const Address address = instruction->address;
  const bool scalar = base_is_scalar(address.base);
  const int bytes = address.offset * printer->real_bytes * (scalar ? 1 : printer->lanes);
  const char *spread = !scalar || instruction->op == SIMD_LOAD ? ""
                       : printer->lanes == 8                   ? "%{1to8%}"
                                                               : "%{1to16%}";
  Operand operand;
  if (address.entry == NO_ENTRY)
    snprintf(operand.text, sizeof operand.text, "%d(%%[%s])%s", bytes, base_names[address.base],
             spread);
  else
    snprintf(operand.text, sizeof operand.text, "%d(%%[p%d])%s", bytes,
             pointer_to(printer, address, next_use), spread);
  return operand;
}

/* Of the three forms, the one that overwrites the right input and has memory last. */
static void print_fma(const Printer *printer, const Instruction *fma, const Operand *in,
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
static void print_masked(const Printer *printer, SimdOp op, const Operand *in, const char *out) {
  Text *text = printer->text;
  const char type = printer->type;
  const char integer = type == 'd' ? 'q' : 'd';
  if (op == SIMD_LESS && printer->wide)
    text_add(text, "vcmpltp%c %s, %s, %%%%k1; vpmovm2%c %%%%k1, %s", type, in[1].text, in[0].text,
             integer, out);
  else if (op == SIMD_LESS)
    text_add(text, "vcmpltp%c %s, %s, %s", type, in[1].text, in[0].text, out);
  else if (printer->wide)
    text_add(text, "vpmov%c2m %s, %%%%k1; vblendmp%c %s, %s, %s%%{%%%%k1%%}", integer, in[0].text,
             type, in[1].text, in[2].text, out);
  else
    text_add(text, "vblendvp%c %s, %s, %s, %s", type, in[0].text, in[1].text, in[2].text, out);
}

static void print_instruction(Printer *printer, const Instruction *instruction, int next_use) {
  static const char *const names[] = {
      [SIMD_LOAD] = "mova", [SIMD_COPY] = "mova",    [SIMD_STORE] = "mova",   [SIMD_SQRT] = "sqrt",
      [SIMD_ADD] = "add",   [SIMD_SUBTRACT] = "sub", [SIMD_MULTIPLY] = "mul", [SIMD_DIVIDE] = "div",
      [SIMD_XOR] = "xor",   [SIMD_AND] = "and",      [SIMD_AND_NOT] = "andn"};
  Text *text = printer->text;
  const SimdOp op = instruction->op;
  const Operand memory =
      instruction->address.base ? memory_operand(printer, instruction, next_use) : (Operand){""};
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
  else if (op == SIMD_LOAD && base_is_scalar(instruction->address.base))
    text_add(text, "vbroadcasts%c %s, %s", printer->type, memory.text, out.text);
  else if (instruction->in[1] == NO_OPERAND)
    text_add(text, "v%sp%c %s, %s", names[op], printer->type, in[0].text, out.text);
  else
    text_add(text, "v%sp%c %s, %s, %s", names[op], printer->type, in[last].text, in[1 - last].text,
             out.text);
  text_add(text, "\\n\"\n");
}

static void print_constraints(const Printer *printer, unsigned bases, int entries) {
  Text *text = printer->text;
  text_add(text, "    :");
  for (int k = 0; k < printer->pointer_count; k++)
    text_add(text, "%s [p%d] \"=&r\"((long){0})", k ? "," : "", k);
  text_add(text, "\n    : [frame] \"r\"(frame)%s", entries ? ", [row] \"r\"(row)" : "");
  for (int base = BASE_FRAME + 1; base < BASE_COUNT; base++)
    if (has_bit(bases, base))
      text_add(text, ", [%s] \"r\"(%s)", base_names[base], base_names[base]);
  text_add(text, "\n    : \"memory\", \"cc\"%s", printer->wide ? ", \"k1\"" : "");
  for (int reg = 0; reg < (printer->wide ? 32 : 16); reg++)
    text_add(text, ", \"xmm%d\"", reg);
}

void print_x86(Text *text, const Listing *listing, int entries, int lanes, int real_bytes) {
  const int count = listing->instructions.count;
  int *next_use = NEW(text->arena, int, count);
  int *steps_from_end = NEW(text->arena, int, entries);
  unsigned bases = 1U << BASE_NONE | 1U << BASE_FRAME;
  for (int k = count - 1; k >= 0; k--) {
    const Address address = listing->instructions.at[k].address;
    bases |= 1U << address.base;
    if (address.base && address.entry != NO_ENTRY) {
      next_use[k] = count - steps_from_end[address.entry];
      steps_from_end[address.entry] = count - k;
    }
  }
  Printer printer = {.text = text,
                     .lanes = lanes,
                     .real_bytes = real_bytes,
                     .wide = lanes * real_bytes == 64,
                     .type = real_bytes == sizeof(double) ? 'd' : 's',
                     /* BASE_NONE counts for `row` */
                     .pointer_count = smaller(entries, GENERAL_REGISTERS - bit_count(bases))};
  for (int k = 0; k < printer.pointer_count; k++)
    printer.pointers[k] = (Pointer){NO_ENTRY, count};
  text_add(text, "  __asm__ volatile(\n");
  for (int k = 0; k < count; k++)
    print_instruction(&printer, &listing->instructions.at[k], next_use[k]);
  print_constraints(&printer, bases, entries);
  text_add(text, ");\n");
}
