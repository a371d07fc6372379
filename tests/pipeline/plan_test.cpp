/// @file
/// The chunk planner, without CUDA.
#include "pipeline/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <random>

namespace pipeline {
namespace {

constexpr std::size_t mega = std::size_t{1} << 20;
constexpr Limits roomy{64, 4096, 16 * mega};

/// Costs from the milliseconds that each stage takes over `count` elements in one piece.
Costs costs_for(std::size_t count, double upload_ms, double kernel_ms, double download_ms) {
  const auto stage = [&](double milliseconds) {
    return StageCost{Microseconds{1000 * milliseconds / static_cast<double>(count)},
                     Microseconds{4}};
  };
  return {stage(upload_ms), stage(kernel_ms), stage(download_ms), Microseconds{15},
          Microseconds{5}};
}

ChunkSizes plan(std::size_t count, const Costs& costs, const Limits& limits = roomy) {
  return cut(count, best_shape(count, costs, limits), limits);
}

void expect_valid(const ChunkSizes& chunks, std::size_t count, const Limits& limits) {
  std::size_t offset = 0;
  for (const std::size_t size : chunks) {
    ASSERT_GT(size, 0U);
    ASSERT_LE(size, limits.largest);
    ASSERT_EQ(offset % limits.granule, 0U);
    offset += size;
  }
  ASSERT_EQ(offset, count);
}

TEST(Cut, NothingGivesNoChunks) {
  EXPECT_TRUE(cut(0, Shape{}, roomy).empty());
  EXPECT_TRUE(plan(0, costs_for(1, 1, 1, 1)).empty());
}

TEST(Cut, SpreadsARemainderInsteadOfLeavingAStub) {
  EXPECT_EQ(cut(10, Shape{4, 4}, Limits{1, 1, 100}), (ChunkSizes{4, 3, 3}));
}

TEST(Cut, TapersEachEndAtItsOwnRatio) {
  EXPECT_EQ(cut(44, Shape{1, 16, 4.0, 2.0}, Limits{1, 1, 100}),
            (ChunkSizes{1, 4, 12, 12, 8, 4, 2, 1}));
}

TEST(Cut, AnyShapeCoversAnyCountWithinItsLimits) {
  std::mt19937_64 random(1);
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  const auto ratio = [&] { return random() % 2 == 0 ? 1.0 : 1.1 + 0.1 * double(random() % 30); };
  for (int trial = 0; trial < 3000 && !HasFatalFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t count = up_to(std::size_t{1} << (random() % 41));
    Limits limits;
    limits.granule = up_to(300);
    limits.largest = limits.granule + count / up_to(200);
    const std::size_t middle = count / up_to(100) + 1;
    expect_valid(cut(count, Shape{up_to(middle), middle, ratio(), ratio()}, limits), count, limits);
  }
}

TEST(Predict, OneChunkIsTheSumOfItsStages) {
  EXPECT_NEAR(predict({1000}, costs_for(1000, 3, 2, 1)).count(), 6000 + 3 * 4 + 2 * 5, 1e-6);
}

TEST(Predict, EqualChunksTakeTheSlowestStagePlusOneChunkOfTheOthers) {
  EXPECT_NEAR(predict(ChunkSizes(10, 100), costs_for(1000, 1, 5, 2)).count(),
              (5000 + 10 * 4) + (100 + 4) + (200 + 4) + 2 * 5, 1e-6);
}

TEST(Predict, AChunkWaitsForItsSlot) {
  Costs costs;
  costs.upload.per_element = costs.download.per_element = Microseconds{1};
  // The last upload cannot start until the first download has ended, at 200.
  EXPECT_NEAR(predict({100, 1, 1, 1, 100}, costs).count(), 400, 1e-6);
}

TEST(BestShape, ASmallJobIsOneChunk) {
  EXPECT_EQ(plan(5461, costs_for(5461, 0.001, 0.001, 0.0005)), ChunkSizes{5461});
}

TEST(BestShape, ChunksShrinkWhenTheUploadIsSlowest) {
  const Costs costs = costs_for(20 * mega, 3.2, 0.1, 1.6);
  const ChunkSizes chunks = plan(20 * mega, costs);
  EXPECT_GT(chunks.front(), 10 * chunks.back());
  EXPECT_LT(predict(chunks, costs).count(), 1.03 * 3200);
}

TEST(BestShape, ChunksGrowWhenTheDownloadIsSlowest) {
  const Costs costs = costs_for(20 * mega, 1.6, 0.1, 3.2);
  const ChunkSizes chunks = plan(20 * mega, costs);
  EXPECT_GT(chunks.back(), 10 * chunks.front());
  EXPECT_LT(predict(chunks, costs).count(), 1.03 * 3200);
}

TEST(BestShape, BothEndsAreSmallWhenTheKernelIsSlowest) {
  const Costs costs = costs_for(64 * mega, 5, 30, 5);
  const ChunkSizes chunks = plan(64 * mega, costs);
  const std::size_t largest = *std::max_element(chunks.begin(), chunks.end());
  EXPECT_GT(largest, 10 * std::max(chunks.front(), chunks.back()));
  EXPECT_LT(predict(chunks, costs).count(), 1.01 * 30'000);
}

TEST(BestShape, ChunksAreEqualWhenTheDirectionsBalance) {
  const ChunkSizes chunks = plan(64 * mega, costs_for(64 * mega, 5.4, 1, 5.3));
  const auto [smallest, largest] = std::minmax_element(chunks.begin(), chunks.end());
  EXPECT_GT(chunks.size(), 16U);
  EXPECT_LE(*largest - *smallest, roomy.granule);
}

TEST(BestShape, CopesWithStagesThatCostNothing) {
  expect_valid(plan(mega, Costs{}), mega, roomy);
  expect_valid(plan(mega, costs_for(mega, 0, 1, 1)), mega, roomy);
  expect_valid(plan(mega, costs_for(mega, 1, 0, 0)), mega, roomy);
}

TEST(BestShape, IsNeverFarBehindAnyEqualChunkingOnPaper) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 100 && !HasFatalFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t count = (std::size_t{4096} << (random() % 17)) + random() % 1000;
    const auto stage_ms = [&] { return double(count) * 2e-8 * double(1 + random() % 16); };
    const double upload_ms = stage_ms();
    const double kernel_ms = stage_ms();
    const Costs costs = costs_for(count, upload_ms, kernel_ms, stage_ms());
    const ChunkSizes chunks = plan(count, costs);
    expect_valid(chunks, count, roomy);
    for (std::size_t pieces = 1; pieces <= 512; pieces += 1 + pieces / 4) {
      const std::size_t size = detail::divide_up(count, pieces);
      ASSERT_LE(predict(chunks, costs).count(),
                1.02 * predict(cut(count, Shape{size, size}, roomy), costs).count())
          << "against " << pieces << " equal chunks";
    }
  }
}

}  // namespace
}  // namespace pipeline
