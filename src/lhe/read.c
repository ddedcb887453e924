/* Finds the elements of an event file with the XML parser Expat.
 *
 * The file's bytes stay unchanged in a buffer (read_buffer.h). Expat gets a copy in which all that
 * would be malformed XML is masked (read_markup.h). The copy has the same length, so an offset that
 * Expat reports is also an offset into the file. When </init> or </event> closes, the numbers are
 * parsed from the original bytes (read_numbers.h). A block ends with the last whole event in the
 * buffer, and the bytes after it start the next block. */
#include "lhe/read.h"

#include "lhe/read_buffer.h"
#include "lhe/read_markup.h"
#include "lhe/read_numbers.h"
#include "support/error.h"
#include "support/text.h"

#include <expat.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Expat first gets this opening tag, so that it accepts any text before and after the file's root
 * element. */
#define WRAPPER "<file>"

enum { KEPT_TEXTS = ELEMENT_OTHER - ELEMENT_VERSION };

/* Limits that keep a damaged file from filling the memory. Real lines have a few hundred bytes.
 * With a thousand weights, an event has 50 KiB, and a header that lists a card for each weight has
 * a few MiB. An event's bytes are counted from the end of the event before it. */
enum { MOST_LINE_MIB = 4, MOST_EVENT_MIB = 16, MOST_HEAD_MIB = 64, MOST_KEPT_MIB = 1 };
enum { MOST_DEPTH = 64 };

_Static_assert(LHE_BLOCK_BYTES <= MOST_LINE_MIB << 20, "a line within one block is not measured");

/* Where the parser is: before the root element, before <init>, inside it, between events, inside
 * one, or after the root element. */
typedef enum {
  SECTION_START,
  SECTION_HEAD,
  SECTION_INIT,
  SECTION_EVENTS,
  SECTION_EVENT,
  SECTION_END
} FileSection;

struct LheReader {
  Arena *arena;

  /* Expat has been given the buffer's first `parsed` bytes. The first `whole` bytes end with a
   * complete element, and form the next block. */
  LheBuffer buffer;
  size_t block_bytes, parsed, whole;
  Text masked; /* the masked copy for Expat */

  XML_Parser parser;
  Markup markup;
  sk_status status; /* of the parser's callbacks */
  sk_error *error;
  FileSection section;
  bool in_header;
  int depth; /* of the open elements */
  Text texts[KEPT_TEXTS], *kept;
  /* The file offset and line at which the numbers of the open <init> or <event> start. */
  uint64_t content, content_line;
  /* The end of the event's <rwgt>, as an offset in the file, since the buffer may move before the
   * event ends. */
  uint64_t rwgt_at;
  LheEvent event;

  LheHead head;
  LheBlock block;
};

#define FAIL_HERE_AS(reader, status, format, ...)                                                  \
  FAIL((reader)->error, status, "%s, line %" PRIu64 ": " format, (reader)->buffer.name,            \
       (uint64_t)XML_GetCurrentLineNumber((reader)->parser), __VA_ARGS__)
#define FAIL_HERE(reader, ...) FAIL_HERE_AS(reader, SK_ERROR_ARGUMENT, __VA_ARGS__)

/* ---- Elements */

static size_t tag_start(const LheReader *reader) {
  return (uint64_t)XML_GetCurrentByteIndex(reader->parser) - strlen(WRAPPER) - reader->buffer.base;
}

static size_t tag_end(const LheReader *reader) {
  return tag_start(reader) + (size_t)XML_GetCurrentByteCount(reader->parser);
}

/* For <name/>, the parser reports a closing tag of no bytes after it. */
static InsertionPoint point_before_closing_tag(const LheReader *reader) {
  return XML_GetCurrentByteCount(reader->parser)
             ? (InsertionPoint){TAG_PRESENT, tag_start(reader)}
             : (InsertionPoint){TAG_EMPTY, tag_start(reader) - strlen("/>")};
}

static Text *kept_text(LheReader *reader, XmlElement element) {
  return &reader->texts[element - ELEMENT_VERSION];
}

