/// @file
/// The limits that all CUDA devices share, and that a profile therefore leaves out.
#pragma once

#include <climits>

namespace streams::sim::limits {

inline constexpr int warp = 32;                     ///< Threads in a warp.
inline constexpr int threads_per_block = 1024;      ///< Also in x and in y.
inline constexpr int block_z = 64;                  ///< Threads of a block in z.
inline constexpr int grid_x = INT_MAX;              ///< Blocks in x.
inline constexpr int grid_y_and_z = 65535;          ///< Blocks in y, and in z.
inline constexpr int shared_per_block = 48 * 1024;  ///< Unless the kernel opts in to more.
inline constexpr int constant_bytes = 64 * 1024;    ///< Constant memory.
inline constexpr int registers = 64 * 1024;         ///< Of a block, and of a multiprocessor.
inline constexpr int registers_per_thread = 32;     ///< Assumed: few enough never to be the limit.

}  // namespace streams::sim::limits
