/* sigmakin: squared matrix elements of tree-level processes, in the Standard Model or a UFO model.
 *
 * A plan is one process compiled for one back end and precision. A batch holds the random numbers,
 * momenta, weights and values of a number of events where that back end computes.
 *
 * The library has no global state but a fork handler, a lock around hiprtc and sk_abandon's list,
 * and never prints or exits. Every call that can fail returns a status and, unless `error` is NULL,
 * writes a message there that names the cause.
 *
 * Any number of threads may make plans, and use one plan, at once; that includes its first use and
 * the caller's own OpenMP regions. Only sk_plan_set_parameter, sk_plan_set_card and sk_plan_destroy
 * must not overlap another call on the same plan or its batches. A batch belongs to one thread at a
 * time, and so does an sk_error.
 *
 * Options. An argument `options` is NULL, or a NULL-terminated list of "name=value" strings. The
 * man page sigmakin(3) and docs/reference/options.md list the names, values and defaults.
 *
 * Job sizes. Each job struct starts with its `size`, so start from `job = {.size = sizeof job}`. A
 * later version may add fields at the end, for which zero means what happens now. A caller built
 * with an older header keeps working, since the fields that it lacks count as zero. A caller built
 * with a newer header is refused only if it sets a field that this library lacks. */
#ifndef SIGMAKIN_H
#define SIGMAKIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SK_VERSION "0.1.0"
#define SK_API __attribute__((visibility("default")))

typedef enum {
  SK_OK = 0,
  SK_ERROR_ARGUMENT,   /* an option, parameter or argument is not valid */
  SK_ERROR_PROCESS,    /* the process is misspelt, unsupported or forbidden */
  SK_ERROR_KINEMATICS, /* below threshold, off shell or not conserved */
  SK_ERROR_LIMIT,      /* past a stated limit of legs, workspace or the size of a file's parts */
  SK_ERROR_MEMORY,     /* host or device memory does not suffice */
  SK_ERROR_NO_DEVICE,  /* no GPU, or no driver */
  SK_ERROR_COMPILER,   /* the compiler is missing, or failed */
  SK_ERROR_DEVICE,     /* the GPU reported a fault */
  SK_ERROR_IO,         /* a file or the kernel cache cannot be read or written */
  SK_ERROR_STOPPED     /* the caller's progress function ended the job, or its broadcast failed */
} sk_status;

typedef struct {
  char message[2048];
} sk_error;

typedef struct sk_plan sk_plan;
typedef struct sk_batch sk_batch;
typedef struct sk_card sk_card;
typedef struct sk_model sk_model;

typedef enum { SK_HOST, SK_DEVICE } sk_place;

/* The SK_VERSION of the library that is running. */
SK_API const char *sk_version(void);

/* What a status means in general; an sk_error has the particulars. Never NULL. */
SK_API const char *sk_status_message(sk_status status);

/* For a program that is about to end while other threads are in the library, as after SIGTERM.
 * Kills the compilers that they run and removes their temporary files; their calls may then block
 * for good. Returns NULL, or a sentence that says where sk_generate's events are kept. Call it
 * once, from a thread that is not in the library, and not from a signal handler. */
SK_API const char *sk_abandon(void);

/* ---- Plans */

/* Plans `process`, such as "g g > t t~", without compiling it. Its options choose the model, the
 * back end, the precision, the param card and so on, as in {"backend=cuda", "precision=mixed",
 * NULL}. Any input parameter is an option too, as in "MT=172.5", and after a card it overrides the
 * card. A width that is "auto" there or in the card is computed if the process needs it. */
SK_API sk_status sk_plan_create(const char *process, const char *const *options, sk_plan **plan,
                                sk_error *error);
SK_API void sk_plan_destroy(sk_plan *plan);

/* Compiles the kernel, or takes it from the cache. Needs no GPU. */
SK_API sk_status sk_plan_compile(sk_plan *plan, sk_error *error);

/* Compiles if need be, and loads the kernel. Batches and evaluations do so on first use. */
SK_API sk_status sk_plan_load(sk_plan *plan, sk_error *error);

/* Where a fused GPU kernel keeps the values that one kind of step hands to later steps. */
typedef struct {
  const char *step;                  /* "external wavefunction", "propagator", ... */
  int private_values, private_reads; /* in registers */
  int stored_values, stored_reads;   /* in the workspace */
} sk_placement;

/* Owned by the plan, so that later versions can add fields at the end. Compiling and loading write
 * compiler, device, registers and spill_bytes: among threads, read those after sk_plan_load. */