static void start_content(LheReader *reader, FileSection section) {
  reader->section = section;
  reader->content = reader->buffer.base + tag_end(reader);
  reader->content_line = XML_GetCurrentLineNumber(reader->parser);
}

/* Returns the value for LheEvent.trials from the attributes of an <event> tag. */
static double trials_in(const char **attributes) {
  for (; *attributes; attributes += 2)
    if (strcmp(attributes[0], "trials") == 0) {
      const double trials = strtod(attributes[1], NULL);
      return trials > 0 && isfinite(trials) ? trials : NAN;
    }
  return 0;
}

static sk_status open_element(LheReader *reader, XmlElement element, const char **attributes) {
  const FileSection section = reader->section;
  if (section == SECTION_END)
    return FAIL_HERE(reader, "<%s> comes after </LesHouchesEvents>: files cannot just be joined",
                     element_name(element));
  if (section == SECTION_START && element != ELEMENT_ROOT)
    return FAIL_HERE(reader, "<%s> comes before <LesHouchesEvents>", element_name(element));
  if (section == SECTION_START) {
    reader->section = SECTION_HEAD;
  } else if (section == SECTION_HEAD && element >= ELEMENT_VERSION) {
    reader->kept = kept_text(reader, element);
    text_add(reader->kept, "\n");
    for (; *attributes; attributes += 2)
      text_add(reader->kept, "%s=%s\n", attributes[0], attributes[1]);
  } else if (section == SECTION_HEAD && element == ELEMENT_HEADER) {
    reader->in_header = true;
  } else if (reader->in_header) {
    return SK_OK;
  } else if (section == SECTION_HEAD && element == ELEMENT_INIT) {
    if (reader->head.header.kind == TAG_ABSENT)
      reader->head.header.at = tag_start(reader);
    start_content(reader, SECTION_INIT);
    XML_SetCharacterDataHandler(reader->parser, NULL); /* numbers are read from the file's bytes */
  } else if (section == SECTION_EVENTS && element == ELEMENT_EVENT) {
    start_content(reader, SECTION_EVENT);
    reader->event = (LheEvent){.number = reader->event.number + 1,
                               .line = reader->content_line,
                               .trials = trials_in(attributes)};
  } else if (element == ELEMENT_EVENT) {
    return FAIL_HERE(reader, "%s",
                     section == SECTION_EVENT ? "an event starts before the last one has ended"
                                              : "an event comes before a whole <init> element");
  } else if (element == ELEMENT_ROOT || element == ELEMENT_INIT) {
    return FAIL_HERE(reader, "a file cannot have a second <%s>", element_name(element));
  }
  return SK_OK;
}

static sk_status close_content(LheReader *reader, XmlElement element) {
  if (point_before_closing_tag(reader).kind == TAG_EMPTY)
    return FAIL_HERE(reader, "<%s> is empty", element_name(element));
  NumberReader numbers = {reader->buffer.data + (reader->content - reader->buffer.base),
                          reader->buffer.name, reader->content_line};
  reader->section = SECTION_EVENTS;
  reader->whole = tag_end(reader);
  if (element == ELEMENT_INIT) {
    const char *end = reader->buffer.data + strcspn(reader->buffer.data, "\r\n");
    reader->head.line_end = *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
    reader->head.bytes = reader->whole;
    reader->head.init_at = reader->content - reader->buffer.base;
    reader->head.version = kept_text(reader, ELEMENT_VERSION)->data;
    reader->head.commands = kept_text(reader, ELEMENT_COMMANDS)->data;
    reader->head.run_card = kept_text(reader, ELEMENT_RUN_CARD)->data;
    reader->head.settings = kept_text(reader, ELEMENT_SETTINGS)->data;
    return numbers_read_init(&numbers, &reader->head, reader->error);
  }
  LheEvent *event = &reader->event;
  event->rwgt.at =
      event->rwgt.kind == TAG_ABSENT ? tag_start(reader) : reader->rwgt_at - reader->buffer.base;
  event->weight_at = (size_t)(numbers_find_weight(numbers) - reader->buffer.data);
  event->end = reader->whole;
  TRY(numbers_read_event(&numbers, reader->arena, &reader->block, event, reader->error));
  PUSH(reader->arena, reader->block.events, *event);
  return SK_OK;
}

