/* Formats the numbers of event files, because printf would take longer than generating a simple
 * event does. Each function returns the end of its text, and may overwrite 8 bytes after that. */
#ifndef SIGMAKIN_LHE_DECIMALS_H
#define SIGMAKIN_LHE_DECIMALS_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Writes the last `count` digits of a number, from one to three. */
static inline char *put_few_digits(char *text, uint32_t number, int count) {
#define TEN(first, of)                                                                             \
  of(first "0") of(first "1") of(first "2") of(first "3") of(first "4") of(first "5")              \
      of(first "6") of(first "7") of(first "8") of(first "9")
#define UNITS(first)                                                                               \
  first "0" first "1" first "2" first "3" first "4" first "5" first "6" first "7" first "8" first  \
        "9"
#define TENS(first) TEN(first, UNITS)
  static const char triples[3 * 1000 + 4] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4")
      TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
  memcpy(text, triples + (size_t)3 * number + 3 - count, 4);
  return text + count;
}

/* The same for four to six digits. */
static inline char *put_digits(char *text, uint32_t number, int count) {
  return put_few_digits(put_few_digits(text, number / 1000, count - 3), number % 1000, 3);
}

/* Returns the decimal exponent of a positive number, or one less. */
static inline int rough_exponent(double size) {
  uint64_t bits;
  memcpy(&bits, &size, sizeof bits);
  const int binary = (int)(bits >> 52) - 1023, lift = 16; /* which keeps the dividend positive */
  return (binary * 1233 + lift * 4096) / 4096 - lift;     /* 1233 / 4096 is about log10(2) */
}

static inline char *put_exponent(char *text, int exponent) {
  const uint32_t power = (uint32_t)abs(exponent);
  *text++ = 'e';
  *text++ = "+-"[exponent < 0];
  return power < 100 ? put_few_digits(text, power, 2) : put_few_digits(text, power, 3);
}

/* Writes a finite number as the format "%+.*e" would with 7 to 12 decimals, except that a tie may
 * round either way. Usual numbers meet no branch that depends on their size. */
static inline __attribute__((always_inline)) char *put_decimals(char *text, double number,
                                                                int decimals) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (number == 0) {
    static const char zero[] = "+0.000000000000";
    memcpy(text, zero, sizeof zero);
    return put_exponent(text + 3 + decimals, 0);
  }
  double size = fabs(number);
  int shift = 0;
  for (; size < 1e-9; shift -= 9)
    size *= 1e9;
  for (; size >= 1e7; shift += 7)
    size /= 1e7;
  int exponent = rough_exponent(size);
  exponent += size * powers[decimals - exponent] + 0.5 >= powers[decimals + 1];
  const uint64_t digits = (uint64_t)(int64_t)(size * powers[decimals - exponent] + 0.5);
  const uint32_t high = (uint32_t)(digits / 1000000), unit = (uint32_t)powers[decimals - 6];
  text[0] = "+-"[number < 0];
  text[1] = (char)('0' + high / unit);
  text[2] = '.';
  char *end = decimals > 9 ? put_digits(text + 3, high % unit, decimals - 6)
                           : put_few_digits(text + 3, high % unit, decimals - 6);
  end = put_digits(end, (uint32_t)(digits % 1000000), 6);
  return put_exponent(end, exponent + shift);
}

#endif