typedef struct {
  const char *process;          /* as the planner spells it: "g g > t t~" */
  const char *backend;          /* "ref", "cpu", "cuda" or "hip" */
  const char *precision;        /* as the option spells it */
  const char *spacelike_widths; /* "kept", "zero" or "auto" */
  const char *schedule;         /* "fused" or "staged" */
  const char *arch;             /* instruction set: "avx2", "avx512", "neon", "sm_90", ... */
  const char *compiler;         /* name and version; empty until compiled, and for ref */
  const char *device;           /* the GPU's name; empty until loaded, and on the host */
  int legs, incoming;
  int helicities, nonzero_helicities;
  int colour_structures;
  uint64_t operations;    /* an event; a multiply-add counts 1, a division or square root 8 */
  size_t workspace_bytes; /* an event */
  int page_events;        /* events in an AOSOA page; on the CPU, the SIMD lanes */
  int host_threads;       /* OpenMP threads that ref and cpu use */
  int block_events, block_threads; /* GPU: the kernel's own block shape */
  int registers, spill_bytes;      /* GPU: a thread's; -1 until compiled, and on the host */
  int warp_threads;                /* GPU: in a warp or wavefront; 0 on the host */
  int block_shared_bytes;          /* GPU: a block's shared memory or LDS */
  const char *tuning;              /* the tuning file in use; empty if there is none */
  const char *workspace; /* "registers", "cache", "shared" or "global": where the currents are */
  const char *rng;       /* as the option spells it */
  const char *switches;  /* those that are set, as "layout=soa split=on"; empty if none is */
  const char *layout;    /* of a batch: "aos", "soa" or "aosoa:32" */
  const char *parameters, *tables; /* GPU: where they are, as the options spell it; else empty */
  int kernels;                     /* launches of an evaluation: 1, or with split the phases */
  int max_private;                 /* GPU, fused: the budget of values a thread */
  int placement_count;             /* GPU, fused */
  const sk_placement *placements;
  const char *model; /* its name, with any restriction: "sm", "MSSM_SLHA2-full", ... */
} sk_plan_info;

SK_API const sk_plan_info *sk_plan_describe(const sk_plan *plan);

/* The mass of leg 0 <= leg < legs, in GeV. */
SK_API double sk_plan_mass(const sk_plan *plan, int leg);

/* The kernel's C, CUDA or HIP source, owned by the plan. The ref back end has none. */
SK_API sk_status sk_plan_source(sk_plan *plan, const char **source, sk_error *error);

/* Writes the kernel of a cpu or cuda plan as NAME.h and NAME.c or NAME.cu, which need no part of
 * this library and have the plan's parameters as defaults. `name` starts every symbol. Creates
 * `folder` if need be, and fails if one of the files exists. Needs no compiler and no GPU. */
SK_API sk_status sk_plan_export(sk_plan *plan, const char *name, const char *folder,
                                sk_error *error);

/* Writes a shared library with MadGraph7's interface UMAMI, for a cpu or cuda plan with two
 * incoming legs. It needs neither sigmakin nor a compiler to run. `description` is the path of a
 * JSON file, which lists its diagrams, helicities and colour flows. Each file appears whole or not
 * at all. */
SK_API sk_status sk_plan_umami(sk_plan *plan, const char *library, const char *description,
                               sk_error *error);

/* Changes an input parameter without compiling again. Which masses, widths and Yukawa couplings
 * are zero is part of the plan, so a change to or from zero is refused: give it as an option. Auto
 * widths follow the change, and one that is set here is no longer Auto. */
SK_API sk_status sk_plan_set_parameter(sk_plan *plan, const char *name, double value,
                                       sk_error *error);

/* Lists the parameters in use, inputs and then derived ones. Returns false past the last. One that
 * the card leaves unknown, and that the process does not need, is NaN. */
SK_API bool sk_plan_parameter(const sk_plan *plan, int index, const char **name, double *value);

/* SK_OK if the cuda back end has a GPU to run on and its compiler; else says what is missing. */
SK_API sk_status sk_gpu_available(sk_error *error);

/* The same for the back end `name`, "cuda" or "hip". */
SK_API sk_status sk_gpu_backend_available(const char *name, sk_error *error);

/* The GPUs that "cuda" or "hip" sees, which the option `device` numbers from 0. Fails if none. */
SK_API sk_status sk_gpu_count(const char *name, int *count, sk_error *error);

/* ---- Tuning */

/* One kernel that sk_tune has tried. The strings last as long as the call that is given them. */
typedef struct {
  int number;           /* 0 for the default, then from 1 */
  bool retimed;         /* one of the fastest, timed again after the search */
  const char *settings; /* such as "staged cut=1 chunk_legs=0xc" */
  const char *problem;  /* why it is skipped; NULL if it compiled, ran and gave the right values */
  double rate;          /* events a second, on one core for cpu; 0 if it is skipped */
  double speedup;       /* over the default, which is timed in turns with it */
  double seconds;       /* since the start */
} sk_trial;

typedef struct {
  size_t size;    /* see "Job sizes" at the top */
  double seconds; /* for the search; 0 means 60. A compiler that is running is not interrupted */
  int candidates; /* at most so many; 0 means no limit */
  /* NULL, or called on the caller's thread. False ends the search, as running out of time does. */
  bool (*progress)(const sk_trial *trial, void *context);
  void *context;

  /* Results. */
  int tried, skipped;             /* candidates, without the default */
  bool complete;                  /* whether the search ran out of candidates */
  size_t events;                  /* in each timed batch */
  double default_rate, best_rate; /* events a second; equal if the default wins */
  char settings[256];             /* the winner's */
  char file[4096];
} sk_tune_job;

