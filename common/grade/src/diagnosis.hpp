/// @file
/// Names the slip behind a check that failed. These are only words: no mark depends on them.
#pragma once

#include <optional>
#include <string>

#include "evidence.hpp"
#include "support/quantities.hpp"

namespace streams::grade {

/// A measure in milliseconds, as the findings beside it print times.
[[nodiscard]] inline std::string milliseconds_text(double milliseconds) {
  return support::duration_text(std::chrono::duration<double, std::milli>(milliseconds));
}

/// The report's first error that is a race, or that is not; null if there is none.
const analyze::Finding* first_error(const analyze::Report& report, bool is_race);

/// What a finding says, and its fix.
std::string describe(const analyze::Finding& finding);

/// The likeliest cause of wrong results or unfinished work, if the trace shows one.
std::optional<std::string> why_wrong(const Evidence& evidence, const Measures& target);

/// What most holds the timed call back, against the reference's `target`, if the trace shows that.
std::optional<std::string> why_slow(const Evidence& evidence, const Measures& target);

}  // namespace streams::grade
