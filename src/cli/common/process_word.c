#include "cli/common/process_word.h"

#include "cli/common/failure.h"
#include "support/process_name.h"

char *process_word(const char *process) {
  const size_t size = process_name(process, PROCESS_NAME_FULL, NULL, 0) + 1;
  char *word = allocate(size, 1);
  process_name(process, PROCESS_NAME_FULL, word, size);
  return word;
}