/* Times kernels near the one that sk_plan_create would choose for the same arguments, checks their
 * values against the ref back end, and stores the fastest in a file that later plans use. The
 * default wins unless another is clearly faster. A failure leaves any older file as it was. */
SK_API sk_status sk_tune(const char *process, const char *const *options, sk_tune_job *job,
                         sk_error *error);

/* ---- Models */

/* Reads the model that the option "model" would name, in order to list it. NULL is the built-in
 * one. Threads may share a model. */
SK_API sk_status sk_model_open(const char *name, sk_model **model, sk_error *error);
SK_API void sk_model_destroy(sk_model *model);

/* The same with other values than the defaults. It takes a plan's options, of which "model", "card"
 * and the parameters have an effect, and computes every Auto width. */
SK_API sk_status sk_model_create(const char *const *options, sk_model **model, sk_error *error);

/* As sk_card_warning. */
SK_API const char *sk_model_warning(const sk_model *model, int index);

/* These two are owned by the model, so that later versions can add fields at the end. */
typedef struct {
  const char *name, *antiparticle; /* as a process spells them */
  int pdg;
  const char *mass, *width;   /* the names of parameters; empty for one that is always zero */
  int spin_states;            /* 2S + 1 */
  int colour;                 /* the representation's dimension; negative for a conjugate one */
  double charge;              /* electric, in units of the positron's */
  double mass_gev, width_gev; /* a fermion's mass may be negative */
} sk_particle_info;

typedef struct {
  const char *name;
  const char *kind;  /* "input", "restricted" (fixed, or tied to another input) or "derived" */
  double value;      /* NaN if the card leaves it unknown */
  const char *block; /* of a card, where "DECAY" stands for the widths; empty for none */
  int key_count;
  const int *keys;
} sk_parameter_info;

/* These return NULL past the last. A particle and its antiparticle share an entry, and the
 * parameters are numbered as by sk_plan_parameter. */
SK_API const sk_particle_info *sk_model_particle(const sk_model *model, int index);
SK_API const sk_parameter_info *sk_model_parameter(const sk_model *model, int index);

/* Returns a coupling order's name. Unless they are NULL, `hierarchy` gets its weight in WEIGHTED,
 * and `cap` the most that a diagram may have, or 0 for no limit. */
SK_API const char *sk_model_order(const sk_model *model, int index, int *hierarchy, int *cap);

/* Writes the values as a param card, which appears whole or not at all. Each Auto width has its
 * branching ratios there. */
SK_API sk_status sk_model_write_card(const sk_model *model, const char *path, sk_error *error);

/* ---- Param cards */

/* Reads an SLHA param card, or the one in an LHE file's header; either may be gzipped. A value that
 * is missing or unreadable is no failure here, but is one for a plan that needs it. An Auto width
 * is unknown until a plan needs it. Threads may share a card. */
SK_API sk_status sk_card_read(const char *path, sk_card **card, sk_error *error);
SK_API void sk_card_destroy(sk_card *card);

/* The same, for the model that a plan with these options has. Only "model" and
 * "complex-mass-scheme" count among them. */
SK_API sk_status sk_card_read_for_model(const char *const *options, const char *path,
                                        sk_card **card, sk_error *error);

/* Computes all Auto widths now, so that the card lists them. One that cannot be computed stays
 * unknown, and its note says why. No other thread may use the card meanwhile. */
SK_API sk_status sk_card_compute_widths(sk_card *card, sk_error *error);

/* Lists the parameters as sk_plan_parameter does. An unknown value is NaN. */
SK_API bool sk_card_parameter(const sk_card *card, int index, const char **name, double *value);

/* Why parameter `index` is not a number from the card, or NULL if it is. Owned by the card. */
SK_API const char *sk_card_note(const sk_card *card, int index);

/* Lists the lines that are faulty, or ignored though they differ from the values in use, and for a
 * plan a mass that "set" has parted from its Yukawa mass, and a tuning that has given way to the
 * default. The values of Auto widths are listed too. Returns NULL past the last. Show these to the
 * user. They are owned by the card, or by the plan until it gets another card or parameter. */
SK_API const char *sk_card_warning(const sk_card *card, int index);
SK_API const char *sk_plan_warning(const sk_plan *plan, int index);

/* Replaces all of a plan's parameters without compiling again. The card must have the plan's zeros
 * and the values that its process needs; if not, the plan stays as it was. */
SK_API sk_status sk_plan_set_card(sk_plan *plan, const sk_card *card, sk_error *error);

/* ---- Events in host memory. Momenta are [event][leg][E px py pz], incoming legs first. */

/* Checks that one event is finite, on shell and conserved, as far as six digits can show. */
SK_API sk_status sk_check_momenta(const sk_plan *plan, const double *momenta, sk_error *error);

/* Makes the same check, and then removes the rounding of printed numbers, which gauge cancellations
 * can magnify until it spoils |M|^2. The event keeps its frame, and the particles that decay in a
 * chain keep their masses. An event that has full precision, or that is refused, stays as it is. */
SK_API sk_status sk_put_on_shell(const sk_plan *plan, double *momenta, sk_error *error);

