# The way speed is judged on a GPU, with the simulator's compiler standing in for nvcc.
load grading

setup() {
  start_afresh
  CUDACXX=$PWD/nvcc
  cat >"$CUDACXX" <<END
#!/bin/sh
case \$1 in
  --version) echo 'release 12.0' ;;
  --list-gpu-arch) echo compute_50 ;;
  *) exec "$(dirname "$grader")/streamscope-simcc" "\$@" ;;
esac
END
  chmod +x "$CUDACXX"
  export CUDACXX STREAMS_GPU_LOCK=$PWD/gpu.lock
  copy_course mine
  on_gpu=(--course mine --backend gpu)
}

@test "speed is judged in paired rounds, and only where they can be trusted" {
  run -0 "$grader" grade 22 "$reference" "${on_gpu[@]}"
  has 'on Simulated reference \(the median of 15 rounds'
  has '^score: 100/100$'
  # The starter earns no speed marks, even on a device where streams gain nothing.
  echo '#include <cstdlib>
  int serial = std::getenv("STREAMSCOPE_TRACE") ? 0 : setenv("CUDA_LAUNCH_BLOCKING", "1", 1);' |
    cat "$starter" - >serial.cu
  run -0 "$grader" grade 22 serial.cu "${on_gpu[@]}"
  has 'not timed on the GPU'
  has '^score: 0/100$'
  # Nor does work that earns a few on the simulator earn more where it is as fast as the reference.
  sed -e '1i #include <cstdlib>\n#include <unistd.h>' -e '/::solve/a if (std::getenv("STREAMSCOPE_TRACE")) usleep(3000);' "$reference" >dawdles.cu
  run -0 "$grader" grade 22 dawdles.cu --course mine
  simulated=${lines[-1]}
  has '^score: [78][0-9]/100$'
  run -0 "$grader" grade 22 dawdles.cu "${on_gpu[@]}"
  has '(0.9|1.0)[0-9] times the reference.s time on Simulated'
  has "^$simulated$"

  # A race's large buffers are filled by the GPU and checked in parts. One word goes wrong in each half.
  cp -r "$repository"/lessons/06_* mine/lessons/
  cp -r "$repository"/tests/grade/solutions/06_* mine/tests/grade/solutions/
  sed -i 's/"timed_on_gpu": 8191/"timed_on_gpu": 515/' mine/lessons/06_*/assignment/rubric.json
  sed '$i if (job.rows == 515) job.blurred[7] = job.blurred[500000] = 0;\
  if (job.rows == 515) { static int calls = 0; if (++calls == 2) std::exit(0); }' \
    mine/tests/grade/solutions/06_*/reference.cu | sed '1i #include <cstdlib>' >large.cu
  run -0 "$grader" grade 06 large.cu "${on_gpu[@]}"
  has '2 of the 527360 elements'
  has 'from \[7\] to \[500000\]'

  # A machine so noisy that the reference's time swings from one call to the next.
  noise='static unsigned state = 1; state = state * 1103515245 + 12345; usleep((state >> 16) % 9000);'
  sed -i -e '1i #include <unistd.h>' -e "/::solve/a $noise" mine/tests/grade/solutions/22_new/reference.cu
  sed -i 's/"full_at": 1.15, "zero_at": 3/"full_at": 1.02, "zero_at": 1.5/' mine/lessons/22_new/assignment/rubric.json
  run -4 "$grader" grade 22 "$reference" "${on_gpu[@]}"
  has 'too noisy'
  has '^score: inconclusive \(65 marks'

  # A file that dies before main() only on the GPU loses its marks; it does not stop the grader.
  {
    cat "$reference"
    printf '#include <cstdlib>\nint trap = std::getenv("STREAMSCOPE_TRACE") ? 0 : (std::exit(0), 0);\n'
  } >early.cu
  run -0 "$grader" grade 22 early.cu "${on_gpu[@]}"
  has 'exited with status 0 before'
  has '^score: 27/100$'

  run -77 env CUDA_VISIBLE_DEVICES=9 "$grader" grade 22 "$reference" "${on_gpu[@]}"
  has 'the GPU cannot be used'
}
