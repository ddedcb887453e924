/* The prelude of a CPU kernel. Each lane of a vector computes one event, and the PAGE events of one
 * vector form a page.
 *
 * A `scalar` is a number in the kernel's arrays, and a `wide` is a vector of those. A `real` is a
 * vector in the precision of the currents. With currents in float and arrays in double, a `wide`
 * holds only half of a page, and HALVES is 2. */
#if SCALAR_BYTES == 8
typedef double scalar;
#else
typedef float scalar;
#endif
#if CURRENT_BYTES == 8
typedef double lane;
typedef long long lane_bits;
#define LANE_SQRT __builtin_sqrt
#else
typedef float lane;
typedef int lane_bits;
#define LANE_SQRT __builtin_sqrtf
#endif

enum { VECTOR_BYTES = PAGE * CURRENT_BYTES, HALVES = SCALAR_BYTES / CURRENT_BYTES };

typedef lane real __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef lane_bits bits __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar wide __attribute__((vector_size(VECTOR_BYTES), may_alias));

#define K(number) ((lane)(number) - (real){0}) /* a constant, broadcast to every lane */
#define ARGUMENT(k) (arguments[k] - (wide){0})
#define MOMENTUM(leg, k) momenta[4 * HALVES * (leg) + (k)]
#define WORK(place, k) (work + (place))[k]
#define BREAKDOWN(k, half) breakdown[HALVES * (k) + (half)]
#define ENTRY(table, entry) table[task][entry]
#define inverse(x) (K(1) / (x))

static inline real if_negative(real test, real negative, real otherwise) {
  const bits mask = (bits)(test < 0);
  return (real)((mask & (bits)negative) | (~mask & (bits)otherwise));
}

static inline real flip(real x, unsigned negate) {
  static const union {
    lane lanes[PAGE];
    bits all;
  } signs[2] = {{{0}}, {{[0 ... PAGE - 1] = -0.0}}};
  return (real)((bits)x ^ signs[negate].all);
}

static inline real square_root(real x) {
  for (int k = 0; k < PAGE; k++)
    x[k] = LANE_SQRT(x[k]);
  return x;
}

#if BOTH_TYPES
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef long long wide_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(2 * VECTOR_BYTES)));
typedef union {
  wide half[2];
  doubles all;
} Halves;

#define DOUBLE_K(number) ((double)(number) - (wide){0})
#define FLOAT_K(number) ((float)(number) - (floats){0})
#define double_inverse(x) (DOUBLE_K(1) / (x))
#define double_flip(x, negate)                                                                     \
  ((wide)((wide_bits)(x) ^ (long long)((unsigned long long)(negate) << 63)))
#define pack_floats(x) ((wide)(x))
#define unpack_float(x, half) ((floats)(x))

static inline floats narrow(wide low, wide high) {
  return __builtin_convertvector(((Halves){{low, high}}).all, floats);
}

static inline wide widen(floats x, int half) {
  return (Halves){.all = __builtin_convertvector(x, doubles)}.half[half];
}
#endif

enum { PREFETCH_PAGES = 2, CACHE_LINE = 64 };

static inline void prefetch_page(const scalar *momenta) {
#pragma GCC unroll 32
  for (int k = 0; k < 4 * LEGS * PAGE; k += CACHE_LINE / SCALAR_BYTES)
    __builtin_prefetch(momenta + k);
}

#define EVENT_DATA                                                                                 \
  const wide *momenta, const scalar *arguments, real alpha_s_ratio, real *work, wide *total,       \
      wide *breakdown
#define CODELET(name) static __attribute__((noinline)) void name(EVENT_DATA, int task)
#define RUN(codelet, first, tasks)                                                                 \
  for (int task = (first); task < (first) + (tasks); task++)                                       \
  codelet(momenta, arguments, alpha_s_ratio, work, total, breakdown, task)
#define PHASES static inline __attribute__((always_inline)) void run_phases(EVENT_DATA)

PHASES;

__attribute__((visibility("default"))) void
sigmakin_kernel(const scalar *momenta, scalar *values, const scalar *arguments, void *workspace,
                unsigned long pages, const scalar *alpha_s, scalar *breakdown) {
  for (unsigned long page = 0; page < pages; page++) {
    /* The ratio is the event's alpha_s over the model's, whose inverse is argument 1. */
    wide ratios[HALVES], total[HALVES] = {{0}};
    for (int half = 0; half < HALVES; half++) {
      ratios[half] = (wide){0} + 1;
      if (__builtin_expect(alpha_s != 0, 0))
        ratios[half] = ((const wide *)alpha_s)[page * HALVES + half] * ARGUMENT(1);
    }
#if SCALAR_BYTES == CURRENT_BYTES
    const real alpha_s_ratio = ratios[0];
#else
    const real alpha_s_ratio = narrow(ratios[0], ratios[1]);
#endif
    if (page + PREFETCH_PAGES < pages)
      prefetch_page(momenta + (page + PREFETCH_PAGES) * 4 * LEGS * PAGE);
    run_phases((const wide *)momenta + page * 4 * LEGS * HALVES, arguments, alpha_s_ratio,
               workspace, total,
               BREAKDOWN_ENTRIES ? (wide *)(breakdown + page * BREAKDOWN_ENTRIES * PAGE) : 0);
    for (int half = 0; half < HALVES; half++) {
      wide value = total[half];
      for (int k = 0; k < STRONG_ORDER; k++)
        value *= ratios[half];
      value *= ARGUMENT(0);
#ifdef LEAST_FLOAT
      for (int k = 0; k < PAGE / HALVES; k++)
        if (total[half][k] < LEAST_FLOAT || (SCALAR_BYTES == 4 && value[k] < LEAST_FLOAT))
          value[k] = __builtin_nanf("");
#endif
#ifdef JUDGES /* a NaN fails both tests, and all bits set are a NaN too */
      const wide judged = ((wide *)values)[page * HALVES + half];
      value = (wide)((wide_bits)judged | ~((judged > value) & (judged < __builtin_inf())));
#endif
      ((wide *)values)[page * HALVES + half] = value;
    }
  }
}
