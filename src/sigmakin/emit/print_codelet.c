/* Prints each node of a codelet as one C statement, in which node k is the variable x<k> and table
 * entry k is c<k>. */
#include "sigmakin/emit/print_codelet.h"

#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

typedef struct {
  Text *text;
  const Codelet *codelet;
  int number;
  bool gpu;
  Type real;      /* the type of the currents, which the kernel calls `real` */
  bool *declared; /* for each table entry, whether its variable has been printed */
} CodeletPrinter;

/* A short piece of source, returned by value. */
typedef struct {
  char text[64];
} Snippet;

/* The prelude's names have no prefix for the currents' type, and a prefix for the other type: a
 * kernel with currents in float has K and inverse, but DOUBLE_K and double_inverse. */
static const char *prefix(const CodeletPrinter *printer, Type type, const char *of_double,
                          const char *of_float) {
  return type == printer->real ? "" : type == TYPE_DOUBLE ? of_double : of_float;
}

static Snippet number_snippet(long double number) {
  Snippet digits;
  snprintf(digits.text, sizeof digits.text, "%.17g", (double)number);
  /* The caller's locale may have another decimal point. */
  const int whole = (int)strspn(digits.text, "-0123456789");
  const char *rest = digits.text + whole + strcspn(digits.text + whole, "0123456789e");
  Snippet snippet;
  snprintf(snippet.text, sizeof snippet.text, "%.*s.%s", whole, digits.text, *rest ? rest : "0");
  return snippet;
}

static Snippet constant_snippet(const char *type, long double number) {
  Snippet snippet;
  snprintf(snippet.text, sizeof snippet.text, "%sK(%.32s)", type, number_snippet(number).text);
  return snippet;
}

void print_number(Text *text, long double number) {
  text_add(text, "%s", number_snippet(number).text);
}

static Snippet column_snippet(const CodeletPrinter *printer, int column) {
  const Column *folded = &printer->codelet->columns[column];
  Snippet snippet;
  if (folded->entry == NO_COLUMN)
    snprintf(snippet.text, sizeof snippet.text, "%d", folded->offset);
  else if (!folded->offset)
    snprintf(snippet.text, sizeof snippet.text, "c%d", folded->entry);
  else
    snprintf(snippet.text, sizeof snippet.text, "c%d + %d", folded->entry, folded->offset);
  return snippet;
}

static Snippet magnitude_snippet(const CodeletPrinter *printer, const Node *user, Value value) {
  const Code *code = &printer->codelet->code;
  const Node *node = &code->nodes.at[abs(value)];
  if (!value || node->op == OP_CONSTANT)
    return constant_snippet(prefix(printer, node_operand_type(user), "DOUBLE_", "FLOAT_"),
                            value ? code->constants[node->offset] : 0);
  Snippet snippet;
  if (node->op == OP_ARGUMENT)
    snprintf(snippet.text, sizeof snippet.text, "ARGUMENT(%.32s)",
             column_snippet(printer, node->column).text);
  else
    snprintf(snippet.text, sizeof snippet.text, "x%d", abs(value));
  return snippet;
}

static Snippet value_snippet(const CodeletPrinter *printer, const Node *user, Value value) {
  Snippet snippet;
  snprintf(snippet.text, sizeof snippet.text, "%s%.60s", value < 0 ? "-" : "",
           magnitude_snippet(printer, user, value).text);
  return snippet;
}

static Snippet workspace_snippet(const CodeletPrinter *printer, const Node *node) {
  Snippet snippet;
  /* A value of a fused kernel in memory; see schedule/placement.h. */
  if (node->column == NO_COLUMN) {
    snprintf(snippet.text, sizeof snippet.text, "%s(%d)", node->op == OP_LOAD ? "LOADED" : "STORED",
             node->offset);
    return snippet;
  }
  const Column *column = &printer->codelet->columns[node->column];
  snprintf(snippet.text, sizeof snippet.text, "%s(%s%.32s, %d)",
           printer->gpu && column->even ? "PAIRED" : "WORK",
           printer->gpu && column->entry == NO_COLUMN ? "work + " : "",
           column_snippet(printer, node->column).text, node->offset);
  return snippet;
}

static void print_addend(const CodeletPrinter *printer, const Node *user, Value value) {
  if (value)
    text_add(printer->text, " %c %s", value < 0 ? '-' : '+',
             magnitude_snippet(printer, user, value).text);
}

