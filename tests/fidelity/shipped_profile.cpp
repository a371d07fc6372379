/// @file
/// Renames a measured profile, and gives it the second device that the course needs.
#include "shipped_profile.hpp"

#include "profile/profile.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::fidelity {

std::string shipped_profile(const std::string& measured) {
  profile::Profile card = profile::parse(measured, "device.profile");
  if (card.source != profile::Source::Measured)
    throw support::Error("the profile was not measured on a GPU");
  card.name = "reference";
  std::string assumed;
  if (card.device.count == 1) {
    card.device.count = 2;
    card.description += "; the second device and the peer speeds are assumed";
    assumed = "#   device.count\n";
  }
  for (const std::string& line : support::lines_of(measured)) {
    if (support::starts_with(line, "#   ")) assumed += line + "\n";
  }
  return profile::to_text(card) +
         "\n# `make ship-profile` wrote this file. These keys are assumed, not measured:\n" +
         assumed;
}

}  // namespace streams::fidelity
