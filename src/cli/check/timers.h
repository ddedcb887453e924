/* Where a run's wall time goes, under madgraph4gpu's keys. */
#ifndef SIGMAKIN_CLI_CHECK_TIMERS_H
#define SIGMAKIN_CLI_CHECK_TIMERS_H

#include <stdbool.h>

/* In the order of their keys, which is the order of the report. */
typedef enum {
  TIMER_GPU_INIT,
  TIMER_PLAN,
  TIMER_BATCH,
  TIMER_SEED,
  TIMER_COMPILE,
  TIMER_LOAD,
  TIMER_FIRST_TOUCH,
  TIMER_RANDOM,
  TIMER_RANDOM_DOWN,
  TIMER_RANDOM_UP,
  TIMER_RAMBO,
  TIMER_MOMENTA_DOWN,
  TIMER_MOMENTA_UP,
  TIMER_KERNEL,
  TIMER_VALUES_DOWN,
  TIMER_STATISTICS,
  TIMER_PRINT_EVENTS,
  TIMER_SUMMARY,
  TIMER_PRINT_REPORT,
  TIMER_JSON,
  TIMER_COUNT
} Timer;

typedef enum {
  TOTAL_ALL,
  TOTAL_123,
  TOTAL_23,
  TOTAL_1,
  TOTAL_2,
  TOTAL_3,
  TOTAL_3A,
  TOTAL_COUNT
} Total;

/* Start from all zeros. */
typedef struct {
  double seconds[TIMER_COUNT];
  bool ran[TIMER_COUNT];
  double lap_start;
} Timers;

/* Seconds on a monotonic clock. */
double clock_seconds(void);

/* Starts a lap. The time since the last one counts nowhere. */
void timers_start(Timers *timers);

/* Adds the lap to `timer`, starts the next, and returns the lap's seconds. */
double timers_lap(Timers *timers, Timer timer);

double timers_total(const Timers *timers, Total total);

const char *timer_key(Timer timer);
const char *total_key(Total total);

#endif
