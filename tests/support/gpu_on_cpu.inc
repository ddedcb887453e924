/* Runs a GPU kernel's own text on the CPU. Each thread of a block is a coroutine that runs from one
 * barrier to the next. In forward and in backward order, a race between threads gives two results.
 * The compiler's flags define KERNEL_FILE, SHARED_BYTES and GLOBAL_BYTES, a block's; and for a
 * split kernel KERNELS, its phases. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static struct { unsigned x, y; } threadIdx, blockIdx, gridDim;

#define __global__ static
#define __device__
#define __shared__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(threads, blocks)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __ldg(address) (*(address))

typedef union {
  double as_double;
  float as_float;
  int words[2];
} Bits;

#define __double2loint(x) ((Bits){.as_double = (x)}).words[0]
#define __double2hiint(x) ((Bits){.as_double = (x)}).words[1]
#define __hiloint2double(high, low) ((Bits){.words = {low, high}}).as_double
#define __float_as_int(x) ((Bits){.as_float = (x)}).words[0]
#define __int_as_float(word) ((Bits){.words = {word}}).as_float

static void __syncthreads(void);
static void wait_for_warp(void);

static double __shfl_xor_sync(unsigned mask, double x, int bit) {
  static double offered[1024];
  offered[threadIdx.x] = x;
  wait_for_warp();
  x = offered[threadIdx.x ^ bit];
  wait_for_warp();
  return x;
}

static unsigned __brev(unsigned word) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++)
    reversed |= (word >> bit & 1) << (31 - bit);
  return reversed;
}

#include KERNEL_FILE

#ifndef KERNELS
#define KERNELS sigmakin_kernel
#endif

typedef void Function(MOMENTA, wide *, count, KERNEL_ARGUMENTS, const wide *, wide *, Pair *);

static Function *const functions[] = {KERNELS};

enum { STACK_BYTES = 1 << 17, GUARD_PAIRS = 1 << 14, MOST_BLOCKS = 2 };

Pair shared_pairs[SHARED_BYTES / sizeof(Pair) + GUARD_PAIRS];

static Pair global_pairs[MOST_BLOCKS * GLOBAL_BYTES / sizeof(Pair) + GUARD_PAIRS];

static ucontext_t block, threads[THREADS];
static int finished, waits_for_warp;
static struct {
  Function *function;
  MOMENTA momenta;
  const wide *alpha_s;
  wide *values, *breakdown;
  count events;
#ifdef PARAMETERS_GLOBAL
  const KernelArguments *arguments;
#else
  KernelArguments arguments;
#endif
  Pair *workspace;
} launch;

static void __syncthreads(void) {
  swapcontext(&threads[threadIdx.x], &block);
}

static void wait_for_warp(void) {
  waits_for_warp = 1;
  __syncthreads();
}

static void run_thread(void) {
  launch.function(launch.momenta, launch.values, launch.events, launch.arguments, launch.alpha_s,
                  launch.breakdown, launch.workspace);
  finished++;
}

static const char *run_block(char *stacks, int backward) {
  memset(shared_pairs, 0xff, sizeof shared_pairs); /* NaNs */
  for (int t = 0; t < THREADS; t++) {
    getcontext(&threads[t]);
    threads[t].uc_stack = (stack_t){.ss_sp = stacks + t * STACK_BYTES, .ss_size = STACK_BYTES};
    threads[t].uc_link = &block;
    makecontext(&threads[t], run_thread, 0);
  }
  for (finished = 0; !finished;)
    for (int t = 0; t < THREADS; t++) {
      threadIdx.x = backward ? THREADS - 1 - t : t;
      waits_for_warp = 0;
      swapcontext(&block, &threads[threadIdx.x]);
      t -= waits_for_warp && t % 32 == 31 ? 32 : 0; /* the same 32 threads again */
    }
  for (size_t at = SHARED_BYTES; at < sizeof shared_pairs; at++)
    if (((unsigned char *)shared_pairs)[at] != 0xff)
      return "a write past the block's shared memory";
  return finished == THREADS ? NULL : "a barrier that not all threads reach";
}

