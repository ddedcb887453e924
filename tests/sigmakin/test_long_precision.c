/* Checks the rare large rounding errors of the float precisions, which take millions of events to
 * show. */
#include "precision_checks.h"

int main(void) {
  check_precisions("g g > t t~ g g", 1500, 2000000);
  check_precisions("g g > t t~ g g g g", 1e5, 200);
  return 0;
}
