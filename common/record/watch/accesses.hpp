/// @file
/// From a sweep's runs to a trace's accesses.
#pragma once

#include <vector>

#include "touch_table.hpp"
#include "trace/basics.hpp"

namespace streams::record::watch {

/// The runs of one launch as few accesses as hold them; if that is too many, as wider guesses.
[[nodiscard]] std::vector<trace::Access> accesses_of(std::vector<Run> runs);

}  // namespace streams::record::watch
