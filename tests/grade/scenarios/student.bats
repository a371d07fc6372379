# A student's day: grading, hints, progress and slips of the hand.
load grading

own=(--course "$repository" --progress progress)

@test "grading and hints add up to progress" {
  run -0 "$grader" grade 2 "${own[@]}"
  has '^Assignment 02: Election night \(starter.cu\)'
  has 'yours'
  has 'target'
  has 'default-stream'
  has 'simulated'
  [[ ${lines[-1]} == 'score: 0/100' ]] || fail "the score is not the last line"

  # The score does not depend on the student's environment, or on a header beside the file.
  first=$output
  run -0 env STREAMSCOPE_DEVICE=slow-link STREAMSCOPE_SEED=7 CUDA_DEVICE_MAX_CONNECTIONS=1 \
    "$grader" grade 02_default_stream "${own[@]}"
  [[ $output == "$first" ]] || fail "two gradings differ"
  odd="my \$(touch injected) é.cu"
  cp "$reference" "$odd"
  echo '#error not this one' >task.hpp
  run -0 "$grader" grade 02 "$odd" --json "${own[@]}"
  jq -e '.version == 1 and .score == 100 and .ratio < 1.01 and .timed_on == "Simulated reference"' <<<"$output"

  # A failed call is named with the student's own line.
  solve_with 'CUDA_CHECK(cudaSetDevice(99));' >slip.cu
  run -0 "$grader" grade 02 slip.cu "${own[@]}"
  has 'cudaSetDevice \(slip.cu:5\) failed'

  run -0 "$grader" hint 02 "${own[@]}"
  has 'Hint 1 of 3'
  lacks 'Hint 2'
  for _ in 2 3; do run -0 "$grader" hint 02 "${own[@]}"; done
  has 'Hint 3 of 3'
  lacks 'no more hints'
  run -0 "$grader" hint 02 "${own[@]}"
  has 'no more hints'

  run -0 "$grader" progress "${own[@]}"
  has '^02 +Election night +100 +5 +4 +3$'
  has '^Next: lessons/03_'
}

@test "make hands a name over as it was typed" {
  mkdir build && touch build/configured && ln -s "$repository"/{Makefile,common} .
  run -0 make grade BACKEND=sim BUILD=build build=true GRADER=echo LESSON=6 \
    "FILE=it's \$(shell touch injected).cu"
  has "6 it's \\$\\(shell touch"
  [[ ! -e injected ]] || fail "a file's name was run as a command"
}

@test "slips of the hand are refused in one line" {
  refused() { expect_one_line 2 "$1" "$grader" "${@:2}" "${own[@]}"; }
  mkdir progress && touch task.hpp
  refused "lesson '07' has no assignment; the assignments are 02, 03" grade 07
  refused 'name the lesson' hint
  refused 'missing.cu does not exist' grade 02 missing.cu
  refused 'task.hpp is not a .cu file' grade 02 task.hpp
  refused 'cpu-limit must be from' grade 02 --cpu-limit 0
  echo '{"version": 2}' >progress/02_default_stream.json
  refused 'format version 2' progress
}

@test "the inputs that were right are named only if they earn marks" {
  give_up='/::solve/a if (job.districts == 11) return (void)cudaDeviceSynchronize();'
  sed "$give_up" "$reference" >partly.cu
  expect 0 'Right on 4 of 5 inputs, with districts = 1, 3, 3, 6\.' "$grader" grade 02 partly.cu "${own[@]}"
  sed "$give_up" "$starter" >no_progress.cu
  expect 0 'districts = 11' "$grader" grade 02 no_progress.cu "${own[@]}"
  lacks 'Right on'
}
