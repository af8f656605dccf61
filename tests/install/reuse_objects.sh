#!/usr/bin/env bash
# Usage, as a CMake compiler launcher: reuse_objects.sh BUILD COMMAND...
# Copies each object of a fetched Hastings from the main build in BUILD, and compiles all else.
# ccache cannot do this, because unity sources hold absolute paths.
set -euo pipefail

build=$1
shift
object=
previous=
for word in "$@"; do
  [[ $previous == -o ]] && object=$word
  previous=$word
done

# A main build with CUDA has not compiled without_cuda.cpp.
[[ $object == _deps/hastings-build/* && $object != */without_cuda.cpp.o ]] || exec "$@"

# Below a target's directory, an object's path depends on the location of the sources.
target=${object#_deps/hastings-build/}
target=${target%%.dir/*}.dir
made=$(find "$build/$target" -name "${object##*/}" -print -quit)
exec cp "${made:?the main build has not made $object}" "$object"
