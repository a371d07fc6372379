# Runs the benchmark at its smallest size, where it still verifies every result.
load ../helpers

@test "its three outputs cover every job and say whether they are simulated" {
  "$build/test-bin/pipeline_bench" --plot plot.svg --json-file results.json --size 1 --repeat 1 \
    --no-claims >table.txt
  for file in table.txt results.json plot.svg; do
    file_has $file '\(a \+ b\) / 2, 1 MiB' pageable '22 exponentials' 'A slow kernel' \
      'A budget of 1 MiB' 'A blur with halos' 'A sum' 'the gap bound' '64 KiB in' \
      'best uniform' '64 chunks on 8 streams'
  done
  file_has results.json '"version": 1'
  file_has plot.svg '</svg>'
  if [[ ${STREAMS_BACKEND:-sim} == sim ]]; then
    file_has table.txt 'simulated ms'
    file_has results.json '"simulated": true'
    file_has plot.svg 'simulated, not measured'
  else
    file_has results.json '"simulated": false'
  fi
}
