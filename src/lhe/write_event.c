/* Writes one event. */
#include "lhe/write.h"

#include "lhe/decimals.h"

#include <stdio.h>

static char *put_long_integer(char *text, int number, int width) {
  return text + sprintf(text, " %*d", width, number);
}

/* Writes what the format " %*d" would, for a width up to 7. */
static inline __attribute__((always_inline)) char *put_integer(char *text, int number, int width) {
  if (number <= -1000 || number >= 1000)
    return put_long_integer(text, number, width);
  const int size = abs(number), digits = 1 + (size >= 10) + (size >= 100);
  int used = digits + (number < 0);
  char *end = text + 1 + width;
  if (__builtin_expect(used > width, 0))
    end = text + 1 + used;
  memset(text, ' ', 8);
  end[-digits - 1] = " -"[number < 0];
  put_few_digits(end - digits, (uint32_t)size, digits);
  return end;
}

/* In a Les Houches file, -1 marks an unknown coupling. */
static double or_unknown(double number) {
  return isfinite(number) ? number : -1;
}

static char *put_real(char *text, double number) {
  *text++ = ' ';
  return put_decimals(text, or_unknown(number), 12);
}

/* With MadGraph's eight digits, since the weights are most of a file that has them. */
static char *put_short_real(char *text, double number) {
  return put_decimals(text, or_unknown(number), 7);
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
    text = put_few_digits(stpcpy(text, " pt_clust_"), (uint32_t)line, line < 10 ? 1 : 2);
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
