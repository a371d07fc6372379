#!/usr/bin/env bash
# Opens the site in FOLDER in headless Chromium: search works, figures load, and no page is wider
# than a phone.
set -euo pipefail

for tool in chromium chromedriver curl jq; do
  command -v $tool >/dev/null || { echo "Skipped: $tool is not installed" && exit 77; }
done
[[ -f $1/index.html ]] || { echo "Skipped: the site was not built" && exit 77; }
cd "$1"

scratch=$(mktemp -d)
chromedriver --port=0 >"$scratch/log" 2>&1 &
driver_pid=$!
driver=''
finish() {
  [[ $driver != */session/* ]] || curl -s --noproxy '*' -X DELETE "$driver" >/dev/null || true
  kill $driver_pid
  rm -rf "$scratch" || true
}
trap finish EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Sends a WebDriver command and prints its value.
send() {
  local reply
  reply=$(curl -sS --noproxy '*' --fail-with-body --data "$2" "$driver/$1") || fail "$1: $reply"
  jq -r .value <<<"$reply"
}
evaluate() { send execute/sync "$(jq -n --arg script "$1" '{$script, args: []}')"; }
open() { send url "$(jq -n --arg path "$PWD/$1" '{url: ("file://" + ($path / "/" | map(@uri) | join("/")))}')" >/dev/null; }
set_width() {
  send goog/cdp/execute "{\"cmd\": \"Emulation.setDeviceMetricsOverride\", \"params\":
    {\"width\": $1, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}}" >/dev/null
}

# Waits until a script returns true.
eventually() {
  for _ in {1..100}; do
    [[ $(evaluate "$1") != true ]] || return 0
    sleep 0.2
  done
  return 1
}

start_browser() {
  local port='' flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --disable-dev-shm-usage
    "--user-data-dir=$scratch/profile")
  ((EUID != 0)) || flags+=(--no-sandbox)
  until [[ $port ]]; do
    kill -0 $driver_pid || fail "chromedriver did not start: $(<"$scratch/log")"
    sleep 0.1
    port=$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' "$scratch/log")
  done
  driver=http://127.0.0.1:$port
  driver+=/session/$(send session "$(printf '%s\n' "${flags[@]}" |
    jq -Rn --arg binary "$(command -v chromium)" \
      '{capabilities: {alwaysMatch: {"goog:chromeOptions": {$binary, args: [inputs]}}}}')" |
    jq -r .sessionId)
}

start_browser

set_width 1280
open index.html
eventually 'return !!document.querySelector("doxygen-awesome-dark-mode-toggle")' ||
  fail "there is no dark mode switch"
field=$(send element '{"using": "css selector", "value": "#site-search input"}' | jq -r '.[]')
send "element/$field/value" '{"text": "pinned\n"}' >/dev/null
eventually 'const best = [...document.querySelectorAll("#search-results a")].slice(0, 3);
            return best.some(link => link.href.includes("lessons-04"))' ||
  fail 'a search for "pinned" does not lead to lesson 04'

set_width 375
for page in index.html guide-*.html lessons-*.html; do
  open "$page"
  problem=$(evaluate 'const figures = [...document.querySelectorAll("img.figure")];
    const broken = figures.find(image => !image.naturalWidth);
    if (broken) return "does not load " + broken.getAttribute("src");
    const is_chapter = /^lessons-(?!.*assignment)/.test(location.pathname.split("/").pop());
    if (is_chapter && !figures.length) return "has no timeline";
    const wide = [document.documentElement, document.getElementById("doc-content")]
        .find(box => box.scrollWidth > box.clientWidth + 1);
    return wide ? "is " + wide.scrollWidth + " pixels wide on a phone" : ""')
  [[ -z $problem ]] || problems+=("$page $problem")
done
[[ ! -v problems ]] || fail "$(printf '\n  %s' "${problems[@]}")"
echo "Search, dark mode, figures and phone width are in order"
