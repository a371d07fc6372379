# Takes the real lesson 02 through drawing, storing and publishing, in a scratch repository.
load ../helpers

setup() {
  start_afresh
  tool=$build/libexec/streams-course program=$build/bin/02_default_stream
  lesson=lessons/02_default_stream
  mkdir -p docs lessons
  cp -r "$repository/$lesson" lessons/
  printf '<!-- lessons -->\n<!-- end -->\n' >README.md
  "$program" --no-claims --json-file results.json >output.txt
}

@test "a lesson is drawn, or the reason is given" {
  run -0 "$tool" timelines "$program" results.json trace.json
  has '^  default stream +\|#' '^  warning default-stream, costs '
  lacks 'warm-up'
  run -0 "$tool" timelines "$program" results.json trace.json --findings-only
  has '^  default stream: warning default-stream'
  lacks '\|#'
  expect_one_line 1 'no timeline: the recorded run ended with status 2.*--size' \
    "$tool" timelines "$program" results.json trace.json -- --size 0
  printf '#!/bin/sh\necho "the cause" >&2; echo "streamscope: no trace" >&2; exit 1\n' >failing
  chmod +x failing
  expect_one_line 1 'status 1: the cause$' "$tool" timelines ./failing results.json trace.json
}

@test "its results reach its page, and an edit is noticed" {
  expect_one_line 2 'no stored results; run make results LESSON=02' "$tool" pages .
  "$tool" store "$program" results.json output.txt docs/results
  run -1 grep -rqF "$repository" docs/results
  "${program}_more" --no-claims --json-file more.json >more.txt
  "$tool" store "${program}_more" more.json more.txt docs/results
  expect 1 '^README.md is out of date' "$tool" pages --check .
  expect 0 '^README.md updated' "$tool" pages .
  "$tool" pages --check .
  test -s "$lesson/$(sed -n 's/^!\[Timelines.*(\(.*\))$/\1/p' "$lesson/README.md")"

  sed -i '/<!-- output/,/<!-- end/s/[0-9]\.[0-9]/9.99/' "$lesson/README.md"
  expect_one_line 1 "^$lesson/README.md is out of date" "$tool" pages --check .
}
