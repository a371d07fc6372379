/// @file
/// Measures a GPU and describes it as a profile for the simulator.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/profile.hpp"

namespace streams::calibrate {

/// A profile, and how much of it was measured.
struct Calibration {
  profile::Profile profile;
  std::vector<std::string> assumed;   ///< Keys that keep the reference profile's value.
  std::vector<std::string> rejected;  ///< Why some of those were measured in vain.
};

/// Runs the micro-benchmarks on the first device. @return their `key = value` lines.
/// @throws support::Unavailable without a GPU, and support::Error if a benchmark fails.
[[nodiscard]] std::string run_benchmarks();

/// Makes a profile of the benchmarks' lines. It is named after the card unless `name` is given,
/// and its source is `measured` unless the card was itself simulated.
[[nodiscard]] Calibration assemble(std::string_view lines, const std::string& name = "");

/// Replaces the profile by the profile::quick_quartile() of it and `earlier` ones.
/// @throws support::UsageError if one of those is of another card or driver.
void merge(Calibration& calibration, std::vector<profile::Profile> earlier);

/// The profile's text, which ends in a comment on the keys that were not measured.
[[nodiscard]] std::string to_text(const Calibration& calibration);

}  // namespace streams::calibrate
