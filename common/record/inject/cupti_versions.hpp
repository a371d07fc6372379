/// @file
/// Everything that differs between the CUPTI headers of CUDA 12.4 to 13.x.
///
/// A new version of a record only appends fields, and CUPTI steps from record to record itself. So
/// a recorder built with one minor release reads the records of another, which matters where
/// PyTorch has already loaded its own copy of the library. Callback ids need nothing here: they
/// are looked up by name when recording starts.
#pragma once

#include <cupti.h>

static_assert(CUDA_VERSION >= 12040, "the recorder needs CUDA 12.4 or later");

namespace streams::record {

#if CUDA_VERSION >= 13020
using KernelRecord = CUpti_ActivityKernel11;
using DeviceRecord = CUpti_ActivityDevice6;
#elif CUDA_VERSION >= 13000
using KernelRecord = CUpti_ActivityKernel10;
using DeviceRecord = CUpti_ActivityDevice5;
#else
using KernelRecord = CUpti_ActivityKernel9;
using DeviceRecord = CUpti_ActivityDevice5;
#endif

#if CUDA_VERSION >= 12080
using CopyRecord = CUpti_ActivityMemcpy6;
using MigrationRecord = CUpti_ActivityUnifiedMemoryCounter3;
#else
using CopyRecord = CUpti_ActivityMemcpy5;
using MigrationRecord = CUpti_ActivityUnifiedMemoryCounter2;
#endif

using PeerCopyRecord = CUpti_ActivityMemcpyPtoP4;
using MemsetRecord = CUpti_ActivityMemset4;
using OverheadRecord = CUpti_ActivityOverhead3;

/// The parameters of `cuCtxSynchronize_v2`, which a CUDA 13 driver has and CUDA 12's headers lack.
struct ContextSynchronizeParameters {
  CUcontext ctx;
};

/// The leading parameters of `cuMemcpyBatchAsync_v2`, and where its stream is.
struct CopyBatchParameters {
  CUdeviceptr* dsts;
  CUdeviceptr* srcs;
  size_t* sizes;
  size_t count;
  void* attrs;
  size_t* attrsIdxs;
  size_t numAttrs;
  CUstream hStream;
};

/// The same for `cuMemcpyBatchAsync`, which came with CUDA 12.8.
struct FirstCopyBatchParameters {
  CUdeviceptr* dsts;
  CUdeviceptr* srcs;
  size_t* sizes;
  size_t count;
  void* attrs;
  size_t* attrsIdxs;
  size_t numAttrs;
  size_t* failIdx;
  CUstream hStream;
};

/// The parameters of `cuGreenCtxStreamCreate`, which came with CUDA 12.5.
struct GreenStreamParameters {
  CUstream* phStream;
  CUgreenCtx greenCtx;
  unsigned flags;
  int priority;
};

#if CUDA_VERSION >= 13000
static_assert(sizeof(FirstCopyBatchParameters) == sizeof(cuMemcpyBatchAsync_params));
static_assert(sizeof(GreenStreamParameters) == sizeof(cuGreenCtxStreamCreate_params));
static_assert(sizeof(ContextSynchronizeParameters) == sizeof(cuCtxSynchronize_v2_params));
static_assert(offsetof(CopyBatchParameters, hStream) ==
              offsetof(cuMemcpyBatchAsync_v2_params, hStream));
#endif

}  // namespace streams::record
