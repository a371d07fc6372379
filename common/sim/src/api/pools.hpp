/// @file
/// Where stream-ordered allocation meets the rest of the API.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// Where bytes that have been used before are allocated again: they lose what they held.
[[nodiscard]] Marker allocation_marker(Window bytes);

/// The device that a location names. Fails the call if it names none.
[[nodiscard]] int device_at(const cudaMemLocation& location);

/// The device whose memory these properties ask for. Fails the call if they are not valid.
[[nodiscard]] int device_of(const cudaMemPoolProps& properties);

/// Changes which devices may use memory of the device `owner`.
void set_access(std::set<int>& users, int owner, const cudaMemAccessDesc* list, std::size_t count);

/// An explicit sync: waits, and then lets the pools release memory beyond their thresholds.
void synchronize(Call& call, bool sleeps = false);

}  // namespace streams::sim
