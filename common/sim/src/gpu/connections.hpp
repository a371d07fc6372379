/// @file
/// The hardware queues that streams share, and the false dependencies that come of it.
#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "gpu/work.hpp"

namespace streams::sim {

/// Hands work to the engines in issue order. It stalls only while its head waits for other work.
struct HardwareQueue {
  std::uint32_t channel = 0;
  std::deque<WorkPtr> waiting;

  /// Dispatches work from the head until some is not ready.
  void advance();
};

/// One stream's use of the connections.
struct Lane {
  std::size_t connection = 0;
  std::size_t unfinished = 0;       ///< It keeps its connection until this is zero.
  Engine engine = Engine::Compute;  ///< Of its last work: a timestamp follows in that queue.
};

/// One device's connections. Each has a queue for every copy engine and kernel priority.
class Connections {
 public:
  /// `first_channel` keeps the numbers of different devices' queues apart.
  Connections(std::size_t count, std::uint32_t first_channel);

  /// Puts a stream's work into a queue, unless it is of a kind that needs none.
  /// An idle stream takes the connection that the fewest busy streams use.
  void enqueue(const WorkPtr& work, const std::shared_ptr<Lane>& lane);

  /// One piece of the lane's work has finished.
  void leave(Lane& lane);

 private:
  std::size_t least_used();

  std::vector<std::size_t> busy_streams_;
  std::size_t last_chosen_;
  std::uint32_t first_channel_;
  std::map<std::tuple<Engine, int, std::size_t>, HardwareQueue> queues_;
};

/// How many connections each device has: `CUDA_DEVICE_MAX_CONNECTIONS`, or the profile's number.
/// It is read at the first call of this function.
[[nodiscard]] std::size_t connection_count();

}  // namespace streams::sim
