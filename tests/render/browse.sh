#!/usr/bin/env bash
# Opens the page of `show --html` in headless Chromium, with page_test.js appended to it.
# Usage: browse.sh STREAMSCOPE WRITE_SAMPLE_TRACE
set -u
command -v chromium >/dev/null || { echo "Skipped: chromium is not installed" && exit 77; }
# shellcheck source=tests/course/expect.sh
source "$(dirname "$0")/../course/expect.sh"

"$2" trace.json && "$1" show trace.json --html page.html || exit 1
printf '<script>\n%s\n</script>\n' "$(<"$repository/tests/render/page_test.js")" >>page.html

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --disable-dev-shm-usage "--user-data-dir=$PWD/profile"
  "--window-size=1200,800")
((EUID != 0)) || flags+=(--no-sandbox)
chromium "${flags[@]}" --dump-dom "file://$PWD/page.html" >dom.html 2>chromium.log ||
  { cat chromium.log && exit 1; }
expect --matches='^passed: 12 of 12$' -- sed -n '/<pre id="report">$/,/<\/pre>/p' dom.html