/* |M|^2 of any number of events. The momenta are not checked: a NaN in gives a NaN out. */
SK_API sk_status sk_evaluate(sk_plan *plan, size_t events, const double *momenta, double *values,
                             sk_error *error);

/* RAMBO's events first_event, first_event + 1, ... of `seed`, as a batch's with Philox, in double
 * and on the host for any plan. `weights`, which may be NULL, gets each weight and not its
 * logarithm. With n outgoing legs, a weight times (2 pi)^(4 - 3n) is the Lorentz-invariant phase
 * space. */
SK_API sk_status sk_rambo(const sk_plan *plan, double sqrts, uint64_t seed, uint64_t first_event,
                          size_t events, double *momenta, double *weights, sk_error *error);

/* ---- Jobs: events in host or device memory, with alpha_s, helicities and colour flows */

typedef enum {
  /* Every array holds doubles, and the momenta are [event][leg][E px py pz]. */
  SK_PLAIN,
  /* Every array holds floats if the precision is "float", and else doubles. The kernel reads the
   * momenta in place. With page = page_events, they are [event / page][leg][E px py pz][event %
   * page]. The last page must be whole, and its unused lanes may hold anything. For cpu, align them
   * to a vector; 64 bytes suffice. */
  SK_AOSOA
} sk_layout;

/* No array but AOSOA momenta is used past `events`, and no output may overlap another array. */
typedef struct {
  size_t size; /* see "Job sizes" at the top */
  size_t events;
  sk_place place; /* of all the arrays; SK_DEVICE needs a cuda or hip plan */
  sk_layout layout;
  const void *momenta;
  const void *alpha_s; /* [event], or NULL for the parameter aS */
  void *values;        /* [event]: |M|^2 */
  void *helicities;    /* NULL, or [event][combination]: these add up to the event's value */
  void *colour_flows;  /* NULL, or [event][flow]: leading-colour weights, which add up to 1 */
  void *stream;        /* a cudaStream_t, CUstream or hipStream_t; NULL is the default stream */
  /* Whether to make sk_check_momenta's check of every event first. That waits for the stream. */
  int check;
  int wait; /* whether to return only when the results are there, with device arrays too */
} sk_job;

/* With host arrays, returns when the results are there. With device arrays, only enqueues the work
 * on the stream, with the parameters of the moment; the arrays and the plan must outlive that work.
 * The stream and the memory belong to the plan's GPU and its primary context, as the CUDA
 * runtime's do. A plan's first job compiles and loads, which may wait for the GPU. */
SK_API sk_status sk_evaluate_job(sk_plan *plan, const sk_job *job, sk_error *error);

/* Helicities and colour flows come from a second kernel. This compiles and loads it, as the first
 * job that asks for either would. */
SK_API sk_status sk_plan_load_details(sk_plan *plan, sk_error *error);

/* A job's helicity combinations as [combination][leg], a fermion's as -1 or 1, and its colour flows
 * as [flow][leg][colour, anticolour], with the tags of Les Houches files. The lists are owned by
 * the plan; pass NULL to get only the count. These plan the second kernel, but do not compile it.
 */
SK_API sk_status sk_plan_helicities(sk_plan *plan, int *count, const int **helicities,
                                    sk_error *error);
SK_API sk_status sk_plan_colour_flows(sk_plan *plan, int *count, const int **tags, sk_error *error);

/* ---- Batches. Each call returns when its work is done, so that a caller can time it. For ref and
 * cpu, both places mean the host. */

typedef enum {
  SK_RANDOM,  /* 4 for each outgoing leg */
  SK_MOMENTA, /* 4 for each leg */
  SK_WEIGHTS, /* the natural logarithm of RAMBO's weight */
  SK_VALUES   /* |M|^2 */
} sk_buffer;

/* The batch must be destroyed before its plan. */
SK_API sk_status sk_batch_create(sk_plan *plan, size_t events, sk_batch **batch, sk_error *error);
SK_API void sk_batch_destroy(sk_batch *batch);

/* Allocates a buffer and touches its memory. Calls that need a buffer do so on first use. */
SK_API sk_status sk_batch_reserve(sk_batch *batch, sk_buffer buffer, sk_place place,
                                  sk_error *error);

/* Numbers for events first_event, first_event + 1, ... of `seed`, from the plan's `rng`. Those of
 * Philox4x32-10 depend on nothing else. With xorwow, the batch's event i reads on in cuRAND's
 * subsequence i, so first_event must be a multiple of the batch's events. */
SK_API sk_status sk_batch_random(sk_batch *batch, sk_place place, uint64_t seed,
                                 uint64_t first_event, sk_error *error);

/* Sets up xorwow's states for that call, which else does so itself unless it continues the last
 * one. Philox has none. */
SK_API sk_status sk_batch_seed(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                               sk_error *error);

/* On the host, the numbers that madgraph4gpu's --common draws for a batch from `seed`. */
SK_API sk_status sk_batch_random_common(sk_batch *batch, uint64_t seed, sk_error *error);

/* RAMBO: momenta and weights from the random numbers at `place`, the first beam along +z. */
SK_API sk_status sk_batch_rambo(sk_batch *batch, sk_place place, double sqrts, sk_error *error);

