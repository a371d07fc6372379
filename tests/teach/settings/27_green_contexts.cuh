/// @file
/// Streams on each half of the card, for the questions of lesson 27.
#pragma once

#include <lab/driver.hpp>

cudaStream_t stream_on_half(int which) {
  CUdevResource all{}, halves[2]{};
  unsigned count = 2;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaSetDevice(0));
  CUDA_CHECK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  CUDA_CHECK(cuDevSmResourceSplitByCount(halves, &count, &all, nullptr,
                                         CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING,
                                         all.sm.smCount / 2));
  CUDA_CHECK(cuDevResourceGenerateDesc(&description, &halves[which], 1));
  CUDA_CHECK(cuGreenCtxCreate(&context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  CUDA_CHECK(cuGreenCtxStreamCreate(&stream, context, CU_STREAM_NON_BLOCKING, 0));
  return stream;
}

cudaStream_t g1 = stream_on_half(0), g2 = stream_on_half(1);
