# The man page and the completion.
load ../helpers

# Prints what is offered for the last of the words.
offered() {
  COMP_WORDS=(streamscope "$@")
  COMP_CWORD=$#
  _streamscope
  printf '%s\n' "${COMPREPLY[@]}"
}

@test "they know every command and option that --help does" {
  # shellcheck source=/dev/null
  source "$build/share/bash-completion/completions/streamscope"
  page=$build/share/man/man1/streamscope.1

  commands=$("$streamscope" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
  [[ $commands == *run* ]] || fail "--help lists no commands"
  for command in $commands; do
    expect 0 "^$command\$" offered "${command:0:2}"
    file_has "$page" "^\.SS $command\$"
    for option in $("$streamscope" "$command" --help | grep -E '^ +-' | cut -c1-28 | grep -oE -- '--[a-z-]+'); do
      expect 0 "^$option\$" offered "$command" --
      [[ $option == --help ]] || grep -qF -- "${option//-/\\-}" "$page" || fail "the man page lacks $option"
    done
  done
  [[ -z $(offered run -- program --) ]] || fail "streamscope's options were offered to the program"
  [[ -z $(offered show tra) ]] || fail "a file name was not left to bash"

  if command -v groff >/dev/null; then
    warnings=$(groff -man -ww -z "$page" 2>&1)
    [[ -z $warnings ]] || fail "$warnings"
  fi
}