/* The same momenta and weights as sk_batch_random and then sk_batch_rambo give. A GPU draws
 * Philox's numbers inside RAMBO's kernel, which is faster, and the batch then has no random
 * numbers. */
SK_API sk_status sk_batch_draw(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                               double sqrts, sk_error *error);

/* Copies a buffer to `destination` from the other place. Does nothing for ref and cpu. */
SK_API sk_status sk_batch_copy(sk_batch *batch, sk_buffer buffer, sk_place destination,
                               sk_error *error);

/* Values from momenta, both on the device. */
SK_API sk_status sk_batch_evaluate(sk_batch *batch, sk_error *error);

/* Events [first, first + count) of a buffer's host copy, from or to plain [event][number]. */
SK_API sk_status sk_batch_write(sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                                const double *numbers, sk_error *error);
SK_API sk_status sk_batch_read(const sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                               double *numbers, sk_error *error);

/* Running statistics. Start from all zeros. */
typedef struct {
  uint64_t count;    /* finite numbers; only these enter the rest */
  uint64_t abnormal; /* NaN or infinite */
  uint64_t zeros;
  double mean, min, max;
  double squared_deviations; /* the sum of (x - mean)^2 */
} sk_statistics;

/* Adds the weights or values at `place` to `statistics`, reducing them where they are. */
SK_API sk_status sk_batch_accumulate(sk_batch *batch, sk_buffer buffer, sk_place place,
                                     sk_statistics *statistics, sk_error *error);

/* Adds the statistics of other numbers, such as another GPU's. */
SK_API void sk_statistics_merge(sk_statistics *statistics, const sk_statistics *more);

/* ---- Parton densities */

typedef struct sk_pdf sk_pdf;

/* Reads one member of an LHAPDF 6 grid set. `set` is NAME, NAME/MEMBER or an LHAPDF ID in
 * $LHAPDF_DATA_PATH or $LHAPATH, the set's folder, or a grid file, which needs no .info. Threads
 * may share the result. */
SK_API sk_status sk_pdf_open(const char *set, sk_pdf **pdf, sk_error *error);
SK_API void sk_pdf_destroy(sk_pdf *pdf);

/* Owned by the set, so that later versions can add fields at the end. */
typedef struct {
  const char *name;
  int lhapdf_id; /* 0 if it has none */
  bool has_alpha_s;
  double x[2], q[2]; /* the grid's range; Q in GeV */
} sk_pdf_info;

SK_API const sk_pdf_info *sk_pdf_describe(const sk_pdf *pdf);

/* x f(x, Q) for a PDG code, 0 if the set lacks it. Outside the grid, the set's Extrapolator rules
 * as in LHAPDF: "continuation" by default, "nearest" for the value at the edge, or "error" to fail.
 */
SK_API sk_status sk_pdf_xf(const sk_pdf *pdf, int pdg, size_t count, const double *x,
                           const double *q, double *values, sk_error *error);
SK_API sk_status sk_pdf_alpha_s(const sk_pdf *pdf, size_t count, const double *q, double *values,
                                sk_error *error);

/* ---- Cross sections and unweighted events */

typedef struct sk_collision sk_collision;

/* Plans every subprocess of `process` without compiling. It may have labels such as p, j and l+,
 * and may be several processes and definitions, as in "define v = w+ w-; p p > v @0; p p > v j @1".
 * Refuses one that diverges with the given cuts. It takes a plan's options, and its own
 * for the beams, parton densities, scale and cuts, such as "pdf=SET" and "cut=ptj=20". One of
 * "sqrts=E" and "beams=E1,E2" is needed. */
SK_API sk_status sk_collision_create(const char *process, const char *const *options,
                                     sk_collision **collision, sk_error *error);
SK_API void sk_collision_destroy(sk_collision *collision);

/* Owned by the collision, so that later versions can add fields at the end. */
typedef struct {
  const char *process, *backend, *precision, *spacelike_widths;
  const char *pdf;  /* the density's name, or both as "A,B"; empty for beams of fixed energy */
  const char *cuts; /* "ptj=20 drjj=0.4"; empty if there are none */
  double beams[2];  /* GeV */
  double scale;     /* GeV; 0 if it follows the event */
  double alpha_s;   /* 0 if it runs with the scale */
  int subprocesses; /* with each order of the beams */
  int kernels;
  const char *scale_name;        /* as the option spells it; empty if the scale is fixed */
  const char *shower_scale_name; /* the same, for the scale that the events state */
  double alpha_s_mz;             /* 0 unless alphas-mz or alphas-running makes it run */
  const char *widths;            /* what spacelike-widths=auto does with each; else empty */
  int processes;                 /* see sk_collision_process */
  const char *helicity_frame;    /* where polarised legs have their helicities; empty if none has */
  int beam_particles[2];         /* PDG codes */
  double polarisation[2];        /* per cent */
  double scale_factor;           /* multiplies `scale`, or the scale that `scale_name` names */
  double renormalisation_scale, factorisation_scales[2]; /* GeV; each overrides that unless 0 */
} sk_collision_info;

