/// @file
/// The harness, compiled once for all lessons; see run_lesson.hpp.

#include "lab/harness/run.hpp"

namespace lab {

int run_lesson(int argc, char** argv, const About& about, Teach teach) {
  return detail::run(argc, argv, about, teach);
}

}  // namespace lab
