/* Inserts the new weights into the bytes of a block, and follows the file's own line ends and
 * layout. */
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

/* Copies the block up to the point at which the element `name` takes more content, and opens the
 * element if it is absent or empty. Returns the line end for the inserted lines, which is empty if
 * the file has its tags on one line there. */
static const char *begin_insertion(WeightWriter *writer, InsertionPoint point, const char *name) {
  const char *data = writer->block->data;
  size_t line = point.at;
  while (line > writer->copied && (data[line - 1] == ' ' || data[line - 1] == '\t'))
    line--;
  const bool starts_line =
      point.kind != TAG_EMPTY && line > 0 && (data[line - 1] == '\n' || data[line - 1] == '\r');
  const bool ends_prose = markup_is_prose(data + writer->copied, data + point.at);
  const char *end = starts_line || ends_prose || point.kind == TAG_EMPTY ? writer->line_end : "";
  copy_until(writer, starts_line ? line : point.at);
  if (point.kind == TAG_EMPTY)
    text_add(&writer->text, ">%s", end);
  else if (ends_prose)
    text_add(&writer->text, "%s", end);
  if (point.kind == TAG_ABSENT)
    text_add(&writer->text, "<%s>%s", name, end);
  return end;
}

static void end_insertion(WeightWriter *writer, InsertionPoint point, const char *name,
                          const char *end) {
  if (point.kind == TAG_ABSENT)
    text_add(&writer->text, "</%s>%s", name, end);
  if (point.kind == TAG_EMPTY) {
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
  const bool is_new = head->initrwgt.kind == TAG_ABSENT;
  const InsertionPoint point = is_new ? head->header : head->initrwgt;
  const char *name = is_new ? "header" : "initrwgt";
  const char *end = begin_insertion(writer, point, name);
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
  end_insertion(writer, point, name, end);
}

void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights) {
  const char *end = begin_insertion(writer, event->rwgt, "rwgt");
  /* With 17 digits, a weight that has not changed reads back as the same number. */
  for (int k = 0; k < writer->count; k++)
    text_add(&writer->text, "<wgt id='" WEIGHT_ID_PREFIX "%ld'> %+.16e </wgt>%s", writer->first + k,
             weights[k], end);
  end_insertion(writer, event->rwgt, "rwgt", end);
}

void weights_finish(WeightWriter *writer) {
  copy_until(writer, writer->block->bytes);
}
