#include "lhe/scientific.h"

#include "lhe/decimals.h"

void text_add_scientific(Text *text, double number) {
  char spelt[32];
  if (isnormal(number))
    text_add_bytes(text, spelt, (size_t)(put_decimals(spelt, number, 12) - spelt));
  else
    text_add(text, "%+.12e", number);
}
