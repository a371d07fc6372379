# The committed results.
load ../helpers

@test "they are small, are in the right set, and can still be read and drawn" {
  shopt -s nullglob
  cd "$repository/docs/results"
  for set in */; do
    simulated=false source='recorded on'
    [[ $set == gpu/ ]] || simulated=true source='simulated, profile'
    test "$(find "$set" -type f -exec cat {} + | wc -c)" -lt 2000000
    file_has "$set/run.json" '"device": "[^"]' '"command": "make results'
    for run in "$set"*/; do
      name=$(basename "$run") file=main.cu
      [[ $name != *_more ]] || file=more.cu
      test -f "$repository/lessons/${name%_more}/$file"
      file_has "$run/results.json" "\"simulated\": $simulated"
      run -1 grep -q '"file":"/' "$run/trace.json"
      grep -q '"timeline": true' "$run/results.json" || continue
      expect 0 "$source" "$streamscope" show "$run/trace.json"
      grep -q "$source" "$run$name.svg"
    done
  done
}
