/// @file
/// How the findings of two runs differ.
#pragma once

#include <vector>

#include "analyze/explain.hpp"

namespace streams::analyze {

/// The most serious finding with one id in each run; null where that run has none.
struct Change {
  FindingId id{};
  const Finding* before = nullptr;
  const Finding* after = nullptr;
};

/// One for each id in either report, those of the first report first.
[[nodiscard]] std::vector<Change> changes(const Report& before, const Report& after);

}  // namespace streams::analyze
