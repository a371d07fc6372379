/// @file
/// The driver API's start, its errors, and finding its calls through the runtime.
#include "api/driver.hpp"

#include <string_view>

/// Defines `name` again, with stream 0 meaning the calling thread's own default stream.
#define STREAMS_PER_THREAD_VALUE(name, Value)                                           \
  extern "C" CUresult name##_per_thread(CUstream stream, CUdeviceptr flag, Value value, \
                                        unsigned flags) {                               \
    streams::sim::per_thread_caller = __builtin_return_address(0);                      \
    return name(stream, flag, value, flags);                                            \
  }

STREAMS_PER_THREAD_VALUE(cuStreamWaitValue32, cuuint32_t)
STREAMS_PER_THREAD_VALUE(cuStreamWaitValue64, cuuint64_t)
STREAMS_PER_THREAD_VALUE(cuStreamWriteValue32, cuuint32_t)
STREAMS_PER_THREAD_VALUE(cuStreamWriteValue64, cuuint64_t)

extern "C" CUresult cuStreamSynchronize_per_thread(CUstream stream) {
  streams::sim::per_thread_caller = __builtin_return_address(0);
  return cuStreamSynchronize(stream);
}

namespace streams::sim {
namespace {

const char* driver_error_name(CUresult error) {
  switch (error) {
#define STREAMS_SIM_CASE(name, value) \
  case name:                          \
    return #name;
    STREAMS_SIM_DRIVER_ERRORS(STREAMS_SIM_CASE)
#undef STREAMS_SIM_CASE
  }
  return nullptr;
}

void* driver_function(std::string_view name, bool per_thread) {
#define STREAMS_SIM_FIND(function) \
  if (name == #function) return reinterpret_cast<void*>(function)
#define STREAMS_SIM_FIND_EITHER(function) \
  if (name == #function)                  \
  return reinterpret_cast<void*>(per_thread ? function##_per_thread : (function))
  STREAMS_SIM_FIND(cuInit);
  STREAMS_SIM_FIND(cuDriverGetVersion);
  STREAMS_SIM_FIND(cuGetErrorName);
  STREAMS_SIM_FIND(cuGetErrorString);
  STREAMS_SIM_FIND(cuDeviceGet);
  STREAMS_SIM_FIND(cuDeviceGetCount);
  STREAMS_SIM_FIND(cuDeviceGetDevResource);
  STREAMS_SIM_FIND(cuDevSmResourceSplitByCount);
  STREAMS_SIM_FIND(cuDevResourceGenerateDesc);
  STREAMS_SIM_FIND(cuGreenCtxCreate);
  STREAMS_SIM_FIND(cuGreenCtxGetDevResource);
  STREAMS_SIM_FIND(cuGreenCtxStreamCreate);
  STREAMS_SIM_FIND(cuGreenCtxDestroy);
  STREAMS_SIM_FIND(cuPointerGetAttribute);
  STREAMS_SIM_FIND(cuStreamDestroy);
  STREAMS_SIM_FIND_EITHER(cuStreamSynchronize);
  STREAMS_SIM_FIND_EITHER(cuStreamWaitValue32);
  STREAMS_SIM_FIND_EITHER(cuStreamWaitValue64);
  STREAMS_SIM_FIND_EITHER(cuStreamWriteValue32);
  STREAMS_SIM_FIND_EITHER(cuStreamWriteValue64);
#undef STREAMS_SIM_FIND
#undef STREAMS_SIM_FIND_EITHER
  return nullptr;
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  return driver_api(__func__, [&](Call&) {
    require(flags == 0);
    require_device(0);
  });
}

CUresult cuDriverGetVersion(int* version) {
  return driver_api(__func__, [&](Call&) { output(version) = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *name = driver_error_name(error);
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** description) {
  const CUresult status = cuGetErrorName(error, description);
  if (status == CUDA_SUCCESS) *description = cudaGetErrorString(static_cast<cudaError_t>(error));
  return status;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_api(__func__, [&](Call&) {
    require_device(ordinal);
    output(device) = ordinal;
  });
}

CUresult cuDeviceGetCount(int* count) {
  return driver_api(__func__,
                    [&](Call&) { output(count) = static_cast<int>(context().devices.size()); });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute which, CUdeviceptr pointer) {
  return driver_api(__func__, [&](Call&) {
    const Block* const block = memory().find(pointer);
    require(which == CU_POINTER_ATTRIBUTE_BUFFER_ID && block != nullptr && block->live);
    output(static_cast<unsigned long long*>(value)) = static_cast<unsigned long long>(block->id);
  });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* result) {
  return api(__func__, [&](Call&) {
    require(name != nullptr && flags <= cudaEnablePerThreadDefaultStream);
    output(function) = driver_function(name, flags == cudaEnablePerThreadDefaultStream);
    const bool is_found = *function != nullptr;
    if (!is_found) report(std::string("the simulator does not support ") + name);
    if (result != nullptr)
      *result = is_found ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  });
}

}  // extern "C"

}  // namespace streams::sim
