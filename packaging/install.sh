#!/bin/sh
# The work of `make install` and `make uninstall`, which pass their variables in the environment.
set -eu
readonly action="$1"
: "${BUILD:?}" "${VERSION:?}" "${SONAME:?}" "${LIBRARY_LIBS:?}"

refuse() {
  printf '%s\n' "make $action: $1" >&2
  exit 1
}

# The absolute form of variable $1, whose value is $2.
folder() {
  case $2 in
  '') refuse "$1 is empty" ;;
  '~'*) refuse "$1 starts with a ~ that the shell did not expand: use \$HOME" ;;
  *[\"\'\\\$\#\;\&\|[:cntrl:]]*)
    refuse "$1 has one of \" ' \\ \$ # ; & |, which pkg-config or CMake would misread"
    ;;
  esac
  realpath --canonicalize-missing --no-symlinks -- "$2"
}

prefix=$(folder PREFIX "${PREFIX-}")
libdir=$(folder LIBDIR "${LIBDIR-}")
readonly prefix libdir root="${DESTDIR-}"
readonly include="$prefix/include" cmake="$libdir/cmake/sigmakin" doc="$prefix/share/doc/sigmakin"

# The OpenMP runtime is named, so that another compiler can link the archive too.
static_libs() {
  openmp=$(objdump -p "$BUILD/lib/libsigmakin.so" | awk '
    $1 == "NEEDED" && $2 ~ /^libgomp/ { gnu = 1 }
    $1 == "NEEDED" && $2 ~ /^libi?omp/ { other = "-l:" $2 }
    $1 ~ /^R(UN)?PATH$/ { folders = "-L" $2 " "; gsub(/:/, " -L", folders) }
    END { print gnu ? "-lgomp" : other ? folders other : "-fopenmp" }')
  echo "$openmp -pthread $LIBRARY_LIBS"
}

for_pkg_config() {
  printf '%s\n' "$1" | sed 's/ /\\\\ /g'
}

fill() {
  sed -e "s|@VERSION@|$VERSION|g" \
    -e "s|@SONAME@|$SONAME|g" \
    -e "s|@STATIC_LIBS@|$(static_libs)|g" \
    -e "s|@PREFIX@|$(for_pkg_config "$prefix")|g" \
    -e "s|@LIBDIR@|$(for_pkg_config "$libdir")|g" \
    -e "s|@LIBDIR_TO_INCLUDE@|$(realpath -ms --relative-to="$libdir" "$include")|g" "$1"
}

# put KIND SOURCE DESTINATION
put() {
  if [ "$action" = uninstall ]; then
    rm -f -- "$root$3"
    return
  fi
  case $1 in
  program) install -D -m 755 -- "$2" "$root$3" ;;
  data) install -D -m 644 -- "$2" "$root$3" ;;
  template)
    install -D -m 644 -- "$2" "$root$3"
    fill "$2" >"$root$3"
    ;;
  link) ln -sf -- "$2" "$root$3" ;;
  esac
}

put program "$BUILD/bin/check.exe" "$prefix/bin/check.exe"
put program "$BUILD/bin/sigmakin" "$prefix/bin/sigmakin"
put data include/sigmakin.h "$include/sigmakin.h"
put data bindings/fortran/sigmakin.f90 "$include/sigmakin.f90"
put data "$BUILD/lib/libsigmakin.a" "$libdir/libsigmakin.a"
put program "$BUILD/lib/libsigmakin.so" "$libdir/libsigmakin.so.$VERSION"
put link "libsigmakin.so.$VERSION" "$libdir/$SONAME"
put link "$SONAME" "$libdir/libsigmakin.so"
put template packaging/sigmakin.pc.in "$libdir/pkgconfig/sigmakin.pc"
for file in sigmakin-config.cmake sigmakin-config-version.cmake; do
  put template "packaging/$file.in" "$cmake/$file"
done
for page in packaging/man/*; do
  put template "$page" "$prefix/share/man/man${page##*.}/${page##*/}"
done
for file in LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs/*.md docs/*/* examples/example.*; do
  [ -e "$file" ] || continue # a pattern that matches nothing
  put data "$file" "$doc/$file"
done

if [ "$action" = uninstall ]; then
  for own in "$cmake" "$doc"; do
    [ ! -d "$root$own" ] || find "$root$own" -depth -type d -empty -delete
  done
fi
echo "sigmakin $VERSION ${action}ed in $root$prefix"
