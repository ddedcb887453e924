# make                 ./check.exe, build/bin/sigmakin and build/lib/libsigmakin.{a,so}
# make deps            install the Debian or Ubuntu packages that building and testing need
# make install         into PREFIX (default /usr/local), also with DESTDIR and LIBDIR; make uninstall
# make dist            the last commit as sigmakin-VERSION.tar.gz
# make test            the quick tests; CTESTFLAGS='-L rambo' selects a folder of tests/, -R a name,
#                      and -V shows their output. tests/run runs a single test
# make test-long       every test
# make test-sanitize   the quick tests under AddressSanitizer and UndefinedBehaviorSanitizer
# make fuzz            libFuzzer on each parser for ten minutes, or as FUZZFLAGS says; needs clang
#                      and libomp-dev
# make manuals         rewrite the lists of options in the man pages and docs/reference/options.md
# make bench           Google Benchmark, into build/bench.json; BENCHMARK_FILTER=kernel selects
# make scaling         the speed-up from one thread to all, beside that of a plain FMA loop
# make precision       the error of each precision against long double; PRECISIONFLAGS=--help
# make gate            the regression gate: exact counts, then timing against a base commit;
#                      GATEFLAGS=--allow-unchecked passes without a GPU, NVRTC or that commit
#
# BUILD names the build folder. Only the default one gives ./check.exe; all give bin/check.exe.
# The programs use the MPI of MPICC (default mpicc) if there is one; MPI=0 never, MPI=1 or fail.
# HDF5 names the shared library that writes LHEH5; by default pkg-config's, if there is one.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
NM ?= nm
OBJCOPY ?= objcopy
MPICC ?= mpicc
CTESTFLAGS ?=
LEFT_OUT ?= long_
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
FUZZ_CC ?= clang
FUZZFLAGS ?= -max_total_time=600
PACKAGES := gcc make binutils libc6-dev zlib1g-dev libjansson-dev librandom123-dev cmake python3 \
            g++ libbenchmark-dev git pkg-config groff-base gfortran python3-numpy python3-pip \
            python3-venv python3-matplotlib libexpat1-dev libyaml-dev libopenmpi-dev openmpi-bin \
            libisal-dev libarchive-tools libhdf5-dev python3-h5py

VERSION := $(shell sed -n 's/^.define SK_VERSION "\(.*\)"/\1/p' include/sigmakin.h)
# Before 1.0, a minor version may change the interface.
MAJOR_MINOR := $(basename $(VERSION))
SONAME := libsigmakin.so.$(if $(filter 0.%,$(VERSION)),$(MAJOR_MINOR),$(basename $(MAJOR_MINOR)))

ifeq ($(origin HDF5),undefined)
HDF5 := $(shell objdump -p "$$(pkg-config --libs-only-L hdf5 2>/dev/null | \
          sed 's/^-L//; s/ .*//')/libhdf5.so" 2>/dev/null | sed -n 's/ *SONAME *//p')
endif

# Without contraction, RAMBO rounds alike on every CPU and GPU.
ALL_CPPFLAGS := -Iinclude -Isrc -D_GNU_SOURCE -DHDF5_LIBRARY=\"$(HDF5)\" $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -Wall -Wextra -fopenmp -fPIC -fvisibility=hidden -ffp-contract=off \
              -fno-math-errno $(CFLAGS)
LIBRARY_LIBS := -lexpat -lyaml -lisal -lz -ldl -lm
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS)

