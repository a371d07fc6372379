/// @file
/// A stand-in for the CUDA driver and the Sanitizer API, with which the watcher's real library runs
/// on a machine that has no GPU. All memory is the host's, and work runs during its call.
/// `MOCK_SANITIZER=refuses|cannot-patch` picks a way to fail.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <functional>

#include "touch_table.hpp"

/// A kernel with one parameter, a pointer. Its address is the `CUfunction`.
struct CUfunc_st {
  const char* symbol;
  /// Marks what the kernel touches, as its patches would.
  std::function<void(const streams::record::watch::Launch&, CUdeviceptr)> body;
};

namespace mock {

/// The same bytes of pinned or managed memory, where no protection holds: as the GPU sees them.
void* as_device_sees(const void* address);

/// Waits for the one host function that a scenario may queue, which runs beside it.
void join_host_function();

}  // namespace mock
