/* The rows of the table of options. table.h explains their fields, and includes this file to make
 * the identifiers; table.c includes it to make the array. Run `make manuals` after a change.
 *
 * OPTION(ID, "name", fields...) declares an option, which code then calls OPTION_ID. VARIANT gives
 * an option of a row above it another meaning or default, in the scopes that the variant names. It
 * is a whole row, and inherits nothing.
 *
 * --help and the manuals keep the order of the rows. So do the programs when they hand flags to the
 * library, so a row that overrides a value of the card must follow that of `card`. */

/* ---- The process and its kernel */

OPTION(
    PROCESS, "process", .scopes = IN_PLANNING & ~IN_LIBRARY & ~IN_RUN, .topic = TOPIC_KERNEL,
    .argument = "P", .required = "a process, as in --process 'g g > t t~'", .changes_values = true,
    .values = "a quoted string", .help = "such as 'g g > t t~, t > b w+' or 'u u~ > t t~ QED=2'",
    .manual = "The process, in [MadGraph's syntax](processes.md), with one or two incoming "
              "particles and [up to 12 legs](processes.md#limits). It may have coupling orders "
              "(`QED=2`), excluded "
              "particles (`/ z`) and decay chains. Quote it, or the shell takes `>` for a "
              "redirection. [Definitions of labels](processes.md#defining-labels) may come first. "
              "`xsec` and `generate` sum [several processes](processes.md#several-processes), "
              "from a repeated flag or from one string.")
OPTION(MODEL, "model", .scopes = IN_PLANNING | IN_CARD | IN_WIDTH, .topic = TOPIC_KERNEL,
       .argument = "MODEL", .otherwise = "the built-in sm", .changes_values = true,
       .record = RECORD_IN_USE, .values = "a name or a folder, and after a dash a restriction",
       .help = "sm, loop_sm, heft, or a UFO folder by its path or its name in "
               "$SIGMAKIN_MODEL_PATH; -RESTRICTION may follow, as in sm-ckm",
       .manual = "A [built-in or a UFO model](../guide/models.md). A name that is not built in and "
                 "has no slash is looked up in the folders of `SIGMAKIN_MODEL_PATH`.")
OPTION(COMPLEX_MASS_SCHEME, "complex-mass-scheme", .scopes = IN_PLANNING | IN_VALUES | IN_CARD,
       .topic = TOPIC_KERNEL, .type = TAKES_ON_OFF, .changes_values = true,
       .help = "put complex masses in numerators and couplings too",
       .manual = "Uses [the complex-mass scheme](../guide/models.md#the-complex-mass-scheme), in "
                 "which widths keep gauge invariance.")
OPTION(CARD, "card", .scopes = (IN_PLANNING & ~IN_REWEIGHTING) | IN_VALUES, .topic = TOPIC_KERNEL,
       .argument = "FILE", .otherwise = "the model's own values, which for sm are MadGraph's",
       .changes_values = true, .record = RECORD_NEVER, .values = "a file",
       .help = "an SLHA param card, or an LHE file with one in its header",
       .manual = "An SLHA [param card](cards.md), or an LHE file with one in its header.")
OPTION(SET, "set", .scopes = (IN_PLANNING & ~IN_REWEIGHTING & ~IN_REWEIGHT) | IN_VALUES,
       .topic = TOPIC_KERNEL, .argument = "NAME=VALUE", .repeats = true, .changes_values = true,
       .record = RECORD_NEVER, .values = "an input of the model and a number, as in MT=172.5",
       .help = "give an input of the model a value, after any card",
       .manual = "Gives an input of the model a value, in place of the card's or the default. "
                 "A width may be [`auto`](../guide/decay-widths.md#auto-widths).")
OPTION(IGNORE_BLOCK, "ignore-block", .scopes = IN_PLANNING | IN_VALUES, .topic = TOPIC_KERNEL,
       .argument = "NAME", .repeats = true, .changes_values = true, .record = RECORD_NEVER,
       .values = "names, joined by commas", .help = "leave out a card's block that the model lacks",
       .manual = "Leaves out [blocks of the card that the model "
                 "lacks](cards.md#blocks-that-the-model-lacks), such as Wilson coefficients. A "
                 "card is otherwise refused if such a block could change the result.")
OPTION(BACKEND, "backend", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .type = TAKES_CHOICE,
       .argument = "B", .choices = {"cpu", "cuda", "hip", "ref"}, .preset = "cpu",
       .record = RECORD_IN_USE, .help = "the back end (ref is an interpreter)",
       .manual = "SIMD code on all cores, an NVIDIA GPU, [an AMD GPU](../guide/hip.md), or an "
                 "interpreter in long double that needs no compiler. In the programs, a flag that "
                 "only a GPU takes [changes the default](commands.md#which-back-end-runs) to "
                 "`cuda` or `hip`.")
OPTION(PRECISION, "precision", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .type = TAKES_CHOICE,
       .argument = "X", .choices = {"double", "mixed", "float-currents", "float", "guarded"},
       .preset = "double", .changes_values = true, .record = RECORD_IN_USE,
       .help = "the arithmetic",
       .manual = "[Which numbers are floats](../guide/precision.md). With `mixed`, the colour sum "
                 "is in float. With `float-currents`, so are the currents, but momenta, invariants "
                 "and the final sums are in double. `guarded` is the same, but computes "
                 "again in double each event that floats may have spoilt.")
