/// @file
/// What goes into the model, and what it writes there.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/routes.hpp"
#include "model/wave_cost.hpp"

namespace streams::model {

/// The kinds of work that differ in their timing.
enum class Kind : std::uint8_t {
  Marker,     ///< Holds a place and takes no time: a wait, an event, an allocation.
  Timestamp,  ///< A timing event, which has to go through a connection.
  Condition,  ///< A conditional node's test, which is always in a graph.
  Kernel,
  Copy,
  Fill,  ///< A memset or a prefetch.
  HostFunction,
  HostThread,  ///< Host work in a stream that has a thread to itself.
  ValueWait,   ///< A stream's wait for a value, or its write of one; the driver says when it ends.
};

/// The most that `CUDA_DEVICE_MAX_CONNECTIONS` gives.
inline constexpr std::uint32_t most_connections = 32;

/// The multiprocessors of a green context.
struct Partition {
  std::uint16_t number = 0;  ///< Jobs with one number share them; 0 is the whole device.
  std::uint16_t multiprocessors = 0;
};

/// What is to be done.
struct Job {
  Kind kind = Kind::Marker;
  bool in_graph = false;
  bool is_cooperative = false;  ///< A kernel whose blocks all start together.
  int device = 0;
  int priority = 0;                   ///< Lower is more urgent.
  int blocks_per_multiprocessor = 1;  ///< Of a kernel: how many fit.
  std::uint64_t amount = 0;           ///< A kernel's blocks, or a transfer's bytes.
  Route route;                        ///< Of a transfer.
  Partition partition{};              ///< Of a kernel.
  bool continues_batch = false;       ///< A copy of a batch other than the first.

  [[nodiscard]] bool is_marker() const {
    return kind == Kind::Marker || kind == Kind::Timestamp || kind == Kind::Condition;
  }
};

/// What the model remembers of a stream. It must outlive the stream's work.
struct Stream {
  std::size_t connection = 0;
  std::size_t unfinished = 0;         ///< It keeps its connection until this is zero.
  Engine queue = Engine::Compute;     ///< Of its last work: a timestamp follows in that queue.
  Engine last_engine = Engine::None;  ///< Of its last work that is no marker.
};

struct HardwareQueue;

/// A job on its way through the machine. It must stay where it is until Driver::on_end().
struct Work {
  Job job;
  std::uint64_t order = 0;  ///< Of its call: a copy engine serves the lowest first.

  /// @name Results
  /// @{
  Time start{};
  Time end{};
  bool finished = false;
  bool skipped = false;
  std::optional<std::uint32_t> channel;  ///< Its hardware queue's number.
  Time first_fault{};                    ///< When a kernel first stalled for managed pages,
  Time fault_time{};                     ///< and for how long in all.
  /// @}

  /// @name The model's own
  /// @{
  Engine engine = Engine::None;  ///< A marker takes that of the last work that it waited for.
  bool follows_other_engine = false;
  bool has_triggered = false;
  bool ends_with_primary = false;  ///< Its own blocks have all ended.
  std::uint32_t obstacles = 1;     ///< Unfinished predecessors, and its own call until release().
  std::uint32_t waves_running = 0;
  std::uint64_t next_block = 0;
  Time earliest{};
  std::vector<Work*> dependents;
  Stream* stream = nullptr;  ///< Set if it goes through a connection.
  HardwareQueue* queue = nullptr;
  Work* primary = nullptr;    ///< The kernel whose trigger lets it start, until that has finished.
  Work* secondary = nullptr;  ///< The kernel whose primary it is.
  /// @}
};

/// Blocks of one kernel that start together, and keep their places until the last has ended.
struct Wave {
  Work* kernel = nullptr;
  std::uint64_t first_block = 0;
  std::uint64_t blocks = 0;
  Time start{};
};

}  // namespace streams::model
