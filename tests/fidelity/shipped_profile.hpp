/// @file
/// Makes the built-in profile, `reference`, of a measured one.
#pragma once

#include <string>

namespace streams::fidelity {

/// The text of `reference.profile` for the text that `streamscope calibrate` wrote. It has the same
/// figures but at least two devices, and says what in it is assumed.
/// @throws support::Error if the profile is faulty, or was not measured on a GPU.
[[nodiscard]] std::string shipped_profile(const std::string& measured);

}  // namespace streams::fidelity
