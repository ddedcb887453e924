/* A codelet in assembly runs several tasks. Its frame holds the total, the strength and spills. */
#define INLINE static inline __attribute__((always_inline))
#define SEPARATE static __attribute__((noinline))
#define TASKS(name) void name(EVENT_DATA, int first, int tasks)
#define BEGIN(vectors)                                                                             \
  real frame[vectors];                                                                             \
  frame[0] = *total;                                                                               \
  frame[1] = strength
#define EACH_ROW(offsets) for (__auto_type row = (offsets) + first; tasks--; row++)
#define END *total = frame[0]
#define RUN_TASKS(codelet, first, tasks)                                                           \
  codelet(momenta, arguments, strength, work, total, details, first, tasks)
