#include "cli/common/label.h"

#include "cli/common/failure.h"
#include "support/process_name.h"

char *process_label(const char *process) {
  const size_t size = process_name(process, PROCESS_NAME_FULL, NULL, 0) + 1;
  char *label = allocate(size, 1);
  process_name(process, PROCESS_NAME_FULL, label, size);
  return label;
}
