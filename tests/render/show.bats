# `streamscope show` from the outside.
load ../helpers

setup() {
  start_afresh
  "$build/test-bin/write_sample_trace" "a trace.json"
  cp "a trace.json" other.json
  export COLUMNS=80
}

@test "it draws in the terminal" {
  run -0 "$streamscope" show "a trace.json"
  has '^a trace.json: 8.21 ms$' '^  stream 1 +\|#+ +>+#+<+$' 'simulated, profile reference'
  lacks $'\e' '^.{81}'
  run -0 "$streamscope" show --range serial --range pipeline "a trace.json"
  has '^serial: 6.10 ms$' '^pipeline: 2.20 ms$'
  run -0 "$streamscope" show "a trace.json" other.json --range serial
  has '^a trace.json, serial:' '^other.json, serial:'
  run -0 "$streamscope" show other.json --range pipeline --engines
  has '^  upload +\| *>' '^  kernels +\| *#'
  lacks 'stream 1'
  expect 0 '3 streams, 3 to a row' "$streamscope" show other.json --rows 1
}

@test "it writes images and pages" {
  run -0 "$streamscope" show other.json --svg new/a.svg --html a.html
  has '^wrote new/a.svg$' '^wrote a.html$'
  file_has new/a.svg '^<svg ' '^</svg>$'
  grep -q '"id":"default-stream"' a.html
  "$streamscope" show other.json --range pipeline --html a.html
  run -1 grep -q '"id":"default-stream"' a.html
  cmp other.json "a trace.json"
}

@test "it refuses in one line, and harms no trace" {
  head -c 900 other.json >cut.json
  expect_one_line 2 "missing.json" "$streamscope" show missing.json
  expect_one_line 2 "cut.json" "$streamscope" show cut.json
  expect_one_line 2 "TRACE" "$streamscope" show
  expect_one_line 2 "'serial', 'pipeline'" "$streamscope" show other.json --range nothing
  expect_one_line 2 "at least 1" "$streamscope" show other.json --rows 0
  expect_one_line 2 "one trace" "$streamscope" show other.json cut.json --html b.html
  expect_one_line 2 "same file" "$streamscope" show other.json --svg b --html b
  expect_one_line 2 "overwrite" "$streamscope" show other.json --svg ./other.json
  expect_one_line 2 "other.json/a.svg" "$streamscope" show other.json --svg other.json/a.svg
  cmp other.json "a trace.json"
}