OPTION(SPACELIKE_WIDTHS, "spacelike-widths", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL,
       .type = TAKES_CHOICE, .argument = "W", .choices = {"kept", "zero", "auto"}, .preset = "kept",
       .changes_values = true, .record = RECORD_IN_USE,
       .help = "the widths of spacelike propagators",
       .manual = "Whether a propagator with spacelike momentum [keeps its particle's "
                 "width](../guide/scales-and-widths.md#widths). `auto` leaves a width only where "
                 "it can resonate.")
OPTION(SCHEDULE, "schedule", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .type = TAKES_CHOICE,
       .argument = "S", .choices = {"auto", "fused", "staged"}, .preset = "auto",
       .record = RECORD_NEVER, .help = "the form of the kernel",
       .manual = "Which of [the two schedules](../internals/method.md#two-schedules) the kernel "
                 "has: `fused` is straight-line code, and `staged` is codelets over a workspace.")
OPTION(ARCH, "arch", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .argument = "A",
       .otherwise = "the GPU's, or the widest that the CPU runs", .record = RECORD_NEVER,
       .values = "an instruction set", .help = "the instruction set, such as sm_90, gfx90a or avx2",
       .manual = "What to compile for: `avx512`, `avx2`, `sse2` or `neon` for `cpu`, `sm_70` to "
                 "`sm_129` for `cuda`, and [`gfx90x` to `gfx13xx`](../guide/hip.md#architectures) "
                 "for `hip`. With it, no GPU is needed until the kernel is loaded.")
OPTION(MAXRREGCOUNT, "maxrregcount", .scopes = IN_PLANNING, .gpus = ON_GPUS, .topic = TOPIC_KERNEL,
       .type = TAKES_WHOLE, .argument = "N", .least = 24, .most = 255, .otherwise = "255",
       .record = RECORD_NEVER, .help = "at most N registers a thread",
       .manual = "[The most registers](../measurements/experiments.md#--maxrregcount) that a "
                 "thread may use.")
OPTION(WAVEFRONT, "wavefront", .scopes = IN_PLANNING, .gpus = ON_HIP, .topic = TOPIC_KERNEL,
       .type = TAKES_CHOICE, .argument = "N", .choices = {"32", "64"},
       .otherwise = "32 where the architecture has both", .record = RECORD_NEVER,
       .help = "the threads of a wavefront", .manual = "The number of threads in a wavefront.")
OPTION(DEVICE, "device", .scopes = IN_PLANNING, .gpus = ON_GPUS, .topic = TOPIC_KERNEL,
       .type = TAKES_WHOLE, .argument = "N", .most = INT_MAX, .otherwise = "the first",
       .record = RECORD_NEVER, .values = "one GPU's number (from 0)",
       .help = "the GPU's number, from 0", .manual = "Which of the visible GPUs to use.")
OPTION(RNG, "rng", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .type = TAKES_CHOICE,
       .argument = "R", .choices = {"philox", "xorwow", "xorwow-full"}, .preset = "philox",
       .record = RECORD_NEVER, .help = "the generator of batches",
       .manual = "[The random number generator](benchmark.md#random-numbers) of `check.exe` and of "
                 "a plan's batches. `philox` has no state, and the others give cuRAND's stream "
                 "with 24 or 48 bytes of state for each event. A collision takes only `philox`. It "
                 "does not change the matrix element's kernel.")
OPTION(TUNINGS, "tunings", .scopes = IN_PLANNING, .topic = TOPIC_KERNEL, .argument = "DIR",
       .otherwise = "$SIGMAKIN_TUNINGS, or else the user's folder", .record = RECORD_NEVER,
       .values = "a folder, or off", .help = "where sigmakin tune keeps its files, or off",
       .manual = "Where [the files of `tune`](../guide/tuning.md#the-files) are kept. The user's "
                 "folder is `sigmakin/tunings` in `$XDG_CONFIG_HOME` or `~/.config`. With `off`, "
                 "no such file is used.")

/* ---- The design switches */

OPTION(LAYOUT, "layout", .scopes = IN_PLANNING, .gpus = ON_GPUS, .topic = TOPIC_DESIGN_SWITCH,
       .argument = "L", .otherwise = "aosoa:N with N the warp's width", .record = RECORD_NEVER,
       .values = "aos, soa, or aosoa:N with N a power of two up to 256",
       .help = "momenta as aos, soa or aosoa:N",
       .manual = "[The order of momenta and random "
                 "numbers](../measurements/experiments.md#--layout) in memory.")
OPTION(WAVEFUNCTIONS, "wavefunctions", .scopes = IN_PLANNING, .gpus = ON_GPUS,
       .topic = TOPIC_DESIGN_SWITCH, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"registers", "shared", "global"}, .otherwise = "the planner's choice",
       .record = RECORD_NEVER, .help = "where the currents are",
       .manual = "[Where the currents are kept](../measurements/experiments.md#--wavefunctions). "
                 "`registers` needs the fused schedule.")
