/* MadGraph's values of the benchmark processes, on a GPU. */
#include "tables.h"

int main(void) {
  sk_error error;
  if (sk_gpu_available(&error) != SK_OK)
    SKIP(error.message);
  tables_check_benchmark("cuda");
  return 0;
}