/* After sk_generate has resumed a checkpoint of version 1, and until the next job, these are the
 * settings that the checkpoint records. */
SK_API const sk_collision_info *sk_collision_describe(const sk_collision *collision);

/* One of the processes that a collision sums. The collision owns it. */
typedef struct {
  const char *process; /* without its definitions and its number */
  int number;          /* after its "@", or else its place from 1; its events' IDPRUP */
  int subprocesses;
  /* The results of the collision's last job, or 0. */
  double sigma_pb, error_pb;
  uint64_t events; /* that sk_generate has written */
} sk_process_info;

/* Returns the process at `index`, in the order given, or NULL after the last. */
SK_API const sk_process_info *sk_collision_process(const sk_collision *collision, int index);

/* How far the cross section moves under a group of the weights of "systematics=on". */
typedef struct {
  char name[256];  /* "scale", "emission scale", "scale choice", or that of a set of densities */
  char type[16];   /* "envelope", or for a set "replicas", "hessian" or "symmhessian" */
  double sigma_pb; /* the central value, which for replicas is their mean */
  double up_pb, down_pb; /* neither is negative; a set's are one standard deviation */
} sk_uncertainty;

/* Returns one of those that the last sk_generate found, or NULL after the last. The collision owns
 * it. */
SK_API const sk_uncertainty *sk_collision_uncertainty(const sk_collision *collision, int index);

/* As sk_plan_warning; sk_xsec and sk_generate may add to the list. */
SK_API const char *sk_collision_warning(const sk_collision *collision, int index);

/* Processes that share a job, such as MPI's. Each makes the same calls with the same arguments.
 * All zeros is a lone process. */
typedef struct {
  int rank, count;
  /* As MPI_Bcast, on the caller's thread. Returns false if it fails. */
  bool (*broadcast)(void *data, size_t bytes, int root, void *context);
  void *context;
} sk_ranks;

typedef struct {
  const char *stage; /* "compiling", "adapting", "integrating", "generating" or "writing" */
  double done;       /* of the stage, from 0 to 1 */
} sk_progress;

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  uint64_t seed;
  double accuracy; /* the relative error to reach; 0 means 1e-3 */
  sk_ranks ranks;
  /* NULL, or called on the caller's thread. False ends the job with SK_ERROR_STOPPED. */
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;

  /* Results. */
  double sigma_pb, error_pb;
  uint64_t events;          /* the points that enter the result, with those that fail the cuts */
  uint64_t matrix_elements; /* those of them that pass */
} sk_xsec_job;

/* One seed gives the same result for any number of threads, GPUs and ranks. */
SK_API sk_status sk_xsec(sk_collision *collision, sk_xsec_job *job, sk_error *error);

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  uint64_t seed;
  double accuracy; /* of the cross section; 0 means whatever the events give */
  sk_ranks ranks;  /* only the first touches files */
  /* NULL, or called on the caller's thread. False ends the job with SK_ERROR_STOPPED. */
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;
  uint64_t events;
  const char *output; /* a Les Houches file; gzipped if the name ends in .gz, LHEH5 if in .h5 */
  const char *plot;   /* NULL, or an SVG file for distributions of pT, rapidity and mass */

  /* Results. */
  double sigma_pb, error_pb;
  uint64_t trials;            /* the points that enter the cross section */
  uint64_t matrix_elements;   /* those of them that pass the cuts */
  double unit_weight_pb;      /* of an ordinary event; the mean weight is the cross section */
  uint64_t overweight_events; /* which keep their larger weight */
  double overweight_share;    /* of the cross section, in their weight above the unit */
  double largest_weight;      /* in units */
  uint64_t negative_events;   /* from squared orders or negative parton densities */
  uint64_t resumed_events;    /* from the checkpoint of an earlier call */
} sk_generate_job;

/* Writes exactly that many unweighted events. The file appears whole or not at all. Until then the
 * events are in OUTPUT.checkpoint, from which the same job resumes after a failure or a kill. One
 * seed gives the same file for any number of threads, GPUs and ranks. */
SK_API sk_status sk_generate(sk_collision *collision, sk_generate_job *job, sk_error *error);

/* ---- A collision's numbers in arrays, for fits and for samplers of your own. Momenta are
 * [event][leg][E px py pz] in the laboratory, with the first beam along +z. A collision must
 * outlive its integrands and samples. */

typedef struct sk_integrand sk_integrand;

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  uint64_t seed;
  double accuracy; /* adapts the maps as sk_xsec would for this relative error; 0 not at all */
  sk_ranks ranks;
  bool (*progress)(const sk_progress *progress, void *context); /* as for sk_xsec */
  void *context;
} sk_integrand_job;

/* Compiles a collision's kernels and builds its maps of phase space. Refuses MLM merging, and a
 * clustered scale that is no formula of the momenta. Threads may share the result. */
SK_API sk_status sk_integrand_create(sk_collision *collision, const sk_integrand_job *job,
                                     sk_integrand **integrand, sk_error *error);
SK_API void sk_integrand_destroy(sk_integrand *integrand);

