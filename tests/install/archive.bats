# The archive that `cpack` makes.
load installing

@test "it is unpacked outside the checkout, moved and used" {
  cpack --config "$build/CPackConfig.cmake" -B packed
  tar --extract --file packed/cuda-streams-lab-*.tar.gz
  mv cuda-streams-lab-* 'moved größe'
  prefix="$PWD/moved größe"

  for lesson in "$repository"/lessons/*/main.cu; do
    [[ -x $prefix/bin/$(basename "$(dirname "$lesson")") ]] || fail "$lesson has no program"
  done
  recorder=lib/streamscope/libstreams_recorder.so
  [[ ! -e $build/$recorder || -e $prefix/$recorder ]] || fail "the recorder is missing"
  [[ -z $(find "$prefix" -type l) ]] || fail "the archive holds links"
  if grep -rIlF -e "$repository" -e "$build" "$prefix"; then fail "these files name the checkout"; fi
  for program in "$prefix"/bin/*; do
    [[ $(readelf --dynamic "$program") != *"$repository"* ]] || fail "$program loads from the checkout"
  done

  use_installation "$prefix"
}
