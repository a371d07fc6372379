/// @file
/// Checks on the pointers that calls are given.
#pragma once

#include <initializer_list>

#include "memory/memory.hpp"

namespace streams::sim {

/// The live block that begins at `pointer`. Fails the call, with the cause, if there is none or it
/// came from elsewhere.
[[nodiscard]] Block& block_to_free(const void* pointer, std::initializer_list<Origin> origins);

/// The live block that holds `bytes` bytes at `pointer`; null for pageable memory. Fails the call,
/// with the cause, if they have been freed or run past the block's end.
/// @param role names the argument, such as "the source".
[[nodiscard]] Block* block_holding(const void* pointer, std::size_t bytes, const char* role);

}  // namespace streams::sim
