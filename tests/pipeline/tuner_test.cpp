/// @file
/// How the tuner steers a job, fed with made-up times.
#include "pipeline/detail/tuner.hpp"

#include <gtest/gtest.h>

#include <cstddef>

namespace pipeline::detail {
namespace {

constexpr std::size_t job_count = std::size_t{20} << 20;
constexpr Limits job_limits{64, 4096, std::size_t{5} << 20};
constexpr Traffic two_in_one_out{2, 1, 8, 4};

StageTimes times_with_kernel(double kernel_us) {
  return {job_count / 20, Microseconds{160}, Microseconds{kernel_us}, Microseconds{80}};
}

/// Runs a job until it is settled, and returns how many of the runs were zero-copy.
int settle(Tuner& tuner, double kernel_us, double zero_copy_over_copying) {
  int zero_copy_runs = 0;
  for (int run = 0; run < Tuner::timed_runs + Tuner::racing_runs; ++run) {
    if (tuner.settled()) break;
    zero_copy_runs += tuner.wants_zero_copy() ? 1 : 0;
    if (tuner.wants_stage_times()) {
      tuner.learn_stages(job_count, times_with_kernel(kernel_us));
    } else {
      const double scale = tuner.wants_zero_copy() ? zero_copy_over_copying : 1.0;
      tuner.learn_total(job_count, Microseconds{3300} * scale);
    }
  }
  EXPECT_TRUE(tuner.settled());
  return zero_copy_runs;
}

TEST(Tuner, StartsWithEqualChunksAndTapersOnceItHasMeasured) {
  Tuner tuner(job_count, two_in_one_out, job_limits, true);
  EXPECT_FALSE(tuner.wants_zero_copy());
  EXPECT_EQ(tuner.shape().tail_ratio, 1.0);
  tuner.learn_stages(job_count, times_with_kernel(10));
  EXPECT_GT(tuner.shape().tail_ratio, 1.5);
  EXPECT_EQ(tuner.shape().head_ratio, 1.0);
}

TEST(Tuner, OneSlowRunDoesNotSpoilThePlan) {
  for (int slow_run = 0; slow_run < Tuner::timed_runs; ++slow_run) {
    Tuner tuner(job_count, two_in_one_out, job_limits, false);
    for (int run = 0; run < Tuner::timed_runs; ++run) {
      tuner.learn_stages(job_count, times_with_kernel(run == slow_run ? 20'000 : 10));
    }
    EXPECT_EQ(tuner.shape().head_ratio, 1.0) << "slow run " << slow_run;
  }
}

TEST(Tuner, KeepsTheFasterOfCopiesAndZeroCopy) {
  for (const double ratio : {0.95, 1.05}) {
    Tuner tuner(job_count, two_in_one_out, job_limits, true);
    EXPECT_EQ(settle(tuner, 10, ratio), Tuner::racing_runs / 2);
    EXPECT_EQ(tuner.wants_zero_copy(), ratio < 1);
    tuner.learn_total(job_count, Microseconds{1e6});
    EXPECT_EQ(tuner.wants_zero_copy(), ratio < 1) << "a settled choice must stay";
  }
}

TEST(Tuner, TriesAHopelessZeroCopyOnlyOnce) {
  Tuner tuner(job_count, two_in_one_out, job_limits, true);
  EXPECT_EQ(settle(tuner, 10, 5.0), 1);
  EXPECT_FALSE(tuner.wants_zero_copy());
}

TEST(Tuner, NeverTriesZeroCopyWhereItIsImpossibleOrTheKernelIsSlow) {
  Tuner impossible(job_count, two_in_one_out, job_limits, false);
  EXPECT_EQ(settle(impossible, 10, 0.5), 0);
  EXPECT_FALSE(impossible.wants_zero_copy());
  Tuner slow_kernel(job_count, two_in_one_out, job_limits, true);
  EXPECT_EQ(settle(slow_kernel, 1000, 0.5), 0);
  EXPECT_FALSE(slow_kernel.wants_zero_copy());
}

TEST(SizeClass, GroupsCountsWithinAQuarter) {
  EXPECT_EQ(size_class(7), 7U);
  EXPECT_EQ(size_class(1024), size_class(1279));
  EXPECT_NE(size_class(1279), size_class(1280));
  EXPECT_EQ(size_class(~std::size_t{0}), std::size_t{7} << 61);
}

}  // namespace
}  // namespace pipeline::detail
