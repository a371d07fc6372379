/// @file
/// The toolkit's `bfloat16`, as it is for a host compiler, and what only device code has.
#pragma once

#include <sim/short_floats.h>

#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#include_next <../cuda_bf16.h>
#pragma pop_macro("__CUDACC__")

/// @cond CUDA
STREAMS_SIM_SHORT_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)
/// @endcond
