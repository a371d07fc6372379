#!/usr/bin/env bash
# `make run` and `make results` in a repository of four stand-in lessons, with stand-ins for CMake,
# nvidia-smi and the tools. Lesson NN exits with $STATUS_NN.
set -u
# shellcheck source=tests/course/expect.sh
source "$(dirname "$0")/expect.sh"

mkdir -p common/course docs/results/gpu path lessons/{01_one,02_two,08_eight,10_ten}
touch lessons/{01_one,02_two,08_eight,10_ten}/main.cu
cp "$repository/Makefile" .
cp "$repository"/common/course/{*.sh,targets.mk} common/course/

stand_in() {
  mkdir -p "$(dirname "$1")"
  printf '#!/usr/bin/env bash\n%s\n' "$(cat)" >"$1"
  chmod +x "$1"
}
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
PATH=$PWD/path:$PATH
unset MAKEFLAGS MAKELEVEL MFLAGS LESSON ARGS
run=(common/course/course.sh run sim build/sim 2)

expect --matches='^table of 01_one$' --matches='^timelines of 10_ten$' \
  --matches='passed on the simulator .*: 4 of 4' -- make run BACKEND=sim
for name in 8 08 08_eight eight lessons/08_eight/; do
  expect --matches='^table of 08_eight --size 5$' --lacks=01_one \
    -- make run BACKEND=sim LESSON=$name ARGS="--size 5"
done
expect --matches='^table of 10_ten$' -- make run BACKEND=sim LESSON=10
for name in 0 3 -1 "it's" "a b" '*' '%s,)'; do
  expect_one_line 2 "there is no lesson" make run BACKEND=sim LESSON="$name"
done

# Each run leads on, and further experiments run only on request.
mkdir lessons/08_eight/assignment
touch lessons/08_eight/more.cu
cp build/sim/bin/08_eight build/sim/bin/08_eight_more
expect --matches='^Further: +make run LESSON=08 MORE=1$' --matches='make grade LESSON=08$' \
  --matches='^Next lesson: make run LESSON=10$' --lacks=_more -- make run BACKEND=sim LESSON=8
expect --matches='^timelines of 08_eight_more$' --lacks='^Further' -- make run BACKEND=sim LESSON=8 MORE=1
expect --lacks='^(Further|Assignment|Next)' -- make run BACKEND=sim LESSON=10 MORE=1
rm lessons/08_eight/more.cu

# It goes on after a lesson that fails, and the most serious outcome is its status.
expect --status=3 --matches='^timelines of 02_two$' --matches='^table of 10_ten$' \
  --matches='02_two: a speed claim failed' --matches='08_eight: .* inconclusive' --matches='2 of 4' \
  --matches="- CUDA_LAUNCH_BLOCKING is set to '1'" \
  -- env STATUS_02=3 STATUS_08=4 CUDA_LAUNCH_BLOCKING=1 "${run[@]}"
expect --status=4 -- env STATUS_08=4 "${run[@]}"
expect --status=1 --matches='^timelines of 01_one$' -- env STATUS_01=139 STATUS_02=3 "${run[@]}"
expect --matches='02_two: skipped' --matches='3 of 4' -- env STATUS_02=77 "${run[@]}"
expect --status=77 -- env STATUS_02=77 "${run[@]}" 2
expect --status=1 --matches="complaint" --lacks='table of 02' --matches='^table of 08_eight$' \
  -- env BROKEN=02_two "${run[@]}"

# Where the tools have yet to be built, the first lesson is drawn without them.
stand_in build/sim/libexec/streams-sketch <<'END'
echo "sketch of ${1##*/}"
END
expect --lacks='^sketch' -- "${run[@]}"
chmod -x build/sim/libexec/streams-course
expect --matches='^sketch of 01_one' --lacks='^sketch of 02' -- "${run[@]}"
chmod +x build/sim/libexec/streams-course

