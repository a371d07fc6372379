#!/usr/bin/env bash
# The Colab notebook is valid, and each command in its cells stands in the README.
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

command -v jq >/dev/null || skip "jq is not installed"
notebook=$checkout/docs/colab.ipynb
expect '^4$' jq .nbformat "$notebook"

# The first cell fetches the repository, which a reader of the README has done.
jq --raw-output '[.cells[] | select(.cell_type == "code")][1:][].source[]' "$notebook" |
  sed -n 's/^!//p' >commands
[[ -s commands ]] || fail "the notebook has no commands"
while IFS= read -r command; do
  sed 's/  *#.*//' "$checkout/README.md" | grep -xF -- "$command" >/dev/null || fail "the README lacks: $command"
done <commands
