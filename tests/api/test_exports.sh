#!/bin/sh
# Both libraries define the public header's functions, and nothing that could clash with a program.
set -eu
lib=$(dirname "$SIGMAKIN_PROGRAM")/../lib
declared=$(sed -n 's/^SK_API .*[ *]\(sk_[a-z_]*\)(.*/\1/p' include/sigmakin.h | sort)

expect_declared() {
  defined=$(nm --defined-only "$@" | awk 'NF == 3 && $3 !~ /^sk_private_/ { print $3 }' | sort)
  if [ -z "$defined" ] || [ "$defined" != "$declared" ]; then
    printf 'nm %s gives\n%s\ninstead of\n%s\n' "$*" "$defined" "$declared" >&2
    exit 1
  fi
}

expect_declared -g "$lib/libsigmakin.a"
expect_declared -D "$lib/libsigmakin.so"

if objdump -p "$lib/libsigmakin.so" "$SIGMAKIN_PROGRAM" | grep 'NEEDED.*c++' >&2; then
  echo 'a C++ runtime is linked' >&2
  exit 1
fi