SOURCE_FILES := $(sort $(shell find src -name '*.c' -o -name '*.h' -o -name '*.inc'))
LIBRARY_FILES := $(filter-out src/cli/%,$(SOURCE_FILES))
CHECK_SOURCES := $(wildcard src/cli/check/*.c)
SIGMAKIN_SOURCES := $(wildcard src/cli/sigmakin/*.c)
CLI_SOURCES := $(wildcard src/cli/common/*.c)
TEST_SOURCES := $(shell find tests -name 'test_*.c')
TEST_SUPPORT := $(wildcard tests/support/*.c)
TEST_SCRIPTS := $(shell find tests -name 'test_*.py' -o -name 'test_*.sh')

# Text that is compiled at run time. src/<folder>/<name>.* becomes `const char embedded_<name>[]`.
PORTABLE_HEADERS := $(patsubst %,src/lanes/%.h,portable layout elementary philox real) \
                    $(patsubst %,src/pdf/%.h,grid interpolate extrapolate spectra) \
                    src/support/legs.h src/rambo/rambo.h src/rambo/xorwow.h src/backend/tally.h \
                    $(patsubst %,src/phasespace/%.h,kinematics channels functions mappings path \
                      four_vector splitting density acceptance scale on_poles flat sampler \
                      lepton_peak damping given surrogate cut_point merging_cuts further_cuts)
EMBEDDED := $(filter %.inc $(PORTABLE_HEADERS),$(LIBRARY_FILES))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
GENERATED := $(EMBEDDED:%=$(BUILD)/gen/%.c) $(BUILD)/gen/build_id.c
LIBRARY_OBJECTS := $(call objects,$(filter %.c,$(LIBRARY_FILES))) $(GENERATED:.c=.o)
LIBRARIES := $(BUILD)/lib/libsigmakin.a $(BUILD)/lib/libsigmakin.so
PROGRAMS := $(BUILD)/bin/check.exe $(BUILD)/bin/sigmakin
BENCH := $(BUILD)/bin/sigmakin-bench
SCALING := $(BUILD)/bin/sigmakin-scaling
PRECISION := $(BUILD)/bin/sigmakin-precision
GUARDED := $(BUILD)/bin/sigmakin-guarded
OPTION_ROWS := $(BUILD)/bin/sigmakin-option-rows
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all library deps test test-long test-sanitize test-programs fuzz bench scaling gate clean FORCE
.PHONY: precision manuals
.DELETE_ON_ERROR:
.SECONDARY:

all: library $(PROGRAMS) $(if $(filter build,$(BUILD)),check.exe)
library: $(LIBRARIES)

deps: SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
deps:
	$(SUDO) apt-get update
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
	  $(PACKAGES) $(EXTRA_PACKAGES)

clean:
	rm -rf $(BUILD) $(if $(filter build,$(BUILD)),check.exe)

# ---- Objects

# Ends a recipe that runs every time, so that its target only looks new when its text is.
replace_if_changed = > $@.new && if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(COMPILE) $(CXX) $(CXXFLAGS) $(LDFLAGS) $(LDLIBS))' \
	  $(replace_if_changed)

$(BUILD)/gen/build_id.c: FORCE
	@mkdir -p $(@D)
	@cat include/sigmakin.h $(LIBRARY_FILES) | cksum | \
	  sed 's/.*/const char library_build_id[] = "&";/' $(replace_if_changed)

$(BUILD)/gen/src/%.c: src/%
	@mkdir -p $(@D)
	@{ echo 'const char embedded_$(basename $(<F))[] = {'; \
	   od -An -v -to1 $< | sed "s/ *\([0-7][0-7]*\)/'\\\\\1',/g"; echo '0};'; } > $@

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c $(BUILD)/flags
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/tests/%.o: private ALL_CPPFLAGS += -Itests/support

-include $(if $(wildcard $(BUILD)/obj),$(shell find $(BUILD)/obj -name '*.d'))

# ---- MPI, which only the programs link

FIND_MPI = $(if $(filter 0,$(MPI)),,$(shell sh packaging/mpi-flags.sh '$(MPICC)' $(CC) $(LDFLAGS)))
# Looked for once, and only if a program is built.
MPI_FLAGS = $(eval MPI_FLAGS := $$(FIND_MPI))$(MPI_FLAGS)
MPI_CPPFLAGS = $(if $(MPI_FLAGS),-DWITH_MPI $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS))))
MPI_LIBS = $(filter-out -I%,$(MPI_FLAGS))

$(BUILD)/mpi-flags: FORCE
	$(if $(and $(filter command,$(origin MPI)),$(filter-out 0 1,$(MPI))),$(error MPI must be 0 or 1))
	$(if $(MPI_FLAGS),,$(if $(filter 1,$(MPI)),$(error MPI=1, but $(CC) cannot link the MPI of $(MPICC))))
	@mkdir -p $(@D)
	@echo '$(MPI_FLAGS)' $(replace_if_changed)

$(BUILD)/obj/src/cli/common/ranks_mpi.o: $(BUILD)/mpi-flags
$(BUILD)/obj/src/cli/common/ranks_mpi.o: private ALL_CPPFLAGS += $(MPI_CPPFLAGS)

# ---- Libraries and programs

