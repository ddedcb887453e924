#include "lhe/read.h"

#include "lhe/read_markup.h"
#include "lhe/read_numbers.h"
#include "support/error.h"
#include "support/text.h"

#include <errno.h>
#include <expat.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

/* The parser's document is this element, so that any text may surround the file's own. */
#define WRAPPER "<file>"

enum { MOST_PIECE_MIB = 256, KEPT_TEXTS = ELEMENT_OTHER - ELEMENT_VERSION };

/* The parts of a file, in their order. */
typedef enum { PART_START, PART_HEAD, PART_INIT, PART_EVENTS, PART_EVENT, PART_END } Part;

struct LheReader {
  Arena *arena;
  const char *name;
  gzFile file;
  off_t file_bytes; /* 0 for a pipe */
  bool exhausted;

  /* The bytes from `base` on. Of them, the parser has had `parsed`, and `whole` are ready. */
  char *data, *masked;
  size_t block_bytes, capacity, length, parsed, whole;
  uint64_t base;

  XML_Parser parser;
  Markup markup;
  sk_status status; /* of the parser's callbacks */
  sk_error *error;
  Part part;
  bool in_header;
  Text texts[KEPT_TEXTS], *kept;
  uint64_t content, content_line; /* where the open <init> or <event> has its numbers */
  uint64_t rwgt_at;               /* in the file, as a block may end before the event does */
  LheEvent event;

  LheHead head;
  LheBlock block;
};

#define FAIL_HERE(reader, format, ...)                                                             \
  FAIL((reader)->error, SK_ERROR_ARGUMENT, "%s, line %" PRIu64 ": " format, (reader)->name,        \
       (uint64_t)XML_GetCurrentLineNumber((reader)->parser), __VA_ARGS__)

/* ---- Elements */

static size_t tag_start(const LheReader *reader) {
  return (uint64_t)XML_GetCurrentByteIndex(reader->parser) - strlen(WRAPPER) - reader->base;
}

static size_t tag_end(const LheReader *reader) {
  return tag_start(reader) + (size_t)XML_GetCurrentByteCount(reader->parser);
}

/* For <name/>, the parser reports a closing tag of no bytes after it. */
static LheSlot closing_slot(const LheReader *reader) {
  return XML_GetCurrentByteCount(reader->parser)
             ? (LheSlot){SLOT_PRESENT, tag_start(reader)}
             : (LheSlot){SLOT_EMPTY, tag_start(reader) - strlen("/>")};
}

static Text *kept_text(LheReader *reader, Element element) {
  return &reader->texts[element - ELEMENT_VERSION];
}

static void start_content(LheReader *reader, Part part) {
  reader->part = part;
  reader->content = reader->base + tag_end(reader);
  reader->content_line = XML_GetCurrentLineNumber(reader->parser);
}

static sk_status open_element(LheReader *reader, Element element, const char **attributes) {
  const Part part = reader->part;
  if (part == PART_END)
    return FAIL_HERE(reader, "<%s> comes after </LesHouchesEvents>: files cannot just be joined",
                     element_name(element));
  if (part == PART_START && element != ELEMENT_ROOT)
    return FAIL_HERE(reader, "<%s> comes before <LesHouchesEvents>", element_name(element));
  if (part == PART_START) {
    reader->part = PART_HEAD;
  } else if (part == PART_HEAD && element >= ELEMENT_VERSION) {
    reader->kept = kept_text(reader, element);
    text_add(reader->kept, "\n");
    for (; *attributes; attributes += 2)
      text_add(reader->kept, "%s=%s\n", attributes[0], attributes[1]);
  } else if (part == PART_HEAD && element == ELEMENT_HEADER) {
    reader->in_header = true;
  } else if (reader->in_header) {
    return SK_OK;
  } else if (part == PART_HEAD && element == ELEMENT_INIT) {
    if (reader->head.header.kind == SLOT_ABSENT)
      reader->head.header.at = tag_start(reader);
    start_content(reader, PART_INIT);
    XML_SetCharacterDataHandler(reader->parser, NULL); /* numbers are read from the file's bytes */
  } else if (part == PART_EVENTS && element == ELEMENT_EVENT) {
    start_content(reader, PART_EVENT);
    reader->event = (LheEvent){.number = reader->event.number + 1, .line = reader->content_line};
  } else if (element == ELEMENT_EVENT) {
    return FAIL_HERE(reader, "%s",
                     part == PART_EVENT ? "an event starts before the last one has ended"
                                        : "an event comes before a whole <init> element");
  } else if (element == ELEMENT_ROOT || element == ELEMENT_INIT) {
    return FAIL_HERE(reader, "a file cannot have a second <%s>", element_name(element));
  }
  return SK_OK;
}

