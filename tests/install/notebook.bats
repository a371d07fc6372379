# The Colab notebook.
load ../helpers

@test "it is valid, and each command in its cells stands in the README" {
  needs jq
  notebook=$repository/docs/colab.ipynb
  expect 0 '^4$' jq .nbformat "$notebook"

  # The first cell fetches the repository, which a reader of the README has done.
  jq --raw-output '[.cells[] | select(.cell_type == "code")][1:][].source[]' "$notebook" |
    sed -n 's/^!//p' >commands
  [[ -s commands ]] || fail "the notebook has no commands"
  while IFS= read -r command; do
    sed 's/  *#.*//' "$repository/README.md" | grep -xF -- "$command" >/dev/null || fail "the README lacks: $command"
  done <commands
}