static sk_status close_element(LheReader *reader, XmlElement element) {
  const FileSection section = reader->section;
  reader->kept = NULL;
  if (element == ELEMENT_INITRWGT && section <= SECTION_INIT) {
    reader->head.initrwgt = point_before_closing_tag(reader);
  } else if (element == ELEMENT_HEADER && section == SECTION_HEAD) {
    reader->in_header = false;
    reader->head.header = point_before_closing_tag(reader);
  } else if (element == ELEMENT_RWGT && section == SECTION_EVENT) {
    reader->event.rwgt = point_before_closing_tag(reader);
    reader->rwgt_at = reader->buffer.base + reader->event.rwgt.at;
  } else if ((element == ELEMENT_INIT && section == SECTION_INIT) ||
             (element == ELEMENT_EVENT && section == SECTION_EVENT)) {
    return close_content(reader, element);
  } else if (element == ELEMENT_ROOT && !reader->in_header) {
    if (section != SECTION_EVENTS)
      return FAIL_HERE(reader, "%s", "the file ends without an <init> element");
    reader->section = SECTION_END;
  }
  return SK_OK;
}

/* ---- The parser's callbacks */

static void XMLCALL on_open(void *context, const char *name, const char **attributes) {
  LheReader *reader = context;
  const XmlElement element = element_at(name);
  if (reader->status == SK_OK && ++reader->depth > MOST_DEPTH)
    reader->status =
        FAIL_HERE_AS(reader, SK_ERROR_LIMIT, "elements are nested more than %d deep", MOST_DEPTH);
  if (reader->status == SK_OK && element != ELEMENT_OTHER)
    reader->status = open_element(reader, element, attributes);
}

static void XMLCALL on_close(void *context, const char *name) {
  LheReader *reader = context;
  reader->depth--;
  if (reader->status == SK_OK)
    reader->status = close_element(reader, element_at(name));
}

static void XMLCALL on_text(void *context, const char *text, int length) {
  LheReader *reader = context;
  Text *kept = reader->kept;
  if (!kept || reader->status != SK_OK)
    return;
  size_t at = kept->length;
  text_add_bytes(kept, text, (size_t)length);
  for (; at < kept->length; at++)
    if (kept->data[at] == MASKED_BRACKET)
      kept->data[at] = '<';
  if (kept->length > MOST_KEPT_MIB << 20)
    reader->status =
        FAIL_HERE_AS(reader, SK_ERROR_LIMIT, "<%s> is larger than %d MiB",
                     element_name(ELEMENT_VERSION + (kept - reader->texts)), MOST_KEPT_MIB);
}

/* ---- Lines */

static sk_status feed(LheReader *reader, const char *text, size_t bytes) {
  const bool parsed = XML_Parse(reader->parser, text, (int)bytes, false) == XML_STATUS_OK;
  if (parsed || reader->status != SK_OK)
    return reader->status;
  const enum XML_Error code = XML_GetErrorCode(reader->parser);
  if (code == XML_ERROR_NO_MEMORY)
    return FAIL(reader->error, SK_ERROR_MEMORY, "out of memory");
  return FAIL_HERE(reader, "the XML is malformed: %s", XML_ErrorString(code));
}

/* Gives Expat the complete lines that it has not had yet. The bytes from `fresh` on have just been
 * read, and any unparsed bytes before them are the start of one line. */
static sk_status parse_lines(LheReader *reader, size_t fresh) {
  const LheBuffer *buffer = &reader->buffer;
  const size_t first_end = fresh + strcspn(buffer->data + fresh, "\r\n");
  if (first_end - reader->parsed > MOST_LINE_MIB << 20)
    return FAIL_HERE_AS(reader, SK_ERROR_LIMIT, "the line is longer than %d MiB", MOST_LINE_MIB);
  if (first_end == buffer->length && !buffer->exhausted)
    return SK_OK;
  size_t end = buffer->length;
  while (!buffer->exhausted && buffer->data[end - 1] != '\n' && buffer->data[end - 1] != '\r')
    end--;
  const char *lines = buffer->data + reader->parsed;
  Text *masked = &reader->masked;
  masked->length = 0;
  text_add_bytes(masked, lines, end - reader->parsed);
  markup_mask(&reader->markup, lines, masked->length, masked->data);
  reader->parsed = end;
  return feed(reader, masked->data, masked->length);
}