list_private_names = awk 'NF == 3 && $$3 !~ /^sk_/ && !seen[$$3]++ { print $$3, "sk_private_" $$3 }'

# An archive ignores visibility, so the internal symbols get a prefix. Its members stay apart, so
# that only programs with event files or parton densities need expat, ISA-L and libyaml.
$(BUILD)/lib/libsigmakin.a: $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^
	$(NM) -g --defined-only $@ | $(list_private_names) > $(BUILD)/renames
	test -s $(BUILD)/renames && $(OBJCOPY) --redefine-syms=$(BUILD)/renames $@

$(BUILD)/lib/libsigmakin.so: $(LIBRARY_OBJECTS) packaging/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,packaging/exports.map $(LIBRARY_OBJECTS) \
	  $(LIBRARY_LIBS) $(LDLIBS) -o $@
	ln -sf $(@F) $(@D)/$(SONAME)

# Beside the public functions, the programs call those of these rooms. They link the archive's own,
# under their private names, so that sk_abandon has one list of unfinished files.
SHARED_ROOMS := support system options
$(BUILD)/plumbing-renames: $(filter $(foreach room,$(SHARED_ROOMS),$(BUILD)/obj/src/$(room)/%),$(LIBRARY_OBJECTS))
	$(NM) -g --defined-only $^ | $(list_private_names) > $@

$(BUILD)/programs/%.o: $(BUILD)/obj/%.o $(BUILD)/plumbing-renames
	@mkdir -p $(@D)
	$(OBJCOPY) --redefine-syms=$(BUILD)/plumbing-renames $< $@

program_objects = $(patsubst %.c,$(BUILD)/programs/%.o,$(1))
$(BUILD)/bin/check.exe: $(call program_objects,$(CHECK_SOURCES))
$(BUILD)/bin/sigmakin: $(call program_objects,$(SIGMAKIN_SOURCES))
$(PROGRAMS): $(call program_objects,$(CLI_SOURCES)) $(BUILD)/lib/libsigmakin.a
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) -ljansson $(MPI_LIBS) $(LIBRARY_LIBS) $(LDLIBS) -o $@

check.exe: $(BUILD)/bin/check.exe
	cp -f $< $@

# ---- Installing

.PHONY: install uninstall dist

# Paths travel in the environment, where spaces and quotes are safe.
$(foreach name,PREFIX LIBDIR DESTDIR BUILD VERSION SONAME LIBRARY_LIBS, \
  $(eval install uninstall: export $(name) := $$($(name))))

install: all
install uninstall:
	@sh packaging/install.sh $@

