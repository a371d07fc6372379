#!/usr/bin/env bash
# Packs the build in $1, unpacks it outside the checkout, moves it, and uses it.
build=$1
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

cpack --config "$build/CPackConfig.cmake" -B packed
tar --extract --file packed/cuda-streams-lab-*.tar.gz
mv cuda-streams-lab-* 'moved größe'
prefix="$PWD/moved größe"

for lesson in "$checkout"/lessons/*/main.cu; do
  [[ -x $prefix/bin/$(basename "$(dirname "$lesson")") ]] || fail "$lesson has no program"
done
recorder=lib/streamscope/libstreams_recorder.so
[[ ! -e $build/$recorder || -e $prefix/$recorder ]] || fail "the recorder is missing"
[[ -z $(find "$prefix" -type l) ]] || fail "the archive holds links"
if grep -rIlF -e "$checkout" -e "$build" "$prefix"; then fail "these files name the checkout"; fi
for program in "$prefix"/bin/*; do
  [[ $(readelf --dynamic "$program") != *"$checkout"* ]] || fail "$program loads from the checkout"
done

use_installation "$prefix"
