/// @file
/// The toolkit's `half`, as it is for a host compiler, and what only device code has.
#pragma once

#include <sim/short_floats.h>

#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#include_next <../cuda_fp16.h>
#pragma pop_macro("__CUDACC__")

/// @cond CUDA
STREAMS_SIM_SHORT_FLOAT(__half, __half2, half)
/// @endcond
