# Installing from a clone of a local git URL.
load installing

@test "the installation works after the clone is deleted" {
  publish_checkout origin
  git clone --quiet "file://$PWD/origin" clone
  [[ ! -d $repository/.deps ]] || cp -r "$repository/.deps" clone/
  make -C clone install BACKEND=sim PREFIX="$PWD/prefix"
  rm -rf origin clone
  use_installation "$PWD/prefix"
}
