/// @file
/// Many programs include this and then call only the runtime. The driver API is not simulated.
#pragma once

#include <cuda_runtime.h>

/// @cond CUDA
#define CUDA_VERSION CUDART_VERSION

#define STREAMS_SIM_X(name) STREAMS_SIM_REFUSE(name, "the driver API")
STREAMS_SIM_X(cuInit)
STREAMS_SIM_X(cuDeviceGet)
STREAMS_SIM_X(cuCtxCreate)
STREAMS_SIM_X(cuModuleLoad)
STREAMS_SIM_X(cuLaunchKernel)
STREAMS_SIM_X(cuMemAlloc)
STREAMS_SIM_X(cuStreamCreate)
STREAMS_SIM_X(cuStreamWaitValue32)
STREAMS_SIM_X(cuStreamWriteValue32)
#undef STREAMS_SIM_X
/// @endcond