dist:
	@test -e .git || { echo 'make dist needs a git checkout' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'make dist: uncommitted changes are left out' >&2
	git archive --prefix=sigmakin-$(VERSION)/ -o sigmakin-$(VERSION).tar.gz HEAD

# ---- The manuals' lists of options

$(OPTION_ROWS): $(call objects,tools/options/print_rows.c $(wildcard src/options/*.c) \
                  src/support/c_locale.c src/support/error.c)
	@mkdir -p $(@D)
	$(LINK) $^ -ljansson -lm $(LDLIBS) -o $@

manuals: $(OPTION_ROWS)
	tools/options/manuals.py $(OPTION_ROWS)

# ---- Benchmarks

$(BUILD)/obj/%.o: %.cc $(BUILD)/flags
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) -std=c++17 -Wall -Wextra $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BENCH): $(addprefix $(BUILD)/obj/tools/bench/,benchmarks.o shim.o) $(BUILD)/lib/libsigmakin.a
	@mkdir -p $(@D)
	$(CXX) -fopenmp $(CXXFLAGS) $(LDFLAGS) $^ -lbenchmark $(LIBRARY_LIBS) $(LDLIBS) -o $@

bench: $(BENCH)
	$(BENCH) --benchmark_out=$(BUILD)/bench.json --benchmark_out_format=json

$(SCALING): $(BUILD)/obj/tools/bench/scaling.o
$(PRECISION): $(BUILD)/obj/tools/precision/errors.o
$(GUARDED): $(BUILD)/obj/tools/precision/guarded.o
$(SCALING) $(PRECISION) $(GUARDED): $(BUILD)/lib/libsigmakin.a
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) $(LDLIBS) -o $@

scaling: $(SCALING)
	$(SCALING)

precision: $(PRECISION)
	$(PRECISION) $(PRECISIONFLAGS)

gate: $(PROGRAMS)
	tools/bench/gate.py counts --programs $(BUILD)/bin $(GATEFLAGS)
	tools/bench/gate.py timing --programs $(BUILD)/bin $(GATEFLAGS)

# ---- Tests

# Unlike the installed archive, this one keeps the names of the internal functions.
$(BUILD)/obj/internals.a: $(call objects,$(TEST_SUPPORT)) $(LIBRARY_OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/obj/internals.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) $(LDLIBS) -o $@

# A test's label is its folder. A test counts as skipped if any part of it was: a C test then ends
# with status 77, and Python's unittest with a last line such as "OK (skipped=1)".
$(BUILD)/CTestTestfile.cmake: FORCE
	@mkdir -p $(@D)
	@for file in $(sort $(TEST_SOURCES) $(TEST_SCRIPTS)); do \
	  name=$${file##*/}; name=$${name%.*}; folder=$${file%/*}; \
	  echo "add_test($$name \"$(CURDIR)/tests/run\" \"$(CURDIR)/$$file\")"; \
	  printf '%s ' "set_tests_properties($$name PROPERTIES LABELS $${folder#tests/}" \
	    'SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "\nOK [(]skipped=[0-9]+[)]\n$$"'; \
	  echo 'ENVIRONMENT "SIGMAKIN_BUILD=$(abspath $(BUILD))")'; \
	done > $@

test-programs: library $(PROGRAMS) $(BENCH) $(SCALING) $(PRECISION) $(GUARDED) $(OPTION_ROWS) \
               $(TEST_PROGRAMS) $(BUILD)/CTestTestfile.cmake

test test-long: export CTEST_PARALLEL_LEVEL ?= 2
test: SELECTION = -E '^test_($(LEFT_OUT))'

# CTest names the skipped tests but not their reasons, so these are taken from its log.
test test-long: test-programs
	cd $(BUILD) && ctest --output-on-failure --no-tests=error --no-label-summary \
	  $(SELECTION) $(CTESTFLAGS)
	@awk '$$2 == "Test:" { name = $$3 } sub(/^skipped: |^(.* \.\.\. )?skipped /, "") && \
	  !seen[name, $$0]++ { print name " skipped: " $$0 }' $(BUILD)/Testing/Temporary/LastTest.log \
	  > $(BUILD)/skipped.txt && cat $(BUILD)/skipped.txt

# The CUDA driver maps memory in AddressSanitizer's shadow gap.
test-sanitize:
	ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1:$$ASAN_OPTIONS \
	$(MAKE) test BUILD=$(BUILD)/sanitize \
	  CFLAGS='$(CFLAGS) -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'

# ---- Fuzzing. tests/fuzz/<name>.c has its seeds in <name>/ and its keywords in <name>.dict.

FUZZERS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
FUZZ_CFLAGS := -std=c11 -O1 -g -fopenmp -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
# The rooms of the parsers and of what they call. Some others take minutes under the sanitizers.
FUZZED_ROOMS := support system options model colour process rambo pdf lhe reweight job
FUZZED_SOURCES := $(filter %.c,$(filter $(foreach room,$(FUZZED_ROOMS),src/$(room)/%),$(LIBRARY_FILES)))
fuzz_objects = $(call objects,$(addprefix fuzz/,$(1)))

$(BUILD)/obj/fuzz/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(ALL_CPPFLAGS) -UNDEBUG $(FUZZ_CFLAGS) -MMD -MP -c $< -o $@

# From an archive, each fuzzer takes just the files that it calls.
$(BUILD)/obj/fuzz/library.a: $(call fuzz_objects,$(FUZZED_SOURCES))
	rm -f $@ && $(AR) qcs $@ $^

$(FUZZERS): $(BUILD)/%: $(call fuzz_objects,tests/%.c) $(BUILD)/obj/fuzz/library.a
	@mkdir -p $@-corpus
	$(FUZZ_CC) $(FUZZ_CFLAGS) $^ $(LIBRARY_LIBS) -o $@

fuzz: $(FUZZERS)
	for fuzzer in $^; do \
	  source=tests/fuzz/$${fuzzer##*/}; \
	  $$fuzzer -max_len=8192 -timeout=20 -dict=$$source.dict -artifact_prefix=$$fuzzer- \
	    $(FUZZFLAGS) $$fuzzer-corpus $$source || exit; \
	done
