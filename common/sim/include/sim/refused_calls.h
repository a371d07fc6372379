/// @file
/// Declares something that the simulator does not model. Using it is a compile error that names it.
#pragma once

#include <driver_errors.h>

/// @cond CUDA
#if __has_attribute(unavailable)
#define STREAMS_SIM_UNAVAILABLE(text) __attribute__((unavailable(text)))
#else
#define STREAMS_SIM_UNAVAILABLE(text) __attribute__((error(text)))
#endif
#define STREAMS_SIM_REFUSE(name, feature)                                           \
  STREAMS_SIM_UNAVAILABLE("the simulator does not support " #name " (" feature ")") \
  cudaError_t name(...);
/// @endcond
