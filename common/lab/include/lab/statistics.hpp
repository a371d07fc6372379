/// @file
/// Order statistics. Timings have rare, huge outliers, so nothing here uses a mean.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace lab {

/// A closed range of numbers.
struct Interval {
  double low = 0;   ///< The smallest member.
  double high = 0;  ///< The largest member.
};

/// A set of measurements. Every statistic of an empty set is 0.
class Distribution {
 public:
  /// Takes the measurements in any order.
  explicit Distribution(std::vector<double> values) : sorted_(std::move(values)) {
    std::sort(sorted_.begin(), sorted_.end());
  }

  /// The value that `fraction` (0 to 1) of the measurements lie below, interpolated.
  [[nodiscard]] double quantile(double fraction) const {
    if (sorted_.empty()) return 0;
    const double position = fraction * static_cast<double>(sorted_.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sorted_.size() - 1);
    return sorted_[below] + ((sorted_[above] - sorted_[below]) * (position - std::floor(position)));
  }

  /// The middle value.
  [[nodiscard]] double median() const { return quantile(0.5); }

  /// Half the width of the middle half of the measurements, as a fraction of the median.
  [[nodiscard]] double spread() const {
    return median() > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median() : 0;
  }

  /// Where the true median lies with at least 95% confidence, whatever the shape of the noise
  /// (the sign test). Fewer than six measurements cannot reach 95% and give their whole range.
  [[nodiscard]] Interval median_interval() const {
    if (sorted_.empty()) return {};
    const auto count = static_cast<double>(sorted_.size());
    // Each measurement falls below the true median on the toss of a coin. Drop values from both
    // ends for as long as so lopsided a series of tosses stays rarer than 2.5%.
    double log_chance = -count * std::log(2.0);
    double tail = std::exp(log_chance);
    std::size_t dropped = 0;
    for (;; ++dropped) {
      const auto heads = static_cast<double>(dropped);
      log_chance += std::log((count - heads) / (heads + 1));
      tail += std::exp(log_chance);
      if (tail > 0.025) break;
    }
    return {sorted_[dropped], sorted_[sorted_.size() - 1 - dropped]};
  }

 private:
  std::vector<double> sorted_;
};

}  // namespace lab
