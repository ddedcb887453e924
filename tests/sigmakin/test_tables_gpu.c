/* MadGraph's values of the benchmark processes, on a GPU. */
#include "tables.h"

int main(void) {
  const char *backend = fixture_gpu_backend() + strlen("backend=");
  tables_check_benchmark(backend);
  return 0;
}
