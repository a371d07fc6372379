# Grades a class as a job array on a real single-node Slurm, which this starts and stops. All the
# daemons' files are temporary. slurm.sh runs it.
load grading

daemons=()
teardown() {
  ((${#daemons[@]})) || return 0
  kill "${daemons[@]}" 2>/dev/null || true
  wait
}

# within SECONDS COMMAND...: repeats the command until it succeeds.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "gave up waiting for ${*:2}: $(tail "$state"/*.log)"
    sleep 1
  done
}
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

@test "each student is graded by one of the tasks" {
  [[ ${STREAMS_OWN_NETWORK:-} ]] || skip "it changes the host's name and addresses, so slurm.sh must run it"
  ip link set lo up
  # Slurm resolves names with AI_ADDRCONFIG, for which 127.0.0.1 alone does not count as IPv4.
  ip address add 127.0.0.2/8 dev lo
  hostname localhost

  chmod 755 "$BATS_RUN_TMPDIR" "$BATS_TEST_TMPDIR"/{..,.} # munged wants everyone to reach its socket.
  state=$BATS_TEST_TMPDIR/state # Apart from $work, because slurm.conf cannot hold a path with a space.
  mkdir "$state"
  export SLURM_CONF=$state/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=test Nodes=ALL Default=YES
END

  chmod 755 "$state"
  mungekey --create --keyfile="$state/munge.key"
  munged --foreground --socket="$state/munge.socket" --key-file="$state/munge.key" \
    --pid-file="$state/munged.pid" --seed-file="$state/munged.seed" >"$state/munged.log" 2>&1 3>&- &
  daemons+=($!)
  within 20 test -S "$state/munge.socket"
  slurmctld -D >"$state/slurmctld.log" 2>&1 3>&- &
  daemons+=($!)
  slurmd -D -N localhost >"$state/slurmd.log" 2>&1 3>&- &
  daemons+=($!)
  within 60 node_is_idle
  sbatch --version

  mkdir 'my class'
  cp "$starter" 'my class/ann.cu'
  cp "$reference" 'my class/Zoë Ng.cu'
  cp "$reference" 'my class/=cy.cu'
  solve_with 'abort();' >'my class/di.cu'
  solve_with 'does not compile' >'my class/ed.cu'

  run -0 "$repository/common/grade/slurm/submit.sh" "$grader" sim 3 --partition=test --mem-per-cpu=1G -- \
    'my class' --course "$repository" --out 'grades 100%'
  within 300 queue_is_empty

  book='grades 100%/gradebook.csv'
  cat 'grades 100%'/logs/* "$book"
  (($(grep -l '^\[1/[12]\]' 'grades 100%'/logs/* | wc -l) == 3)) || fail "expected 3 tasks with work"
  file_has "$book" '^"ann",0,'
  file_has "$book" '^"Zoë Ng",100,'
  file_has "$book" "^\"'=cy\",100,"
  file_has "$book" '^"di",5,'
  file_has "$book" '^"ed",0,'
}
