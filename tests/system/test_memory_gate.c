/* Threads that pass a gate never hold more than its bytes together, unless one is alone. */
#include "fixture.h"
#include "system/memory_gate.h"

#include <sched.h>

static size_t peak_with(size_t bytes) {
  enum { THREADS = 8, TURNS = 50 };
  MemoryGate gate = MEMORY_GATE(100);
  _Atomic size_t held = 0;
  size_t peak = 0;
#pragma omp parallel for num_threads(THREADS) reduction(max : peak)
  for (int turn = 0; turn < THREADS * TURNS; turn++) {
    memory_gate_enter(&gate, bytes);
    held += bytes;
    const size_t now = held;
    peak = now > peak ? now : peak;
    sched_yield();
    held -= bytes;
    memory_gate_leave(&gate, bytes);
  }
  return peak;
}

static void work_that_fits_does_not_wait(void) {
  MemoryGate gate = MEMORY_GATE(100);
  memory_gate_enter(&gate, 60);
  memory_gate_enter(&gate, 40);
  CHECK(gate.taken == 100);
}

static void the_rest_takes_turns(void) {
  CHECK(peak_with(40) <= 80);
  CHECK(peak_with(500) == 500);
}

int main(void) {
  RUN(work_that_fits_does_not_wait);
  RUN(the_rest_takes_turns);
  return 0;
}
