/// @file
/// Short forms of the calls that take their arguments in arrays and structs.
#pragma once

#include "cases.cuh"

// CUDA 13 dropped this argument of cudaMemcpyBatchAsync.
#if CUDART_VERSION >= 13000
#define NO_FAILED_INDEX
#else
#define NO_FAILED_INDEX &failed,
#endif

namespace cases {

/// Copies one int from each source to its destination, in one batch.
inline cudaError_t copy_batch(std::vector<void*> to, std::vector<void*> from,
                              cudaMemcpySrcAccessOrder order, cudaStream_t stream,
                              std::size_t first = 0) {
  std::vector<std::size_t> bytes(to.size(), sizeof(int));
  cudaMemcpyAttributes attributes{order};
  [[maybe_unused]] std::size_t failed = 0;
  return cudaMemcpyBatchAsync(to.data(), from.data(), bytes.data(), to.size(), &attributes, &first,
                              1, NO_FAILED_INDEX stream);
}

/// Launches blocks of one thread with one attribute.
template <typename Kernel, typename... Arguments>
cudaError_t launch_with(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value,
                        cudaStream_t stream, unsigned blocks, Kernel* kernel,
                        Arguments... arguments) {
  cudaLaunchAttribute attribute{};
  attribute.id = id;
  attribute.val = value;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(1), 0, stream, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/// Launches blocks of one thread that may start before the kernel ahead of them has ended.
template <typename Kernel, typename... Arguments>
void launch_early(cudaStream_t stream, unsigned blocks, Kernel* kernel, Arguments... arguments) {
  cudaLaunchAttributeValue early{};
  early.programmaticStreamSerializationAllowed = 1;
  CUDA_CHECK(launch_with(cudaLaunchAttributeProgrammaticStreamSerialization, early, stream, blocks,
                         kernel, arguments...));
}

/// The value of the attribute that gives a kernel the greatest priority.
inline cudaLaunchAttributeValue most_urgent() {
  cudaLaunchAttributeValue value{};
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(nullptr, &value.priority));
  return value;
}

/// A new pool on the first device.
inline cudaMemPool_t new_pool(std::size_t most_bytes = 0) {
  needs(attribute(cudaDevAttrMemoryPoolsSupported) != 0, "memory pools");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  properties.maxSize = most_bytes;
  cudaMemPool_t pool = nullptr;
  CUDA_CHECK(cudaMemPoolCreate(&pool, &properties));
  return pool;
}

}  // namespace cases
