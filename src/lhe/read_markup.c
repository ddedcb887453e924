/* Decides which < characters of an event file start real tags, and masks the others. */
#include "lhe/read_markup.h"

#include "support/bits.h"

#include <string.h>

static const char *const names[ELEMENT_OTHER] = {
    "event",    "rwgt",      "LesHouchesEvents", "header",    "init",
    "initrwgt", "MGVersion", "MG5ProcCard",      "MGRunCard", "sigmakin"};

const char *element_name(XmlElement element) {
  return names[element];
}

static bool starts(const char *text, const char *prefix) {
  return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

XmlElement element_at(const char *text) {
  XmlElement element = 0;
  while (element < ELEMENT_OTHER &&
         !(starts(text, names[element]) && strchr(" \t\r\n/>", text[strlen(names[element])])))
    element++;
  return element;
}

static bool is_entity(const char *text) {
  return starts(text, "&lt;") || starts(text, "&gt;") || starts(text, "&amp;") ||
         starts(text, "&quot;") || starts(text, "&apos;");
}

/* Whether `text` follows words on its line, as a tag does in a sentence about it. A real tag may
 * follow another tag or a number. */
static bool follows_words(const char *start, const char *text) {
  while (text > start && (text[-1] == ' ' || text[-1] == '\t' || text[-1] & 0x80))
    text--;
  return text > start && !strchr("\r\n>.0123456789", text[-1]);
}

bool markup_is_prose(const char *start, const char *text) {
  for (const char *at = text; at > start && at[-1] != '\n' && at[-1] != '\r'; at--)
    if (at[-1] == '#')
      return true;
  return follows_words(start, text);
}

/* Whether the < at `text` starts markup, in which case the state is updated. `remark` says that a #
 * comes before it on its line. After a # or after words, only a tag that closes an open element
 * counts. */
static bool enter(Markup *markup, const char *start, const char *text, bool remark) {
  if (!remark && (starts(text, "<!--") || starts(text, "<![CDATA["))) {
    markup->within = text[2] == '-' ? WITHIN_COMMENT : WITHIN_CDATA;
    return true;
  }
  const bool closes = text[1] == '/';
  const XmlElement element = element_at(text + 1 + closes);
  if (element == ELEMENT_OTHER)
    return false;
  if ((remark || follows_words(start, text)) && !(closes && has_bit(markup->open, element)))
    return false;
  markup->open = closes ? markup->open & ~(1U << element) : markup->open | 1U << element;
  return true;
}

void markup_mask(Markup *markup, const char *text, size_t bytes, char *masked) {
  bool remark = false;
  for (size_t at = 0; at < bytes; at++) {
    static const bool special[256] = {['<'] = 1, ['&'] = 1, ['#'] = 1, [']'] = 1};
    const unsigned char byte = (unsigned char)text[at];
    if (byte < ' ') {
      if (byte == '\n' || byte == '\r')
        remark = false;
      else
        masked[at] = ' ';
    } else if (markup->within == WITHIN_COMMENT) {
      if (starts(text + at, "-->")) {
        markup->within = WITHIN_TEXT;
        at += strlen("->");
      } else {
        masked[at] = ' ';
      }
    } else if (!special[byte]) {
      continue;
    } else if (markup->within == WITHIN_CDATA) {
      if (starts(text + at, "]]>"))
        markup->within = WITHIN_TEXT;
    } else if (byte == '#') {
      remark = true;
    } else if (byte != '<') {
      if (byte == '&' ? !is_entity(text + at) : starts(text + at, "]]>"))
        masked[at] = '?';
    } else if (!enter(markup, text, text + at, remark)) {
      masked[at] = MASKED_BRACKET;
    } else if (markup->within == WITHIN_COMMENT) {
      at += strlen("!--");
    } else {
      remark = false;
    }
  }
}
