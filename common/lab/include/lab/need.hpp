/// @file
/// What a claim or a lesson can need from the machine. The harness knows how to ask for each.
#pragma once

#include <cstdint>

namespace lab {

/// Something that not every machine has.
enum class Need : std::uint8_t {
  four_cores,         ///< This process may use four CPU cores.
  eight_cores,        ///< Or eight.
  two_copy_engines,   ///< An upload and a download can run at once.
  two_way_link,       ///< That, and they hardly slow each other.
  own_memory,         ///< The GPU has memory of its own; an integrated one shares the CPU's.
  fast_link,          ///< That, and a link which is clearly faster than one core can stage.
  paging,             ///< Managed memory moves on demand.
  memory_pools,       ///< `cudaMallocAsync` works.
  priorities,         ///< Streams can differ in priority.
  conditional_nodes,  ///< A graph can hold a loop.
  dependent_launch,   ///< A kernel can start before the one ahead of it in its stream ends.
  green_contexts,     ///< A stream can be confined to some of the SMs.
  two_gpus,           ///< There is a second GPU.
};

}  // namespace lab
