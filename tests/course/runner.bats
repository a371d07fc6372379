# `make run` and `make results` in a repository of four stand-in lessons, with stand-ins for CMake,
# nvidia-smi and the tools. Lesson NN exits with $STATUS_NN.
load ../helpers

stand_in() {
  mkdir -p "$(dirname "$1")"
  printf '#!/usr/bin/env bash\n%s\n' "$(cat)" >"$1"
  chmod +x "$1"
}

setup() {
  start_afresh
  mkdir -p common/course docs/results/gpu path lessons/{01_one,02_two,08_eight,10_ten}
  touch lessons/{01_one,02_two,08_eight,10_ten}/main.cu
  cp "$repository/Makefile" .
  cp "$repository"/common/course/{*.sh,targets.mk} common/course/

  stand_in path/cmake <<'END'
[[ $1 != -S ]] || { echo "Timelines, streamscope and grading are off" && exit; }
shift 5
echo "build $*" >>events
[[ " $* " != *" ${BROKEN:-none} "* ]] || { echo "a compiler's complaint" && exit 1; }
END
  stand_in path/nvidia-smi <<<'[[ $* != *compute-apps* ]] || echo 4711'
  for backend in sim gpu; do
    for lesson in lessons/*; do
      stand_in "build/$backend/bin/${lesson#*/}" <<'END'
name=${0##*/} status=STATUS_${name%%_*}
echo "run $name" >>events
echo "table of $name" "${@:3}"
echo "$2" >"$2"
[[ $2 != */passes/${ODD_PASS:-}/* ]] || exit "$ODD_STATUS"
exit "${!status:-0}"
END
    done
    stand_in "build/$backend/libexec/streams-course" <<'END'
[[ $1 != typical ]] || { echo "$4" && exit; } # The second run.
[[ $1 != agree ]] || { [[ $3 == */${STEADY:-none}.json ]]; exit; }
echo "$1 of ${2##*/}"
[[ $1 != store ]] || mkdir -p "docs/results/gpu/${2##*/}"
exit "${TOOL_STATUS:-0}"
END
    stand_in "build/$backend/bin/streamscope" <<'END'
echo "streamscope $*" | tee -a events
echo "$3" >"$3"
exit "${CALIBRATE_STATUS:-0}"
END
    echo ON >"build/$backend/libexec/course-tools.txt"
    touch "build/$backend/configured"
  done
  stand_in build/gpu/test-bin/random_streams <<<'echo times'
  stand_in build/gpu/test-bin/kernels_held_out <<<'echo held out'
  stand_in build/gpu/test-bin/kernels_tuning <<<'echo tuning'
  PATH=$PWD/path:$PATH
  course=(common/course/course.sh run sim build/sim 2)
}

@test "lessons are chosen by number or by name" {
  run -0 make run BACKEND=sim
  has '^table of 01_one$' '^timelines of 10_ten$' 'passed on the simulator .*: 4 of 4'
  for name in 8 08 08_eight eight lessons/08_eight/; do
    run -0 make run BACKEND=sim LESSON=$name ARGS="--size 5"
    has '^table of 08_eight --size 5$'
    lacks 01_one
  done
  expect 0 '^table of 10_ten$' make run BACKEND=sim LESSON=10
  run -0 make run BACKEND=sim LESSON=2-08
  has '^table of 02_two$' '^table of 08_eight$' ': 2 of 2'
  for name in 0 3 -1 8-2 3-7 "it's" "a b" '*' '%s,)'; do
    expect_one_line 2 "there is no lesson" make run BACKEND=sim LESSON="$name"
  done
}

@test "each run leads on, and further experiments run only on request" {
  mkdir lessons/08_eight/assignment
  touch lessons/08_eight/more.cu
  cp build/sim/bin/08_eight build/sim/bin/08_eight_more
  run -0 make run BACKEND=sim LESSON=8
  has '^Further: +make run LESSON=08 MORE=1$' 'make grade LESSON=08$'
  has '^Next lesson: make run LESSON=10$'
  lacks _more
  run -0 make run BACKEND=sim LESSON=8 MORE=1
  has '^timelines of 08_eight_more$'
  lacks '^Further'
  run -0 make run BACKEND=sim LESSON=10 MORE=1
  lacks '^(Further|Assignment|Next)'
}

