/// @file
/// CUDA's keywords. In a `.cu` file they survive preprocessing, for the simulator's compiler to
/// rewrite; in plain C++ they vanish, as they do with NVIDIA's headers.
#pragma once

/// @cond CUDA
// NOLINTBEGIN(bugprone-reserved-identifier): these names are CUDA's.
#ifdef __CUDACC__
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__(...) __attribute__((__launch_bounds__(__VA_ARGS__)))
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ inline __attribute__((always_inline))
#define __maxnreg__(count)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
// NOLINTEND(bugprone-reserved-identifier)
/// @endcond
