#!/usr/bin/env bash
# Succeeds if this machine has a usable NVIDIA GPU; otherwise says why not, and fails.

if [[ ${CUDA_VISIBLE_DEVICES-unset} =~ ^(-1)?$ ]]; then
  echo "CUDA_VISIBLE_DEVICES hides every GPU"
elif ! command -v nvidia-smi >/dev/null; then
  echo "no NVIDIA driver is installed (nvidia-smi was not found)"
elif ! nvidia-smi -L 2>/dev/null | grep -q '^GPU '; then
  echo "the NVIDIA driver lists no GPU (nvidia-smi -L)"
else
  exit 0
fi
exit 1
