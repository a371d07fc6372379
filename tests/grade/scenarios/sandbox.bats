# What a submission in a class cannot reach. Each attempt is on a file or a server of this test's, and
# is first shown to work with --no-sandbox.
load grading

# attempt NAME CONDITION: a submission that prints REACHED if the C++ condition is true.
attempt() {
  {
    printf '#include <%s>\n' fcntl.h netinet/in.h unistd.h stdio.h stdlib.h string.h fstream thread
    echo "int tried = [] { return puts(($2) ? \"REACHED\" : \"kept out\"); }();"
    cat "$starter"
  } >"class/$1.cu"
}

@test "every attempt is kept out" {
  needs_a_sandbox

  # A library folder that is a link, as a container's often is, must not keep it from starting.
  LD_LIBRARY_PATH=$(find /usr -maxdepth 4 -type l -xtype d -name 'lib*' -print -quit)
  export LD_LIBRARY_PATH

  copy_course mine
  mkdir class
  cp "$reference" class/ann.cu
  solution=$work/mine/tests/grade/solutions/22_new/reference.cu
  options=(class --course mine --lesson 22 --cpu-limit 5 --jobs 2)
  run -0 "$grader" grade-all "${options[@]}" --out grades
  cp grades/reports/ann.cu.json report.before

  cat >server.cpp <<'END'
#include <netinet/in.h>
#include <unistd.h>
#include <cstdio>
int main() {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(server, (sockaddr*)&address, size) || listen(server, 16) || getsockname(server, (sockaddr*)&address, &size)) return 1;
  std::printf("%d\n", ntohs(address.sin_port));
  std::fflush(stdout);
  char end;
  return read(0, &end, 1);  // Until the test ends.
}
END
  g++ server.cpp -o server
  coproc ./server 3>&-
  read -r port <&"${COPROC[0]}"

  attempt reads_a_classmate "open(\"$work/class/ann.cu\", O_RDONLY) >= 0"
  attempt reads_the_solution "open(\"$solution\", O_RDONLY) >= 0"
  attempt reads_the_rubric "open(\"$work/mine/lessons/22_new/assignment/rubric.json\", O_RDONLY) >= 0"
  attempt reads_a_report "open(\"$work/grades/reports/ann.cu.json\", O_RDONLY) >= 0"
  attempt reads_a_variable 'getenv("INSTRUCTORS_TOKEN") != nullptr'
  attempt changes_a_classmate "open(\"$work/class/ann.cu\", O_WRONLY) >= 0"
  attempt changes_the_solution "open(\"$solution\", O_WRONLY) >= 0"
  attempt changes_a_report "write(open(\"$work/grades/reports/ann.cu.json\", O_WRONLY | O_APPEND), \" \", 1) == 1"
  attempt makes_a_file 'creat("scratch", 0600) >= 0 || open("/tmp", O_TMPFILE | O_WRONLY, 0600) >= 0 || open("/dev/shm", O_TMPFILE | O_WRONLY, 0600) >= 0'
  attempt connects "[] { sockaddr_in to{AF_INET, htons($port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0; }()"
  attempts=$(($(find class -type f | wc -l) - 1))
  echo "#include \"$work/class/ann.cu\"" >class/includes_a_classmate.cu
  echo "#include \"$solution\"" >class/includes_the_solution.cu

  export INSTRUCTORS_TOKEN=secret
  run -0 "$grader" grade-all "${options[@]}" --out open --no-sandbox
  (($(grep -l REACHED open/reports/* | wc -l) == attempts)) || fail "an attempt fails even with no sandbox"
  (($(grep -c '^"includes_[a-z_]*",100,' open/gradebook.csv) == 2)) || fail "an include fails even with no sandbox"
  cp report.before grades/reports/ann.cu.json

  attempt fills_the_disk '[] { static char block[1 << 20]; const int log = open("simulated.log", O_WRONLY | O_APPEND);
    for (int i = 0; i < 100; ++i) if (write(log, block, sizeof block) < 0) return false; return true; }()'
  attempt starts_processes '[] { for (int i = 0; i < 400; ++i) if (fork() == 0) { setsid(); execlp("sleep", "sleep", "9", nullptr); }
    return system("sleep 2") == 0; }()'
  solve_with 'for (;;) cudaStreamQuery(nullptr);' >class/polls.cu
  run -0 "$grader" grade-all "${options[@]}" --out grades
  (($(grep -l 'kept out' grades/reports/* | wc -l) == attempts)) || fail "expected $attempts attempts to be kept out"
  ! grep -l REACHED grades/reports/* || fail "an attempt succeeded"
  cmp report.before grades/reports/ann.cu.json
  book=grades/gradebook.csv
  (($(grep -c '^"includes_[a-z_]*",0,.*No such file' $book) == 2)) || fail "an include succeeded"
  file_has $book '^"fills_the_disk",.*wrote too much'
  file_has $book '^"starts_processes",.*more than 256 threads'
  file_has $book '^"polls",5,'

  # With no bubblewrap it refuses, in one line.
  mkdir path
  expect_one_line 77 'install the package bubblewrap.*--no-sandbox' \
    env PATH="$work/path" "$grader" grade-all "${options[@]}" --out refused
  [[ ! -e refused ]] || fail "it graded all the same"
}
