# The helpers of the shell tests must themselves be able to fail.
load ../helpers

@test "every pattern counts" {
  printf 'a\nb\n' >file
  run -0 file_has file a b
  run -1 file_has file c a
  run -0 file_lacks file c d
  run -1 file_lacks file a c
}

@test "a missing file or a wrong expression lacks nothing" {
  run -1 file_lacks missing a
  echo a >file
  run -1 file_lacks file '('
}

@test "the status, the text and the number of lines all count" {
  run -0 expect_one_line 0 '^a$' echo a
  run -1 expect_one_line 3 '^a$' echo a
  run -1 expect_one_line 0 '^b$' echo a
  run -1 expect_one_line 0 '^a$' printf 'a\nb\n'
}
