#!/usr/bin/env bash
# Prints the share of the lines of model/rules and of engine/ that one campaign reaches, and the
# lines that it misses. Fails if either is under 95%. Options go to `redstep fuzz`. Needs gcovr.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/coverage

PRESET=coverage ./dev build
find $build -name '*.gcda' -delete
(($#)) || set -- --time 1m
$build/redstep fuzz --corpus $build/findings "$@"

# The second build of the engine, which holds the seeded faults, does not count.
report() {
  local folder=$1
  shift
  gcovr --root . --filter "$folder/" --exclude engine/faults/ --fail-under-line 95 "$@"
}
status=0
report model/rules $build/model || status=1
report engine $build/engine/CMakeFiles/redstep_engine{,_base}.dir || status=1
exit $status
