#!/usr/bin/env bash
# Builds and runs someone else's project outside the checkout.
# usage: consume.sh installed|fetched SOURCE_DIR BUILD_DIR [CMAKE_OPTION...]
set -euo pipefail
way=$1 source=$2 build=$3
shift 3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$source/tests/install/consumer" "$scratch/project"
cd "$scratch"

if [[ $way == installed ]]; then
  cmake --install "$build" --prefix "$scratch/prefix" >/dev/null
  prefix/bin/redstep fuzz --cases 20 --seed 1
  options=(-DCMAKE_PREFIX_PATH="$scratch/prefix")
else
  options=(-DREDSTEP_URL="file://$source" -DREDSTEP_TAG="$(git -C "$source" rev-parse HEAD)")
fi
cmake -S project -B build -G Ninja "${options[@]}" "$@"
cmake --build build --parallel "$(nproc)" --target lamp_engine_test
build/lamp_engine_test | tee results.txt
grep -q 'OK \] LampEngine.EqualsModel' results.txt
grep -q 'OK \] Corpus\.' results.txt
