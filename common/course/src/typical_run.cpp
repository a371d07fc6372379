/// @file
/// Compares several runs of a lesson, and picks one to stand for all.
#include <algorithm>
#include <cmath>
#include <utility>

#include "course/lesson_results.hpp"
#include "support/error.hpp"

namespace streams::course {
namespace {

/// How often one of `runs` gave a claim another outcome than `run` did.
std::size_t disagreements(const LessonResults& run, const std::vector<LessonResults>& runs) {
  std::size_t count = 0;
  for (const LessonResults& other : runs) {
    for (std::size_t claim = 0; claim < run.outcomes.size(); ++claim) {
      if (other.outcomes[claim] != run.outcomes[claim]) ++count;
    }
  }
  return count;
}

/// The largest fraction by which one of the times of `run` is off its lower quartile over `runs`.
double oddness(const LessonResults& run, const std::vector<LessonResults>& runs) {
  double largest = 0;
  for (std::size_t variant = 0; variant < run.medians.size(); ++variant) {
    std::vector<double> times;
    times.reserve(runs.size());
    for (const LessonResults& other : runs) times.push_back(other.medians[variant]);
    std::sort(times.begin(), times.end());
    const double usual = times[times.size() / 4];  // Other work on the machine only ever adds time.
    if (usual > 0) largest = std::max(largest, std::abs(run.medians[variant] - usual) / usual);
  }
  return largest;
}

void require_alike(const std::vector<LessonResults>& runs) {
  const auto like_the_first = [&](const LessonResults& run) {
    return run.lesson == runs[0].lesson && run.medians.size() == runs[0].medians.size() &&
           run.outcomes.size() == runs[0].outcomes.size();
  };
  if (runs.empty() || !std::all_of(runs.begin(), runs.end(), like_the_first)) {
    throw support::UsageError("give runs of one lesson, with the same variants and claims");
  }
}

}  // namespace

bool runs_agree(const std::vector<LessonResults>& runs) {
  require_alike(runs);
  return std::all_of(runs.begin(), runs.end(), [&](const LessonResults& run) {
    return disagreements(run, runs) == 0 && oddness(run, runs) <= 0.02;
  });
}

std::size_t typical_run(const std::vector<LessonResults>& runs) {
  require_alike(runs);
  std::vector<std::pair<std::size_t, double>> ranks;
  ranks.reserve(runs.size());
  for (const LessonResults& run : runs) {
    ranks.emplace_back(disagreements(run, runs), oddness(run, runs));
  }
  return static_cast<std::size_t>(std::min_element(ranks.begin(), ranks.end()) - ranks.begin());
}

}  // namespace streams::course
