# Opens the site that site.bats built in headless Chromium.
load ../helpers

driver='' driver_pid=''
teardown() {
  [[ $driver != */session/* ]] || curl -s --noproxy '*' -X DELETE "$driver" >/dev/null || true
  [[ -z $driver_pid ]] || kill "$driver_pid"
}

# Sends a WebDriver command and prints its value.
send() {
  local reply
  reply=$(curl -sS --noproxy '*' --fail-with-body --data "$2" "$driver/$1") || fail "$1: $reply" || return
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
    "--user-data-dir=$work/profile")
  ((EUID != 0)) || flags+=(--no-sandbox)
  chromedriver --port=0 >"$work/log" 2>&1 3>&- &
  driver_pid=$!
  until [[ $port ]]; do
    kill -0 "$driver_pid" || fail "chromedriver did not start: $(<"$work/log")"
    sleep 0.1
    port=$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' "$work/log")
  done
  driver=http://127.0.0.1:$port
  driver+=/session/$(send session "$(printf '%s\n' "${flags[@]}" |
    jq -Rn --arg binary "$(command -v chromium)" \
      '{capabilities: {alwaysMatch: {"goog:chromeOptions": {$binary, args: [inputs]}}}}')" |
    jq -r .sessionId)
}

@test "search works, figures load, and no page is wider than a phone" {
  needs chromium chromedriver curl jq
  site="$build/tests/site/the site/html"
  [[ -f $site/index.html ]] || skip "the site was not built"
  cd "$site"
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
}
