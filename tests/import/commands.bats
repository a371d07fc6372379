# Other profilers' files, as a user hands them to streamscope.
load ../helpers

setup() {
  needs sqlite3
  start_afresh
  export COLUMNS=400
  sqlite3 'a report' <"$BATS_TEST_DIRNAME/nsight.sql"
}

# changed SQL: makes the file `changed`.
changed() {
  cp 'a report' changed
  sqlite3 changed "$1"
}

@test "an export of Nsight Systems is explained, drawn and compared, and stays as it was" {
  cp 'a report' original
  expect 0 '^30 operations in 3 streams \(imported from Nsight Systems\)' "$streamscope" explain 'a report'
  has '^span 29.0 ms, busy 20.0 ms' '^Steady state: 10 steps of 3 operations. A step takes 3.00 ms' \
    'residual, waited for an event' 'download, waited for the default stream' \
    '^warning: host-sync, 10 times, costs .*, 9[0-9][0-9] us in each step' 'cudaMemcpy reads 4 bytes back'
  lacks 'inferred' 'launch-bound' 'torch'
  expect 0 '"imported_from":"Nsight Systems","races_checked":false,"steady_state":\{"steps":10,"operations":3,"step_ms":3\.0' \
    "$streamscope" explain --json 'a report'
  expect 0 '^3 operations' "$streamscope" explain 'a report' --range iteration
  expect 0 '^ *stream 14 ' "$streamscope" show 'a report' --fixed
  has 'The card' '^ *default stream ' '^with every fix'
  expect 0 '^each step +3.00 ms +3.00 ms +the same' "$streamscope" compare 'a report' original
  cmp 'a report' original
  [[ $(ls) == $'a report\noriginal' ]]
}

@test "nothing of the recorded machine reaches a page or a report" {
  for file in 'a report' "$BATS_TEST_DIRNAME/pytorch.json"; do
    "$streamscope" show "$file" --html page.html --svg picture.svg
    "$streamscope" explain --json "$file" >report.json
    file_has page.html relax
    for result in page.html picture.svg report.json; do file_lacks "$result" private-words 'relax</script>'; done
  done
  file_has page.html 'train\.py' 'speed is judged on 2 steps of 3.00 ms'
}

@test "check passes no imported trace unless it is asked only about speed" {
  expect 4 'races were not checked.*streamscope sim FILE.cu' "$streamscope" check 'a report'
  expect 1 '^warning: host-sync' "$streamscope" check 'a report' --strict
  expect 1 '^warning: host-sync' "$streamscope" check 'a report' --speed-only
  expect 0 '^0 errors, 0 warnings' "$streamscope" check 'a report' --speed-only --range iteration
  changed 'DROP TABLE CUPTI_ACTIVITY_KIND_RUNTIME'
  expect 4 'lacks the call or the times of 30 operations' "$streamscope" check changed --speed-only
}

@test "an older export, and one without any one table or column, opens" {
  changed 'ALTER TABLE META_DATA_EXPORT RENAME TO EXPORT_META_DATA;
    ALTER TABLE TARGET_INFO_CUDA_CONTEXT_INFO RENAME COLUMN nullStreamId TO streamId;
    ALTER TABLE TARGET_INFO_CUDA_CONTEXT_INFO RENAME TO TARGET_INFO_CUDA_NULL_STREAM'
  diff <("$streamscope" explain changed) <("$streamscope" explain 'a report')
  for table in $(sqlite3 'a report' .tables); do
    changed "DROP TABLE $table"
    expect 0 '^[123]0 operations' "$streamscope" explain changed
  done
  for table in CUPTI_ACTIVITY_KIND_{KERNEL,MEMCPY,RUNTIME} TARGET_INFO_GPU; do
    for column in $(sqlite3 'a report' "SELECT name FROM pragma_table_info('$table')"); do
      changed "ALTER TABLE $table DROP COLUMN [$column]"
      expect 0 '^[123]0 operations' "$streamscope" explain changed
    done
  done
  changed 'DROP TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT'
  expect 0 'what 10 waits waited for, so that is inferred from timing' "$streamscope" explain changed
  has 'residual, waited for an event'
}

