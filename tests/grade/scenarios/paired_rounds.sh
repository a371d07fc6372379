#!/usr/bin/env bash
# The way speed is judged on a GPU, with the simulator's compiler standing in for nvcc.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

CUDACXX=$(dirname "$grader")/streamscope-simcc
export CUDACXX
copy_course mine
on_gpu=(--course mine --backend gpu)

expect 0 "$grader" grade 22 "$reference" "${on_gpu[@]}"
has 'on Simulated reference \(the median of 15 rounds'
has '^score: 100/100$'
# The starter earns no speed marks, even on a device where streams gain nothing.
echo '#include <cstdlib>
int serial = std::getenv("STREAMSCOPE_TRACE") ? 0 : setenv("CUDA_LAUNCH_BLOCKING", "1", 1);' |
  cat "$starter" - >serial.cu
expect 0 "$grader" grade 22 serial.cu "${on_gpu[@]}"
has 'whatever this GPU shows'
has '^score: 40/100$'

# A machine so noisy that the reference's time swings from one call to the next.
noise='static unsigned state = 1; state = state * 1103515245 + 12345; usleep((state >> 16) % 9000);'
sed -i -e '1i #include <unistd.h>' -e "/::solve/a $noise" mine/tests/grade/solutions/22_new/reference.cu
sed -i 's/"full_at": 1.15, "zero_at": 3/"full_at": 1.02, "zero_at": 1.5/' mine/lessons/22_new/assignment/rubric.json
expect 4 "$grader" grade 22 "$reference" "${on_gpu[@]}"
has 'too noisy'
has '^score: inconclusive \(65 marks'

# A file that dies before main() only on the GPU loses its marks; it does not stop the grader.
{
  cat "$reference"
  printf '#include <cstdlib>\nint trap = std::getenv("STREAMSCOPE_TRACE") ? 0 : (std::exit(0), 0);\n'
} >early.cu
expect 0 "$grader" grade 22 early.cu "${on_gpu[@]}"
has 'exited with status 0 before'
has '^score: 15/100$'

expect 77 env CUDA_VISIBLE_DEVICES=9 "$grader" grade 22 "$reference" "${on_gpu[@]}"
has 'the GPU cannot be used'
