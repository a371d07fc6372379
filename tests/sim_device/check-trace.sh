#!/usr/bin/env bash
# Runs a simulated program, then prints the findings of its trace as JSON.
# Usage: check-trace.sh STREAMSCOPE PROGRAM ARGUMENT...
set -euo pipefail

streamscope=$1
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

STREAMSCOPE_TRACE=$folder/trace.json "$@"
"$streamscope" explain --json "$folder"/trace.json*