OPTION(MAX_PRIVATE, "max-private", .scopes = IN_PLANNING, .gpus = ON_GPUS,
       .topic = TOPIC_DESIGN_SWITCH, .type = TAKES_WHOLE, .argument = "N", .most = 100000,
       .otherwise = "the planner's choice", .record = RECORD_NEVER,
       .help = "at most N values a thread in registers, if fused",
       .manual = "[The most values](../measurements/experiments.md#--max-private) that a thread of "
                 "a fused kernel keeps in registers. Those that are needed soonest come first.")
OPTION(PARAMETERS, "parameters", .scopes = IN_PLANNING, .gpus = ON_GPUS,
       .topic = TOPIC_DESIGN_SWITCH, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"literal", "constant", "global"}, .otherwise = "constant",
       .record = RECORD_NEVER, .help = "where the couplings are",
       .manual = "[Where the couplings are](../measurements/experiments.md#--parameters). With "
                 "`literal`, a plan's parameters cannot change.")
OPTION(TABLES, "tables", .scopes = IN_PLANNING, .gpus = ON_GPUS, .topic = TOPIC_DESIGN_SWITCH,
       .type = TAKES_CHOICE, .argument = "M", .choices = {"shared", "constant", "global"},
       .otherwise = "chosen by the tables' size", .record = RECORD_NEVER,
       .help = "where the operands are listed, if staged",
       .manual = "Where a staged kernel has [its tables of "
                 "operands](../measurements/experiments.md#--tables).")
OPTION(SPLIT, "split", .scopes = IN_PLANNING, .gpus = ON_GPUS, .topic = TOPIC_DESIGN_SWITCH,
       .type = TAKES_ON_OFF, .record = RECORD_NEVER, .help = "a kernel for each phase, if staged",
       .manual = "Makes [one kernel for each phase](../measurements/experiments.md#--split) of the "
                 "staged schedule, with the currents in global memory.")
OPTION(GRAPH, "graph", .scopes = IN_PLANNING, .gpus = ON_CUDA, .topic = TOPIC_DESIGN_SWITCH,
       .type = TAKES_ON_OFF, .record = RECORD_NEVER, .help = "replay the launches as a graph",
       .manual = "[Replays a batch's launches as a CUDA "
                 "graph](../measurements/experiments.md#--graph).")

/* ---- xsec and generate */

OPTION(EVENTS, "events", .scopes = IN_GENERATE, .type = TAKES_WHOLE, .argument = "N", .least = 1,
       .most = UINT64_MAX, .required = "a number of events, as in --events 10000",
       .help = "how many, such as 10000 or 1e6",
       .manual = "Exactly how many events to write, such as `10000` or `1e6`.")
OPTION(OUTPUT, "output", .letter = 'o', .scopes = IN_GENERATE, .argument = "FILE",
       .required = "a file to write, as in -o events.lhe.gz",
       .values = "a file, or - for standard output",
       .help = "a Les Houches file; the ending .gz gzips it, .h5 makes LHEH5",
       .manual = "The [Les Houches file](../guide/events.md#the-output-file), which is gzipped if "
                 "its name ends in `.gz`, and [LHEH5](file-formats.md#lheh5) if it ends in `.h5`.")
OPTION(PLOT, "plot", .scopes = IN_GENERATE, .argument = "FILE", .values = "an SVG file",
       .help = "an SVG file with distributions of pT, rapidity and mass",
       .manual = "Draws the events' [distributions](../guide/events.md#the-plot) of pT, rapidity "
                 "and mass.")
/* The limit of energies is far beyond any collider, and far within the range of doubles. */
OPTION(SQRTS, "sqrts", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "E",
       .limit = 1e12, .record = RECORD_IN_USE, .values = "a positive number of GeV",
       .help = "the energy of both beams together, in GeV",
       .manual = "The energy of both beams together. Give either this or `beams`.")
OPTION(BEAMS, "beams", .scopes = IN_COLLIDING, .argument = "E1,E2", .record = RECORD_IN_USE,
       .values = "two energies in GeV, as in 6500,6500",
       .help = "or that of each; the first moves along +z",
       .manual = "The energy of each [beam](processes.md#beams). The first moves along +z, and a "
                 "fixed target has its mass as its energy.")
OPTION(
    PDF, "pdf", .scopes = IN_COLLIDING, .argument = "SET", .otherwise = "beams of fixed energy",
    .record = RECORD_IN_USE,
    .values = "an LHAPDF 6 set by name, ID or folder, a lone grid file, isronlyll, iww or none; "
              "or one for each beam, as A,B",
    .help = "parton densities: an LHAPDF set's name, ID or folder, a grid file, isronlyll or iww",
    .manual = "The [parton densities](../guide/pdf.md) of both beams, or of "
              "[each](../guide/beams.md).")
OPTION(BEAM_PARTICLES, "beam-particles", .scopes = IN_COLLIDING, .argument = "A,B",
       .otherwise = "what the process implies",
       .values = "two of p, p~, n, n~, none, the model's particles and PDG codes, as in p,n",
       .help = "the beams' particles, such as p,n or e+,e-",
       .manual = "The [particles](../guide/beams.md) whose partons collide. `none` stands for the "
                 "process's own particle, with a fixed energy.")
OPTION(POLARISATION, "polarisation", .scopes = IN_COLLIDING, .argument = "P1,P2", .preset = "0,0",
       .values = "two numbers from -100 to 100, as in 30,-80",
       .help = "of each beam in per cent; -100 is left-handed",
       .manual = "The [polarisation](../guide/beams.md#polarisation) of each beam in per cent, "
                 "where -100 is left-handed.")
