/* Every table on a GPU. */
#include "tables.h"

int main(void) {
  const char *backend = fixture_gpu_backend() + strlen("backend=");
  tables_check("*", backend, NULL, 0);
  return 0;
}
