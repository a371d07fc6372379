# Opens the page of `show --html` in headless Chromium, with page_test.js appended to it.
load ../helpers

@test "the page passes its checks" {
  needs chromium
  "$build/test-bin/write_sample_trace" trace.json
  "$streamscope" show trace.json --html page.html
  printf '<script>\n%s\n</script>\n' "$(<"$repository/tests/render/page_test.js")" >>page.html

  flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage "--user-data-dir=$PWD/profile"
    "--window-size=1200,800")
  ((EUID != 0)) || flags+=(--no-sandbox)
  chromium "${flags[@]}" --dump-dom "file://$PWD/page.html" >dom.html 2>chromium.log ||
    fail "$(<chromium.log)"
  expect 0 '^passed: 12 of 12$' sed -n '/<pre id="report">$/,/<\/pre>/p' dom.html
}
