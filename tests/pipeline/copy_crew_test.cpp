/// @file
/// The threads that stage pageable memory, without CUDA.
#include "pipeline/detail/copy_crew.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <vector>

namespace pipeline::detail {
namespace {

/// Bytes that are never 0 and do not repeat with any power of two.
std::vector<std::byte> patterned_bytes(std::size_t size) {
  std::vector<std::byte> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>(1 + i % 251);
  return bytes;
}

TEST(CopyCrew, ABatchIsCompleteWhenFinishReturns) {
  const std::vector<std::byte> source = patterned_bytes(1'000'003);
  for (const unsigned threads : {1U, 2U, 5U}) {
    std::array<CopyCrew::Batch, 3> batches{};
    CopyCrew crew(threads);
    for (int round = 0; round < 5; ++round) {
      std::vector<std::vector<std::byte>> copies(3, std::vector<std::byte>(source.size()));
      for (std::size_t i = 0; i < 3; ++i) {
        crew.submit(batches[i], copies[i].data(), source.data(), source.size());
      }
      for (const std::size_t i : {1U, 0U, 2U}) {
        crew.finish(batches[i]);
        EXPECT_TRUE(copies[i] == source) << threads << " threads, batch " << i;
      }
    }
  }
}

}  // namespace
}  // namespace pipeline::detail
