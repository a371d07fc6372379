/// @file
/// Turns a crash of device code into a fault of its kernel.
#pragma once

namespace streams::sim::executor {

/// From now on, a division by zero or a stack overflow in device code that the calling thread runs
/// stops its grid. Any other crash ends the program as it would have.
void catch_device_crashes();

}  // namespace streams::sim::executor
