/* Compares every table of MadGraph's values with a GPU's kernels. */
#include "tables.h"

int main(void) {
  const char *backend = fixture_gpu_backend() + strlen("backend=");
  CHECK(tables_check("*", backend, NULL, 0) == TABLE_COUNT);
  return 0;
}
