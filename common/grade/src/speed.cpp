/// @file
/// The speed scale, and the paired comparison that a GPU's noise calls for.
#include "grade/speed.hpp"

#include <algorithm>
#include <cmath>

#include "lab/statistics.hpp"

namespace streams::grade {

int speed_marks(const SpeedScale& scale, double ratio) {
  if (std::isnan(ratio)) return 0;
  const double share = (scale.zero_at - ratio) / (scale.zero_at - scale.full_at);
  return static_cast<int>(std::lround(scale.marks * std::clamp(share, 0.0, 1.0)));
}

Comparison compare(const SpeedScale& scale, const std::vector<Round>& rounds) {
  std::vector<double> submissions;
  std::vector<double> controls;
  for (const Round& round : rounds) {
    submissions.push_back(round.submission_ms / round.reference_ms);
    controls.push_back(round.control_ms / round.reference_ms);
  }
  const lab::Distribution submission(submissions);
  const lab::Interval control = lab::Distribution(controls).median_interval();

  Comparison comparison;
  comparison.ratio = submission.median();
  comparison.best_ratio = submission.median_interval().low;
  comparison.noise = std::max(control.high - 1, 1 - control.low);
  constexpr int tolerated_loss = 2;
  comparison.conclusive = speed_marks(scale, 1 + comparison.noise) >= scale.marks - tolerated_loss;
  return comparison;
}

}  // namespace streams::grade
