/* The macros around a codelet in inline assembly, which loops over its tasks itself. Its stack
 * frame holds the alpha_s ratio, the running total and the spills. */
#define INLINE static inline __attribute__((always_inline))
#define SEPARATE static __attribute__((noinline))
#define TASKS(name) void name(EVENT_DATA, int first, int tasks)
#define BEGIN(vectors)                                                                             \
  real frame[vectors];                                                                             \
  frame[0] = alpha_s_ratio;                                                                        \
  for (int half = 0; half < HALVES; half++)                                                        \
  frame[1 + half] = (real)total[half]
#define EACH_ROW(offsets) for (__auto_type row = (offsets) + first; tasks--; row++)
#define END                                                                                        \
  for (int half = 0; half < HALVES; half++)                                                        \
  total[half] = (wide)frame[1 + half]
#define RUN_TASKS(codelet, first, tasks)                                                           \
  codelet(momenta, arguments, alpha_s_ratio, work, total, breakdown, first, tasks)
