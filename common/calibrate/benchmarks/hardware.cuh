/// @file
/// The `device` keys: what the card says of itself.
#pragma once

#include "measuring.cuh"

namespace streams::calibrate {

/// Prints the properties that need no measuring.
inline void describe_device(const cudaDeviceProp& device, int count) {
  int least_priority = 0;
  int greatest_priority = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least_priority, &greatest_priority));
  print_count("device.count", count);
  print_count("device.compute_major", device.major);
  print_count("device.compute_minor", device.minor);
  print_count("device.multiprocessors", device.multiProcessorCount);
  print_count("device.threads_per_multiprocessor", device.maxThreadsPerMultiProcessor);
  print_count("device.blocks_per_multiprocessor", device.maxBlocksPerMultiProcessor);
  print_count("device.shared_per_multiprocessor", device.sharedMemPerMultiprocessor / kibibyte,
              "KiB");
  print_count("device.shared_per_block", device.sharedMemPerBlockOptin / kibibyte, "KiB");
  print_count("device.memory", device.totalGlobalMem / mebibyte, "MiB");
  print_count("device.cache", device.l2CacheSize / kibibyte, "KiB");
  print_count("device.clock_mhz", attribute(cudaDevAttrClockRate) / 1000);
  print_count("device.copy_engines", device.asyncEngineCount);
  print_count("device.concurrent_managed_access", device.concurrentManagedAccess);
  print_count("device.integrated", device.integrated);
  print_count("device.priority_levels", least_priority - greatest_priority + 1);
}

}  // namespace streams::calibrate
