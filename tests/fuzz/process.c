/* libFuzzer target: any string gives a message, or a process whose own spelling parses to it. */
#include "model/process.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  assert(text);
  Process process, again;
  sk_error error = {""};
  if (process_parse(text, &process, &error) == SK_OK) {
    assert(process.incoming >= 1 && process.incoming <= 2);
    assert(process.legs > process.incoming && process.legs <= MAX_LEGS);
    const sk_status status = process_parse(process.text, &again, &error);
    /* Its bytes are a cache key. */
    assert(status == SK_OK && memcmp(&process, &again, sizeof process) == 0);
  } else {
    assert(*error.message);
  }
  free(text);
  return 0;
}