@test "a failed launch is an error, and a loop of queries is a wait" {
  changed 'INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (2500000, 2501000, (77 << 24) + 78, 500, 1, 9)'
  expect 1 'cudaLaunchKernel failed with cudaErrorInvalidConfiguration' "$streamscope" check changed
  changed 'DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY;
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT start, end - 2000, globalTid, 0, 8, 600 FROM CUPTI_ACTIVITY_KIND_RUNTIME WHERE nameId = 4;
    UPDATE CUPTI_ACTIVITY_KIND_RUNTIME SET nameId = 8, start = end - 1000 WHERE nameId = 4'
  expect 0 'cudaStreamQuery waits for kernel residual' "$streamscope" explain changed
}

@test "with managed memory, a sync may be for the host's own accesses" {
  changed "DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY; UPDATE StringIds SET value = 'cudaDeviceSynchronize' WHERE id = 4"
  expect 0 '^warning: host-sync' "$streamscope" explain changed
  sqlite3 changed "INSERT INTO StringIds VALUES (20, 'cudaMallocManaged_v6000');
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (-9000, -8000, (77 << 24) + 78, 500, 20, 0)"
  run -0 "$streamscope" explain changed
  lacks 'host-sync'
}

@test "gzip, a pipe and a report through nsys give the same" {
  "$streamscope" explain 'a report' >expected
  gzip -c 'a report' >packed
  "$streamscope" explain packed | diff - expected
  echo 'NVIDIA Tegra Profiler Report 1.' >-run.nsys-rep
  mkdir tools
  expect_one_line 77 'nsys is not installed here.*nsys export --type sqlite' env PATH=tools "$streamscope" explain ./-run.nsys-rep
  # shellcheck disable=SC2016 # The stand-in expands these.
  printf '#!/bin/sh\n[ "$1 $2 $3 $4" = "export --type sqlite --output" ] && [ -f "$6" ] && cp "a report" "$5"\n' >tools/nsys
  chmod +x tools/nsys
  PATH=$work/tools:$PATH "$streamscope" explain ./-run.nsys-rep | diff - expected
  printf '#!/bin/sh\necho starting; echo "made by a newer version" >&2; exit 1\n' >tools/nsys
  PATH=$work/tools:$PATH expect_one_line 2 'cannot be exported by nsys: made by a newer version' "$streamscope" explain ./-run.nsys-rep
  expect 0 '^1 operation .*PyTorch' "$streamscope" explain \
    <(gzip <<<'[{"ph":"X","cat":"Kernel","ts":1,"dur":1,"args":{"correlation":1}}]')
}

@test "a damaged or foreign file gets one line" {
  head -c 20000 'a report' >cut-short
  expect_one_line 2 'cut-short is damaged or truncated' "$streamscope" explain cut-short
  sqlite3 other 'CREATE TABLE people (name TEXT)'
  expect_one_line 2 'not an export of Nsight Systems' "$streamscope" show other
  sqlite3 other 'CREATE TABLE StringTable (value TEXT)'
  expect_one_line 2 'is from nvprof' "$streamscope" show other
  echo 'version https://git-lfs.github.com/spec/v1' >pointer
  expect_one_line 2 'git lfs pull' "$streamscope" check pointer
  echo 'a,b' >table.csv
  expect_one_line 2 'is not a streamscope trace, nor' "$streamscope" explain table.csv
  changed 'DROP TABLE NVTX_EVENTS; CREATE VIEW NVTX_EVENTS AS
    WITH RECURSIVE forever(start) AS (SELECT 0 UNION ALL SELECT start FROM forever) SELECT * FROM forever'
  expect 0 '^30 operations' "$streamscope" explain changed
}
