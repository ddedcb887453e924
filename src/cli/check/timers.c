#include "cli/check/timers.h"

#include <time.h>

static const char *const timer_keys[TIMER_COUNT] = {
    [TIMER_GPU_INIT] = "00 GpuInit",      [TIMER_PLAN] = "0a ProcInit",
    [TIMER_BATCH] = "0b MemAlloc",        [TIMER_SEED] = "0c GenCreat",
    [TIMER_COMPILE] = "0f Compile ",      [TIMER_LOAD] = "0g LoadKern",
    [TIMER_FIRST_TOUCH] = "0h MemTouch",  [TIMER_RANDOM] = "1b GenRnGen",
    [TIMER_RANDOM_DOWN] = "1c CpDTHrnd",  [TIMER_RANDOM_UP] = "1c CpHTDrnd",
    [TIMER_RAMBO] = "2b RamboFin",        [TIMER_MOMENTA_DOWN] = "2d CpDTHmom",
    [TIMER_MOMENTA_UP] = "2d CpHTDmom",   [TIMER_KERNEL] = "3a SigmaKin",
    [TIMER_VALUES_DOWN] = "3b CpDTHmes",  [TIMER_STATISTICS] = "4@ UpdtStat",
    [TIMER_PRINT_EVENTS] = "4a DumpLoop", [TIMER_SUMMARY] = "8a CompStat",
    [TIMER_PRINT_REPORT] = "9a DumpScrn", [TIMER_JSON] = "9b DumpJson",
};

/* Each total is the sum of a range of timers. */
static const struct {
  const char *key;
  Timer first, last;
} totals[TOTAL_COUNT] = {
    [TOTAL_ALL] = {"TOTAL      ", TIMER_GPU_INIT, TIMER_JSON},
    [TOTAL_123] = {"TOTAL (123)", TIMER_RANDOM, TIMER_VALUES_DOWN},
    [TOTAL_23] = {"TOTAL  (23)", TIMER_RAMBO, TIMER_VALUES_DOWN},
    [TOTAL_1] = {"TOTAL   (1)", TIMER_RANDOM, TIMER_RANDOM_UP},
    [TOTAL_2] = {"TOTAL   (2)", TIMER_RAMBO, TIMER_MOMENTA_UP},
    [TOTAL_3] = {"TOTAL   (3)", TIMER_KERNEL, TIMER_VALUES_DOWN},
    [TOTAL_3A] = {"TOTAL  (3a)", TIMER_KERNEL, TIMER_KERNEL},
};

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void timers_start(Timers *timers) {
  timers->lap_start = clock_seconds();
}

double timers_lap(Timers *timers, Timer timer) {
  const double now = clock_seconds(), lap = now - timers->lap_start;
  timers->seconds[timer] += lap;
  timers->ran[timer] = true;
  timers->lap_start = now;
  return lap;
}

double timers_total(const Timers *timers, Total total) {
  double sum = 0;
  for (Timer timer = totals[total].first; timer <= totals[total].last; timer++)
    sum += timers->seconds[timer];
  return sum;
}

const char *timer_key(Timer timer) {
  return timer_keys[timer];
}

const char *total_key(Total total) {
  return totals[total].key;
}