/* Owned by the integrand, so that later versions can add fields at the end. */
typedef struct {
  int dimensions; /* of the unit cube */
  int choices;    /* its first coordinates, which choose the group and the channel */
  int legs;       /* the most that a process has */
  int gpu;        /* the number of the GPU that takes device arrays; -1 for none */
  int groups;     /* of subprocesses that share a kernel */
  const char *const *group_names; /* each one's first subprocess, which gives its legs' order */
} sk_integrand_info;

SK_API const sk_integrand_info *sk_integrand_describe(const sk_integrand *integrand);

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  size_t events;
  sk_place place; /* of all the arrays */
  void *stream;
  const double *points; /* [event][dimension], each from 0 to 1 */
  double *weights;      /* [event] in pb; 0 for a point that fails the cuts */
  double *momenta;      /* the legs that a process lacks are zeros */
  int *groups;          /* [event] */
} sk_map_job;

/* The integrand at points of the unit cube, over which the mean weight is the cross section. Works
 * on the stream, and returns when the results are there. */
SK_API sk_status sk_integrand_map(const sk_integrand *integrand, const sk_map_job *job,
                                  sk_error *error);

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  size_t events;
  sk_place place; /* of both arrays */
  void *stream;
  int process; /* its index, as for sk_collision_process */
  int legs;    /* of an event in `momenta`, which must be the process's */
  bool check;  /* as in sk_job; the incoming legs must also lie along the beams */
  const double *momenta;
  double *values; /* [event] */
} sk_sum_job;

/* The sum of f1(x1) f2(x2) |M|^2 over a process's flavours, without cuts. The legs are in the typed
 * order, and each subprocess is averaged over the ways in which it fits the labels. Works on the
 * stream, and returns when the results are there. */
SK_API sk_status sk_flavour_sum(const sk_integrand *integrand, const sk_sum_job *job,
                                sk_error *error);

typedef struct sk_sample sk_sample;

/* Gets ready to give the events that sk_generate would write for this job, but to touch no file.
 * The job must name none, and gets no results. Its progress function serves this call alone. */
SK_API sk_status sk_sample_create(sk_collision *collision, const sk_generate_job *job,
                                  sk_sample **sample, sk_error *error);
SK_API void sk_sample_destroy(sk_sample *sample);

/* Owned by the sample, so that later versions can add fields at the end. */
typedef struct {
  int legs;               /* the most that a process has */
  int variations;         /* further weights of an event, from "systematics=on" */
  const char *const *ids; /* of those, as in an event file */
  uint64_t events_left;
  double sigma_pb, error_pb; /* from all trials so far */
} sk_sample_info;

SK_API const sk_sample_info *sk_sample_describe(const sk_sample *sample);

/* Arrays in host memory. The legs that a process lacks are zeros. */
typedef struct {
  size_t size;   /* see "Job sizes" at the top */
  size_t events; /* at most events_left */
  double *momenta;
  int *pdg, *helicities; /* [event][leg] */
  int *colours;          /* [event][leg][colour, anticolour] */
  double *weights;       /* [event]: 1, or more if it is overweight; it may be negative */
  double *scales, *alpha_s;
  int *processes;     /* [event]: its process's number */
  double *variations; /* [event][variation]: the ratio to the event's own weight */
} sk_block_job;

/* Fills the arrays that are not NULL with the next events. */
SK_API sk_status sk_sample_next(sk_sample *sample, const sk_block_job *job, sk_error *error);

/* ---- MadGraph's jobs */

typedef struct sk_script sk_script;

/* Reads a script of MadGraph's commands, or a folder of cards, and runs nothing. The message of a
 * failure lists all that the job asks for and sigmakin lacks. It takes a collision's options, which
 * override the cards, and "output=FILE", "events=N", "seed=S" and "skip-madspin=on". With
 * "check=on" the parton densities need not be installed. */
SK_API sk_status sk_script_read(const char *path, const char *const *options, sk_script **script,
                                sk_error *error);
SK_API void sk_script_destroy(sk_script *script);

/* One launch, or one point of its scan. The script owns it. */
typedef struct {
  const char *process, *const *options; /* for sk_collision_create */
  uint64_t events, seed;                /* these three are for sk_generate */
  const char *output;
  const char *const *scan; /* the scanned values, such as "MT=172.5"; NULL ends them */
  const char *title;       /* the process without the definitions that change nothing */
} sk_script_run;

/* Returns the run at `index`, or NULL after the last. There is at least one. */
SK_API const sk_script_run *sk_script_get(const sk_script *script, int index);

/* As sk_plan_warning. */
SK_API const char *sk_script_warning(const sk_script *script, int index);

/* Plans a run, and fails where sk_collision_create would. It does so without the sets of densities
 * that are not installed. `warning` is NULL, or gets each of the collision's. */
SK_API sk_status sk_script_check(const sk_script *script, int index,
                                 void (*warning)(const char *text, void *context), void *context,
                                 sk_error *error);

/* Reads a job that has one run, and calls sk_generate for it. The job's events, seed and output
 * override the cards unless they are 0. It drops the warnings, which the functions above give. */
SK_API sk_status sk_run(const char *path, const char *const *options, sk_generate_job *job,
                        sk_error *error);

