/* Writes one event. It formats the numbers itself, because printf would take longer than generating
 * a simple event does. */
#include "lhe/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Two digits at a time halve the chain of divisions. */
static inline char *put_digits(char *text, uint32_t number, int count) {
#define TEN(first)                                                                                 \
#first "0" #first "1" #first "2" #first "3" #first "4" #first "5" #first "6" #first "7" #first   \
         "8" #first "9"
  static const char pairs[] = TEN(0) TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9);
#pragma GCC unroll 4
  for (int left = count; left > 1; left -= 2, number /= 100)
    memcpy(text + left - 2, pairs + (size_t)2 * (number % 100), 2);
  if (count % 2)
    *text = (char)('0' + number % 10);
  return text + count;
}

/* Writes what the format " %*d" would. */
static char *put_integer(char *text, int number, int width) {
  int digits = 1;
  for (int rest = number / 10; rest; rest /= 10)
    digits++;
  *text++ = ' ';
  for (int used = digits + (number < 0); used < width; used++)
    *text++ = ' ';
  if (number < 0)
    *text++ = '-';
  return put_digits(text, (uint32_t)abs(number), digits);
}

/* Returns the decimal exponent of a positive number, or one less. */
static inline int rough_exponent(double size) {
  uint64_t bits;
  memcpy(&bits, &size, sizeof bits);
  const int binary = (int)(bits >> 52) - 1023, lift = 16; /* which keeps the dividend positive */
  return (binary * 1233 + lift * 4096) / 4096 - lift;     /* 1233 / 4096 is about log10(2) */
}

/* Writes what the format "%+.*e" would with 7 to 12 decimals, except that a tie may round either
 * way. A number that is not finite becomes -1, which in a Les Houches file marks an unknown
 * coupling. Usual numbers meet no branch that depends on their size. */
static inline __attribute__((always_inline)) char *put_decimals(char *text, double number,
                                                                int decimals) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  number = isfinite(number) ? number : -1;
  double size = fabs(number);
  int shift = 0;
  for (; size < 1e-9 && size > 0; shift -= 9)
    size *= 1e9;
  for (; size >= 1e7; shift += 7)
    size /= 1e7;
  int exponent = size > 0 ? rough_exponent(size) : 0;
  exponent += size * powers[decimals - exponent] + 0.5 >= powers[decimals + 1];
  const uint64_t digits = (uint64_t)(int64_t)(size * powers[decimals - exponent] + 0.5);
  exponent += shift;
  text[0] = "+-"[number < 0];
  char *end = put_digits(text + 2, (uint32_t)(digits / 1000000), decimals - 5);
  end = put_digits(end, (uint32_t)(digits % 1000000), 6);
  text[1] = text[2];
  text[2] = '.';
  *end++ = 'e';
  *end++ = "+-"[exponent < 0];
  const uint32_t power = (uint32_t)abs(exponent);
  return power < 100 ? put_digits(end, power, 2) : put_digits(end, power, 3);
}

static char *put_real(char *text, double number) {
  *text++ = ' ';
  return put_decimals(text, number, 12);
}

/* With MadGraph's eight digits, since the weights are most of a file that has them. */
static char *put_short_real(char *text, double number) {
  return put_decimals(text, number, 7);
}

/* ---- Particles */

static char *put_particle(char *text, const ParticleLine *line) {
  const EventLeg *leg = &line->leg;
  text = put_integer(text, leg->pdg, 4);
  text = put_integer(text, line->status, 2);
  text = put_integer(text, line->mothers[0], 2);
  text = put_integer(text, line->mothers[1], 2);
  text = put_integer(text, leg->tags[0], 3);
  text = put_integer(text, leg->tags[1], 3);
  for (int k = 1; k <= 4; k++)
    text = put_real(text, leg->momentum[k % 4]);
  text = put_real(text, leg->mass);
  text = put_integer(stpcpy(text, " 0.0"), leg->helicity, 2);
  return stpcpy(text, ".0\n");
}

