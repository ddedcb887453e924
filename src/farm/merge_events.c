#include "farm/merge_events.h"

#include "lhe/read_numbers.h"
#include "lhe/scientific.h"

#include <ctype.h>
#include <string.h>

#define SPACES " \t\r\n"

typedef struct {
  Text *text;
  const char *copied; /* the first byte that is not yet in the text */
  double factor;
} Copy;

/* Replaces the numbers that start at `at`, but at most `count`. */
static void scale_numbers(Copy *copy, const char *at, size_t count) {
  for (const char *end; count > 0; at = end, count--) {
    at += strspn(at, SPACES);
    const double number = read_fortran_real(at, &end);
    if (end == at)
      return;
    text_add_bytes(copy->text, copy->copied, (size_t)(at - copy->copied));
    text_add_scientific(copy->text, copy->factor * number);
    copy->copied = end;
  }
}

static bool is_tag(const char *text, const char *name) {
  const size_t length = strlen(name);
  return strncmp(text + 1, name, length) == 0 && strchr(SPACES ">", text[1 + length]);
}

static void scale_event(Copy *copy, const char *data, const LheEvent *event) {
  const char *end = data + event->end;
  scale_numbers(copy, data + event->weight_at, 1);
  for (const char *at = copy->copied; (at = memchr(at, '<', (size_t)(end - at))); at++) {
    if (!is_tag(at, "wgt") && !is_tag(at, "weights") && !is_tag(at, "weight"))
      continue;
    const char *closing = memchr(at, '>', (size_t)(end - at));
    if (closing && closing[-1] != '/' && closing + 1 < end && closing >= copy->copied)
      scale_numbers(copy, closing + 1, SIZE_MAX);
  }
}

void merge_events_copy(Text *text, const LheBlock *block, size_t start, double factor) {
  Copy copy = {text, block->data + start, factor};
  for (int k = 0; k < block->events.count && factor != 1; k++)
    scale_event(&copy, block->data, &block->events.at[k]);
  const char *root = "</LesHouchesEvents";
  const size_t after = block->events.count ? block->events.at[block->events.count - 1].end : start;
  const char *end = memmem(block->data + after, block->bytes - after, root, strlen(root));
  if (!end)
    end = block->data + block->bytes;
  while (end > copy.copied && isspace((unsigned char)end[-1]))
    end--;
  text_add_bytes(text, copy.copied, (size_t)(end - copy.copied));
}
