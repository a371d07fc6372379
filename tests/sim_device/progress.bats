# The lines that a long run prints.
load ../helpers

@test "only_a_terminal_gets_progress" {
  waits=$STREAMS_BUILD/test-bin/device_waits
  "$waits" long_run 2>piped &
  run -0 script --quiet --return --command "'$waits' long_run" /dev/null
  wait $!
  [[ $output == "simulator: running for "*" s, now in launch 2, block 1 of 3 of iterate("* ]]
  [ "${#lines[@]}" -eq 1 ]
  [ ! -s piped ]
}