static sk_status close_content(LheReader *reader, Element element) {
  if (closing_slot(reader).kind == SLOT_EMPTY)
    return FAIL_HERE(reader, "<%s> is empty", element_name(element));
  Numbers numbers = {reader->data + (reader->content - reader->base), reader->name,
                     reader->content_line};
  reader->part = PART_EVENTS;
  reader->whole = tag_end(reader);
  if (element == ELEMENT_INIT) {
    const char *end = reader->data + strcspn(reader->data, "\r\n");
    reader->head.line_end = *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
    reader->head.bytes = reader->whole;
    reader->head.version = kept_text(reader, ELEMENT_VERSION)->data;
    reader->head.commands = kept_text(reader, ELEMENT_COMMANDS)->data;
    reader->head.run_card = kept_text(reader, ELEMENT_RUN_CARD)->data;
    reader->head.settings = kept_text(reader, ELEMENT_SETTINGS)->data;
    return numbers_read_init(&numbers, &reader->head, reader->error);
  }
  LheEvent *event = &reader->event;
  event->rwgt.at =
      event->rwgt.kind == SLOT_ABSENT ? tag_start(reader) : reader->rwgt_at - reader->base;
  TRY(numbers_read_event(&numbers, reader->arena, &reader->block, event, reader->error));
  PUSH(reader->arena, reader->block.events, *event);
  return SK_OK;
}

static sk_status close_element(LheReader *reader, Element element) {
  const Part part = reader->part;
  reader->kept = NULL;
  if (element == ELEMENT_INITRWGT && part <= PART_INIT) {
    reader->head.initrwgt = closing_slot(reader);
  } else if (element == ELEMENT_HEADER && part == PART_HEAD) {
    reader->in_header = false;
    reader->head.header = closing_slot(reader);
  } else if (element == ELEMENT_RWGT && part == PART_EVENT) {
    reader->event.rwgt = closing_slot(reader);
    reader->rwgt_at = reader->base + reader->event.rwgt.at;
  } else if ((element == ELEMENT_INIT && part == PART_INIT) ||
             (element == ELEMENT_EVENT && part == PART_EVENT)) {
    return close_content(reader, element);
  } else if (element == ELEMENT_ROOT && !reader->in_header) {
    if (part != PART_EVENTS)
      return FAIL_HERE(reader, "%s", "the file ends without an <init> element");
    reader->part = PART_END;
  }
  return SK_OK;
}

/* ---- The parser's callbacks */

static void XMLCALL on_open(void *context, const char *name, const char **attributes) {
  LheReader *reader = context;
  const Element element = element_at(name);
  if (reader->status == SK_OK && element != ELEMENT_OTHER)
    reader->status = open_element(reader, element, attributes);
}

static void XMLCALL on_close(void *context, const char *name) {
  LheReader *reader = context;
  if (reader->status == SK_OK)
    reader->status = close_element(reader, element_at(name));
}

static void XMLCALL on_text(void *context, const char *text, int length) {
  Text *kept = ((LheReader *)context)->kept;
  if (!kept)
    return;
  size_t at = kept->length;
  text_add(kept, "%.*s", length, text);
  for (; at < kept->length; at++)
    if (kept->data[at] == MASKED_BRACKET)
      kept->data[at] = '<';
}

/* ---- Bytes */

