/// @file
/// The device memory that belongs to graphs.
#pragma once

#include <driver_types.h>

#include <memory>
#include <optional>
#include <set>

#include "memory/memory.hpp"

namespace streams::sim {

/// A block whose address stays the same in every launch, and is given up with its last owner.
struct GraphMemory {
  /// Takes the block over.
  explicit GraphMemory(const Block& block);
  ~GraphMemory();
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;

  /// Where it begins.
  [[nodiscard]] void* pointer() const { return reinterpret_cast<void*>(bytes.begin); }

  trace::AllocationId id;
  Window bytes;
  int device;
  std::vector<cudaMemAccessDesc> access;  ///< Of other devices.
  cudaGraph_t allocated_in = nullptr;
  std::set<cudaGraph_t> freed_in;
  /// Itself, from a launch that allocates it until the call that frees it.
  std::shared_ptr<GraphMemory> while_allocated;
};

/// The value that a conditional node tests. Its handle is its address.
struct Condition {
  std::shared_ptr<GraphMemory> memory;
  std::optional<unsigned> at_launch;                 ///< What each launch first sets it to.
  std::optional<cudaGraphConditionalNodeType> type;  ///< Of its node, once it has one.

  /// The value.
  [[nodiscard]] unsigned get() const { return *static_cast<unsigned*>(memory->pointer()); }
  /// Changes it.
  void set(unsigned value) const;
};

}  // namespace streams::sim
