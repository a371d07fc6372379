/// @file
/// Where the pages of managed memory are. There is one copy of the bytes; only time depends on it.
#pragma once

#include "memory/memory.hpp"
#include "trace/activity.hpp"

namespace streams::sim {

/// The unit in which kernels report the managed memory that they touch.
inline constexpr std::size_t system_page_bytes = 4096;

/// Gives a new managed block its pages, which are nowhere until they are first touched.
void add_pages(Block& block);

/// Puts the managed pages in `window` on a device, or on the host for `cudaCpuDeviceId`.
/// @returns the bytes that had to move.
std::uint64_t migrate(Window window, int destination);

/// Whether the managed page at `address` is on the host.
[[nodiscard]] bool is_on_host(const Block& block, std::uintptr_t address);

/// How a trace describes a prefetch.
[[nodiscard]] trace::Transfer prefetch_transfer(std::uint64_t bytes, int destination);

}  // namespace streams::sim
