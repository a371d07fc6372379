# A class as course systems export it, with every way to go wrong.
load grading

setup() {
  start_afresh
  needs_a_sandbox
}

@test "an interrupted class is finished, and each student gets the right row" {
  mkdir -p class/{'Zoë Ng_17_assignsubmission_file_/src',nothing,'two files',link,__MACOSX}
  cp "$starter" 'class/=HYPERLINK("x")<b>.cu'
  solve_with 'no_such_function();' >class/compile.cu
  solve_with '*(volatile int*)job.districts = 0;' >class/crash.cu
  solve_with 'for (volatile int spin = 1; spin;) {}' >class/loop.cu
  solve_with 'for (;;) puts("<script>score: 100/100</script>");' >class/output.cu
  solve_with 'for (;;) { char* volatile p = (char*)malloc(1 << 24); memset(p, 1, 1 << 24); }' \
    >class/memory.cu
  cp "$repository/lessons/03_per_thread_default/assignment/starter.cu" class/other.cu
  cp "$starter" 'class/two files/starter.cu'
  solve_with '' >'class/two files/a.cu'
  solve_with ';' >'class/two files/b.cu'
  ln -s "$reference" class/link/starter.cu
  touch class/.DS_Store
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$reference"; } >'class/Zoë Ng_17_assignsubmission_file_/src/é 1.cu'
  cp "$reference" class/zz_last.cu

  options=(class --course "$repository" --out grades --cpu-limit 3)
  "$grader" grade-all "${options[@]}" --jobs 1 >interrupted 3>&- &
  until [[ -e grades/reports/compile.cu.json ]]; do
    kill -0 $! || fail "the grader ended early"
    sleep 0.05
  done
  kill $!
  wait $! || true

  run -1 "$grader" gradebook "${options[@]}"
  file_has grades/gradebook.csv '^"zz_last",,not graded'

  run -4 "$grader" grade-all "${options[@]}" --jobs 2
  has 'compile \(graded before\)'
  has 'zz_last$'
  book=grades/gradebook.csv
  (($(wc -l <$book) == 13)) || fail "expected a header and 12 rows"
  file_has $book "^\"'=HYPERLINK\\(\"\"x\"\"\\)<b>\",0,graded"
  file_has $book '^"Zoë Ng",100,graded,5,25,10,25,35,1.000,"Simulated reference".*,"17",'
  file_has $book '^"other",,needs a look,'
  file_has $book '^"compile",0,.*compile.cu:5:.*no_such_function'
  file_has $book '^"crash",5,.*(crashed|host)'
  file_has $book '^"loop",5,.*ran out of time \(3 s of CPU'
  file_has $book '^"output",5,.*printed more than 1024 KiB'
  file_has $book '^"memory",5,.*more than 512 MiB'
  file_has $book '^"nothing",,needs a look,.*No .cu file'
  file_has $book '^"link",,needs a look,.*links are not opened'
  file_has $book '^"two files",,needs a look,.*a.cu, b.cu'
  file_has $book '^"zz_last",100,'
  file_has grades/feedback/other.cu.html 'for assignment 03, not 02'
  file_has grades/feedback/zz_last.cu.html '<svg'
  file_lacks grades/feedback/output.cu.html '<script'
  file_lacks grades/feedback/=HYPERLINK*.html '\)<b>'
  (($(grep -c '<testsuite ' grades/junit.xml) == 12)) || fail "expected 12 suites"

  # Only what has changed is graded again.
  cp "$reference" class/compile.cu
  run -4 "$grader" grade-all "${options[@]}"
  (($(grep -c 'graded before' <<<"$output") == 11)) || fail "expected 11 reports to be kept"
  file_has $book '^"compile",100,'

  run -2 "$grader" grade-all class --course "$repository" --out class/grades
  has 'outside the folder of submissions'
  run -2 "$grader" grade-all class --course "$repository" --out grades --shard 3/3
  run -2 "$grader" grade-all missing --course "$repository"
}

@test "the files of one student never stop the grading of the others" {
  mkdir -p odd/{long,quiet}
  printf '#include "%0300d/a.h"\n#include "task.hpp"\n' 0 >odd/long/a.cu
  touch odd/long/a.h
  # shellcheck disable=SC2016 # for the submission's shell
  {
    printf '#include <cstdlib>\nint quiet = atexit([] { (void)!system("grep -v ^measure simulated.log | (l=$(cat); echo \\"$l\\" >simulated.log)"); });\n'
    cat "$repository/tests/grade/solutions/11_stream_waits/reference.cu"
  } >odd/quiet/a.cu
  run -4 "$grader" grade-all odd --lesson 11 --course "$repository" --out odd_grades
  file_has odd_grades/gradebook.csv '^"long",,needs a look'
  file_has odd_grades/gradebook.csv '^"quiet",5,.*could not be checked.*call_share'
}
