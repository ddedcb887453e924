#!/bin/sh
# Builds FOLDER/libhip_on_nvidia.so with nvcc; see docs/internals/hip-backend.md.
# Usage: build.sh FOLDER [HIP_HEADERS]    HIP_HEADERS is HIP 5.2's folder, by default /usr/include/hip
set -eu
folder=${1:?usage: build.sh FOLDER [HIP_HEADERS]}
headers=${2:-/usr/include/hip}
if [ ! -f "$headers/nvidia_detail/nvidia_hiprtc.h" ]; then
  echo "build.sh: $headers lacks HIP's NVIDIA platform: install libamdhip64-dev" >&2
  exit 1
fi

mkdir -p "$folder/include"
ln -sfn "$(realpath "$headers")" "$folder/include/hip"
object=$folder/library.o
nvcc -x c -O1 -Xcompiler -fPIC -D__HIP_PLATFORM_NVIDIA__ \
  -isystem "$folder/include" -c "$(dirname "$0")/library.inc" -o "$object"
nm "$object" | sed -n 's/.* T exported_\(.*\)/exported_\1 \1/p' >"$folder/names"
# HIP's own functions of these names are local to the object, so they do not clash.
objcopy --redefine-syms="$folder/names" "$object"
nvcc -shared "$object" -lcuda -lnvrtc -o "$folder/libhip_on_nvidia.so"
