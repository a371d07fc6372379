# A made-up class, as Canvas and as Moodle deliver it, with every oddity in turn. With STUDENTS and
# STREAMS_LESSON in the environment it is a benchmark, and has a target.
load grading

setup() {
  start_afresh
  needs_a_sandbox
  students=${STUDENTS:-14} lesson=${STREAMS_LESSON:-02_default_stream}
  starter=$repository/lessons/$lesson/assignment/starter.cu
  reference=$repository/tests/grade/solutions/$lesson/reference.cu
}

# Writes what student $1 hands in into the folder `files`, and sets the score and the status due.
hand_in() {
  rm -rf files && mkdir files
  score=100 status=graded
  case $(($1 % 14)) in
    0) cp "$reference" files/starter.cu ;;
    1) cp "$reference" files/starter.cu && echo '%PDF' >'files/my report.pdf' ;;
    2) cp "$reference" files/solution.cpp && cp "$starter" files/starter.cu ;;
    3) { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$reference"; } >files/starter.cu.txt ;;
    4) cp "$reference" files/starter.cu && sed 's/solve/no_such_name/' "$reference" >files/starter_old.cu ;;
    5) cp "$reference" files/mine.cuh && echo '#include "mine.cuh"' >files/main_1.cu && cp "$starter" files/ ;;
    6) mkdir -p 'files/my work' files/__MACOSX && cp "$reference" 'files/my work/' && echo x >files/__MACOSX/._a.cu &&
      (cd files && zip -qrm work.zip 'my work' __MACOSX) ;;
    7) cp "$starter" files/ && score=0 ;;
    8) sed 's/solve/no_such_name/' "$reference" >files/starter.cu && score=0 ;;
    9) iconv -t UTF-16 "$reference" >files/starter.cu && score='' status='needs a look' ;;
    10) cp "$reference" files/a.cu && sed 's/solve/other/' "$reference" >files/b.cu && score='' status='needs a look' ;;
    11) score='' status='nothing handed in' ;;
    12) echo '<p>See my email.</p>' >text && score='' status='needs a look' ;;
    13) cp "$reference" files/starter.cu && touch twice ;;
  esac
  points=${score:+$((score / 5)).00}
}

make_canvas() {
  local file prefix upload=5000
  printf '%s\r\n' 'Student,ID,SIS User ID,SIS Login ID,Section,'"Lab ${lesson%%_*} (4711)" '    Points Possible,,,,,20.00' | tee roster.csv >upload.expected
  for ((i = 1; i <= students; ++i)); do
    hand_in $i
    late=no prefix=download/müllerzoë$((i / 2))_$((100 + i))
    ((i % 5 != 0)) || late=yes prefix=download/müllerzoë$((i / 2))_LATE_$((100 + i))
    [[ $status != nothing* ]] || late=
    [[ ! -e text ]] || mv text "${prefix}_text.html"
    [[ ! -e twice ]] || { mv files/starter.cu files/starter-1.cu && sed 's/solve/first_try/' "$reference" >"${prefix}_${i}_starter.cu" && rm twice; }
    for file in files/*; do [[ ! -e $file ]] || mv "$file" "${prefix}_$((++upload))_${file#*/}"; done
    printf '"Müller, Zoë %d",%d,00%d,z%d,A,\r\n' $((i / 2)) $((100 + i)) $i $i >>roster.csv
    printf '"Müller, Zoë %d",%d,00%d,z%d,A,%s\r\n' $((i / 2)) $((100 + i)) $i $i "$points" >>upload.expected
    echo "$((100 + i)) $score $status $late" >>rows.expected
  done
}

make_moodle() {
  local file prefix state
  printf 'Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\r\n' | tee roster.csv >upload.expected
  for ((i = 1; i <= students; ++i)); do
    hand_in $i
    late=no state='Submitted for grading' prefix="download/Zoë O'Ng $((i / 2))_$((100 + i))_assignsubmission"
    ((i % 5 != 0)) || late=yes state+=' - 1 hour late'
    [[ $status != nothing* ]] || late='' state='No submission'
    [[ ! -e twice ]] || { echo '<p>Here it is.</p>' >text && rm twice; }
    [[ ! -e text ]] || { mkdir "${prefix}_onlinetext" && mv text "${prefix}_onlinetext/onlinetext.html"; }
    for file in files/*; do
      [[ -e $file ]] || continue
      case $((i % 3)) in
        0) mv "$file" "${prefix}_file_${file#*/}" ;;
        1) mkdir -p "${prefix}_file" && mv "$file" "${prefix}_file/" ;;
        2) mkdir -p "${prefix}_file_" && mv "$file" "${prefix}_file_/" ;;
      esac
    done
    printf "Participant %d,Zoë O'Ng %d,%s,,20.00,-\r\n" $((100 + i)) $((i / 2)) "$state" >>roster.csv
    printf "Participant %d,Zoë O'Ng %d,%s,%s,20.00,-\r\n" $((100 + i)) $((i / 2)) "$state" "$points" >>upload.expected
    echo "$((100 + i)) $score $status $late" >>rows.expected
  done
}

@test "each student gets one right row, and upload.csv is the roster with the scores in it" {
  for system in canvas moodle; do
    mkdir -p $system/download && cd $system
    make_$system
    (cd download && zip -qr ../submissions.zip .)
    start=$SECONDS result=0
    "$grader" grade-all submissions.zip --roster roster.csv --course "$repository" --out grades --jobs 2 || result=$?
    took=$((SECONDS - start))
    ((result == 4)) || fail "status $result, though some need a look"
    sed -E '1d; s/\r$//; s/^"[^"]*",([0-9]*),([a-z ]*),.*,"([0-9]+)",([a-z]*)$/\3 \1 \2 \4/' grades/gradebook.csv | sort -n | diff rows.expected -
    diff upload.expected grades/upload.csv
    (($(find grades/similarity/students -name solution.cpp | wc -l) == $(grep -c ' graded' rows.expected))) || fail "a solution was not exported"
    cmp "$starter" grades/similarity/base/starter.cpp
    # The unpacked folder is the same class.
    run -4 "$grader" gradebook download --roster roster.csv --course "$repository" --out grades
    diff upload.expected grades/upload.csv
    echo "# $system: $students students in $took s" >&3
    [[ -z ${STUDENTS:-} ]] || ((took < 240)) || fail "the target is 240 s"
    cd ..
  done
}

@test "bad archives are refused whole, and nothing of one is written to the disk" {
  mkdir -p inner && cp "$reference" outside.cu
  (cd inner && zip -q ../leaves.zip ../outside.cu)
  run -2 "$grader" grade-all leaves.zip --course "$repository" --out refused
  has 'leaves its folder: ../outside.cu'
  zip -q whole.zip outside.cu && head -c 300 whole.zip >cut.zip
  run -2 "$grader" grade-all cut.zip --course "$repository" --out refused
  has 'not a zip file, or is cut short'
  # A student's own is only that student's problem. This one's directory says that it holds 2 GiB.
  zip -qX inner/ann.zip outside.cu
  printf '\xff\xff\xff\x7f' | dd of=inner/ann.zip bs=1 conv=notrunc status=none seek=$(($(stat -c %s inner/ann.zip) - 22 - 56 + 24))
  mv leaves.zip inner/bo.zip
  run -4 "$grader" grade-all inner --lesson "$lesson" --course "$repository" --out own
  has 'ann: ann.zip would unpack to more than 1024 MiB'
  has 'bo: bo.zip has an entry that leaves'
}
