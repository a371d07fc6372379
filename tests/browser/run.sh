#!/usr/bin/env bash
# Runs a `node --test` file that drives Chromium, or exits 77 and says what is missing.
# Usage: run.sh [NODE_OPTION...] FILE. STREAMS_CHROMIUM names a browser other than the one on PATH,
# or is `none` for a file that needs none.
set -euo pipefail

skip() {
  echo "Skipped: $1; .ci/install installs it"
  exit 77
}

command -v node >/dev/null || skip "Node.js is missing"
[[ ${STREAMS_CHROMIUM:-} == none ]] ||
  STREAMS_CHROMIUM=$(command -v "${STREAMS_CHROMIUM:-chromium}") || skip "Chromium is missing"
[[ -d $(dirname "$0")/../../node_modules ]] || skip "node_modules/ is missing"
export STREAMS_CHROMIUM
exec node --test --test-reporter=spec "$@"
