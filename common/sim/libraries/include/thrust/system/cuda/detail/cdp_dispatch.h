/// @file
/// An algorithm that device code calls runs in that thread, as with nvcc.
#pragma once

#include <nv/target>

/// @cond CUDA
#ifdef __CUDACC__
#define THRUST_CDP_DISPATCH(on_host, on_device) \
  if (::streams_sim::is_on_device())            \
    NV_IF_TARGET(NV_ANY_TARGET, on_device)      \
  else                                          \
    NV_IF_TARGET(NV_ANY_TARGET, on_host)
#else
#define THRUST_CDP_DISPATCH(on_host, on_device) NV_IF_TARGET(NV_ANY_TARGET, on_host)
#endif
/// @endcond