OPTION(SCALE, "scale", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "S",
       .limit = 1e12, .choices = {"max-mt", "sqrts", "ht/2", "ht", "et", "clustered"},
       .any_case = true, .otherwise = "clustered", .record = RECORD_IN_USE,
       .values = "a positive number of GeV", .help = "of the densities, alpha_s and the shower",
       .manual = "The [scale](../guide/scales-and-widths.md#scales) of the densities, alpha_s and "
                 "the shower. `max-mt` is the largest transverse mass of an outgoing particle or "
                 "resonance.")
OPTION(SCALE_FACTOR, "scale-factor", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE,
       .argument = "X", .limit = 1e6, .preset = "1", .help = "multiplies that scale",
       .manual = "Multiplies `scale`, but not the two fixed scales below.")
OPTION(RENORMALISATION_SCALE, "renormalisation-scale", .scopes = IN_COLLIDING,
       .type = TAKES_POSITIVE, .argument = "X", .limit = 1e12, .otherwise = "that of scale",
       .values = "a positive number of GeV", .help = "a fixed scale for alpha_s",
       .manual = "A fixed scale for alpha_s alone.")
OPTION(FACTORISATION_SCALE, "factorisation-scale", .scopes = IN_COLLIDING, .argument = "X",
       .otherwise = "that of scale", .values = "a positive number of GeV, or one for each beam",
       .help = "a fixed scale for the densities and the shower, or X,Y",
       .manual = "A fixed scale for the densities and the shower. In a pair such as `50,0`, the 0 "
                 "leaves that beam to `scale`.")
OPTION(ALPHAS, "alphas", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "X",
       .limit = 10, .otherwise = "the set's, or else the card's", .record = RECORD_IN_USE,
       .help = "a fixed alpha_s",
       .manual = "One [alpha_s](../guide/scales-and-widths.md#alpha_s) for every event. Without "
                 "`scale`, the densities are then taken at MZ.")
OPTION(ALPHAS_MZ, "alphas-mz", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "X",
       .limit = 0.5, .record = RECORD_IN_USE,
       .help = "or one that runs from X at MZ, as a lone grid file needs",
       .manual = "An alpha_s that runs at two loops from this value at MZ, as a lone grid file "
                 "needs. It excludes `alphas`.")
OPTION(ALPHAS_RUNNING, "alphas-running", .scopes = IN_COLLIDING, .type = TAKES_ON_OFF,
       .help = "or the card's runs, if there is no set of densities",
       .manual = "Lets the card's `aS` run at two loops from MZ, as in MadEvent. It has no effect "
                 "with a set of densities, `alphas` or `alphas-mz`.")
OPTION(CUT, "cut", .scopes = IN_COLLIDING, .argument = "NAME=VALUE", .repeats = true,
       .otherwise = "no cuts", .record = RECORD_IN_USE, .values = "NAME=VALUE",
       .help = "such as ptj=20, as in MadGraph's run card",
       .manual = "A [cut](cuts.md) of MadGraph's run card, such as `ptj=20`.")
OPTION(LEAST_FACTORISATION_SCALE, "least-factorisation-scale", .scopes = IN_COLLIDING,
       .type = TAKES_POSITIVE, .argument = "GEV", .limit = 1e12,
       .help = "drop points whose clustered scale is lower",
       .manual =
           "Drops the points whose [clustered scale](../guide/merging.md#the-clustered-scale) "
           "for a density is lower. MadEvent does so at 2 GeV.")
OPTION(BEAM_SCALES, "beam-scales", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"own", "madevent"}, .any_case = true, .preset = "own",
       .help = "which clustered scale each density takes",
       .manual = "With `madevent`, half of the points [exchange the clustered "
                 "scales](../guide/merging.md#where-madevent-differs) of their two densities.")
OPTION(MERGING, "merging", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"none", "mlm"}, .any_case = true, .preset = "none",
       .help = "weigh events for matching to a shower",
       .manual = "[MLM merging](../guide/merging.md#mlm-merging), as with MadGraph's `ickkw=1`.")
OPTION(XQCUT, "xqcut", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "GEV",
       .limit = 1e12, .help = "the least merging scale of a radiated jet",
       .manual =
           "The least scale at which a radiated jet may [merge](../guide/merging.md#mlm-merging).")
OPTION(AUTO_PTJ_MJJ, "auto-ptj-mjj", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "X",
       .choices = {"on", "off"}, .preset = "on", .help = "xqcut sets the cuts ptj and mmjj",
       .manual = "Whether `xqcut` sets the cuts `ptj` and `mmjj` to its own value.")
OPTION(ALPSFACT, "alpsfact", .scopes = IN_COLLIDING, .type = TAKES_POSITIVE, .argument = "X",
       .limit = 1e3, .preset = "1", .help = "with MLM, a factor on each emission's scale",
       .manual = "With MLM, a factor on the scale of alpha_s at each emission.")
OPTION(ASRWGTFLAVOR, "asrwgtflavor", .scopes = IN_COLLIDING, .type = TAKES_WHOLE, .argument = "N",
       .most = 6, .preset = "5", .help = "with MLM, the heaviest quark that is an emission",
       .manual = "With MLM, the heaviest quark whose vertices get alpha_s at their own scale.")
