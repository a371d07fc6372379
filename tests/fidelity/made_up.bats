# Proves that the fidelity check can fail, with made-up results and stand-ins for the programs.
load ../helpers

tool=$build/test-bin/fidelity

# lesson SIMULATED OUTCOME MS...: a lesson's JSON, with one claim and a variant for each time.
lesson() {
  local variants=() time
  for time in "${@:3}"; do
    variants+=("{\"section\":\"\",\"name\":\"v${#variants[@]}\",\"median_ms\":$time}")
  done
  echo "{\"version\":1,\"simulated\":$1,\"device\":{\"name\":\"Made-up card\"},\"size\":64,"
  (IFS=, && echo "\"variants\":[${variants[*]}],\"claims\":[{\"text\":\"faster\",\"outcome\":\"$2\"}]}")
}

# programs SIMULATED COUNT MS SLOW SLOW_MS: random programs, of which the first SLOW take SLOW_MS.
programs() {
  local list=() i
  for ((i = 0; i < $2; ++i)); do list+=("{\"seed\":$((500 + i)),\"ms\":$((i < $4 ? $5 : $3))}"); done
  (IFS=, && echo "{\"version\":1,\"simulated\":$1,\"device\":\"Made-up card\",\"programs\":[${list[*]}]}")
}

# stand_in PATH ARGUMENTS: a program that prints PATH.json if it gets the GPU run's arguments and profile.
stand_in() {
  printf '#!/bin/sh\n[ "$*" = "%s" ] && [ -f "%s" ] && cat "%s"\n' "$2" "\$STREAMSCOPE_DEVICE" "\$0.json" >"$1"
  chmod +x "$1"
}

# Results that are just inside every bound.
reset() {
  mkdir -p gpu/01 build/bin build/test-bin
  printf '%s\n' 'version = 1' 'name = made-up' 'source = measured' 'description = Made-up card, for a test' >gpu/device.profile
  printf '%s\n' before '<!-- fidelity -->' '<!-- end -->' after >page.md
  lesson false holds 100 100 100 >gpu/01/results.json
  lesson true holds 100 104 81 >build/bin/01.json
  programs false 100 100 0 0 >gpu/random_streams.json
  programs true 100 104 5 200 >build/test-bin/random_streams.json
  stand_in build/bin/01 '--json --size 64'
  stand_in build/test-bin/random_streams '500 100'
}

# judged STATUS TEXT [COMMAND]
judged() {
  run "-$1" "$tool" "${3:-update}" gpu build page.md -- 01
  [[ $output == *"$2"* ]]
}

# kernels SIMULATED COUNT MS FIRST_MS: computing kernels, the first of which is in a class of its own.
kernels() {
  local list=("{\"class\":\"odd\",\"name\":\"k0\",\"ms\":$4}") i
  for ((i = 1; i < $2; ++i)); do list+=("{\"class\":\"usual\",\"name\":\"k$i\",\"ms\":$3}"); done
  (IFS=, && echo "{\"version\":1,\"simulated\":$1,\"device\":\"Made-up card\",\"kernels\":[${list[*]}]}")
}

# kernels_judged STATUS TEXT COUNT MS FIRST_MS [COMMAND]: the GPU's times are all 100.
kernels_judged() {
  kernels false "$3" 100 100 >gpu/kernels_some.json
  kernels true "$3" "$4" "$5" >build/test-bin/kernels_some.json
  run "-$1" "$tool" "${6:-update-kernels}" gpu build page.md some
  [[ $output == *"$2"* ]]
}

@test "results inside every bound pass, and fill the page" {
  judged 77 'no GPU results'
  reset
  judged 1 'out of date' check
  judged 0 '| 01 | 1 | 0 | 3 | 4.0% | 19.0% | v2: 100 ms, simulated 81 ms |'
  judged 0 'all lessons' check
  [[ $(sed -n '1p;$p' page.md) == $'before\nafter' ]]
}

@test "each way of being wrong is named" {
  reset && lesson true holds 100 106 106 >build/bin/01.json
  judged 1 'the median variant is off by 6.0%'
  reset && lesson true holds 100 100 79 >build/bin/01.json
  judged 1 "'v2' (100 ms, simulated 79 ms) is off by 21.0%"
  reset && lesson true fails 100 100 100 >build/bin/01.json
  judged 1 'holds on the GPU, fails on the simulator'
  reset && lesson true holds 100 100 >build/bin/01.json
  judged 1 "only the GPU has 'v2'"
  reset && lesson true holds 100 100 null >build/bin/01.json
  judged 1 'cannot read the results'
  reset && programs true 100 106 0 0 >build/test-bin/random_streams.json
  judged 1 'the median random program is off by 6.0%'
  reset && programs true 100 100 6 116 >build/test-bin/random_streams.json
  judged 1 'the 95th percentile of the random programs is off by 16.0%'
  reset && programs false 99 100 0 0 >gpu/random_streams.json && stand_in build/test-bin/random_streams '500 99'
  judged 1 'fewer than 100'
  reset && lesson true holds 100 100 100 >gpu/01/results.json
  judged 1 'but the profile is of'
  reset && sed -i 's/Made-up card/Another card/' gpu/device.profile
  judged 1 'but the profile is of Another card'
  reset && sed 's/Made-up card/Its own card/' gpu/device.profile >gpu/01/device.profile
  judged 1 'but the profile is of Its own card'
  rm gpu/01/device.profile
  reset && sed -i 's/measured/assumed/' gpu/device.profile
  judged 1 'not measured on a GPU'
  reset && rm gpu/01/results.json
  judged 2 'results.json'
}

@test "computing kernels are held to their median and their worst, either way" {
  reset && stand_in build/test-bin/kernels_some ''
  printf '%s\n' '<!-- fidelity: some -->' '<!-- end -->' >>page.md
  kernels_judged 1 'out of date' 20 119 51 check-kernels
  kernels_judged 0 '| odd | 1 | 49.0% | 1.96x | k0: 100 ms, simulated 51 ms |' 20 119 51
  kernels_judged 0 '| all | 20 | 19.0% | 1.96x |' 20 119 51 check-kernels
  kernels_judged 1 'the median kernel is off by 21.0%' 20 79 100
  kernels_judged 1 "'odd: k0' is off by 2.04x" 20 100 49
  kernels_judged 1 "'odd: k0' is off by 2.01x" 20 100 201
  kernels_judged 1 'fewer than 20' 19 100 100
}

@test "only a measured profile is shipped, and a stale one is noticed" {
  reset && printf '%s\n' 'device.count = 1' 'link.upload = 7 GB/s' '#   link.peer' >>gpu/device.profile
  echo 'version = 1' >shipped.profile
  run -1 "$tool" check-shipped gpu shipped.profile
  run -0 "$tool" ship gpu shipped.profile
  run -0 "$tool" check-shipped gpu shipped.profile
  file_has shipped.profile '^name = reference' '^source = measured' '^description = Made-up card.*peer speeds are assumed' \
    '^device.count = 2' '^link.upload = 7 GB/s' '^#   device.count' '^#   link.peer'
  sed -i 's/= 7 GB/= 8 GB/' gpu/device.profile
  run -1 "$tool" check-shipped gpu shipped.profile
  sed -i 's/= measured/= assumed/' gpu/device.profile
  run -1 "$tool" ship gpu shipped.profile
}
