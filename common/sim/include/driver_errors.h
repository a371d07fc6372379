/// @file
/// CUDA's error codes, as the type that programs use.
#pragma once

#include <support/cuda_errors.h>

#ifndef __cplusplus
#error "the simulator does not support CUDA calls in C; rename this file to .cpp or .cu"
#endif

/// The stand-in runtime knows every error code that the tools do.
#define STREAMS_SIM_ERRORS STREAMS_CUDA_ERRORS

/// What every runtime call returns.
enum cudaError {
#define STREAMS_SIM_ENUMERATOR(name, value, description) name = (value),
  STREAMS_SIM_ERRORS(STREAMS_SIM_ENUMERATOR)
#undef STREAMS_SIM_ENUMERATOR
};
using cudaError_t = cudaError;  ///< The usual spelling of cudaError.
