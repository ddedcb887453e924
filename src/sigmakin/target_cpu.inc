/* On a CPU, a real is a vector whose lanes are the events of one page. */
#if SCALAR_BYTES == 8
typedef double scalar;
typedef long long scalar_bits;
#define SCALAR_SQRT __builtin_sqrt
#else
typedef float scalar;
typedef int scalar_bits;
#define SCALAR_SQRT __builtin_sqrtf
#endif
typedef scalar real __attribute__((vector_size(PAGE * SCALAR_BYTES), may_alias));
typedef scalar_bits bits __attribute__((vector_size(PAGE * SCALAR_BYTES)));

#define K(number) ((scalar)(number) - (real){0}) /* in every lane */
#define ARGUMENT(k) K(arguments[k])
#define MOMENTUM(leg, mu) momenta[4 * (leg) + (mu)]
#define WORK(place, k) (work + (place))[k]
#define DETAIL(k) details[k]
#define ENTRY(table, entry) table[task][entry]

static inline real if_negative(real test, real negative, real otherwise) {
  const bits mask = (bits)(test < 0);
  return (real)((mask & (bits)negative) | (~mask & (bits)otherwise));
}

static inline real flip(real x, unsigned negate) {
  static const union {
    scalar lanes[PAGE];
    bits all;
  } signs[2] = {{{0}}, {{[0 ... PAGE - 1] = -0.0}}};
  return (real)((bits)x ^ signs[negate].all);
}

static inline real square_root(real x) {
  for (int lane = 0; lane < PAGE; lane++)
    x[lane] = SCALAR_SQRT(x[lane]);
  return x;
}

enum { PREFETCH_PAGES = 2, CACHE_LINE = 64 };

static inline void prefetch_page(const scalar *momenta) {
#pragma GCC unroll 32
  for (int k = 0; k < 4 * LEGS * PAGE; k += CACHE_LINE / SCALAR_BYTES)
    __builtin_prefetch(momenta + k);
}

#define EVENT_DATA                                                                                 \
  const real *momenta, const scalar *arguments, real strength, real *work, real *total,            \
      real *details
#define CODELET(name) static __attribute__((noinline)) void name(EVENT_DATA, int task)
#define RUN(codelet, first, tasks)                                                                 \
  for (int task = (first); task < (first) + (tasks); task++)                                       \
  codelet(momenta, arguments, strength, work, total, details, task)
#define PHASES static inline __attribute__((always_inline)) void run_phases(EVENT_DATA)

PHASES;

__attribute__((visibility("default"))) void
sigmakin_kernel(const scalar *momenta, scalar *values, const scalar *arguments, void *workspace,
                unsigned long pages, const scalar *alpha_s, scalar *details) {
  for (unsigned long page = 0; page < pages; page++) {
    const real strength = alpha_s ? ((const real *)alpha_s)[page] * ARGUMENT(1) : K(1);
    real total = {0};
    if (page + PREFETCH_PAGES < pages)
      prefetch_page(momenta + (page + PREFETCH_PAGES) * 4 * LEGS * PAGE);
    run_phases((const real *)momenta + page * 4 * LEGS, arguments, strength, workspace, &total,
               DETAILS ? (real *)details + page * DETAILS : 0);
    for (int k = 0; k < STRONG_ORDER; k++)
      total *= strength;
    ((real *)values)[page] = ARGUMENT(0) * total;
  }
}
