/// @file
/// Speed claims.
///
/// A claim bounds the ratio of two variants' times. The ratio is taken round by round, between
/// runs made moments apart, so that whatever slows the whole machine for a while cancels out.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "lab/need.hpp"
#include "lab/statistics.hpp"
#include "lab/variant.hpp"

namespace lab {

/// The upper end of a range that has none.
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Says that the time of `numerator` over that of `denominator` lies in `allowed`.
struct Claim {
  Variant numerator;                        ///< The time above the line.
  Variant denominator;                      ///< The time below it.
  Interval allowed;                         ///< The ratios for which the claim is true.
  std::string meaning;                      ///< How to read a ratio: "as fast" or "as long".
  std::optional<std::string> inapplicable;  ///< What this machine lacks, if anything.
  std::string hint;                         ///< What on a machine could make it fail.
  double least_credible = 0;                ///< A ratio below this shows that the floor is wrong.
  std::vector<Need> needed{};               ///< What it takes for granted of the machine.

  /// The same claim, but not applicable if it does not hold on a machine that lacks `need`.
  [[nodiscard]] Claim needs(Need need) const {
    Claim claim = *this;
    claim.needed.push_back(need);
    return claim;
  }

  /// The same claim, but not applicable unless `condition` is true; `reason` says what is lacking.
  [[nodiscard]] Claim only_if(bool condition, const std::string& reason) const {
    Claim claim = *this;
    if (!condition && !inapplicable) claim.inapplicable = reason;
    return claim;
  }

  /// The same claim, with a likely cause to show if it does not hold.
  [[nodiscard]] Claim may_fail_if(const std::string& cause) const {
    Claim claim = *this;
    claim.hint = cause;
    return claim;
  }
};

/// `subject` is at least `factor` times as fast as `other`.
inline Claim faster(Variant subject, Variant other, double factor) {
  return {other, subject, {factor, unbounded}, "as fast", {}, {}};
}

/// `subject` does not beat `other` by more than the fraction `tolerance`.
inline Claim no_faster(Variant subject, Variant other, double tolerance = 0.05) {
  return {other, subject, {0, 1 + tolerance}, "as fast", {}, {}};
}

/// `subject` takes at most `factor` times as long as `other`.
inline Claim within(Variant subject, Variant other, double factor) {
  return {subject, other, {0, factor}, "as long", {}, {}};
}

/// `subject` takes `ratio` times as long as `other`, give or take the fraction `tolerance`.
inline Claim in_ratio(Variant subject, Variant other, double ratio, double tolerance = 0.15) {
  return {subject, other, {ratio / (1 + tolerance), ratio * (1 + tolerance)}, "as long", {}, {}};
}

/// Neither takes longer than the other by more than the fraction `tolerance`.
inline Claim about_equal(Variant subject, Variant other, double tolerance = 0.15) {
  return in_ratio(subject, other, 1, tolerance);
}

}  // namespace lab
