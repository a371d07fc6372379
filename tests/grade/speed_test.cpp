/// @file
/// Partial credit, and what noise does to it.
#include "grade/speed.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace streams::grade {
namespace {

constexpr SpeedScale scale{40, 1.1, 1.5};

/// Rounds whose common speed drifts by half, and whose every time is off by up to `jitter`.
std::vector<Round> noisy_rounds(double ratio, double jitter, unsigned seed) {
  std::mt19937 random(seed);
  const auto around_one = [&](double width) { return 1 + width * (random() % 2001 / 1000.0 - 1); };
  std::vector<Round> rounds(15);
  for (Round& round : rounds) {
    const double drift = around_one(0.5);
    round = {ratio * drift * around_one(jitter), drift * around_one(jitter),
             drift * around_one(jitter)};
  }
  return rounds;
}

TEST(Speed, MarksFallInAStraightLine) {
  EXPECT_EQ(speed_marks(scale, 0.5), 40);
  EXPECT_EQ(speed_marks(scale, 1.1), 40);
  EXPECT_EQ(speed_marks(scale, 1.2), 30);
  EXPECT_EQ(speed_marks(scale, 1.5), 0);
  EXPECT_EQ(speed_marks(scale, INFINITY), 0);
  EXPECT_EQ(speed_marks(scale, NAN), 0);
}

TEST(Speed, DriftBetweenRoundsDoesNotMatter) {
  const Comparison comparison = compare(scale, noisy_rounds(1.3, 0.01, 1));
  EXPECT_TRUE(comparison.conclusive);
  EXPECT_NEAR(comparison.ratio, 1.3, 0.02);
}

TEST(Speed, HeavyNoiseIsInconclusive) {
  EXPECT_FALSE(compare(scale, noisy_rounds(1, 0.6, 1)).conclusive);
}

TEST(Speed, NoiseNeverGivesTheReferenceALowMarkOrASlowRunAHighOne) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    const double jitter = seed % 10 * 0.05;
    const Comparison equal = compare(scale, noisy_rounds(1, jitter, seed));
    EXPECT_TRUE(!equal.conclusive || speed_marks(scale, equal.best_ratio) >= 35) << seed;
    const Comparison slow = compare(scale, noisy_rounds(2.5, jitter, seed));
    EXPECT_TRUE(!slow.conclusive || speed_marks(scale, slow.best_ratio) < 10) << seed;
  }
}

}  // namespace
}  // namespace streams::grade
