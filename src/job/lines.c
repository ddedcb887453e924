#include "job/lines.h"

#include "support/input_file.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, MOST_MEGABYTES = 16 };

static const char *read_whole(Report *report, const char *where, InputFile *file) {
  Text text = {.arena = report->arena};
  char *chunk = NEW(report->arena, char, CHUNK_BYTES);
  for (size_t count = CHUNK_BYTES; count == CHUNK_BYTES;) {
    sk_error error;
    if (input_file_read(file, chunk, CHUNK_BYTES, &count, &error) != SK_OK) {
      report_problem(report, where, "%s", error.message);
      return NULL;
    }
    if (memchr(chunk, '\0', count)) {
      report_problem(report, where, "%s is not text in ASCII or UTF-8", file->name);
      return NULL;
    }
    text_add_bytes(&text, chunk, count);
    char *end = strstr(text.data, "</header>");
    if (end) {
      *end = '\0';
      break;
    }
    if (text.length > (size_t)MOST_MEGABYTES << 20) {
      report_problem(report, where, "%s has over %d MB, which is too much for a script or a card",
                     file->name, MOST_MEGABYTES);
      return NULL;
    }
  }
  return text.data;
}

const char *lines_load(Report *report, const char *where, const char *path) {
  InputFile file;
  sk_error error;
  if (input_file_open(&file, "", path, &error) != SK_OK) {
    report_problem(report, where, "%s", error.message);
    return NULL;
  }
  PUSH(report->arena, report->files, formatted(report->arena, "%s", path));
  const char *text = read_whole(report, where, &file);
  input_file_close(&file);
  return text;
}

Pieces lines_split(Arena *arena, const char *text) {
  char *from = skip_byte_order_mark(formatted(arena, "%s", text)), *to = from;
  Pieces lines = {0};
  PUSH(arena, lines, to);
  while (*from) {
    const char c = *from++;
    if (c == '\r' || c == '\n') {
      from += c == '\r' && *from == '\n';
      *to++ = '\0';
      PUSH(arena, lines, to);
    } else if (c == '\xc2' && *from == '\xa0') {
      from++;
      *to++ = ' ';
    } else {
      *to++ = (char)(strchr("\t\f\v\x1a", c) ? ' ' : c);
    }
  }
  *to = '\0';
  return lines;
}

Pieces words_split(Arena *arena, const char *text) {
  Pieces words = {0};
  for (char *rest = formatted(arena, "%s", text), *word; (word = strsep(&rest, " "));)
    if (*word)
      PUSH(arena, words, word);
  return words;
}

const char *words_join(Arena *arena, Pieces words, int first) {
  Text text = {.arena = arena};
  text_add(&text, "%s", "");
  for (int k = first; k < words.count; k++)
    text_add(&text, "%s%s", k > first ? " " : "", words.at[k]);
  return text.data;
}

char *trimmed(char *text) {
  text += strspn(text, " ");
  for (char *end = strchr(text, '\0'); end > text && end[-1] == ' ';)
    *--end = '\0';
  return text;
}

bool is_among(const char *word, const char *patterns) {
  for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
    char pattern[64];
    length = strcspn(patterns, " ");
    snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
    if (fnmatch(pattern, word, FNM_CASEFOLD) == 0)
      return true;
  }
  return false;
}
