#!/usr/bin/env bash
# Builds the site in FOLDER, or skips where Doxygen or Graphviz is missing.
set -euo pipefail

if ! command -v doxygen >/dev/null || ! command -v dot >/dev/null; then
  echo "Skipped: doxygen and graphviz are not both installed"
  exit 77
fi
exec "$(dirname "$0")/../../docs/site/build.sh" "$1"