# Lessons do not depend on the tools.
expect --matches='^No timeline for: 01_one 02_two' -- env TOOL_STATUS=1 "${run[@]}"
expect --matches='^Timelines are off: .*course_tools.log' --lacks='^timelines' --matches='4 of 4' \
  -- env BROKEN=course_tools "${run[@]}"
echo OFF >build/sim/libexec/course-tools.txt
expect --matches='^Timelines are off: install' --lacks='^timelines' --matches='4 of 4' -- "${run[@]}"
expect_one_line 77 '^Timelines are off' common/course/course.sh results sim build/sim 2
# It is said once: by CMake the first time, and by the script from then on.
rm build/sim/configured
expect --matches='grading are off' --lacks='^Timelines are off' -- make run BACKEND=sim
expect --lacks='grading are off' --matches='^Timelines are off' -- make run BACKEND=sim
rm build/sim/configured
expect --matches='grading are off' -- make BACKEND=sim

# On a GPU the first lesson comes first, and the rest are built before any of them runs.
rm events
expect --status=3 --matches='other processes are using the GPU: 1' \
  -- env STATUS_10=3 common/course/course.sh run gpu build/gpu 2
expect --matches='^build 01_one,run 01_one,build course_tools,build 02_two 08_eight 10_ten,' \
  -- paste -sd, events

# A simulated run is stored only if a page shows it.
echo ON >build/sim/libexec/course-tools.txt
mkdir docs/results/gpu/{01_one,02_two,08_eight}
echo '<!-- timeline: more simulated -->' >lessons/02_two/README.md
printf '<!-- table: %s -->\n' '08 simulated' 01 >docs/page.md
expect --lacks='^store of 01_one$' --matches='^Nothing to store' --matches='^store of 02_two$' \
  --matches='^store of 08_eight$' --matches='^store of 10_ten$' -- make results BACKEND=sim

# A GPU's results come from five passes. A handout, which has no tests/, calibrates nothing.
results=(common/course/course.sh results gpu build/gpu 2)
expect --matches='^store of 08_eight$' --lacks=calibrate -- make results BACKEND=gpu
mkdir tests && rm events
expect --matches='^store of 08_eight$' --matches='^08_eight passed in 5 of 5' \
  --matches='^streamscope calibrate -o docs/results/gpu/device.profile( --merge [^ ]+){4}$' \
  -- make results BACKEND=gpu
expect --matches='(run 01_one,run 02_two,run 08_eight,run 10_ten,streamscope calibrate[^,]*,){5}' \
  -- paste -sd, events
expect --matches='/passes/2/08_eight.json$' -- cat build/gpu/course/08_eight.json
expect --matches='^table of 08_eight$' -- cat build/gpu/course/08_eight.txt
expect --matches='^times$' -- cat docs/results/gpu/random_streams.json
# A lesson that is measured alone keeps a profile of its own, until all are measured again.
expect -- "${results[@]}" 2
expect --matches='^build/gpu/course/device.profile$' -- cat docs/results/gpu/02_two/device.profile
expect -- "${results[@]}"
expect -- test ! -e docs/results/gpu/02_two/device.profile
expect --status=1 --matches='^Not stored: 02_two$' -- env TOOL_STATUS=1 "${results[@]}" 2
expect --status=1 --matches='^Not stored: calibration$' -- env CALIBRATE_STATUS=1 "${results[@]}"
expect --matches='^02_two passed in 2 of 2' --matches='^10_ten passed in 5 of 5' \
  -- env STEADY=02_two "${results[@]}"
# The typical run gives the claims' outcome, but a wrong result counts in any run.
expect --matches='passed in 4 of 5' -- env ODD_PASS=4 ODD_STATUS=3 "${results[@]}" 2
expect --status=3 --matches='^store of' -- env ODD_PASS=2 ODD_STATUS=3 "${results[@]}" 2
expect --status=1 --lacks='^store of' -- env ODD_PASS=4 ODD_STATUS=1 "${results[@]}" 2