static sk_status read_more(LheReader *reader, sk_error *error) {
  if (reader->length >> 20 >= MOST_PIECE_MIB)
    return FAIL(error, SK_ERROR_LIMIT, "%s has more than %d MiB without the end of an event",
                reader->name, MOST_PIECE_MIB);
  if (reader->length + reader->block_bytes >= reader->capacity) {
    reader->capacity = 2 * (reader->length + reader->block_bytes);
    char *larger = NEW(reader->arena, char, reader->capacity);
    reader->data = reader->data ? memcpy(larger, reader->data, reader->length) : larger;
    reader->masked = NEW(reader->arena, char, reader->capacity);
  }
  char *fresh = reader->data + reader->length;
  const int bytes = gzread(reader->file, fresh, (unsigned)reader->block_bytes);
  const int cause = errno;
  int code;
  gzerror(reader->file, &code);
  if (code == Z_MEM_ERROR)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  if (code != Z_OK || bytes < 0)
    return FAIL(error, SK_ERROR_IO, "cannot read %s: %s", reader->name,
                code == Z_ERRNO ? strerror(cause) : "its gzip data are damaged or cut off");
  if (memchr(fresh, '\0', (size_t)bytes))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s holds a zero byte: it is damaged, or is not ASCII or UTF-8 text", reader->name);
  reader->length += (size_t)bytes;
  reader->data[reader->length] = '\0';
  reader->exhausted = (size_t)bytes < reader->block_bytes;
  return SK_OK;
}

static sk_status feed(LheReader *reader, const char *text, size_t bytes) {
  const bool parsed = XML_Parse(reader->parser, text, (int)bytes, false) == XML_STATUS_OK;
  if (parsed || reader->status != SK_OK)
    return reader->status;
  const enum XML_Error code = XML_GetErrorCode(reader->parser);
  if (code == XML_ERROR_NO_MEMORY)
    return FAIL(reader->error, SK_ERROR_MEMORY, "out of memory");
  return FAIL_HERE(reader, "the XML is malformed: %s", XML_ErrorString(code));
}

static sk_status parse_lines(LheReader *reader) {
  size_t end = reader->length;
  while (!reader->exhausted && end > reader->parsed && !strchr("\r\n", reader->data[end - 1]))
    end--;
  const size_t bytes = end - reader->parsed;
  markup_mask(&reader->markup, reader->data + reader->parsed, bytes, reader->masked);
  reader->parsed = end;
  return feed(reader, reader->masked, bytes);
}

static sk_status finish(LheReader *reader, sk_error *error) {
  /* A parser may have put off its last bytes. The wrapper stays open, so this call fails. */
  XML_Parse(reader->parser, "", 0, true);
  TRY(reader->status);
  if (reader->part == PART_START)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is not a Les Houches event file: it has no <LesHouchesEvents>", reader->name);
  if (reader->part < PART_EVENTS)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is cut off: it ends before </init>", reader->name);
  if (reader->part < PART_END)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is cut off: it ends %s event %" PRIu64 ", without </LesHouchesEvents>",
                reader->name, reader->part == PART_EVENT ? "within" : "after",
                reader->event.number);
  reader->whole = reader->length;
  return SK_OK;
}

sk_status lhe_open(Arena *arena, const char *path, size_t block_bytes, LheReader **opened,
                   sk_error *error) {
  LheReader *reader = *opened = NEW(arena, LheReader, 1);
  *reader = (LheReader){.arena = arena, .name = path, .block_bytes = block_bytes, .error = error};
  for (int k = 0; k < KEPT_TEXTS; k++)
    reader->texts[k].arena = arena;
  reader->file = gzopen(path, "rbe");
  if (!reader->file)
    return FAIL(error, SK_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
  gzbuffer(reader->file, 1 << 17);
  struct stat status;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
    reader->file_bytes = status.st_size;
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
  gzclose(reader->file);
  XML_ParserFree(reader->parser);
}

sk_status lhe_next(LheReader *reader, const LheBlock **block, sk_error *error) {
  reader->error = error;
  if (reader->whole) {
    reader->length -= reader->whole;
    reader->parsed -= reader->whole;
    reader->base += reader->whole;
    memmove(reader->data, reader->data + reader->whole, reader->length + 1);
  }
  reader->whole = 0;
  reader->block.events.count = reader->block.particles.count = 0;
  while (!reader->whole && !reader->exhausted) {
    TRY(read_more(reader, error));
    TRY(parse_lines(reader));
    if (reader->exhausted)
      TRY(finish(reader, error));
  }
  reader->block.data = reader->data;
  reader->block.bytes = reader->whole;
  *block = &reader->block;
  return SK_OK;
}

const LheHead *lhe_head(const LheReader *reader) {
  return &reader->head;
}

double lhe_progress(const LheReader *reader) {
  if (reader->exhausted || !reader->file_bytes)
    return reader->exhausted;
  const off_t offset = gzoffset(reader->file);
  return offset < reader->file_bytes ? (double)offset / (double)reader->file_bytes : 1;
}
