/// @file
/// Checks a copy or a memset, and decides which way its bytes go.
#pragma once

#include <driver_types.h>

#include "gpu/task.hpp"

namespace streams::sim {

/// `height` rows of `width` bytes at `pointer`.
[[nodiscard]] Region region_at(const void* pointer, std::size_t width, std::size_t height = 1,
                               std::size_t pitch = 0);

/// The task for a copy that is not empty. Fails the call, with the cause, if it is not valid.
/// @param device the stream's, which does what belongs to no other.
[[nodiscard]] CopyTask plan_copy(const Region& to, const Region& from, cudaMemcpyKind kind,
                                 int device);

/// What is wrong with the direction that a valid copy names, if anything is.
[[nodiscard]] std::optional<std::string> wrong_direction(const trace::Transfer& transfer,
                                                         cudaMemcpyKind kind);

/// The task for a memset, checked like a copy.
[[nodiscard]] FillTask plan_fill(const Region& to, int value, int device);

}  // namespace streams::sim
