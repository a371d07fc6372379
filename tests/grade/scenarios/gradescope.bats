# The autograder zip, unpacked and run in the layout that Gradescope gives it.
load grading

# results_satisfy FILTER: runs the autograder, and tests its results.json with jq.
results_satisfy() {
  (cd autograder && ./run_autograder)
  jq -e "($1) and .score == ([.tests[].score] | add) and ([.tests[].max_score] | add) == 100" \
    autograder/results/results.json || fail "results.json does not satisfy $1: $(<autograder/results/results.json)"
}

@test "it grades, and keeps a submission from what is not its own" {
  dpkg --status ninja-build nlohmann-json3-dev libcli11-dev libfmt-dev libsimdjson-dev zlib1g-dev \
    libeigen3-dev >/dev/null 2>&1 || skip "setup.sh would install packages on this machine"
  ((EUID == 0)) || skip "Gradescope runs as root"
  chmod 755 "$BATS_RUN_TMPDIR" "$BATS_TEST_TMPDIR"/{..,.} . # Submissions run as nobody.

  run -0 "$grader" gradescope 06 --course "$repository" --out zips
  export AUTOGRADER=$work/autograder
  mkdir -p autograder/{source,submission}
  unzip -q zips/06_copy_compute_overlap.zip -d autograder/source
  ! find autograder -name 'reference.cu' | grep . || fail "the zip has a solution"
  run -0 bash autograder/source/setup.sh
  cp -p autograder/source/run_autograder autograder/

  results_satisfy '.score == 0 and (.tests[0].output | contains("No .cu file"))'
  cp "$repository/tests/grade/cheats/06_copy_compute_overlap/prints_success.cu" autograder/submission/my.cu
  results_satisfy '.score == 5'
  cp "$repository/tests/grade/solutions/06_copy_compute_overlap/reference.cu" autograder/submission/my.cu
  results_satisfy '.score == 100 and (.tests[-1].output | contains("target"))'

  # The submission is not root, and can neither touch the results nor read what is not its own.
  echo '{}' >autograder/submission_metadata.json
  cat >>autograder/submission/my.cu <<END
#include <stdio.h>
#include <unistd.h>
int may(const char* path, int how) { return access(path, how) == 0; }
int shown = printf("uid %d, %d open\\n", getuid(), may("$AUTOGRADER/results", X_OK) + may("$AUTOGRADER/run_autograder", W_OK) +
  may("$AUTOGRADER/submission_metadata.json", R_OK) + may("$AUTOGRADER/source/course/lessons", X_OK) +
  may("$AUTOGRADER/source/course/build/sim/bin/streams-grade", W_OK));
END
  results_satisfy ".score == 100 and (.tests[1].output | contains(\"uid $(id -u nobody), 0 open\"))"
}
