#include "lhe/scientific.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

void text_add_scientific(Text *text, double number) {
  enum { DECIMALS = 12 };
  const double one = 1e12;
  double size = fabs(number);
  if (!(size >= 1e-99 && size < 1e99)) {
    text_add(text, "%+.12e", number);
    return;
  }
  int exponent = 0;
  for (; size < 1; exponent--)
    size *= 10;
  for (; size >= 10; exponent++)
    size /= 10;
  uint64_t digits = (uint64_t)llround(size * one);
  if (digits >= (uint64_t)(10 * one)) {
    digits /= 10;
    exponent++;
  }
  char spelt[] = "+0.000000000000e+00";
  char *last = spelt + 2 + DECIMALS;
  last[2] = exponent < 0 ? '-' : '+';
  last[3] = (char)('0' + abs(exponent) / 10);
  last[4] = (char)('0' + abs(exponent) % 10);
  for (; *last != '.'; digits /= 10)
    *last-- = (char)('0' + digits % 10);
  spelt[0] = number < 0 ? '-' : '+';
  spelt[1] = (char)('0' + digits);
  text_add_bytes(text, spelt, sizeof spelt - 1);
}
