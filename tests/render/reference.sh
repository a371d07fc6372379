#!/usr/bin/env bash
# docs/streamscope.md lists exactly the options that each command's --help does.
# Usage: reference.sh STREAMSCOPE
set -u
# shellcheck source=tests/course/expect.sh
source "$(dirname "$0")/../course/expect.sh"

options() { grep -oE -- '--[a-z][a-z-]*' | grep -vx -- --help | sort; }

mapfile -t commands < <("$1" --help | sed -n '/^Subcommands:/,$s/^  \([a-z][a-z]*\) .*/\1/p')
expect --matches='\bshow\b' -- echo "${commands[*]}"
for command in "${commands[@]}"; do
  "$1" "$command" --help | awk '/^  -/ { print $1 }' | options >"$command.help"
  sed -n "/^## $command$/,/^## /p" "$repository/docs/streamscope.md" |
    awk -F'|' '/^\|/ { print $2 }' | options >"$command.page"
  expect -- diff "$command.help" "$command.page"
done
