#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image. Everything is compiled here, so
# that a submission costs one small compile and one simulated run.
set -euo pipefail

source_folder=${AUTOGRADER:-/autograder}/source
packages=(g++ make cmake ninja-build nlohmann-json3-dev libcli11-dev libfmt-dev libsimdjson-dev
  zlib1g-dev libeigen3-dev)

if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${packages[@]}"
fi

cd "$source_folder/course"
export STREAMSCOPE_TOOLKIT=$PWD/toolkit # Thrust, where the assignment needs it.
umask 022
chmod -R go-w,a+rX .
# Grading the starter builds the grader, fills its cache and shows that the image works.
make grade BACKEND=sim JOBS=2 "LESSON=$(<"$source_folder/lesson")"