@test "it goes on after a lesson that fails, and the most serious outcome is its status" {
  run -3 env STATUS_02=3 STATUS_08=4 CUDA_LAUNCH_BLOCKING=1 "${course[@]}"
  has '^timelines of 02_two$' '^table of 10_ten$' '02_two: a speed claim failed'
  has '08_eight: .* inconclusive' '2 of 4' "- CUDA_LAUNCH_BLOCKING is set to '1'"
  run -4 env STATUS_08=4 "${course[@]}"
  expect 1 '^timelines of 01_one$' env STATUS_01=139 STATUS_02=3 "${course[@]}"
  run -0 env STATUS_02=77 "${course[@]}"
  has '02_two: skipped' '3 of 4'
  run -77 env STATUS_02=77 "${course[@]}" 2
  run -1 env BROKEN=02_two "${course[@]}"
  has "complaint" '^table of 08_eight$'
  lacks 'table of 02'
}

@test "where the tools have yet to be built, the first lesson is drawn without them" {
  stand_in build/sim/libexec/streams-sketch <<'END'
echo "sketch of ${1##*/}"
END
  run -0 "${course[@]}"
  lacks '^sketch'
  chmod -x build/sim/libexec/streams-course
  run -0 "${course[@]}"
  has '^sketch of 01_one'
  lacks '^sketch of 02'
}

@test "lessons do not depend on the tools" {
  expect 0 '^No timeline for: 01_one 02_two' env TOOL_STATUS=1 "${course[@]}"
  run -0 env BROKEN=course_tools "${course[@]}"
  has '^Timelines are off: .*course_tools.log' '4 of 4'
  lacks '^timelines'
  echo OFF >build/sim/libexec/course-tools.txt
  run -0 "${course[@]}"
  has '^Timelines are off: install' '4 of 4'
  lacks '^timelines'
  expect_one_line 77 '^Timelines are off' common/course/course.sh results sim build/sim 2
  # It is said once: by CMake the first time, and by the script from then on.
  rm build/sim/configured
  run -0 make run BACKEND=sim
  has 'grading are off'
  lacks '^Timelines are off'
  run -0 make run BACKEND=sim
  has '^Timelines are off'
  lacks 'grading are off'
  rm build/sim/configured
  expect 0 'grading are off' make BACKEND=sim
}

@test "on a GPU the first lesson comes first, and the rest are built before any of them runs" {
  run -3 env STATUS_10=3 common/course/course.sh run gpu build/gpu 2
  has 'other processes are using the GPU: 1'
  run -0 paste -sd, events
  has '^build 01_one,run 01_one,build course_tools,build 02_two 08_eight 10_ten,'
}

@test "a simulated run is stored only if a page shows it" {
  mkdir docs/results/gpu/{01_one,02_two,08_eight}
  echo '<!-- timeline: more simulated -->' >lessons/02_two/README.md
  printf '<!-- table: %s -->\n' '08 simulated' 01 >docs/page.md
  run -0 make results BACKEND=sim
  has '^Nothing to store' '^store of 02_two$' '^store of 08_eight$' '^store of 10_ten$'
  lacks '^store of 01_one$'
}

@test "the results of a GPU come from five passes" {
  # A handout, which has no tests/, calibrates nothing.
  results=(common/course/course.sh results gpu build/gpu 2)
  run -0 make results BACKEND=gpu
  has '^store of 08_eight$'
  lacks calibrate
  mkdir tests && rm events
  run -0 make results BACKEND=gpu
  has '^store of 08_eight$' '^08_eight passed in 5 of 5'
  has '^streamscope calibrate -o docs/results/gpu/device.profile( --merge [^ ]+){4}$'
  run -0 paste -sd, events
  has '(run 01_one,run 02_two,run 08_eight,run 10_ten,streamscope calibrate[^,]*,){5}'
  file_has build/gpu/course/08_eight.json '/passes/2/08_eight.json$'
  file_has build/gpu/course/08_eight.txt '^table of 08_eight$'
  file_has docs/results/gpu/random_streams.json '^times$'
  file_has docs/results/gpu/kernels_held_out.json '^held out$'
  # A lesson that is measured alone keeps a profile of its own, until all are measured again.
  "${results[@]}" 2
  file_has docs/results/gpu/02_two/device.profile '^build/gpu/course/device.profile$'
  "${results[@]}"
  test ! -e docs/results/gpu/02_two/device.profile
  expect 1 '^Not stored: 02_two$' env TOOL_STATUS=1 "${results[@]}" 2
  expect 1 '^Not stored: calibration$' env CALIBRATE_STATUS=1 "${results[@]}"
  run -0 env STEADY=02_two "${results[@]}"
  has '^02_two passed in 2 of 2' '^10_ten passed in 5 of 5'
  # The typical run gives the claims' outcome, but a wrong result counts in any run.
  expect 0 'passed in 4 of 5' env ODD_PASS=4 ODD_STATUS=3 "${results[@]}" 2
  expect 3 '^store of' env ODD_PASS=2 ODD_STATUS=3 "${results[@]}" 2
  run -1 env ODD_PASS=4 ODD_STATUS=1 "${results[@]}" 2
  lacks '^store of'
}
