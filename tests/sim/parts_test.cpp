/// @file
/// The parts of the model that are plain functions of their input.
#include <gmock/gmock.h>

#include <bitset>
#include <random>

#include "model/kernel_cost.hpp"
#include "sim/launch.hpp"
#include "tracing/access_set.hpp"

namespace streams::sim {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t space = 4096;

void mark(std::bitset<space>& bytes, const trace::Access& access) {
  for (std::uint32_t row = 0; row < access.count; ++row) {
    for (std::uint64_t i = 0; i < access.bytes; ++i)
      bytes.set(access.address + (row * access.stride) + i);
  }
}

TEST(AccessSet, KeepsExactlyTheBytesOfEachMode) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    AccessSet set;
    std::array<std::bitset<space>, 2> expected;
    std::array<std::bitset<space>, 2> actual;
    for (int i = 0; i < 4 * round; ++i) {
      trace::Access access{random() % 3000, 1 + (random() % 16),
                           static_cast<trace::AccessMode>(random() % 2)};
      if (random() % 2 == 0) std::tie(access.count, access.stride) = std::pair(3, 20);
      mark(expected.at(trace::index(access.mode)), access);
      set.add(access);
    }
    for (const trace::Access& access : set.take())
      mark(actual.at(trace::index(access.mode)), access);
    EXPECT_EQ(actual, expected) << "round " << round;
  }
}

TEST(AccessSet, JoinsNeighboursAndRepeats) {
  AccessSet set;
  for (std::uint64_t i = 0; i < 10000; ++i) set.add({(i % 1000) * 4, 4});
  EXPECT_THAT(set.take(), testing::ElementsAre(testing::Field(&trace::Access::bytes, 4000)));
  EXPECT_TRUE(set.take().empty());
}

profile::Profile small_device() {
  return profile::parse(R"(version = 1
      name = small
      device.multiprocessors = 10
      device.threads_per_multiprocessor = 2048
      device.blocks_per_multiprocessor = 32
      device.shared_per_multiprocessor = 100 KiB
      device.shared_per_block = 100 KiB
      device.clock_mhz = 1000
      kernel.lanes_per_multiprocessor = 100
      kernel.memory_bandwidth = 1000 GB/s
      kernel.access_latency = 50 ns
      kernel.cache_latency = 200 ns
      kernel.memory_latency = 500 ns
      kernel.bank_time = 1 ns
      kernel.sector_load = 1 ns
      kernel.operation_time = 2 ns
      kernel.block_interval = 10 ns)",
                        "small");
}

TEST(KernelCost, TheScarcestResourceLimitsOccupancy) {
  const profile::Hardware device = small_device().device;
  EXPECT_EQ(model::blocks_per_multiprocessor(device, 1, 0), 32);
  EXPECT_EQ(model::blocks_per_multiprocessor(device, 256, 0), 8);
  EXPECT_EQ(model::blocks_per_multiprocessor(device, 257, 0), 7);
  EXPECT_EQ(model::blocks_per_multiprocessor(device, 256, 48 * 1024), 2);
}

/// The time of a wave with one warp in each block, in microseconds.
double wave_microseconds(GridResult result, std::uint64_t blocks, double share = 1) {
  const profile::Profile device = small_device();
  result.work.warps = blocks;
  result.work.begins_grid = result.work.ends_grid = true;
  const model::Time time = model::wave_time(
      device, model::wave_cost(device, result.work, result.waits.longest_block, blocks), blocks,
      share);
  return std::chrono::duration<double, std::micro>(time).count();
}

TEST(KernelCost, AllMultiprocessorsShareTheMemory) {
  GridResult result;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 80), 0.08) << "blocks take time to start";
  result.work.distinct_bytes = 100'000'000;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 80), 100);
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 80, 0.5), 200) << "it shares the device";
  result.work.cached_share = 0.75;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 80), 25);
  result.work.traffic.sectors_loaded = 400'000;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 80), 40) << "the cache is now the busier";
}

TEST(KernelCost, TheFullestMultiprocessorEndsLast) {
  GridResult result;
  result.work.traffic.passes = 1'100'000;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 1), 1100);
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 10), 110);
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 11), 200);
}

TEST(KernelCost, WaitingForLoadsOverlapsInPartAndForAClockNotAtAll) {
  GridResult result;
  result.work.traffic.waits = 600;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 1), 30);
  result.work.traffic.passes = 40'000;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 1), 50);
  result.waits.longest_block = 1ms;
  EXPECT_DOUBLE_EQ(wave_microseconds(result, 1), 1050);
}

TEST(KernelCost, ALoadWaitsLongerTheFurtherItGoes) {
  GridResult result;
  Traffic& traffic = result.work.traffic;
  traffic.waits = traffic.far_waits = traffic.sectors_loaded = 1000;
  EXPECT_NEAR(wave_microseconds(result, 1), 200, 0.01);
  result.work.distinct_bytes = 64'000;
  EXPECT_NEAR(wave_microseconds(result, 1), 500, 0.01);
}

}  // namespace
}  // namespace streams::sim
