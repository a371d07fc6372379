#!/usr/bin/env bash
# Tests verify.sh itself with no GPU, on a copy whose stages are made up.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d -t 'gpu check.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir -p tests/gpu common/cmake
cp "$here/verify.sh" tests/gpu/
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

# expect STATUS PATTERN ARGUMENT...
expect() {
  local status=0 output
  output=$(tests/gpu/verify.sh "${@:3}" 2>&1) || status=$?
  if ((status != $1)) || [[ ! $output =~ $2 ]]; then
    printf 'FAILED: expected status %s and "%s", got %s:\n%s\n' "$1" "$2" $status "$output"
    exit 1
  fi
}

expect 2 "no stage 'nothing'" out nothing
expect 77 'no card here' out
touch gpu
expect 3 'build +passed.*next call: long' 'out put' build long
expect 1 '^the cause.wrong +FAILED.*endless +OUT OF TIME.*next call: long' 'out put'
expect 1 '^long +passed' 'out put'
[[ $(tar --extract --to-stdout --file 'out put/gpu-check.tar.gz' build/gpu-check/wrong.log) == 'the cause' ]]
touch mended
expect 1 'wrong +passed' 'out put' wrong
sed -i 's/endless 1/endless 200/' tests/gpu/stages.sh
expect 0 'endless +passed' 'out put' endless