/* Refuses a buffer that has grown too large without holding a complete header or event. */
static sk_status check_waiting_bytes(const LheReader *reader) {
  if (reader->section < SECTION_EVENTS && reader->buffer.length > MOST_HEAD_MIB << 20)
    return FAIL_HERE_AS(reader, SK_ERROR_LIMIT,
                        "the header is larger than %d MiB, or this is no Les Houches event file",
                        MOST_HEAD_MIB);
  if (reader->section >= SECTION_EVENTS && reader->buffer.length > MOST_EVENT_MIB << 20)
    return FAIL_HERE_AS(reader, SK_ERROR_LIMIT, "more than %d MiB pass without the end of an event",
                        MOST_EVENT_MIB);
  return SK_OK;
}

static sk_status finish(LheReader *reader, sk_error *error) {
  /* Expat may have deferred its last bytes, and this call makes it parse them. The call itself
   * always fails, because the wrapper is never closed. */
  XML_Parse(reader->parser, "", 0, true);
  TRY(reader->status);
  if (reader->section == SECTION_START)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is not a Les Houches event file: it has no <LesHouchesEvents>",
                reader->buffer.name);
  if (reader->section < SECTION_EVENTS)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is cut off: it ends before </init>",
                reader->buffer.name);
  if (reader->section < SECTION_END)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is cut off: it ends %s event %" PRIu64 ", without </LesHouchesEvents>",
                reader->buffer.name, reader->section == SECTION_EVENT ? "within" : "after",
                reader->event.number);
  reader->whole = reader->buffer.length;
  return SK_OK;
}

sk_status lhe_open(Arena *arena, const char *path, size_t block_bytes, LheReader **opened,
                   sk_error *error) {
  LheReader *reader = *opened = NEW(arena, LheReader, 1);
  *reader = (LheReader){
      .arena = arena, .block_bytes = block_bytes, .masked = {.arena = arena}, .error = error};
  for (int k = 0; k < KEPT_TEXTS; k++)
    reader->texts[k].arena = arena;
  TRY(lhe_buffer_open(&reader->buffer, path, error));
  /* In this encoding, every byte is a character. */
  reader->parser = XML_ParserCreate("ISO-8859-1");
  if (!reader->parser)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  XML_SetUserData(reader->parser, reader);
  XML_SetElementHandler(reader->parser, on_open, on_close);
  XML_SetCharacterDataHandler(reader->parser, on_text);
  return feed(reader, WRAPPER, strlen(WRAPPER));
}

void lhe_close(LheReader *reader) {
  if (!reader)
    return;
  lhe_buffer_close(&reader->buffer);
  XML_ParserFree(reader->parser);
}

sk_status lhe_next(LheReader *reader, const LheBlock **block, sk_error *error) {
  reader->error = error;
  lhe_buffer_drop(&reader->buffer, reader->whole);
  reader->parsed -= reader->whole;
  reader->whole = 0;
  reader->block.events.count = reader->block.particles.count = 0;
  while (!reader->whole && !reader->buffer.exhausted) {
    TRY(check_waiting_bytes(reader));
    const size_t fresh = reader->buffer.length;
    TRY(lhe_buffer_read(&reader->buffer, reader->block_bytes, error));
    TRY(parse_lines(reader, fresh));
    if (reader->buffer.exhausted)
      TRY(finish(reader, error));
  }
  reader->block.data = reader->buffer.data;
  reader->block.bytes = reader->whole;
  *block = &reader->block;
  return SK_OK;
}

const LheHead *lhe_head(const LheReader *reader) {
  return &reader->head;
}

double lhe_progress(const LheReader *reader) {
  return lhe_buffer_progress(&reader->buffer);
}