OPTION(PDFWGT, "pdfwgt", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "X",
       .choices = {"on", "off"}, .preset = "on", .help = "with MLM, evolve the densities",
       .manual = "With MLM, whether the densities evolve from each emission to the next.")
OPTION(SDE_STRATEGY, "sde-strategy", .scopes = IN_COLLIDING, .type = TAKES_WHOLE, .argument = "N",
       .least = 1, .most = 2, .otherwise = "MadGraph's for the process",
       .help = "how a point's diagram is drawn",
       .manual = "How [a point's diagram](../guide/merging.md#a-points-diagram) is drawn: 1 by the "
                 "diagrams' squares, and 2 by their denominators.")
OPTION(FLOWS, "flows", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"amplitudes", "madevent"}, .any_case = true, .preset = "amplitudes",
       .help = "how colour flows and resonances are drawn",
       .manual = "With `madevent`, an event's colour flow and resonances follow [its "
                 "diagram](../guide/merging.md#a-points-diagram).")
OPTION(PHASE_SPACE, "phase-space", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "M",
       .choices = {"channels", "rambo"}, .preset = "channels", .record = RECORD_IN_USE,
       .help = "how points are drawn",
       .manual = "[How points are drawn](../internals/integration.md#channels): with mappings that "
                 "follow the propagators, or flat in phase space as a cross-check.")
OPTION(SURROGATE, "surrogate", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "S",
       .choices = {"auto", "off", "matrix-element", "weight"}, .preset = "auto",
       .help = "what a learned guess sifts the trials by",
       .manual =
           "What [a learned guess](../internals/integration.md#the-surrogate) sifts the trials by. "
           "It changes the speed, and no result's mean. `auto` trains one where that pays.")
OPTION(SYSTEMATICS, "systematics", .scopes = IN_GENERATING, .type = TAKES_CHOICE, .argument = "S",
       .choices = {"on", "off"}, .otherwise = "on only with systematics-arguments",
       .help = "weights for other scales and densities",
       .manual = "Gives each event [weights for other scales and parton "
                 "densities](../guide/systematics.md).")
OPTION(SYSTEMATICS_ARGUMENTS, "systematics-arguments", .scopes = IN_GENERATING, .argument = "TEXT",
       .otherwise = "those of MadGraph's run card",
       .values = "arguments of MadGraph's systematics, as in 'mur=0.5,1,2 pdf=errorset'",
       .help = "which ones, as in 'mur=0.5,1,2 pdf=errorset'",
       .manual = "[Which weights](../guide/systematics.md#choosing-the-weights) those are.")
OPTION(EVENT_NORM, "event-norm", .scopes = IN_GENERATING, .type = TAKES_CHOICE, .argument = "N",
       .choices = {"average", "sum", "unity"}, .preset = "average",
       .help = "how the weights give the cross section",
       .manual = "Whether the mean or the sum of the [weights](../guide/events.md#weights) is the "
                 "cross section, or an ordinary event has the weight 1.")
VARIANT(PRECISION, "precision", .scopes = IN_COLLIDING, .type = TAKES_CHOICE, .argument = "X",
        .choices = {"double", "mixed", "float-currents", "float", "guarded", "double-double"},
        .preset = "double", .changes_values = true, .record = RECORD_IN_USE,
        .help = "the arithmetic",
        .manual = "As for a kernel, or [32 digits on the "
                  "CPU](../guide/precision.md#double-double) with `double-double`, which narrow "
                  "peaks get without asking.")
/* This default is no preset, because a checkpoint of version 1 resumes under another. */
VARIANT(SPACELIKE_WIDTHS, "spacelike-widths", .scopes = IN_COLLIDING, .type = TAKES_CHOICE,
        .argument = "W", .choices = {"kept", "zero", "auto"}, .otherwise = "auto",
        .changes_values = true, .record = RECORD_IN_USE,
        .help = "the widths of spacelike propagators",
        .manual = "[Which propagators have a width](../guide/scales-and-widths.md#widths). `auto` "
                  "makes a gauge-invariant choice for each process and particle.")
VARIANT(DEVICE, "device", .scopes = IN_COLLIDING, .gpus = ON_GPUS, .type = TAKES_WHOLE,
        .argument = "N", .most = INT_MAX, .choices = {"all"},
        .otherwise = "one GPU for each rank of a node", .record = RECORD_NEVER,
        .values = "one GPU's number (from 0)", .help = "the GPUs",
        .manual = "One GPU, or all that are visible.")
OPTION(SEED, "seed", .scopes = IN_XSEC | IN_GENERATE, .type = TAKES_WHOLE, .argument = "S",
       .most = UINT64_MAX, .preset = "1", .help = "the random seed, from 0 to 2^64 - 1",
       .manual = "The random seed. Jobs whose events will be merged need different seeds.")
OPTION(ACCURACY, "accuracy", .scopes = IN_XSEC, .type = TAKES_FRACTION, .argument = "X",
       .preset = "1e-3", .help = "the cross section's relative error",
       .manual = "The relative error of the cross section.")
VARIANT(ACCURACY, "accuracy", .scopes = IN_GENERATE, .type = TAKES_FRACTION, .argument = "X",
        .otherwise = "whatever the events give", .help = "the cross section's relative error",
        .manual = "The relative error of the cross section.")