/* As a driver's launch of the kernel `number`. Returns what went wrong, or NULL. */
const char *launch_on_cpu(int number, unsigned blocks, void **arguments) {
  launch.function = functions[number];
#define TAKE(k, field) memcpy(&launch.field, arguments[k], sizeof launch.field)
  TAKE(0, momenta), TAKE(1, values), TAKE(2, events), TAKE(3, arguments);
  TAKE(4, alpha_s), TAKE(5, breakdown), TAKE(6, workspace);
  char *stacks = malloc(THREADS * STACK_BYTES);
  const char *fault = stacks ? NULL : "no memory";
  gridDim.x = blocks;
  for (blockIdx.x = 0; blockIdx.x < blocks && !fault; blockIdx.x++)
    fault = run_block(stacks, (blockIdx.x + number) % 2);
  free(stacks);
  return fault;
}

#if !defined LAYOUT_SOA && !defined PARAMETERS_GLOBAL
static const char *run_block_alone(char *stacks, int backward) {
  memset(global_pairs, 0xff, sizeof global_pairs);
  const char *fault = run_block(stacks, backward);
  for (size_t at = 0; at < sizeof global_pairs; at++)
    if (at - blockIdx.x * (size_t)GLOBAL_BYTES >= GLOBAL_BYTES &&
        ((unsigned char *)global_pairs)[at] != 0xff)
      return "a write outside the block's global workspace";
  return fault;
}

/* Momenta are [event][leg][4], and the breakdown [event][entry]. `alpha_s` may be NULL. Returns
 * what went wrong, or NULL. */
const char *run_on_cpu(const double *momenta, double *values, int events,
                       const long double *arguments, int backward, const double *alpha_s,
                       double *breakdown) {
  const int room = events + PAGE + EVENTS;
  wide *paged = malloc(sizeof(wide) * 4 * LEGS * room), *results = malloc(sizeof(wide) * room);
  wide *alpha_s_values = malloc(sizeof(wide) * events),
       *parts = calloc(BREAKDOWN_ENTRIES * room + 1, sizeof(wide));
  char *stacks = malloc(THREADS * STACK_BYTES);
  const char *fault = paged && results && alpha_s_values && parts && stacks ? NULL : "no memory";
  for (int e = 0; e < room && !fault; e++)
    results[e] = -1;
  for (int e = 0; e < events && !fault; e++)
    for (int k = 0; k < 4 * LEGS; k++)
      paged[(e / PAGE * 4 * LEGS + k) * PAGE + e % PAGE] = momenta[e * 4 * LEGS + k];
  for (int e = 0; e < events && alpha_s && !fault; e++)
    alpha_s_values[e] = alpha_s[e];
  launch.alpha_s = alpha_s ? alpha_s_values : NULL,
  launch.breakdown = BREAKDOWN_ENTRIES ? parts : NULL;
  launch.function = functions[0], launch.workspace = global_pairs;
  launch.momenta = paged, launch.values = results, launch.events = events;
  for (int k = 0; k < ARGUMENTS; k++)
    launch.arguments.value[k] = arguments[k];
  gridDim.x = (events + EVENTS - 1) / EVENTS;
  gridDim.x = STAGED && gridDim.x > MOST_BLOCKS ? MOST_BLOCKS : gridDim.x;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x && !fault; blockIdx.x++)
    fault = run_block_alone(stacks, backward);
  for (int e = 0; e < room && !fault; e++)
    if (e < events)
      values[e] = results[e];
    else if (results[e] != -1)
      fault = "a write past the last event";
  for (int e = 0; e < events && !fault; e++)
    for (int k = 0; k < BREAKDOWN_ENTRIES; k++)
      breakdown[e * BREAKDOWN_ENTRIES + k] =
          parts[(e / PAGE * BREAKDOWN_ENTRIES + k) * PAGE + e % PAGE];
  free(paged), free(results), free(alpha_s_values), free(parts), free(stacks);
  return fault;
}
#endif
