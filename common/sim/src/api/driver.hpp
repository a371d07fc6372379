/// @file
/// What every call of the driver API goes through.
#pragma once

#include <cuda.h>

#include "api/call.hpp"

namespace streams::sim {

/// As api(), but the runtime's last error stays as it was.
template <typename Body>
[[gnu::always_inline]] inline CUresult driver_api(const char* name, Body body) {
  const cudaError_t before = last_error;
  const cudaError_t status = api(name, body);
  last_error = before;
  return static_cast<CUresult>(status);
}

}  // namespace streams::sim