OPTION(JSON, "json", .scopes = IN_XSEC | IN_GENERATE, .type = TAKES_ON_OFF,
       .help = "print one JSON object",
       .manual = "Prints [one JSON object](file-formats.md#the-json-of-xsec-and-generate) in place "
                 "of the summary.")

/* ---- run */

VARIANT(OUTPUT, "output", .letter = 'o', .scopes = IN_RUN, .argument = "FILE",
        .otherwise = "NAME.lhe.gz, after the script's 'output NAME'",
        .values = "a file, or - for standard output",
        .help = "a Les Houches file, gzipped if the name ends in .gz",
        .manual = "The Les Houches file. [Several runs](jobs.md#runs-files-and-seeds) add their "
                  "numbers to its name.")
VARIANT(EVENTS, "events", .scopes = IN_RUN, .type = TAKES_WHOLE, .argument = "N", .least = 1,
        .most = UINT64_MAX, .otherwise = "the card's nevents",
        .help = "how many, such as 10000 or 1e6", .manual = "How many events each run writes.")
VARIANT(SEED, "seed", .scopes = IN_RUN, .type = TAKES_WHOLE, .argument = "S", .most = UINT64_MAX,
        .otherwise = "the card's iseed, or 1 if that is 0",
        .help = "the random seed, from 0 to 2^64 - 1",
        .manual = "The random seed of the first run. Each later one takes the next number.")
OPTION(CHECK, "check", .scopes = IN_RUN, .type = TAKES_ON_OFF,
       .help = "only read and plan the job, which needs no densities",
       .manual = "Only [reads and plans](jobs.md#checking-a-job) the job.")
OPTION(SKIP_MADSPIN, "skip-madspin", .scopes = IN_RUN | IN_PACK, .type = TAKES_ON_OFF,
       .help = "leave the particles undecayed if the job asks for MadSpin",
       .manual = "Runs a job that asks for MadSpin, and leaves the particles undecayed for it.")
VARIANT(JSON, "json", .scopes = IN_RUN, .type = TAKES_ON_OFF,
        .help = "print one JSON object, or for several runs a list",
        .manual = "Prints [JSON](jobs.md#json) in place of the summary.")

/* ---- reweight */

VARIANT(CARD, "card", .scopes = IN_REWEIGHT, .argument = "FILE", .repeats = true,
        .values = "a file", .help = "a param card to reweight to",
        .manual = "A param card to reweight to. It must not change the mass of an external "
                  "particle.")
OPTION(REWEIGHT_CARD, "reweight-card", .scopes = IN_GENERATING | IN_REWEIGHT, .argument = "FILE",
       .record = RECORD_NEVER, .values = "a file",
       .help = "MadGraph's reweight card: a weight for each launch",
       .manual =
           "MadGraph's [reweight card](../guide/reweight.md#reweight-cards), which gives each "
           "event a weight for each of its points.")
OPTION(FROM, "from", .scopes = IN_REWEIGHT, .argument = "FILE",
       .otherwise = "the card in the banner", .values = "a file",
       .help = "the card that made the events", .manual = "The card that made the events.")
VARIANT(OUTPUT, "output", .letter = 'o', .scopes = IN_REWEIGHT, .argument = "FILE",
        .required = "a file to write, as in -o reweighted.lhe.gz",
        .values = "a file, or - for standard output",
        .help = "a Les Houches file, gzipped if the name ends in .gz",
        .manual = "The file to write, which appears whole or not at all. It is gzipped if its name "
                  "ends in `.gz`.")
OPTION(HELICITIES, "helicities", .scopes = IN_REWEIGHTING | IN_REWEIGHT, .type = TAKES_CHOICE,
       .argument = "H", .choices = {"given", "summed"}, .preset = "given",
       .help = "each event's own, or their sum",
       .manual = "Whether to use [each event's own "
                 "helicities](../guide/reweight.md#which-matrix-element), or their sum. With "
                 "`given`, only those that an event lacks are summed.")
VARIANT(PROCESS, "process", .scopes = IN_REWEIGHTING | IN_REWEIGHT, .argument = "P[;P]...",
        .otherwise = "the banner's generate and add process lines",
        .values = "processes, joined by semicolons", .help = "the processes that made the events",
        .manual = "The processes that made the events. `define x = ...` may stand among them.")
VARIANT(SPACELIKE_WIDTHS, "spacelike-widths", .scopes = IN_REWEIGHTING | IN_REWEIGHT,
        .type = TAKES_CHOICE, .argument = "W", .choices = {"kept", "zero", "auto"},
        .otherwise = "as the banner shows, or else kept", .changes_values = true,
        .help = "the widths of spacelike propagators",
        .manual = "[Which propagators have a width](../guide/reweight.md#spacelike-widths).")
VARIANT(JSON, "json", .scopes = IN_REWEIGHT, .type = TAKES_ON_OFF, .help = "print one JSON object",
        .manual = "Prints [one JSON object](../guide/reweight.md#what-is-written) in place of the "
                  "summary.")

/* ---- pack and merge */

OPTION(GRIDS, "grids", .scopes = IN_COLLISION | IN_GENERATE, .argument = "FILE",
       .otherwise = "integrate first", .values = "a file of a pack",
       .help = "start from a pack's integration, as its run.sh does",
       .manual = "Starts from the grids of [a pack](../guide/farms.md), as its `run.sh` does.")
