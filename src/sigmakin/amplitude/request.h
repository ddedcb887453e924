/* A request: what a kernel is to compute, and for which machine. It is the planner's only input, so
 * equal requests give equal kernels. It says which parameters are zero, but holds no parameter's
 * value: those are the kernel's arguments. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_REQUEST_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_REQUEST_H

#include "process/veto.h"
#include "process/widths.h"

typedef enum { MACHINE_INTERPRETER, MACHINE_CPU, MACHINE_GPU } MachineKind;
typedef enum { SCHEDULE_AUTO, SCHEDULE_FUSED, SCHEDULE_STAGED } ScheduleKind;

/* The part of a kernel that computes in float, although its arrays hold doubles. The last two are
 * the precisions "mixed" and "float-currents". */
typedef enum { NARROW_NOTHING, NARROW_COLOUR_SUM, NARROW_CURRENTS } Narrowed;

/* The precision "guarded" takes three kernels; see sigmakin/judge.h. */
typedef enum {
  GUARD_NONE,
  GUARD_FIRST, /* computes every event, with float currents wherever the next two exist */
  GUARD_JUDGE, /* finds the events whose values rounding may have spoilt */
  GUARD_REDO   /* computes those again in double */
} GuardRole;

enum { GPU_THREAD_REGISTERS = 255 }; /* the most that a thread can have */

/* What the planner knows of the machine. */
typedef struct {
  MachineKind kind;
  int page_events;         /* events in an AOSOA page: 1, the SIMD lanes, or the warp's width */
  int vector_registers;    /* CPU: 16 or 32 */
  int warp;                /* GPU: threads in a warp */
  int thread_registers;    /* GPU: the most 32-bit registers that a thread may use */
  int block_shared;        /* GPU: the most bytes of shared memory that a block may ask for */
  int processor_shared;    /* GPU: the bytes of shared memory in a multiprocessor */
  int processor_registers; /* GPU: the 32-bit registers in a multiprocessor */
  /* GPU: tables of up to `constant_tables` bytes are fastest in constant memory, and larger ones of
   * up to `shared_tables` bytes in spare shared memory. Both are 0 where that was not measured. */
  int constant_tables;
  int shared_tables;
  /* GPU: the instructions that the cache holds. It is 0 where that was not measured, and a fused
   * kernel then keeps all its values in registers. */
  int cached_instructions;
  int unused; /* keeps padding out of a Request */
} Machine;

typedef enum {
  MEMORY_DEFAULT,
  MEMORY_REGISTERS,
  MEMORY_LITERAL,
  MEMORY_CONSTANT,
  MEMORY_SHARED,
  MEMORY_GLOBAL
} Memory;

enum { LAYOUT_SOA = -1, MOST_PAGE_EVENTS = 256 };

/* The design switches, by which a user overrides the planner's design of a GPU kernel. Each is 0 if
 * it is not set. See schedule/switches.h. */
typedef struct {
  int layout; /* the events in a page, or LAYOUT_SOA */
  Memory wavefunctions, parameters, tables;
  int has_max_private, max_private;
  int split, graph; /* 0 or 1 */
} Switches;

/* Every kernel reads momenta. These are the further inputs that each event can bring. */
typedef enum {
  INPUT_ALPHA_S = 1 << 0 /* without it, or with a NULL array, all events have the model's */
} Input;

/* Every kernel writes |M|^2, summed over helicities and colours. These are the further outputs.
 * They share one array, the breakdown, which outputs.h lays out. */
typedef enum {
  OUTPUT_HELICITIES = 1 << 0, /* a number for each combination, which needs true helicity states */
  OUTPUT_FLOWS = 1 << 1,      /* a number for each colour flow, which needs all their amplitudes */
  /* A number for each diagram; see diagrams.h. It excludes the others, and |M|^2 is then 0. */
  OUTPUT_DIAGRAMS = 1 << 2
} KernelOutput;

/* Everything that shapes a kernel. Its bytes, with the model's digest in place of its address, are
 * a key of the cache, so it must have no padding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct {
  Process process;
  Machine machine;
  ParameterSet zeros; /* the model's input parameters that are zero */
  int real_bytes;     /* of the numbers in the kernel's arrays: 8 or 4 */
  Narrowed narrowed;
  Widths widths;
  Veto veto;
  ScheduleKind schedule;
  unsigned inputs, outputs; /* bit sets of Input and of KernelOutput */
  uint32_t gauge_legs;      /* a bit for each gluon or photon whose polarisations become k/E */
  Switches switches;
  GuardRole guard;
} Request;
#pragma GCC diagnostic pop

static inline bool request_takes(const Request *request, Input input) {
  return request->inputs & input;
}

static inline bool request_gives(const Request *request, KernelOutput output) {
  return request->outputs & output;
}

/* The bytes of one real of a current, and so of the workspace. */
static inline int request_current_bytes(const Request *request) {
  return request->narrowed == NARROW_CURRENTS ? (int)sizeof(float) : request->real_bytes;
}

/* Returns how many vectors of the arrays make one vector of a current. It is 2 on a CPU with float
 * currents, where a vector of floats holds the events of two vectors of doubles. */
static inline int request_halves(const Request *request) {
  return request->narrowed == NARROW_CURRENTS && request->machine.kind == MACHINE_CPU ? 2 : 1;
}

#endif
