/// @file
/// A pool for stream-ordered allocation.
#pragma once

#include <cstdint>
#include <map>

#include "gpu/work.hpp"
#include "memory/memory.hpp"

namespace streams::sim {

/// Keeps freed blocks for reuse. Kernels can still reach a block that it keeps.
class Pool {
 public:
  /// A block that the pool has handed out.
  struct Grant {
    Block* block = nullptr;  ///< Null if the device is out of memory.
    bool reused = false;
  };

  /// A number of bytes, and the most that it has been.
  struct Gauge {
    std::uint64_t current = 0;
    std::uint64_t high = 0;
  };

  /// Reuses a block that `stream` has freed or whose free has happened, or else makes one.
  [[nodiscard]] Grant allocate(std::size_t bytes, int device, trace::StreamId stream);

  /// Takes a block back. Other streams get it only once `free` has finished; null means now.
  void take_back(Block& block, trace::StreamId stream, WorkPtr free);

  /// Gives unused blocks back to the device until at most `bytes_to_keep` are reserved.
  void trim(std::uint64_t bytes_to_keep);

  /// The host has synchronized, and so knows of the frees that have happened.
  void note_sync();

  bool is_destroyed = false;     ///< It stays only until its last block has come back.
  std::uint64_t most_bytes = 0;  ///< That it may reserve; 0 for no limit.
  int follows_events = 1;        ///< This and the next allow reuse that the model never tries.
  int adds_dependencies = 1;
  int is_opportunistic = 1;             ///< Whether a free counts before a sync has shown it.
  std::uint64_t release_threshold = 0;  ///< What a synchronisation trims it to.
  Gauge reserved;                       ///< Taken from the device.
  Gauge used;                           ///< Handed out.
  /// The other devices that may use its blocks.
  std::shared_ptr<std::set<int>> users = std::make_shared<std::set<int>>();

 private:
  struct Spare {
    Block* block;
    trace::StreamId stream;
    WorkPtr free;

    [[nodiscard]] bool is_idle() const { return !free || free->finished; }
  };

  Block* reuse(std::size_t bytes, trace::StreamId stream);

  std::multimap<std::size_t, Spare> spares_;  ///< By capacity.
};

}  // namespace streams::sim