VARIANT(OUTPUT, "output", .letter = 'o', .scopes = IN_PACK, .argument = "FILE",
        .preset = "pack.tar.gz", .values = "a file, or - for standard output",
        .help = "the archive", .manual = "The tar archive, gzipped if its name ends in `.gz`.")
VARIANT(EVENTS, "events", .scopes = IN_PACK, .type = TAKES_WHOLE, .argument = "N", .least = 1,
        .most = UINT64_MAX, .preset = "1e6", .help = "how many all jobs will make together",
        .manual = "About how many events all jobs will make together. It sets the effort of the "
                  "integration, and is no limit.")
VARIANT(SEED, "seed", .scopes = IN_PACK, .type = TAKES_WHOLE, .argument = "S", .most = UINT64_MAX,
        .preset = "1", .help = "the seed of the integration",
        .manual = "The seed of the integration, which a job may have too.")
VARIANT(ACCURACY, "accuracy", .scopes = IN_PACK, .type = TAKES_FRACTION, .argument = "X",
        .otherwise = "whatever the events need", .help = "the cross section's relative error",
        .manual = "The relative error of the cross section.")
VARIANT(
    OUTPUT, "output", .letter = 'o', .scopes = IN_MERGE, .argument = "FILE",
    .required = "a file to write, as in -o all.lhe.gz",
    .values = "a file, or - for standard output",
    .help = "a Les Houches file, gzipped if the name ends in .gz",
    .manual = "The [merged file](../guide/farms.md#merging), gzipped if its name ends in `.gz`.")
VARIANT(JSON, "json", .scopes = IN_PACK | IN_MERGE, .type = TAKES_ON_OFF,
        .help = "print one JSON object",
        .manual = "Prints [one JSON object](../guide/farms.md#json) in place of the summary.")

/* ---- width */

VARIANT(PROCESS, "process", .scopes = IN_WIDTH, .argument = "P",
        .required = "a decay or a particle, as in --process 't > b w+'",
        .values = "a quoted string", .help = "such as 't > b w+', 'z > all all' or 'h'",
        .manual = "A [decay](../guide/decay-widths.md), which may have labels and decay chains, or "
                  "a particle for its total width. Several decays are summed, as in `xsec`.")
VARIANT(ALPHAS, "alphas", .scopes = IN_WIDTH, .type = TAKES_POSITIVE, .argument = "X", .limit = 10,
        .otherwise = "the card's, run from MZ to the parent's mass", .help = "a fixed alpha_s",
        .manual = "The alpha_s of the decay.")
VARIANT(ACCURACY, "accuracy", .scopes = IN_WIDTH, .type = TAKES_FRACTION, .argument = "X",
        .preset = "1e-3", .help = "the relative error, with more than two products",
        .manual = "The relative error of the sum. A width with two products is exact.")
VARIANT(SEED, "seed", .scopes = IN_WIDTH, .type = TAKES_WHOLE, .argument = "S", .most = UINT64_MAX,
        .preset = "0", .help = "the random seed, from 0 to 2^64 - 1",
        .manual = "The random seed. `Auto` widths have the default one.")
VARIANT(BACKEND, "backend", .scopes = IN_WIDTH, .type = TAKES_CHOICE, .argument = "B",
        .choices = {"cpu", "cuda", "hip", "ref"},
        .help = "has no effect, as widths are interpreted",
        .manual = "Has no effect, since widths always come from the interpreter. It lets a script "
                  "give every command the same flags.")
VARIANT(JSON, "json", .scopes = IN_WIDTH, .type = TAKES_ON_OFF, .help = "print one JSON object",
        .manual = "Prints [one JSON object](../guide/decay-widths.md#json) in place of the table.")

/* ---- The other commands of sigmakin */

OPTION(SECONDS, "seconds", .scopes = IN_TUNE, .type = TAKES_POSITIVE, .argument = "S",
       .preset = "60", .help = "the time for the search",
       .manual = "The time for the search. A compiler that is running is not interrupted.")
OPTION(CANDIDATES, "candidates", .scopes = IN_TUNE, .type = TAKES_WHOLE, .argument = "N",
       .least = 1, .most = INT_MAX, .otherwise = "no limit", .values = "a positive whole number",
       .help = "try at most N kernels beside the default",
       .manual = "The most kernels to try beside the default.")
VARIANT(JSON, "json", .scopes = IN_TUNE, .type = TAKES_ON_OFF,
        .help = "print one JSON object, and the progress on standard error",
        .manual = "Prints one JSON object with the summary and all `trials`. The progress then "
                  "goes to standard error.")
OPTION(NAME, "name", .scopes = IN_EXPORT, .argument = "NAME",
       .otherwise = "made from the process, as gg_ttx for g g > t t~",
       .values = "a letter, then letters, digits or underscores",
       .help = "of the files and functions",
       .manual = "[The name](../guide/export.md#names) of the files, and the prefix of every "
                 "symbol.")
VARIANT(JSON, "json", .scopes = IN_EXPLAIN | IN_CARD | IN_MODEL, .type = TAKES_ON_OFF,
        .help = "print one JSON object", .manual = "Prints one JSON object in place of the lines.")
