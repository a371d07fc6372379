# What `make grade-slurm` asks Slurm for, with stand-ins for Slurm's commands.
load grading

setup() {
  start_afresh
  mkdir class path
  cp "$starter" class/ann.cu
  cat >path/sbatch <<'END'
#!/bin/sh
echo "$* ${SBATCH_GPUS:+gpus from the environment}" >>jobs
echo 7
END
  printf '#!/bin/sh\necho "MaxArraySize            = 11"\n' >path/scontrol
  chmod +x path/*
  PATH=$work/path:$PATH
}

# submit BACKEND TASKS OPTION...: leaves the two jobs' options in `array` and `gradebook`.
submit() {
  rm -f jobs
  run -0 "$repository/common/grade/slurm/submit.sh" "$grader" "$@" -- class --course "$repository" --out grades
  sed -n '1s/ [^ ]*task.sh.*//p' jobs >array
  sed -n 2p jobs >gradebook
}

@test "the array gets the options, and the gradebook only those that it needs" {
  submit sim 50
  file_has array '--array=0-10 .*--mem=1G'
  submit sim 3 --mem-per-cpu=2G
  file_has array '--array=0-2 '
  file_lacks array '--mem='
  file_lacks gradebook '--mem='
  submit gpu 3 --account cs101
  file_has array '--gres=gpu:1'
  file_has gradebook '--account cs101'
  file_lacks gradebook '--gres'
  SBATCH_GPUS=1 submit gpu 3 --gpus-per-task a100:1 --mem-per-gpu=9G --partition=fast
  file_lacks array '--gres|--mem='
  file_lacks gradebook 'a100|per-gpu|environment'
  file_has gradebook '--partition=fast --mem=1G'

  # That job then needs no GPU and no nvcc, and runs neither the reference nor the driver.
  run -1 env CUDACXX=/bin/false "$grader" gradebook class --course "$repository" --out grades --backend gpu \
    --cache cache
  has '0 of 1 graded'
  [[ -d cache && -z $(find cache -type f -not -name '*.o') ]] || fail "it ran a program"
}