/* ---- What follows them */

static char *put_merging_scales(char *text, const Event *event) {
  if (event->legs[event->leg_count - 1].merging_scale == 0)
    return text;
  text = stpcpy(text, "<scales");
  for (int leg = 2; leg < event->leg_count; leg++) {
    const int line = leg + 1 + event->resonance_count;
    text = put_digits(stpcpy(text, " pt_clust_"), (uint32_t)line, line < 10 ? 1 : 2);
    text = stpcpy(put_short_real(stpcpy(text, "=\""), event->legs[leg].merging_scale), "\"");
  }
  return stpcpy(text, "></scales>\n");
}

static char *put_reals(char *text, const double *numbers, int count) {
  for (int k = 0; k < count; k++)
    text = put_real(text, numbers[k]);
  return text;
}

/* MadGraph's reader needs these five elements in this order, each on a line of its own. */
static char *put_weight_scales(char *text, const EventScales *scales, double product) {
  text = put_integer(stpcpy(text, "<mgrwt>\n<rscale>"), scales->strong_power, 1);
  text = put_real(text, scales->renormalisation);
  text = put_integer(stpcpy(text, "</rscale>\n<asrwt>"), scales->emission_count, 1);
  text = stpcpy(put_reals(text, scales->emissions, scales->emission_count), "</asrwt>\n");
  for (int side = 0; side < 2; side++) {
    const DensityFactors *beam = &scales->densities[side];
    text = stpcpy(text, side ? "<pdfrwt beam=\"2\">" : "<pdfrwt beam=\"1\">");
    text = put_integer(text, beam->count, 1);
    for (int k = 0; k < beam->count; k++)
      text = put_integer(text, beam->pdg[k], 1);
    text = put_reals(put_reals(text, beam->fraction, beam->count), beam->scale, beam->count);
    text = stpcpy(text, "</pdfrwt>\n");
  }
  return stpcpy(put_real(stpcpy(text, "<totfact>"), product), "</totfact>\n</mgrwt>\n");
}

static char *put_weights(char *text, const WeightRow *weights, double own) {
  text = stpcpy(text, "<rwgt>\n");
  for (int k = 0; k < weights->count; k++) {
    text = stpcpy(stpcpy(stpcpy(text, "<wgt id='"), weights->ids[k]), "'> ");
    text = stpcpy(put_short_real(text, own * weights->ratios[k]), " </wgt>\n");
  }
  return stpcpy(text, "</rwgt>\n");
}

size_t write_event_bytes(const char *const *ids, int count) {
  size_t bytes = MOST_EVENT_BYTES + sizeof "<rwgt>\n</rwgt>\n";
  for (int k = 0; k < count; k++)
    bytes += strlen(ids[k]) + sizeof "<wgt id=''> +1.2345678e+100 </wgt>\n";
  return bytes;
}

size_t write_event(const Event *event, int number, double unit, double alpha_qed,
                   const WeightRow *weights, char *text) {
  char *end = stpcpy(text, "<event>\n");
  end = put_integer(end, event->leg_count + event->resonance_count, 1);
  end = put_integer(end, number, 1);
  end = put_real(end, unit * event->weight);
  end = put_real(end, event->scale);
  end = put_real(end, alpha_qed);
  end = put_real(end, event->alpha_s);
  *end++ = '\n';
  for (int k = 0; k < event->leg_count + event->resonance_count; k++) {
    const ParticleLine line = event_line(event, k);
    end = put_particle(end, &line);
  }
  end = put_merging_scales(end, event);
  if (weights && weights->has_scales)
    end = put_weight_scales(end, &event->scales, weights->product);
  if (weights && weights->count)
    end = put_weights(end, weights, unit * event->weight);
  return (size_t)(stpcpy(end, "</event>\n") - text);
}
