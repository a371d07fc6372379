/// @file
/// Times host functions, of which CUPTI has no record, by putting a wrapper in their place.
#pragma once

#include <cstdint>

#include "cupti_versions.hpp"

namespace streams::record {

/// @name Wrapping
/// Called as the driver is entered, these change the call's parameters. They leave them alone in
/// passive mode, and during a stream capture, where the function would be stored to run many times.
/// @{
void wrap_host_function(cuLaunchHostFunc_params& parameters, std::uint32_t correlation);
void wrap_host_function(cuStreamAddCallback_params& parameters, std::uint32_t correlation);
/// @}

/// Notes that a stream capture began (+1) or ended (-1).
void count_captures(int change);

/// The correlation of the host function that the calling thread is running; 0 if there is none.
[[nodiscard]] std::uint32_t running_host_function();

}  // namespace streams::record
