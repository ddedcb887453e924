#include "cli/common/help.h"

#include "options/lookup.h"
#include "options/value.h"

#include <stdio.h>
#include <string.h>

enum { TEXT_COLUMN = 28, LINE_COLUMNS = 100 };

/* Prints from TEXT_COLUMN on, where the cursor is, and breaks lines between words. */
static void print_wrapped(const char *text) {
  for (int column = TEXT_COLUMN; *text;) {
    const int length = (int)strcspn(text, " ");
    if (column > TEXT_COLUMN && column + 1 + length > LINE_COLUMNS)
      column = printf("\n%*s", TEXT_COLUMN, "") - 1;
    column += printf("%s%.*s", column > TEXT_COLUMN ? " " : "", length, text);
    text += length + (text[length] == ' ');
  }
  putchar('\n');
}

static void print_flag(const OptionRow *row) {
  static const char *const takers[] = {
      [0] = "", [ON_CUDA] = "cuda: ", [ON_HIP] = "hip: ", [ON_GPUS] = "cuda, hip: "};
  char usage[64], text[1024];
  snprintf(usage, sizeof usage, "--%s %s", row->name, row->argument ? row->argument : "");
  if (row->letter)
    printf("  -%c, %-21s ", row->letter, usage);
  else
    printf("      %-21s ", usage);

  const OptionText values = row->choices[0] ? option_values_text(row) : (OptionText){""};
  const char *fallback = row->preset ? row->preset : row->otherwise;
  snprintf(text, sizeof text, "%s%s%s%s%s%s%s%s", takers[row->gpus], row->help,
           *values.text ? ": " : "", values.text, row->repeats ? "; may be repeated" : "",
           fallback ? " (default: " : "", fallback ? fallback : "", fallback ? ")" : "");
  print_wrapped(text);
}

void print_flags(OptionScope command) {
  static const char *const headings[] = {[TOPIC_OWN] = "",
                                         [TOPIC_GENERAL] = "",
                                         [TOPIC_KERNEL] = "\nKernel flags:\n",
                                         [TOPIC_DESIGN_SWITCH] = "\nDesign switches:\n"};
  for (OptionTopic topic = 0; topic < sizeof headings / sizeof *headings; topic++) {
    const char *heading = headings[topic];
    FOR_EACH_OPTION(row, command) {
      if (row->topic != topic)
        continue;
      fputs(heading, stdout);
      heading = "";
      print_flag(row);
    }
  }
}
