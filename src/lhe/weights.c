/* Inserts the new weights into the bytes of a block, and follows the file's own line ends and
 * layout. */
#include "lhe/weights.h"

#include "lhe/read_markup.h"
#include "lhe/scientific.h"
#include "support/compose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HIGHEST_ID = 1000000000 };

#define MADGRAPH_GROUP "mg_reweighting"

long weights_highest_id(const char *data, size_t bytes, const char *prefix) {
  const size_t length = strlen(prefix);
  const char *end = data + bytes;
  long highest = 0;
  for (const char *at = data; (at = memmem(at, (size_t)(end - at), prefix, length));) {
    at += length;
    const long number = isdigit((unsigned char)*at) ? strtol(at, NULL, 10) : 0;
    if (number > highest && number < HIGHEST_ID)
      highest = number;
  }
  return highest;
}

/* Returns where the attribute has this value, in either kind of quotes, or NULL. */
static const char *find_attribute(Arena *arena, const char *data, size_t bytes, const char *name,
                                  const char *value) {
  const char *found = NULL;
  for (const char *quote = "'\""; *quote && !found; quote++) {
    Text text = {.arena = arena};
    text_add(&text, " %s=%c%s%c", name, *quote, value, *quote);
    found = memmem(data, bytes, text.data, text.length);
  }
  return found;
}

bool weights_are_declared(Arena *arena, const char *header, size_t bytes, const char *id) {
  return find_attribute(arena, header, bytes, "id", id) != NULL;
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

static void declare_each(WeightWriter *writer, const char *end) {
  /* XML is UTF-8 unless it starts with a declaration. */
  const bool may_name_encoding = strncmp(writer->block->data, "<?xml", strlen("<?xml")) == 0;
  for (const WeightLabel *label = writer->labels; label < writer->labels + writer->count; label++) {
    text_add(&writer->text, "<weight id='%s'>", label->id);
    (may_name_encoding ? text_add_escaped_ascii : text_add_escaped)(&writer->text,
                                                                    label->description);
    text_add(&writer->text, "</weight>%s", end);
  }
}

/* MadGraph's tools expect one such group, so a file that has it gets the new weights there. */
static bool join_madgraphs_group(WeightWriter *writer, const LheHead *head) {
  const char *data = writer->block->data, *closing = "</weightgroup>";
  const char *group = find_attribute(writer->text.arena, data, head->bytes, "name", MADGRAPH_GROUP);
  const char *end =
      group ? memmem(group, head->bytes - (size_t)(group - data), closing, strlen(closing)) : NULL;
  if (end)
    declare_each(writer,
                 begin_insertion(writer, (InsertionPoint){TAG_PRESENT, (size_t)(end - data)},
                                 "weightgroup"));
  return end != NULL;
}

void weights_declare(WeightWriter *writer, const LheHead *head) {
  Text *text = &writer->text;
  writer->line_end = head->line_end;
  if (writer->like_madgraph && join_madgraphs_group(writer, head))
    return;
  const bool is_new = head->initrwgt.kind == TAG_ABSENT;
  const InsertionPoint point = is_new ? head->header : head->initrwgt;
  const char *name = is_new ? "header" : "initrwgt";
  const char *end = begin_insertion(writer, point, name);
  if (is_new)
    text_add(text, "<initrwgt>%s", end);
  /* Both MadGraph and CMSSW find their group by a pattern, which needs this very spelling. */
  if (writer->like_madgraph)
    text_add(text,
             "<weightgroup name='" MADGRAPH_GROUP
             "' weight_name_strategy='includeIdInWeightName'>%s",
             end);
  else
    text_add(text,
             "<weightgroup name='%s_cards' combine='none' normalisation='XWGTUP' idwtup='%d'>%s",
             writer->labels->id, head->weighting, end);
  declare_each(writer, end);
  text_add(text, "</weightgroup>%s", end);
  if (is_new)
    text_add(text, "</initrwgt>%s", end);
  end_insertion(writer, point, name, end);
}

static void add_string(Text *text, const char *string) {
  text_add_bytes(text, string, strlen(string));
}

void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights) {
  Text *text = &writer->text;
  const char *end = begin_insertion(writer, event->rwgt, "rwgt");
  for (int k = 0; k < writer->count; k++) {
    add_string(text, "<wgt id='");
    add_string(text, writer->labels[k].id);
    add_string(text, "'> ");
    /* With 17 digits, a weight that has not changed reads back as the same number. Reweight cards
     * have hundreds of weights, for which printf would take most of the time. */
    if (writer->like_madgraph)
      text_add_scientific(text, weights[k]);
    else
      text_add(text, "%+.16e", weights[k]);
    add_string(text, " </wgt>");
    add_string(text, end);
  }
  end_insertion(writer, event->rwgt, "rwgt", end);
}

void weights_finish(WeightWriter *writer) {
  copy_until(writer, writer->block->bytes);
}