static void print_expression(const CodeletPrinter *printer, const Node *node) {
  Text *text = printer->text;
  const Snippet a = value_snippet(printer, node, node->in[0]);
  const char *type = prefix(printer, node->type, "double_", "float_");
  switch (node->op) {
  case OP_LOAD:
    text_add(text, "%s", workspace_snippet(printer, node).text);
    break;
  case OP_MOMENTUM:
    text_add(text, "MOMENTUM(%s, %d)", column_snippet(printer, node->column).text, node->offset);
    break;
  case OP_ALPHA_S_RATIO:
    text_add(text, "alpha_s_ratio");
    break;
  case OP_ADD:
    text_add(text, "%s", a.text);
    print_addend(printer, node, node->in[1]);
    break;
  case OP_INVERSE:
    text_add(text, "%sinverse(%s)", type, a.text);
    break;
  case OP_SQRT:
    text_add(text, "square_root(%s)", a.text);
    break;
  case OP_SELECT:
    text_add(text, "if_negative(%s, %s, %s)", a.text,
             value_snippet(printer, node, node->in[1]).text,
             value_snippet(printer, node, node->in[2]).text);
    break;
  case OP_FLIP:
    text_add(text, "%sflip(%s, %s)", type, a.text, column_snippet(printer, node->column).text);
    break;
  case OP_NARROW:
    if (printer->gpu)
      text_add(text, "narrow(%s)", a.text);
    else
      text_add(text, "narrow(%s, %s)", a.text, value_snippet(printer, node, node->in[1]).text);
    break;
  case OP_PACK:
    if (printer->gpu)
      text_add(text, "pack_floats(%s, %s)", a.text, value_snippet(printer, node, node->in[1]).text);
    else
      text_add(text, "pack_floats(%s)", a.text);
    break;
  case OP_WIDEN:
  case OP_UNPACK:
    text_add(text, "%s(%s, %d)", node->op == OP_WIDEN ? "widen" : "unpack_float", a.text,
             node->offset);
    break;
  default:
    text_add(text, "%s * %s", a.text, value_snippet(printer, node, node->in[1]).text);
    print_addend(printer, node, node->in[2]);
  }
}

static void declare_entry(const CodeletPrinter *printer, const Node *node) {
  const int entry =
      node->column == NO_COLUMN ? NO_COLUMN : printer->codelet->columns[node->column].entry;
  if (entry == NO_COLUMN || printer->declared[entry])
    return;
  printer->declared[entry] = true;
  if (printer->gpu && printer->codelet->columns[node->column].kind == COLUMN_PLACE)
    text_add(printer->text, "  real *const c%d = PLACE(%d);\n", entry, entry);
  else
    text_add(printer->text, "  const unsigned c%d = ENTRY(table%d, %d);\n", entry, printer->number,
             entry);
}

static void print_node(const CodeletPrinter *printer, int index) {
  Text *text = printer->text;
  const Node *node = &printer->codelet->code.nodes.at[index];
  declare_entry(printer, node);
  if (node->op == OP_NOTE) {
    text_add(text, "  /* %s */\n", printer->codelet->code.notes[node->offset]);
  } else if (node->op == OP_STORE) {
    text_add(text, "  %s = %s;\n", workspace_snippet(printer, node).text,
             value_snippet(printer, node, node->in[0]).text);
  } else if (node->op == OP_BREAKDOWN) {
    text_add(text, "  BREAKDOWN(%s, %d) += %s;\n", column_snippet(printer, node->column).text,
             node->offset, value_snippet(printer, node, node->in[0]).text);
  } else if (node->op == OP_RESULT) {
    text_add(text, "  total[%d] += %s;\n", node->offset,
             value_snippet(printer, node, node->in[0]).text);
  } else if (node->op != OP_CONSTANT && node->op != OP_ARGUMENT) {
    text_add(text, "  const %s x%d = ",
             node->type == printer->real ? "real"
             : node->type == TYPE_DOUBLE ? "wide"
                                         : "floats",
             index);
    print_expression(printer, node);
    text_add(text, ";\n");
  }
}

void print_codelet_title(Text *text, const Schedule *schedule, const Codelet *codelet) {
  static const char *const kinds[] = {[CURRENT_LINE] = "Momentum",
                                      [CURRENT_EXTERNAL] = "Wavefunction",
                                      [CURRENT_PROPAGATED] = "Current",
                                      [CURRENT_AMPUTATED] = "Amputated current",
                                      [CURRENT_AMPLITUDE] = "Partial amplitude"};
  const Dag *dag = schedule->instances->dag;
  if (codelet->current == NO_CURRENT) {
    text_add(text, "\n/* %s", schedule->strategy.staged ? "Colour sum" : "The whole process");
  } else {
    const Current *current = &dag->currents.at[codelet->current];
    const unsigned mask = current->key.legs;
    const LegList legs =
        current_state_legs(current) ? leg_list_in_order(current->order, mask) : leg_list(mask);
    text_add(text, "\n/* %s of legs like", kinds[current->key.kind]);
    for (int k = 0; k < legs.count; k++)
      text_add(text, " %s", process_leg_name(&dag->request->process, legs.leg[k]));
  }
  text_add(text,
           ".\n * Tasks: %d. Each has %d operations, %d loads, %d stores and at most %d live "
           "values. */\n",
           codelet->executions, codelet->code.operations, codelet->code.loads, codelet->code.stores,
           codelet->code.peak_live);
}

void print_codelet(Text *text, const Schedule *schedule, int number) {
  const Codelet *codelet = &schedule->codelets.at[number];
  const Request *request = schedule->instances->dag->request;
  const CodeletPrinter printer = {text,
                                  codelet,
                                  number,
                                  request->machine.kind == MACHINE_GPU,
                                  request_current_type(request),
                                  NEW(text->arena, bool, codelet->entries)};
  text_add(text, "CODELET(codelet%d) {\n", number);
  for (int index = 1; index < codelet->code.nodes.count; index++)
    print_node(&printer, index);
  text_add(text, "}\n");
}

void print_row(Text *text, const unsigned *words, int count, bool hexadecimal) {
  size_t line_start = text->length;
  text_add(text, "  {");
  for (int k = 0; k < count; k++) {
    if (text->length - line_start > LINE_WIDTH - 12) {
      line_start = text->length;
      text_add(text, "\n   ");
    }
    text_add(text, hexadecimal ? "0x%x%s" : "%u%s", words[k], k + 1 < count ? "," : "},\n");
  }
}
