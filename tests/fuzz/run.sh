#!/bin/sh
# run.sh NAME [LIBFUZZER_OPTION...]: fuzzes one parser, starting from the samples.
# Needs the release build and the libfuzzer build. Inputs gather in build/libfuzzer/inputs/NAME.
set -eu
cd "$(dirname "$0")/../.."
name=$1
shift
inputs=build/libfuzzer/inputs/$name
samples=tests/formats/samples
mkdir -p "$inputs"

case $name in
  block_state)
    grep -ohE '[a-z_]+\[[a-z0-9_=,]+\]' -r $samples corpus/cases | sort -u | split -l 1 -a 3 - "$inputs/state-"
    ;;
  case) cp $samples/*.json corpus/cases/quirks/*.json "$inputs" ;;
  protocol) sed -n 's/^[<>] //p' docs/protocol.md | split -l 1 - "$inputs/line-" ;;
  snbt) cp $samples/*.snbt "$inputs" ;;
  nbt | schematic)
    for sample in "$samples"/*; do
      for format in schem litematic nbt; do
        seed=$inputs/$(basename "$sample").$format
        build/redstep convert "$sample" "$seed.gz" --to $format 2>/dev/null
        gzip -dkf "$seed.gz"
      done
    done
    # A box so large that its array is read in pieces.
    for format in schem litematic; do
      echo '{"format": 1, "blocks": {"0,0,0": "stone", "2099,0,2099": "stone"}}' |
        build/redstep convert /dev/stdin "$inputs/huge.$format" 2>/dev/null
    done
    ;;
esac
exec "build/libfuzzer/tests/fuzz/${name}_fuzzer" -timeout=10 -print_final_stats=1 \
  -artifact_prefix="build/libfuzzer/$name-" "$@" "$inputs"
