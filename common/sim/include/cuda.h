/// @file
/// The simulator's stand-in for the driver API: green contexts, and a stream's waits for values.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

/// @cond CUDA
#define CUDA_VERSION CUDART_VERSION
#define CUDAAPI

// Each has the value of the runtime's error of the same meaning.
#define STREAMS_SIM_DRIVER_ERRORS(X)                                                  \
  X(CUDA_SUCCESS, cudaSuccess)                                                        \
  X(CUDA_ERROR_INVALID_VALUE, cudaErrorInvalidValue)                                  \
  X(CUDA_ERROR_OUT_OF_MEMORY, cudaErrorMemoryAllocation)                              \
  X(CUDA_ERROR_NOT_INITIALIZED, cudaErrorInitializationError)                         \
  X(CUDA_ERROR_NO_DEVICE, cudaErrorNoDevice)                                          \
  X(CUDA_ERROR_INVALID_DEVICE, cudaErrorInvalidDevice)                                \
  X(CUDA_ERROR_INVALID_CONTEXT, cudaErrorDeviceUninitialized)                         \
  X(CUDA_ERROR_INVALID_HANDLE, cudaErrorInvalidResourceHandle)                        \
  X(CUDA_ERROR_NOT_FOUND, cudaErrorSymbolNotFound)                                    \
  X(CUDA_ERROR_NOT_READY, cudaErrorNotReady)                                          \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, cudaErrorIllegalAddress)                              \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, cudaErrorLaunchTimeout)                                \
  X(CUDA_ERROR_CONTEXT_IS_DESTROYED, cudaErrorContextIsDestroyed)                     \
  X(CUDA_ERROR_ASSERT, cudaErrorAssert)                                               \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, cudaErrorMisalignedAddress)                        \
  X(CUDA_ERROR_LAUNCH_FAILED, cudaErrorLaunchFailure)                                 \
  X(CUDA_ERROR_NOT_PERMITTED, cudaErrorNotPermitted)                                  \
  X(CUDA_ERROR_NOT_SUPPORTED, cudaErrorNotSupported)                                  \
  X(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cudaErrorStreamCaptureUnsupported)         \
  X(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cudaErrorStreamCaptureInvalidated)         \
  X(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, cudaErrorStreamCaptureImplicit)               \
  X(CUDA_ERROR_INVALID_RESOURCE_TYPE, cudaErrorInvalidResourceType)                   \
  X(CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, cudaErrorInvalidResourceConfiguration) \
  X(CUDA_ERROR_UNKNOWN, cudaErrorUnknown)

enum CUresult : int {
#define STREAMS_SIM_ENUMERATOR(name, value) name = (value),
  STREAMS_SIM_DRIVER_ERRORS(STREAMS_SIM_ENUMERATOR)
#undef STREAMS_SIM_ENUMERATOR
};

using cuuint32_t = std::uint32_t;
using cuuint64_t = std::uint64_t;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUstream = cudaStream_t;
using CUgreenCtx = struct CUgreenCtx_st*;
using CUdevResourceDesc = struct CUdevResourceDesc_st*;

enum CUstream_flags { CU_STREAM_DEFAULT = 0, CU_STREAM_NON_BLOCKING = 1 };
enum CUpointer_attribute { CU_POINTER_ATTRIBUTE_BUFFER_ID = 7 };
enum CUgreenCtxCreate_flags { CU_GREEN_CTX_DEFAULT_STREAM = 1 };
enum CUdevResourceType { CU_DEV_RESOURCE_TYPE_INVALID = 0, CU_DEV_RESOURCE_TYPE_SM = 1 };

enum CUdevSmResourceSplit_flags {
  CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING = 1,
  CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE = 2,
};

enum CUstreamWaitValue_flags {
  CU_STREAM_WAIT_VALUE_GEQ = 0,
  CU_STREAM_WAIT_VALUE_EQ = 1,
  CU_STREAM_WAIT_VALUE_AND = 2,
  CU_STREAM_WAIT_VALUE_NOR = 3,
  CU_STREAM_WAIT_VALUE_FLUSH = 1 << 30,
};

enum CUstreamWriteValue_flags {
  CU_STREAM_WRITE_VALUE_DEFAULT = 0,
  CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER = 1,
};

struct CUdevSmResource {
  unsigned smCount;
  unsigned minSmPartitionSize;
  unsigned smCoscheduledAlignment;
};

struct CUdevResource {
  CUdevResourceType type;
  struct {
    int device;
    unsigned first;  // Of its multiprocessors.
    bool is_split;
  } _internal;
  CUdevSmResource sm;
};

extern "C" {

CUresult cuInit(unsigned flags);
CUresult cuDriverGetVersion(int* version);
CUresult cuGetErrorName(CUresult error, const char** name);
CUresult cuGetErrorString(CUresult error, const char** description);
CUresult cuDeviceGet(CUdevice* device, int ordinal);
CUresult cuDeviceGetCount(int* count);

CUresult cuDeviceGetDevResource(CUdevice device, CUdevResource* resource, CUdevResourceType type);
CUresult cuDevSmResourceSplitByCount(CUdevResource* groups, unsigned* count,
                                     const CUdevResource* input, CUdevResource* rest,
                                     unsigned flags, unsigned least);
CUresult cuDevResourceGenerateDesc(CUdevResourceDesc* description, CUdevResource* resources,
                                   unsigned count);
CUresult cuGreenCtxCreate(CUgreenCtx* green, CUdevResourceDesc description, CUdevice device,
                          unsigned flags);
CUresult cuGreenCtxGetDevResource(CUgreenCtx green, CUdevResource* resource,
                                  CUdevResourceType type);
CUresult cuGreenCtxStreamCreate(CUstream* stream, CUgreenCtx green, unsigned flags, int priority);
CUresult cuGreenCtxDestroy(CUgreenCtx green);

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute which, CUdeviceptr pointer);

CUresult cuStreamDestroy(CUstream stream);
CUresult cuStreamSynchronize(CUstream stream) STREAMS_SIM_ENTRY(cuStreamSynchronize);
CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr flag, cuuint32_t value, unsigned flags)
    STREAMS_SIM_ENTRY(cuStreamWaitValue32);
CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr flag, cuuint64_t value, unsigned flags)
    STREAMS_SIM_ENTRY(cuStreamWaitValue64);
CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr flag, cuuint32_t value, unsigned flags)
    STREAMS_SIM_ENTRY(cuStreamWriteValue32);
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr flag, cuuint64_t value, unsigned flags)
    STREAMS_SIM_ENTRY(cuStreamWriteValue64);

}  // extern "C"
/// @endcond
