# The capstone under many seeds.
load capstone

@test "under 50 seeds, only an edition's own solution passes" {
  cp "$solutions/reference.cu" last.cu
  for number in {1..50}; do
    check_seed "the seed number $number" last.cu
    cp own/reference.cu last.cu
  done
}
