#!/bin/sh
# Prints the flags with which COMPILER builds a program with the MPI of MPICC, or nothing if it
# cannot, as when cross-compiling. The wrapper itself may run another compiler.
# Usage: mpi-flags.sh MPICC COMPILER [FLAG]...
set -u
shown=$("$1" -show 2>/dev/null) || exit 0
shift

flags=
linker_option=false
for word in $(echo "$shown" | tr -d '"'); do
  if $linker_option; then
    flags="$flags -Wl,$word"
    linker_option=false
    continue
  fi
  case $word in
  -Xlinker) linker_option=true ;;
  -I* | -L* | -l* | -Wl,* | -pthread) flags="$flags $word" ;;
  esac
done

probe=$(mktemp) || exit
trap 'rm -f "$probe"' EXIT
# shellcheck disable=SC2086 # the flags are several words
if printf '#include <mpi.h>\nint main(void) { return MPI_Ibarrier(MPI_COMM_WORLD, 0); }\n' |
  "$@" -x c - $flags -o "$probe" 2>/dev/null; then
  printf '%s\n' "${flags# }"
fi