VARIANT(OUTPUT, "output", .letter = 'o', .scopes = IN_UMAMI, .argument = "FILE",
        .required = "a library to write, as in -o gg_ttx.so", .values = "a file",
        .help = "the shared library; NAME.so is described in NAME.json",
        .manual =
            "The [shared library](../guide/umami.md). Its description has the same name, with "
            "`.json` in place of `.so`.")
VARIANT(OUTPUT, "output", .letter = 'o', .scopes = IN_MODEL, .argument = "FILE",
        .values = "a file, or - for standard output",
        .help = "write a param card instead of the lists",
        .manual = "Writes the values as a param card, in place of the lists. Each `Auto` width "
                  "gets its number and its branching ratios.")
OPTION(HELP, "help", .letter = 'h', .scopes = IN_SIGMAKIN, .topic = TOPIC_GENERAL,
       .type = TAKES_ON_OFF, .help = "print this text",
       .manual = "Lists the command's flags. In place of a command, it lists the commands.")

/* ---- check.exe, which takes the command line of madgraph4gpu's program of that name */

OPTION(PERFORMANCE, "performance", .letter = 'p', .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "print the report: times, throughput, mean |M|^2",
       .manual = "Prints [the report](benchmark.md#the-report): times, throughput and the mean "
                 "|M|^2. On a GPU and without a named back end, a comparison with the CPU follows.")
OPTION(VERBOSE, "verbose", .letter = 'v', .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "print the parameters, and each event's momenta and value",
       .manual = "Prints the model's parameters, and each event's momenta and value.")
OPTION(DEBUG, "debug", .letter = 'd', .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "say which back end runs, and why",
       .manual = "Says which back end runs, and why the GPU does not.")
VARIANT(JSON, "json", .letter = 'j', .scopes = IN_CHECK, .type = TAKES_ON_OFF,
        .help = "append to perf/data/JSONDATE-perf-test-runJSONRUN.json",
        .manual = "Appends the report to [the JSON file](benchmark.md#the-json-file), "
                  "`perf/data/JSONDATE-perf-test-runJSONRUN.json`.")
VARIANT(PROCESS, "process", .scopes = IN_CHECK, .argument = "P", .preset = "e+ e- > mu+ mu-",
        .changes_values = true, .values = "a quoted string",
        .help = "such as 'g g > t t~, t > b w+'",
        .manual = "The process, in [MadGraph's syntax](processes.md).")
VARIANT(BACKEND, "backend", .scopes = IN_CHECK, .type = TAKES_CHOICE, .argument = "B",
        .choices = {"cpu", "cuda", "hip", "ref"}, .otherwise = "a GPU if there is one, or else cpu",
        .help = "the back end (ref is an interpreter)",
        .manual = "[Which back end runs](commands.md#which-back-end-runs).")
VARIANT(DEVICE, "device", .scopes = IN_CHECK, .gpus = ON_GPUS, .argument = "N",
        .otherwise = "the first", .values = "a GPU's number from 0, a list such as 0,2, or all",
        .help = "the GPU's number from 0, a list such as 0,2, or all",
        .manual = "[Which GPUs](benchmark.md#several-gpus-and-ranks) to use. Each takes a range of "
                  "the events.")
VARIANT(SQRTS, "sqrts", .scopes = IN_CHECK, .type = TAKES_POSITIVE, .argument = "GEV",
        .otherwise = "1500, or for a decay the particle's mass",
        .values = "a positive number of GeV", .help = "the collision energy",
        .manual = "The collision energy. A decaying particle is at rest.")
VARIANT(SEED, "seed", .scopes = IN_CHECK, .type = TAKES_WHOLE, .argument = "N", .most = UINT64_MAX,
        .preset = "20200805", .help = "the random seed",
        .manual = "The random seed. It is decimal even if it starts with 0.")
OPTION(COMMON, "common", .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "draw madgraph4gpu's random numbers, on the host",
       .manual = "Draws madgraph4gpu's `--common` random numbers, on the host. It excludes "
                 "`--rng`.")
OPTION(CURHST, "curhst", .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "draw the random numbers on the host",
       .manual = "Draws the random numbers on the host.")
OPTION(CURDEV, "curdev", .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "draw the random numbers on the GPU",
       .manual = "Draws the random numbers on the GPU.")
OPTION(HIRHST, "hirhst", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "the same as --curhst",
       .manual = "The same as `--curhst`.")
OPTION(HIRDEV, "hirdev", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "the same as --curdev",
       .manual = "The same as `--curdev`.")
OPTION(RMBHST, "rmbhst", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "run RAMBO on the host",
       .manual = "Runs RAMBO on the host.")
OPTION(RMBDEV, "rmbdev", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "run RAMBO on the GPU",
       .manual = "Runs RAMBO on the GPU.")
OPTION(BRIDGE, "bridge", .scopes = IN_CHECK, .type = TAKES_ON_OFF,
       .help = "start from host momenta, and time the copies with the kernel",
       .manual = "Makes the kernel start from host momenta and return host values. Both copies "
                 "count in the timer (3a).")
VARIANT(HELP, "help", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "print this text",
        .manual = "Lists the flags.")
OPTION(VERSION, "version", .scopes = IN_CHECK, .type = TAKES_ON_OFF, .help = "print the version",
       .manual = "Prints the version.")
