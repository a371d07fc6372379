/// @file
/// The hardware queues that streams share, and the false dependencies that come of it.
#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "model/work.hpp"

namespace streams::model {

/// Hands work to the engines in issue order. It stalls only while its head waits for other work.
struct HardwareQueue {
  std::uint32_t channel = 0;
  std::deque<Work*> waiting;
};

/// One device's connections. Each has a queue for every copy engine and kernel priority.
class Connections {
 public:
  /// `first_channel` keeps the numbers of different devices' queues apart.
  Connections(std::size_t count, bool one_copy_engine, std::uint32_t first_channel)
      : busy_streams_(count),
        last_chosen_(count - 1),
        one_copy_engine_(one_copy_engine),
        first_channel_(first_channel) {}

  /// Puts a stream's work into a queue, unless it is of a kind that needs none.
  /// An idle stream takes the connection that the fewest busy streams use.
  void enqueue(Work& work, Stream& stream) {
    if (work.engine == Engine::Host || work.job.kind == Kind::Marker) return;
    if (stream.unfinished++ == 0) {
      stream.connection = least_used();
      stream.queue = Engine::Compute;
      ++busy_streams_[stream.connection];
    }
    if (work.job.kind != Kind::Timestamp) stream.queue = queue_kind(work.engine);
    const int priority = stream.queue == Engine::Compute ? work.job.priority : 0;
    const auto [entry, is_new] = queues_.try_emplace({stream.queue, priority, stream.connection});
    if (is_new) {
      entry->second.channel = first_channel_ + static_cast<std::uint32_t>(queues_.size() - 1);
    }
    work.stream = &stream;
    work.queue = &entry->second;
    work.channel = entry->second.channel;
    work.queue->waiting.push_back(&work);
  }

  /// One piece of the stream's work has finished.
  void leave(Stream& stream) {
    if (--stream.unfinished == 0) --busy_streams_[stream.connection];
  }

 private:
  /// Work on the device itself shares the kernels' queue; a sole copy engine has a single queue.
  [[nodiscard]] Engine queue_kind(Engine engine) const {
    if (engine == Engine::Local) return Engine::Compute;
    return engine == Engine::Download && one_copy_engine_ ? Engine::Upload : engine;
  }

  std::size_t least_used() {
    const std::size_t count = busy_streams_.size();
    std::size_t best = (last_chosen_ + 1) % count;
    for (std::size_t step = 2; step <= count && busy_streams_[best] > 0; ++step) {
      const std::size_t candidate = (last_chosen_ + step) % count;
      if (busy_streams_[candidate] < busy_streams_[best]) best = candidate;
    }
    return last_chosen_ = best;
  }

  std::vector<std::size_t> busy_streams_;
  std::size_t last_chosen_;
  bool one_copy_engine_;
  std::uint32_t first_channel_;
  std::map<std::tuple<Engine, int, std::size_t>, HardwareQueue> queues_;
};

}  // namespace streams::model
