# Tests verify.sh itself with no GPU, on a copy whose stages are made up.
load ../helpers

setup() {
  start_afresh
  mkdir -p tests/gpu common/cmake
  cp "$BATS_TEST_DIRNAME/verify.sh" tests/gpu/
  printf '#!/bin/sh\necho no card here\ntest -e "%s/gpu"\n' "$PWD" >common/cmake/find-gpu.sh
  cat >tests/gpu/stages.sh <<'END'
#!/bin/sh
case $1 in
  '') printf '%s\n' 'build 200 x' 'wrong 200 x' 'endless 1 x' 'long 5000 x' ;;
  wrong) echo 'the cause' && test -e mended ;;
  endless) test -e mended || sleep 1000 ;;
esac
END
  chmod +x tests/gpu/stages.sh common/cmake/find-gpu.sh
}

# verify STATUS PATTERN ARGUMENT...: the pattern may span lines.
verify() {
  run "-$1" tests/gpu/verify.sh "${@:3}"
  [[ $output =~ $2 ]]
}

@test "stages are run, judged, resumed and run again" {
  verify 2 "no stage 'nothing'" out nothing
  verify 77 'no card here' out
  touch gpu
  verify 3 'build +passed.*next call: long' 'out put' build long
  verify 1 '^the cause.wrong +FAILED.*endless +OUT OF TIME.*next call: long' 'out put'
  verify 1 '^long +passed' 'out put'
  [[ $(tar --extract --to-stdout --file 'out put/gpu-check.tar.gz' build/gpu-check/wrong.log) == 'the cause' ]]
  touch mended
  verify 1 'wrong +passed' 'out put' wrong
  sed -i 's/endless 1/endless 200/' tests/gpu/stages.sh
  verify 0 'endless +passed' 'out put' endless
}
