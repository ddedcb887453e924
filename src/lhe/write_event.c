/* Writes one event. It formats the numbers itself, because printf would take longer than generating
 * a simple event does. */
#include "lhe/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_INCOMING = -1, STATUS_OUTGOING = 1, STATUS_RESONANCE = 2 };

static char *put_digits(char *text, uint64_t number, int count) {
  for (int k = count - 1; k >= 0; k--, number /= 10)
    text[k] = (char)('0' + number % 10);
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
  return put_digits(text, (uint64_t)abs(number), digits);
}

/* Writes what the format " %+.12e" would, except that a tie may round either way. A number that is
 * not finite becomes -1, which in a Les Houches file marks an unknown coupling. */
static char *put_real(char *text, double number) {
  enum { DECIMALS = 12 };
  const uint64_t one = 1000000000000;
  number = isfinite(number) ? number : -1;
  double size = fabs(number);
  int exponent = 0;
  for (; size > 0 && size < 1; exponent--)
    size *= 10;
  for (; size >= 10; exponent++)
    size /= 10;
  uint64_t digits = (uint64_t)llround(size * (double)one);
  if (digits == 10 * one) {
    digits = one;
    exponent++;
  }
  text = stpcpy(text, number < 0 ? " -" : " +");
  text = put_digits(text, digits / one, 1);
  *text++ = '.';
  text = put_digits(text, digits % one, DECIMALS);
  text = stpcpy(text, exponent < 0 ? "e-" : "e+");
  return put_digits(text, (uint64_t)abs(exponent), abs(exponent) < 100 ? 2 : 3);
}

/* Returns the line of the innermost resonance that decays into all of `legs`, among the event's
 * first `resonances`, or 0 if there is none. Lines count from 1: the two incoming legs, then the
 * resonances, then the outgoing legs. */
static int mother_line(const Event *event, unsigned legs, int resonances) {
  for (int k = resonances - 1; k >= 0; k--)
    if ((event->resonances[k].legs & legs) == legs)
      return 3 + k;
  return 0;
}

static char *put_particle(char *text, const EventLeg *leg, int status, int mother) {
  const bool incoming = status == STATUS_INCOMING;
  text = put_integer(text, leg->pdg, 4);
  text = put_integer(text, status, 2);
  text = put_integer(text, incoming ? 0 : mother ? mother : 1, 2);
  text = put_integer(text, incoming ? 0 : mother ? mother : 2, 2);
  text = put_integer(text, leg->tags[0], 3);
  text = put_integer(text, leg->tags[1], 3);
  for (int k = 1; k <= 4; k++)
    text = put_real(text, leg->momentum[k % 4]);
  text = put_real(text, leg->mass);
  text = put_integer(stpcpy(text, " 0.0"), leg->helicity, 2);
  return stpcpy(text, ".0\n");
}

static EventLeg resonance_as_leg(const Event *event, const Resonance *resonance) {
  EventLeg sum = {.pdg = resonance->pdg,
                  .helicity = UNKNOWN_SPIN,
                  .tags = {resonance->tags[0], resonance->tags[1]}};
  sum.mass = event_sum(event, resonance->legs, sum.momentum);
  return sum;
}

size_t write_event(const Event *event, int number, double unit, double alpha_qed,
                   char text[MOST_EVENT_BYTES]) {
  char *end = stpcpy(text, "<event>\n");
  end = put_integer(end, event->leg_count + event->resonance_count, 1);
  end = put_integer(end, number, 1);
  end = put_real(end, unit * event->weight);
  end = put_real(end, event->scale);
  end = put_real(end, alpha_qed);
  end = put_real(end, event->alpha_s);
  *end++ = '\n';
  for (int leg = 0; leg < 2; leg++)
    end = put_particle(end, &event->legs[leg], STATUS_INCOMING, 0);
  for (int k = 0; k < event->resonance_count; k++) {
    const EventLeg sum = resonance_as_leg(event, &event->resonances[k]);
    end =
        put_particle(end, &sum, STATUS_RESONANCE, mother_line(event, event->resonances[k].legs, k));
  }
  for (int leg = 2; leg < event->leg_count; leg++)
    end = put_particle(end, &event->legs[leg], STATUS_OUTGOING,
                       mother_line(event, 1U << leg, event->resonance_count));
  return (size_t)(stpcpy(end, "</event>\n") - text);
}
