/// @file
/// Speed claims, and how they are judged.
///
/// A claim bounds the ratio of two variants' times. The ratio is taken round by round, between
/// runs made moments apart, so that whatever slows the whole machine for a while cancels out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "lab/results.hpp"
#include "lab/statistics.hpp"
#include "lab/text.hpp"
#include "lab/variant.hpp"

namespace lab {

/// The upper end of a range that has none.
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// "The time of `numerator` over that of `denominator` lies in `allowed`."
struct Claim {
  Variant numerator;                        ///< The time above the line.
  Variant denominator;                      ///< The time below it.
  Interval allowed;                         ///< The ratios for which the claim is true.
  std::string meaning;                      ///< How to read a ratio: "as fast" or "as long".
  std::optional<std::string> inapplicable;  ///< What this machine lacks, if anything.
  std::string hint;                         ///< What on a machine could make it fail.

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

namespace detail {

/// One ratio for each round in which both variants ran.
inline std::vector<double> paired_ratios(const std::vector<Sample>& numerators,
                                         const std::vector<Sample>& denominators) {
  // A reading below the clocks' resolution may be 0; it must not make a ratio infinite or NaN.
  static constexpr Milliseconds resolution{1e-6};
  std::vector<double> ratios;
  auto below = denominators.begin();
  for (const Sample& above : numerators) {
    while (below != denominators.end() && below->round < above.round) ++below;
    if (below == denominators.end() || below->round != above.round) continue;
    ratios.push_back(std::max(above.time, resolution) / std::max(below->time, resolution));
  }
  return ratios;
}

/// "at least 1.50x", "at most 1.05x" or "0.87x to 1.15x".
inline std::string describe(Interval allowed) {
  if (allowed.high == unbounded) return "at least " + fixed(allowed.low) + 'x';
  if (allowed.low == 0) return "at most " + fixed(allowed.high) + 'x';
  return fixed(allowed.low) + "x to " + fixed(allowed.high) + 'x';
}

/// Judges a claim on the samples so far. It holds or fails only if the whole confidence interval
/// lies on one side of its bounds, and never on fewer than `fewest_rounds`.
inline ClaimResult judge(const std::string& text, const Claim& claim, std::size_t fewest_rounds) {
  ClaimResult result;
  result.text = text;
  result.hint = claim.hint;
  if (claim.inapplicable) {
    result.outcome = Outcome::not_applicable;
    result.detail = *claim.inapplicable;
    return result;
  }
  const std::vector<double> ratios = paired_ratios(claim.numerator.state().result.samples,
                                                   claim.denominator.state().result.samples);
  const Distribution distribution(ratios);
  result.rounds = ratios.size();
  result.ratio = distribution.median();
  result.confidence = distribution.median_interval();
  result.detail = fixed(result.ratio) + "x " + claim.meaning + "; needs " + describe(claim.allowed);
  if (result.rounds < fewest_rounds) return result;

  const auto [low, high] = result.confidence;
  if (low >= claim.allowed.low && high <= claim.allowed.high) {
    result.outcome = Outcome::holds;
  } else if (high < claim.allowed.low || low > claim.allowed.high) {
    result.outcome = Outcome::fails;
  } else {
    result.detail += "; anywhere from " + fixed(low) + "x to " + fixed(high) + "x after " +
                     count_of(result.rounds, "round");
  }
  return result;
}

}  // namespace detail
}  // namespace lab
