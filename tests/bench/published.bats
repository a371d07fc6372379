# The table of targets in docs/pipeline.md, against the stored benchmark.
load ../helpers

setup() {
  start_afresh
  needs jq
  cp "$repository/docs/pipeline.md" .
}

# row_shows WORDS JOB CLAIMS: the row with those words shows the worst ratio of the jobs that match,
# and every verdict of the claims that do.
row_shows() {
  local row ratio verdict stored=$repository/docs/results/gpu/bench.json
  row=$(grep -F -- "$1" pipeline.md | grep -F '**')
  ratio=$(jq --raw-output --arg job "$2" \
    '[.tables[0].rows[] | select((.[0] + ", " + .[3]) | test($job)) | .[1]] | max' "$stored")
  verdict=$(jq --raw-output --arg claims "$3" \
    '[.claims[] | select(.text | test($claims)) | .outcome] | unique | join(", ")' "$stored")
  verdict=${verdict/holds/met}
  [[ $row == *"**$ratio**"*"| $verdict |" ]] || fail "expected $ratio, $verdict, in: $row"
}

@test "each row has its own job's ratio and verdict" {
  row_shows 'ints, pinned' '2, 160 MiB' '^average, the pipeline'
  row_shows 'from pageable memory' 'pageable' '^pageable, the pipeline'
  row_shows '22 exponentials' 'exponentials' '^exponentials, the pipeline'
  row_shows 'three times as long' 'slow kernel' '^slow, the pipeline'
  row_shows '256 MiB budget' 'budget' '^budget, the pipeline'
  row_shows 'with halos' 'blur' '^blur, the pipeline'
  row_shows 'a sum of' 'A sum' '^sum, the pipeline'
  row_shows 'the worst size' 'best uniform chunking$' 'best uniform chunking$'
}

@test "rows that are swapped are noticed" {
  sed -i 's/ints, pinned/from pageable memory/; t; s/from pageable memory/ints, pinned/' pipeline.md
  expect 1 '^expected .* in: .*ints, pinned' row_shows 'ints, pinned' '2, 160 MiB' '^average, the pipeline'
}
