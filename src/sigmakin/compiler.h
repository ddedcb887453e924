/* The interface of the process compiler, which the manual calls the planner. A request goes in, and
 * a program comes out, which can be printed as C or CUDA, or interpreted.
 *
 *   strategy_search(&request, &strategy, error);           slow, so the caller caches it
 *   program_build(&request, &strategy, &program, error);   runs each pass once
 *   program_source(program, &source, error);               the text to compile
 *   program_arguments(program, &parameters, arguments);    the numbers to call it with
 *
 * The passes are in the rooms amplitude, schedule and emit, in that order.
 * docs/internals/architecture.md follows one process through them. */
#ifndef SIGMAKIN_SIGMAKIN_COMPILER_H
#define SIGMAKIN_SIGMAKIN_COMPILER_H

#include "sigmakin/schedule/strategy.h"

typedef struct {
  int staged, root;
  int helicities, nonzero_helicities, colour_structures;
  uint64_t operations;  /* for one event */
  int workspace_reals;  /* for one event; on a CPU each is a vector of page_events lanes */
  int breakdown;        /* the entries of one event's breakdown; see amplitude/outputs.h */
  int arguments;        /* reals that the kernel takes from the host; at least 1 */
  int block_events;     /* GPU */
  int block_threads;    /* GPU */
  int block_shared;     /* GPU: bytes of dynamic shared memory */
  size_t block_global;  /* GPU: bytes of a block's workspace in global memory, or 0 */
  int most_blocks;      /* GPU: the most blocks in one launch */
  int processor_blocks; /* GPU: the blocks that share a multiprocessor */
  int blocks_loop;      /* GPU: 1 if a block takes one group of events after another */
  int is_long;          /* GPU: 1 if each codelet is compiled by itself */
  int split_kernels;    /* GPU: the phases, if each is a kernel; else 0 */
  Memory parameters;    /* GPU */
  Memory tables;        /* GPU, staged */
  int max_private;      /* GPU, fused */
  int placement_count;  /* GPU, fused */
  const sk_placement *placements;
} ProgramInfo;

typedef struct Program Program;

/* Chooses the strategy that the cost model ranks first. Fails for a process without a tree diagram,
 * and for one whose kernel would be too long. */
sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error);

/* The same, but sooner where a good root is known from another kernel of the process. */
enum { ANY_ROOT = -1 };
sk_status strategy_search_with_root(const Request *request, int root, Strategy *strategy,
                                    sk_error *error);

/* Whether the process's polarisations or squared orders make |M|^2 zero for all momenta. */
bool request_vanishes(Arena *arena, const Request *request);

/* Runs the passes with the strategy's choices. Fails if a design switch asks for more than the GPU
 * has. */
sk_status program_build(const Request *request, const Strategy *strategy, Program **program,
                        sk_error *error);
void program_destroy(Program *program);
const ProgramInfo *program_info(const Program *program);

/* Whether float currents and a judge (judge.h) can be faster than this program in double. */
bool program_gains_from_guard(const Program *program);

/* Returns the parameters that the kernel's arguments or the legs' masses use. */
ParameterSet program_parameters(const Program *program);

/* Fails if one of the kernel's couplings has no usable value, as after a division by zero. */
sk_status program_check_couplings(const Program *program, const Parameters *parameters,
                                  sk_error *error);

/* Returns the formula of argument 0 <= `index` < info.arguments, in terms of the parameters. */
const Factor *program_argument(const Program *program, int index);

/* Returns the parameter that is a leg's mass, or PARAMETER_NONE if the leg is massless. */
ParameterId program_leg_mass(const Program *program, int leg);

/* Evaluates the kernel's info.arguments arguments. The parameters must have the request's zeros. */
void program_arguments(const Program *program, const Parameters *parameters,
                       long double *arguments);

/* Gives the numbers to print if a switch asks for the arguments as literals in the source. The
 * array must outlive the program. */
void program_set_literals(Program *program, const long double *arguments);

/* One self-contained source file, which the program owns. It includes no header and defines
 *
 *   CPU:  void sigmakin_kernel(const real *momenta, real *values, const real *arguments,
 *                              void *workspace, unsigned long pages, const real *alpha_s,
 *                              real *breakdown);
 *         All arrays but the arguments are aligned to a vector and hold whole pages.
 *   GPU:  extern "C" __global__ void sigmakin_kernel(const real *momenta, real *values,
 *                              unsigned long long events, struct { real[arguments]; },
 *                              const real *alpha_s, real *breakdown, void *workspace);
 *         Launch ceil(events / block_events) blocks or, if staged, any fewer. The workspace has
 *         block_global bytes for each. Nothing past `events` is read or written, but for the rest
 *         of the last page of `breakdown`. target_switches.inc and target_split.inc say how the
 *         switches change this.
 *
 * Component mu of leg p in event e is at ((e / page * legs + p) * 4 + mu) * page + e % page.
 * `alpha_s` has one for each event, or is NULL for the model's. `breakdown` is NULL unless the
 * request has outputs. Then it must hold zeros, and entry d of event e is added at
 * (e / page * info.breakdown + d) * page + e % page. The entries of the helicities are proportional
 * to their shares of |M|^2, and those of the colour flows to their leading-colour weights.
 *
 * A judge reads `values`. On a CPU it replaces the doubtful ones by NaN. On a GPU, `breakdown` is a
 * count, followed by a list of events, all as unsigned ints. The judge appends the doubtful events,
 * and a kernel with GUARD_REDO computes only those. */
sk_status program_source(Program *program, const char **source, sk_error *error);

/* Gives the CPU's source with its codelets in inline assembly, for AVX2 or AVX-512 according to the
 * request's vector width. Each call schedules the instructions anew, which can take seconds if it
 * `searches` for their best order. The text is in `arena`, which the caller clears. */
sk_status program_assembly(Program *program, bool searches, Arena *arena, const char **source,
                           sk_error *error);

/* Bytes of scratch memory that one program_interpret call needs. */
size_t program_scratch_bytes(const Program *program);

/* Returns |M|^2 of one event, computed in long double from momenta[leg][E px py pz]. Threads may
 * share the program, but not `scratch`. `alpha_s` and `breakdown` are as for the kernel, with pages
 * of one event. */
long double program_interpret(const Program *program, const long double *arguments,
                              const long double *momenta, void *scratch, const long double *alpha_s,
                              long double *breakdown);

/* Writes each leg's helicity in one combination of the breakdown, a fermion's as -1 or 1. The
 * request must have OUTPUT_HELICITIES. */
void program_helicities(const Program *program, int combination, int *helicities);

bool program_has_helicity(const Program *program, int leg, int helicity);

/* Writes each leg's colour and anticolour tag in a flow, as Les Houches files have them. */
void program_colour_flow(const Program *program, int flow, int tags[][2]);

/* How many pairs of an epsilon and its conjugate the flow has. */
int program_flow_junction_pairs(const Program *program, int flow);

/* Whether some diagram gives the flow without a factor 1 / N. */
bool program_flow_is_leading(const Program *program, int flow);

#endif
