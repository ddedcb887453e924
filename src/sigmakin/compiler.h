/* The process compiler, as the back ends see it: a request goes in; a program comes out, which can
 * be printed as C or CUDA, or interpreted. */
#ifndef SIGMAKIN_SIGMAKIN_COMPILER_H
#define SIGMAKIN_SIGMAKIN_COMPILER_H

#include "sigmakin/schedule/strategy.h"

typedef struct {
  int staged;
  int helicities, nonzero_helicities, colour_structures;
  uint64_t operations;  /* an event */
  int workspace_reals;  /* an event; on a CPU each is a vector of page_events lanes */
  int breakdown;        /* reals an event, for the request's outputs */
  int arguments;        /* reals that the kernel takes from the host; at least 1 */
  int block_events;     /* GPU */
  int block_threads;    /* GPU */
  int block_shared;     /* GPU: bytes of dynamic shared memory */
  size_t block_global;  /* GPU: bytes of a block's workspace in global memory, or 0 */
  int most_blocks;      /* GPU: in one launch */
  int processor_blocks; /* GPU: that share a multiprocessor */
  int blocks_loop;      /* GPU: 1 if a block takes one group of events after another */
  int split_kernels;    /* GPU: the phases, if each is a kernel; else 0 */
  Memory parameters;    /* GPU */
  Memory tables;        /* GPU, staged */
  int max_private;      /* GPU, fused */
  int placement_count;  /* GPU, fused */
  const sk_placement *placements;
} ProgramInfo;

typedef struct Program Program;

/* Fails for a process without a tree diagram, and for one whose kernel would be too long. */
sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error);

/* Fails if what a switch asks for does not fit. */
sk_status program_build(const Request *request, const Strategy *strategy, Program **program,
                        sk_error *error);
void program_destroy(Program *program);
const ProgramInfo *program_info(const Program *program);

/* Those that the kernel's arguments or the legs' masses use. */
ParameterSet program_parameters(const Program *program);

/* Argument 0 <= index < info.arguments, in terms of the parameters. */
const Factor *program_argument(const Program *program, int index);

/* The mass of a leg; PARAMETER_NONE if it is zero. */
ParameterId program_leg_mass(const Program *program, int leg);

/* The kernel's arguments, `info.arguments` of them, for parameters with the request's zeros. */
void program_arguments(const Program *program, const Parameters *parameters,
                       long double *arguments);

/* The arguments that a source with literal parameters spells out. They must outlive the program. */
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
 * to their shares of |M|^2, and those of the colour flows to their leading-colour weights. */
sk_status program_source(Program *program, const char **source, sk_error *error);

/* The CPU's source with codelets in inline assembly for AVX2 or AVX-512, as the page's size says.
 * Each call searches for a good order of the instructions, which takes up to seconds. */
sk_status program_assembly(Program *program, const char **source, sk_error *error);

/* Bytes of scratch memory that one program_interpret call needs. */
size_t program_scratch_bytes(const Program *program);

/* |M|^2 of one event, [leg][E px py pz], in long double. Threads may share the program. `alpha_s`
 * and `breakdown` are as for the kernel, with pages of one event. */
long double program_interpret(const Program *program, const long double *arguments,
                              const long double *momenta, void *scratch, const long double *alpha_s,
                              long double *breakdown);

/* With OUTPUT_HELICITIES: each leg's helicity in a combination, a fermion's as -1 or 1. */
void program_helicities(const Program *program, int combination, int *helicities);

/* Each leg's colour and anticolour tag in a flow, as in Les Houches files. */
void program_colour_flow(const Program *program, int flow, int tags[][2]);

/* Whether some diagram gives the flow without a factor 1 / N. */
bool program_flow_is_leading(const Program *program, int flow);

#endif
