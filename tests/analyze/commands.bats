# explain, check, compare and show --fixed as a user runs them.
load ../helpers

# Two 1 ms kernels in two streams: trace FILE SECOND_ADDRESS SECOND_START [EXTRA_EVENT]
trace() {
  local i
  {
    echo '{"streamscope":{"version":1,"simulated":true,"profile":"test"},"traceEvents":['
    echo "${4:-}"
    for i in 1 2; do
      echo '{"cat":"stream","args":{"id":'$i',"kind":"non-blocking"}},'
      echo '{"cat":"call","name":"cudaLaunchKernel","ts":'$((i == 1 ? 0 : $3))',"dur":4,"args":{"id":'$((2 * i))',"kind":"launch","stream":'$i'}},'
      echo '{"cat":"operation","name":"fill","ts":'$((i == 1 ? 5 : $3 + 5))',"dur":1000,"args":{"call":'$((2 * i))','
      echo ' "accesses":[{"address":'$((i == 1 ? 0 : $2))',"bytes":8,"mode":"write"}]}},'
    done
    echo '{"cat":"range","name":"whole","ts":0,"dur":2020,"args":{}},'
    echo '{"cat":"range","name":"first","ts":0,"dur":2,"args":{}}]}'
  } >"$1"
}

setup() {
  start_afresh
  trace 'good é.json' 8 4
  trace racy.json 0 4
  trace slow.json 8 1010 '{"cat":"call","name":"cudaDeviceSynchronize","ts":4,"dur":1006,"args":{"id":3,"kind":"device-sync"}},'
  gap='{"cat":"gap","args":{"kind":"dropped-records","detail":"7 records were dropped"}},'
  trace lossy.json 8 4 "$gap"
  trace lossy-racy.json 0 4 "$gap"
  head -c 200 racy.json >cut.json
}

@test "check" {
  expect 0 '^0 errors, 0 warnings' "$streamscope" check 'good é.json'
  expect 1 '^error: race' "$streamscope" check racy.json
  expect 4 '7 records were dropped' "$streamscope" check lossy.json
  expect 1 '^error: race' "$streamscope" check lossy-racy.json
  expect 0 '^warning: host-sync' "$streamscope" check slow.json
  expect 1 '^warning: host-sync' "$streamscope" check slow.json --strict
  expect 2 'cut.json is truncated' "$streamscope" check cut.json
}

@test "check exits with 0 only if races were checked, or were not asked about" {
  for file in 'good é.json' lossy.json; do sed 's/"simulated":true/"simulated":false/' "$file" >"gpu $file"; done
  expect 4 'races were not checked.*streamscope sim' "$streamscope" check 'gpu good é.json'
  expect 0 '^0 errors, 0 warnings' "$streamscope" check 'gpu good é.json' --speed-only
  lacks 'races were not checked'
  expect 1 '^warning: host-sync' "$streamscope" check slow.json --speed-only
  expect 0 '^error: race' "$streamscope" check racy.json --speed-only
  expect 4 '7 records were dropped' "$streamscope" check 'gpu lossy.json' --speed-only
}

@test "explain" {
  expect 0 '^error: race' "$streamscope" explain racy.json
  expect 0 '^\{"version":1,"simulated":true,.*"complete":true,"span_ms":2\.01' "$streamscope" explain slow.json --json
  expect 0 '"id":"host-sync","severity":"warning","cost_ms":1\.00.*"message":.*"fix":.*"lesson":' "$streamscope" explain slow.json --json
  expect 0 '^1 operation in 1 stream' "$streamscope" explain slow.json --range first
  expect 2 'first' "$streamscope" explain slow.json --range second
  expect 2 'missing.json cannot be read' "$streamscope" explain missing.json
}

@test "show --fixed" {
  expect 0 '^with every fix: 1\.0[0-9] ms, predicted' "$streamscope" show slow.json --fixed
  expect 0 '^with every fix: 1\.0[0-9] ms, predicted' "$streamscope" show slow.json --fixed --range whole
  expect 0 'No performance warning' "$streamscope" show 'good é.json' --fixed
  expect 0 'wrote fixed.svg' "$streamscope" show slow.json --fixed --svg fixed.svg
  grep -q 'with every fix' fixed.svg
  expect 2 'not with --html' "$streamscope" show slow.json --fixed --html fixed.html
}

@test "compare" {
  expect 0 '^span .* 2\.00x faster' "$streamscope" compare slow.json 'good é.json'
  expect 0 '^host-sync .* gone' "$streamscope" compare slow.json racy.json
  expect 0 '"id":"race","before":null,"after":\{"severity":"error"' "$streamscope" compare slow.json racy.json --json
  expect 0 '^operations +2 +1$' "$streamscope" compare slow.json slow.json --after-range first
}

@test "every command takes gzip, whatever the file is called" {
  gzip -c racy.json >packed.json
  expect 0 '^error: race' "$streamscope" explain packed.json
  expect 1 '^error: race' "$streamscope" check packed.json
  expect 0 '^ +stream 2 ' "$streamscope" show packed.json
  expect 0 '^host-sync .* gone' "$streamscope" compare <(gzip -c slow.json) packed.json
  head -c 100 packed.json >cut.json.gz
  expect 2 'cut.json.gz is truncated: its gzip data ends early' "$streamscope" check cut.json.gz
}
