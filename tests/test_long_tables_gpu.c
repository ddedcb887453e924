/* Every table on a GPU. */
#include "tables.h"

int main(void) {
  sk_error error;
  if (sk_gpu_available(&error) != SK_OK)
    SKIP(error.message);
  tables_check("*", "cuda", NULL, 0);
  return 0;
}
