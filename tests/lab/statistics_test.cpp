/// @file
/// Medians, spreads and confidence intervals.

#include "lab/statistics.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace {

lab::Distribution one_to(std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return lab::Distribution(values);
}

TEST(Distribution, MedianIgnoresOrderAndOutliers) {
  EXPECT_EQ(lab::Distribution({3, 1e9, 1}).median(), 3);
  EXPECT_EQ(lab::Distribution({4, 1, 2, 3}).median(), 2.5);
  EXPECT_EQ(lab::Distribution({7}).median(), 7);
}

TEST(Distribution, SpreadIsHalfTheInterquartileRangeOverTheMedian) {
  EXPECT_DOUBLE_EQ(one_to(9).spread(), 2.0 / 5);
  EXPECT_EQ(lab::Distribution({0, 0, 0}).spread(), 0);
}

TEST(Distribution, EmptyGivesZeros) {
  EXPECT_EQ(one_to(0).median(), 0);
  EXPECT_EQ(one_to(0).median_interval().high, 0);
}

// The ranks follow from the binomial distribution with p = 1/2.
TEST(Distribution, IntervalUsesTheSignTestsRanks) {
  const std::vector<std::pair<std::size_t, double>> lowest_rank{
      {1, 1}, {2, 1}, {6, 1}, {8, 1}, {9, 2}, {12, 3}, {20, 6}, {100, 40}, {10'000, 4902}};
  for (const auto& [count, rank] : lowest_rank) {
    const lab::Interval interval = one_to(count).median_interval();
    EXPECT_EQ(interval.low, rank) << count;
    EXPECT_EQ(interval.high, count + 1 - rank) << count;
  }
}

TEST(Distribution, IntervalCoversTheTrueMedianOfSkewedNoise) {
  std::mt19937 random(1);
  std::exponential_distribution<double> noise;
  const double true_median = std::log(2.0);
  int covered = 0;
  for (int experiment = 0; experiment < 2000; ++experiment) {
    std::vector<double> values(18);
    for (double& value : values) value = noise(random);
    const auto [low, high] = lab::Distribution(values).median_interval();
    covered += low <= true_median && true_median <= high ? 1 : 0;
  }
  EXPECT_GE(covered, 1900);
  EXPECT_LE(covered, 1980);
}

}  // namespace
