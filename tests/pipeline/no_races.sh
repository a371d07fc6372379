#!/usr/bin/env bash
# Runs a program on the simulator with a trace, and has streamscope look for races in it.
# Usage: no_races.sh STREAMSCOPE PROGRAM ARGUMENT...
set -euo pipefail

streamscope=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
STREAMSCOPE_TRACE="$folder/trace.json" "$@"
"$streamscope" check "$folder"/trace.json.* # One part for each process, and there is one.
