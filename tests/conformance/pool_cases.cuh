/// @file
/// Pools that a program creates.
#pragma once

#include <cstdint>

#include "newer_calls.cuh"

namespace cases {

/// How many of a pool's bytes are handed out.
inline std::uint64_t bytes_used_in(cudaMemPool_t pool) {
  std::uint64_t bytes = 0;
  CUDA_CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  return bytes;
}

CASE(an_allocation_comes_from_the_named_pool_or_the_current_one) {
  cudaMemPool_t named = new_pool();
  cudaMemPool_t current = new_pool();
  int* block = nullptr;
  CUDA_CHECK(cudaDeviceSetMemPool(0, current));
  CUDA_CHECK(cudaMallocFromPoolAsync(&block, 4096, named, nullptr));
  EXPECT(bytes_used_in(named) >= 4096 && bytes_used_in(current) == 0);
  CUDA_CHECK(cudaFreeAsync(block, nullptr));
  CUDA_CHECK(cudaMallocAsync(&block, 4096, nullptr));
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT(bytes_used_in(named) == 0 && bytes_used_in(current) >= 4096);
}

CASE(a_destroyed_pool_leaves_its_blocks_and_gives_way_to_the_default) {
  cudaMemPool_t pool = new_pool();
  cudaMemPool_t usual = nullptr;
  int* block = nullptr;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&usual, 0));
  CUDA_CHECK(cudaDeviceSetMemPool(0, pool));
  CUDA_CHECK(cudaMallocAsync(&block, sizeof(int), nullptr));
  CUDA_CHECK(cudaMemsetAsync(block, 1, sizeof(int), nullptr));
  CUDA_CHECK(cudaMemPoolDestroy(pool));
  CUDA_CHECK(cudaDeviceGetMemPool(&pool, 0));
  EXPECT(pool == usual && final_value(block) == 0x01010101);
  CUDA_CHECK(cudaFreeAsync(block, nullptr));
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT_STATUS(cudaMemPoolDestroy(usual), cudaErrorInvalidValue);
}

CASE(a_pool_keeps_to_its_maximum_size) {
  constexpr std::size_t most = std::size_t{64} << 20U;
  cudaMemPool_t pool = new_pool(most);
  int* block = nullptr;
  CUDA_CHECK(cudaMallocFromPoolAsync(&block, most / 2, pool, nullptr));
  EXPECT_STATUS(cudaMallocFromPoolAsync(&block, most, pool, nullptr), cudaErrorMemoryAllocation);
}

CASE(a_pool_with_no_reuse_policy_keeps_a_block_from_other_streams) {
  cudaMemPool_t pool = new_pool();
  for (const auto policy :
       {cudaMemPoolReuseFollowEventDependencies, cudaMemPoolReuseAllowOpportunistic,
        cudaMemPoolReuseAllowInternalDependencies}) {
    int allowed = 0;
    CUDA_CHECK(cudaMemPoolGetAttribute(pool, policy, &allowed));
    EXPECT(allowed != 0);
    allowed = 0;
    CUDA_CHECK(cudaMemPoolSetAttribute(pool, policy, &allowed));
  }
  cudaStream_t one = new_stream();
  cudaStream_t other = new_stream();
  int* first = nullptr;
  int* second = nullptr;
  CUDA_CHECK(cudaMallocFromPoolAsync(&first, 4096, pool, one));
  CUDA_CHECK(cudaFreeAsync(first, one));
  rest(20ms);
  CUDA_CHECK(cudaMallocFromPoolAsync(&second, 4096, pool, other));
  EXPECT(first != second);
}

}  // namespace cases
