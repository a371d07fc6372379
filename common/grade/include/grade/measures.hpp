/// @file
/// What the grader reads from a trace.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace streams::grade {

/// Figures by the names that rubrics use; docs/instructors.md defines them.
using Measures = std::map<std::string, double>;

/// The window of each graded call, in order.
std::vector<trace::Window> graded_windows(const trace::Trace& trace);

/// The structure of the work issued within `window`.
Measures measure(const trace::Trace& trace, const trace::Window& window);

/// The operations issued within `window` that CUDA does not guarantee to have ended by its end,
/// whether or not they happened to.
std::vector<const trace::Operation*> unfinished_work(const trace::Trace& trace,
                                                     const trace::Window& window);

}  // namespace streams::grade
