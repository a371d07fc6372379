/// @file
/// The toolkit's C++ classes for NVTX, on top of the simulator's C interface.
#pragma once

#include <nvtx3/nvToolsExt.h>

// The toolkit's own C interface, which this includes, now finds itself defined.
#include_next <../nvtx3/nvtx3.hpp>
