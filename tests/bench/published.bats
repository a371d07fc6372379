# The table of targets in docs/pipeline.md, against the stored benchmark.
load ../helpers

setup() {
  start_afresh
  needs jq
  cp "$repository/docs/pipeline.md" .
}

# row_shows WORDS CLAIMS: the row with those words shows the worst of the claims that match.
row_shows() {
  local row ratio verdict
  row=$(grep -F -- "$1" pipeline.md | grep -F '**')
  read -r ratio verdict < <(jq --raw-output --arg claims "$2" \
    '[.claims[] | select(.text | test($claims))] | max_by(.ratio) | "\(.ratio) \(.outcome)"' \
    "$repository/docs/results/gpu/bench.json")
  ratio=$(LC_ALL=C printf '%.3f' "$ratio") verdict=${verdict/holds/met}
  [[ $row == *"**${ratio}x**"*"| $verdict"* ]] || fail "expected ${ratio}x, $verdict, in: $row"
}

@test "each row has its own job's ratio and verdict" {
  row_shows 'ints, pinned' '^average, the pipeline'
  row_shows 'from pageable memory' '^pageable, the pipeline'
  row_shows '22 exponentials' '^exponentials, the pipeline'
  row_shows 'three times as long' '^slow, the pipeline'
  row_shows '256 MiB budget' '^budget, the pipeline'
  row_shows 'the worst size' 'best uniform chunking$'
}

@test "rows that are swapped are noticed" {
  sed -i 's/ints, pinned/from pageable memory/; t; s/from pageable memory/ints, pinned/' pipeline.md
  expect 1 '^expected .* in: .*ints, pinned' row_shows 'ints, pinned' '^average, the pipeline'
}