/* ---- Decay widths */

/* One decay in a sum. It lasts as long as the call that is given it. */
typedef struct {
  const char *process; /* such as "t > b w+" */
  int product_count;
  const int *products; /* PDG codes, after all decays of a chain */
  double width_gev, error_gev;
  double branching_ratio; /* its share of the sum */
} sk_partial_width;

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  uint64_t seed;
  double accuracy; /* the relative error to reach; 0 means 1e-3 */
  double alpha_s;  /* 0 means the parameter aS, run from the Z mass to the parent's */
  /* Each is NULL, or called on the caller's thread. The channels are the decays whose width is not
   * zero, the widest first. Show the warnings to the user. */
  void (*channel)(const sk_partial_width *channel, void *context);
  void (*warning)(const char *text, void *context);
  void *context;

  /* Results. */
  double width_gev, error_gev; /* the error is 0 if all decays have two products */
  double mass_gev;             /* of the parent */
  double alpha_s_used;         /* NaN if the card lacks it */
  int channels;
} sk_width_job;

/* Sums the widths of a decay such as "t > b w+" or "h > z l+ l-, z > j j", at tree level. A lone
 * particle such as "h" gives its total width, as "Auto" in a card does. It takes a plan's options,
 * of which the model, the card and the parameters have an effect, and needs no compiler. One seed
 * gives the same result for any number of threads. */
SK_API sk_status sk_width(const char *process, const char *const *options, sk_width_job *job,
                          sk_error *error);

/* ---- Reweighting */

typedef struct {
  char id[32];         /* in the file: "sigmakin_1" */
  double ratio, error; /* of the new cross section to the old; NaN if the old weights add up to 0 */
} sk_new_weight;

/* The same, for a name of any length. It lasts as long as the call that is given it. */
typedef struct {
  const char *id, *description; /* as the file declares them */
  double ratio, error;
} sk_named_weight;

typedef struct {
  size_t size;              /* see "Job sizes" at the top */
  const char *const *cards; /* the paths of the new cards; NULL ends the list */
  const char *from;         /* the old card; NULL for the one in the input's header */
  /* Each is NULL, or called on the caller's thread. The stages are "compiling" and "reweighting",
   * and false ends the job with SK_ERROR_STOPPED. Show the warnings to the user. */
  bool (*progress)(const sk_progress *progress, void *context);
  void (*warning)(const char *text, void *context);
  void *context;

  /* Results. */
  sk_new_weight *weights; /* NULL, or the caller's array with one for each card */
  uint64_t events;
  int subprocesses; /* with different matrix elements */
  /* As the input states it. If it has a placeholder such as -1, what the events' weights give, or
   * NaN if they do not tell. */
  double sigma_pb;
  const char *spacelike_widths; /* "kept", "zero" or "auto" */

  const char *reweight_card; /* NULL, or MadGraph's, in place of `cards` and `weights` */
  /* NULL, or called on the caller's thread for each new weight, once all events are done. */
  void (*weight)(const sk_named_weight *weight, void *context);
} sk_reweight_job;

/* Copies a Les Houches event file, and gives each event one more weight for each card: its own,
 * times the ratio of that card's matrix element to the old card's. The input may be gzipped, and
 * the output is if its name ends in ".gz". A failure leaves any older output as it was. It takes
 * a plan's options except for a card and parameters, and its own, such as "helicities=summed". */
SK_API sk_status sk_reweight(const char *input, const char *output, const char *const *options,
                             sk_reweight_job *job, sk_error *error);

/* ---- Farms */

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  uint64_t seed;
  double accuracy; /* of the cross section; 0 means whatever the events need */
  sk_ranks ranks;  /* only the first touches files */
  /* As for sk_generate, with the further stage "packing". */
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;
  uint64_t events;     /* that all jobs will make together, which sets the effort; 0 means 1e6 */
  const char *output;  /* a tar archive; gzipped if the name ends in .gz */
  const char *program; /* the path of this library's own sigmakin; NULL for the one in $PATH */

  /* Results. */
  double sigma_pb, error_pb;
  char instruction_sets[64]; /* that it has kernels for: "avx512 avx2 sse2" */
} sk_pack_job;

/* Integrates, and writes an archive whose "run.sh EVENTS SEED" generates the collision's events on
 * a machine without sigmakin and without a compiler. The file appears whole or not at all. */
SK_API sk_status sk_pack(sk_collision *collision, sk_pack_job *job, sk_error *error);

typedef struct {
  size_t size; /* see "Job sizes" at the top */
  /* As for sk_generate. The stages are "checking" and "writing". */
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;

  /* Results. */
  uint64_t events;
  double sigma_pb, error_pb;
  const char *event_norm; /* "average", "sum" or "unity" */
} sk_merge_job;

/* Joins event files, whose list NULL ends, and normalises all their weights anew. Refuses files
 * with other settings than the first's, and a seed that comes twice. A failure leaves any older
 * output as it was. */
SK_API sk_status sk_merge(const char *const *inputs, const char *output, sk_merge_job *job,
                          sk_error *error);

#ifdef __cplusplus
}
#endif
#endif
