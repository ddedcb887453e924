#include "lhe/weights.h"

#include "lhe/read_markup.h"
#include "support/compose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HIGHEST_ID = 1000000000 };

long weights_highest_id(const LheBlock *block) {
  const size_t length = strlen(WEIGHT_ID_PREFIX);
  const char *end = block->data + block->bytes;
  long highest = 0;
  for (const char *at = block->data;
       (at = memmem(at, (size_t)(end - at), WEIGHT_ID_PREFIX, length));) {
    at += length;
    const long number = isdigit((unsigned char)*at) ? strtol(at, NULL, 10) : 0;
    if (number > highest && number < HIGHEST_ID)
      highest = number;
  }
  return highest;
}

static void copy_until(WeightWriter *writer, size_t end) {
  text_add_bytes(&writer->text, writer->block->data + writer->copied, end - writer->copied);
  writer->copied = end;
}

/* Copies up to the place for more content of the element `name`, and makes the element if need be.
 * Returns what ends each new line: nothing, if tags run on in one line there. */
static const char *open_slot(WeightWriter *writer, LheSlot slot, const char *name) {
  const char *data = writer->block->data;
  size_t line = slot.at;
  while (line > writer->copied && (data[line - 1] == ' ' || data[line - 1] == '\t'))
    line--;
  const bool starts_line =
      slot.kind != SLOT_EMPTY && line > 0 && (data[line - 1] == '\n' || data[line - 1] == '\r');
  const bool ends_prose = markup_is_prose(data + writer->copied, data + slot.at);
  const char *end = starts_line || ends_prose || slot.kind == SLOT_EMPTY ? writer->line_end : "";
  copy_until(writer, starts_line ? line : slot.at);
  if (slot.kind == SLOT_EMPTY)
    text_add(&writer->text, ">%s", end);
  else if (ends_prose)
    text_add(&writer->text, "%s", end);
  if (slot.kind == SLOT_ABSENT)
    text_add(&writer->text, "<%s>%s", name, end);
  return end;
}

static void close_slot(WeightWriter *writer, LheSlot slot, const char *name, const char *end) {
  if (slot.kind == SLOT_ABSENT)
    text_add(&writer->text, "</%s>%s", name, end);
  if (slot.kind == SLOT_EMPTY) {
    text_add(&writer->text, "</%s", name);
    writer->copied++;
  }
}

void weights_start(WeightWriter *writer, const LheBlock *block) {
  writer->block = block;
  writer->copied = writer->text.length = 0;
}

void weights_declare(WeightWriter *writer, const LheHead *head, const char *const *descriptions) {
  Text *text = &writer->text;
  /* XML is UTF-8 unless it starts with a declaration. */
  const bool may_name_encoding = strncmp(writer->block->data, "<?xml", strlen("<?xml")) == 0;
  const bool is_new = head->initrwgt.kind == SLOT_ABSENT;
  const LheSlot slot = is_new ? head->header : head->initrwgt;
  const char *name = is_new ? "header" : "initrwgt";
  const char *end = open_slot(writer, slot, name);
  if (is_new)
    text_add(text, "<initrwgt>%s", end);
  text_add(text,
           "<weightgroup name='" WEIGHT_ID_PREFIX "%ld_cards' combine='none' "
           "normalisation='XWGTUP' idwtup='%d'>%s",
           writer->first, head->weighting, end);
  for (int k = 0; k < writer->count; k++) {
    text_add(text, "<weight id='" WEIGHT_ID_PREFIX "%ld'>", writer->first + k);
    (may_name_encoding ? text_add_escaped_ascii : text_add_escaped)(text, descriptions[k]);
    text_add(text, "</weight>%s", end);
  }
  text_add(text, "</weightgroup>%s", end);
  if (is_new)
    text_add(text, "</initrwgt>%s", end);
  close_slot(writer, slot, name, end);
}

void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights) {
  const char *end = open_slot(writer, event->rwgt, "rwgt");
  /* With 17 digits, a weight that has not changed reads back as the same number. */
  for (int k = 0; k < writer->count; k++)
    text_add(&writer->text, "<wgt id='" WEIGHT_ID_PREFIX "%ld'> %+.16e </wgt>%s", writer->first + k,
             weights[k], end);
  close_slot(writer, event->rwgt, "rwgt", end);
}

void weights_finish(WeightWriter *writer) {
  copy_until(writer, writer->block->bytes);
}
