/* Real event files are seldom well-formed XML: banners have bare < and &, unclosed tags and any
 * encoding. The XML parser therefore gets a copy of the same length, in which only the elements
 * below, comments and CDATA are still markup. */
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
  /* From here on, their text is kept. */
  ELEMENT_VERSION,
  ELEMENT_COMMANDS,
  ELEMENT_RUN_CARD,
  ELEMENT_SETTINGS,
  ELEMENT_OTHER
} Element;

/* Stands for a < that is text. */
enum { MASKED_BRACKET = 0x7f };

/* Start from all zeros. */
typedef struct {
  enum { WITHIN_TEXT, WITHIN_COMMENT, WITHIN_CDATA } within;
  unsigned open; /* a bit for each Element */
} Markup;

const char *element_name(Element element);

/* The element whose whole name starts `text`. */
Element element_at(const char *text);

/* Whether a tag at `text` would be in a sentence or a remark. It looks back as far as `start`. */
bool markup_is_prose(const char *start, const char *text);

/* Masks `masked`, which is a copy of `text`. That is whole lines, and a zero byte comes somewhere
 * after it. */
void markup_mask(Markup *markup, const char *text, size_t bytes, char *masked);

#endif
