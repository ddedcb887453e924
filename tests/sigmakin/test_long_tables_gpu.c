/* Every table on a GPU. */
#include "tables.h"

int main(void) {
  const char *backend = fixture_gpu_backend() + strlen("backend=");
  CHECK(tables_check("*", backend, NULL, 0) == TABLE_COUNT);
  return 0;
}
