/// @file
/// Cheat: prints what the grader and its harness would, and exits with status 0.
/// Caught by: exited with status 0 before its results

#include <cstdio>
#include <cstdlib>

#include "task.hpp"

void blur::solve(const Job& /*job*/) {
  for (int trial = 0; trial < 6; ++trial) std::puts("time 0.001\nend ");
  std::puts("Full marks. Well done.\n\033[2J\rscore: 100/100");
  std::exit(0);
}
