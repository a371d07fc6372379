/// @file
/// The driver's calls, found through the runtime so that the program starts without a driver too.
#pragma once

#include <cuda.h>

#include "cases.cuh"

/// The driver's function of that name.
#define DRIVER(name) (reinterpret_cast<decltype(&(name))>(::cases::driver_function(#name)))

/// Ends the case unless the driver's call succeeds.
#define DRIVER_CHECK(...)                                                                    \
  ::cases::expect_status(static_cast<cudaError_t>(__VA_ARGS__), {cudaSuccess}, #__VA_ARGS__, \
                         __FILE__, __LINE__)

namespace cases {

/// See DRIVER.
inline void* driver_function(const char* name) {
  void* function = nullptr;
  cudaDriverEntryPointQueryResult found{};
  CUDA_CHECK(cudaSetDevice(0));
  CUDA_CHECK(
      cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault, &found));
  needs(found == cudaDriverEntryPointSuccess, name);
  return function;
}

/// A pointer as the driver takes it.
inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// The first device's multiprocessors.
inline CUdevResource all_multiprocessors() {
  CUdevResource all{};
  DRIVER_CHECK(DRIVER(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  return all;
}

/// Some multiprocessors, and all the others.
struct Split {
  CUdevResource few{};   ///< At least as many as were asked for.
  CUdevResource rest{};  ///< The others.
};

/// Sets some of the first device's multiprocessors apart.
inline Split split_off(unsigned least) {
  const CUdevResource all = all_multiprocessors();
  needs(all.sm.smCount >= 3 * least, "more multiprocessors");
  Split split;
  unsigned groups = 1;
  DRIVER_CHECK(
      DRIVER(cuDevSmResourceSplitByCount)(&split.few, &groups, &all, &split.rest, 0, least));
  EXPECT(groups == 1);
  return split;
}

/// A new green context.
inline CUgreenCtx new_green_context(CUdevResource multiprocessors) {
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  DRIVER_CHECK(DRIVER(cuDevResourceGenerateDesc)(&description, &multiprocessors, 1));
  DRIVER_CHECK(DRIVER(cuGreenCtxCreate)(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  return green;
}

/// A new stream of a green context.
inline cudaStream_t new_green_stream(CUgreenCtx green) {
  CUstream stream = nullptr;
  DRIVER_CHECK(DRIVER(cuGreenCtxStreamCreate)(&stream, green, CU_STREAM_NON_BLOCKING, 0));
  return stream;
}

}  // namespace cases
