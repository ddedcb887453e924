/* Masks what an XML parser would refuse in an event file. Real files are seldom well-formed XML:
 * banners have bare < and &, unclosed tags and any encoding. The parser therefore gets a copy of
 * the same length, in which only the elements below, comments and CDATA are still markup. In
 * "QED<=2", for example, the < becomes MASKED_BRACKET. */
#ifndef SIGMAKIN_LHE_READ_MARKUP_H
#define SIGMAKIN_LHE_READ_MARKUP_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  ELEMENT_EVENT,
  ELEMENT_RWGT,
  ELEMENT_ROOT,
  ELEMENT_HEADER,
  ELEMENT_INIT,
  ELEMENT_INITRWGT,
  /* The reader keeps the text of the elements from here on. */
  ELEMENT_VERSION,
  ELEMENT_COMMANDS,
  ELEMENT_RUN_CARD,
  ELEMENT_SETTINGS,
  ELEMENT_OTHER
} XmlElement;

/* Stands for a < that is text. */
enum { MASKED_BRACKET = 0x7f };

/* The state that carries over from one piece of the file to the next. It starts as all zeros. */
typedef struct {
  enum { WITHIN_TEXT, WITHIN_COMMENT, WITHIN_CDATA } within;
  unsigned open; /* a bit for each XmlElement that is open */
} Markup;

const char *element_name(XmlElement element);

/* Returns the element whose name `text` starts with, or ELEMENT_OTHER. */
XmlElement element_at(const char *text);

/* Whether a tag at `text` would be masked, because it follows words or a # on its line. The search
 * goes back no further than `start`. */
bool markup_is_prose(const char *start, const char *text);

/* Edits `masked`, which must start as a copy of the `bytes` at `text`. These must be whole lines,
 * with a NUL somewhere after them. */
void markup_mask(Markup *markup, const char *text, size_t bytes, char *masked);

#endif
