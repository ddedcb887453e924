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
printf '#include <mpi.h>\nint main(int n, char **w) { return n > 1 && MPI_Ibarrier(MPI_COMM_WORLD, 0); }\n' |
  "$@" -x c - $flags -o "$probe" 2>/dev/null || exit 0

# Some wrappers leave the loader to LD_LIBRARY_PATH, but the programs must also start without it.
if ! env -u LD_LIBRARY_PATH "$probe" 2>/dev/null; then
  for word in $flags; do
    case $word in
    -L*) flags="$flags -Wl,-rpath,${word#-L}" ;;
    esac
  done
fi
printf '%s\n' "${flags# }"
