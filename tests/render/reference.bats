# The reference page of streamscope.
load ../helpers

options() { grep -oE -- '--[a-z][a-z-]*' | grep -vx -- --help | sort; }

@test "docs/streamscope.md lists exactly the options that each --help does" {
  set +o pipefail # A command may have no options.
  mapfile -t commands < <("$streamscope" --help | sed -n '/^Subcommands:/,$s/^  \([a-z][a-z]*\) .*/\1/p')
  expect 0 '\bshow\b' echo "${commands[*]}"
  for command in "${commands[@]}"; do
    "$streamscope" "$command" --help | awk '/^  -/ { print $1 }' | options >"$command.help"
    sed -n "/^## $command$/,/^## /p" "$repository/docs/streamscope.md" |
      awk -F'|' '/^\|/ { print $2 }' | options >"$command.page"
    diff "$command.help" "$command.page"
  done
}
