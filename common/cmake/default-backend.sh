#!/usr/bin/env bash
# Prints "gpu" where nvcc and a working device are found, else "sim".

if command -v "${CUDACXX:-nvcc}" >/dev/null && "$(dirname "$0")/find-gpu.sh" >/dev/null; then
  echo gpu
else
  echo sim
fi
