#!/usr/bin/env bash
# The man page and the completion of the build in $1 know every command and option that --help does.
build=$1
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

# shellcheck source=/dev/null
source "$build/share/bash-completion/completions/streamscope"
page=$build/share/man/man1/streamscope.1

# Prints what is offered for the last of the words.
offered() {
  COMP_WORDS=(streamscope "$@")
  COMP_CWORD=$#
  _streamscope
  printf '%s\n' "${COMPREPLY[@]}"
}

commands=$("$build/bin/streamscope" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
[[ $commands == *run* ]] || fail "--help lists no commands"
for command in $commands; do
  expect "^$command\$" offered "${command:0:2}"
  expect "^\.SS $command\$" cat "$page"
  for option in $("$build/bin/streamscope" "$command" --help | grep -E '^ +-' | cut -c1-28 | grep -oE -- '--[a-z-]+'); do
    expect "^$option\$" offered "$command" --
    [[ $option == --help ]] || grep -qF -- "${option//-/\\-}" "$page" || fail "the man page lacks $option"
  done
done
[[ -z $(offered run -- program --) ]] || fail "streamscope's options were offered to the program"
[[ -z $(offered show tra) ]] || fail "a file name was not left to bash"

if command -v groff >/dev/null; then
  warnings=$(groff -man -ww -z "$page" 2>&1)
  [[ -z $warnings ]] || fail "$warnings"
fi
