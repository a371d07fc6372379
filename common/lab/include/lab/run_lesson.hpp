/// @file
/// run_lesson(): the whole of a lesson's `main`.
///
/// The harness is header-only, so that one nvcc line builds a lesson. A build of many lessons
/// saves most of its time by defining `LAB_SEPARATE_HARNESS` and linking common/lab/src/harness.cu,
/// which compiles the very same headers once.
#pragma once

#include "lab/about.hpp"
#include "lab/lesson.hpp"

#ifndef LAB_SEPARATE_HARNESS
#include "lab/harness/run.hpp"
#endif

namespace lab {

#ifdef LAB_SEPARATE_HARNESS
int run_lesson(int argc, char** argv, const About& about, Teach teach);
#else
/// Parses the command line, calls `teach`, prints the results, and returns the exit status.
inline int run_lesson(int argc, char** argv, const About& about, Teach teach) {
  return detail::run(argc, argv, about, teach);
}
#endif

}  // namespace lab
