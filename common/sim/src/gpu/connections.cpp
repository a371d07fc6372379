/// @file
/// Assigns streams to connections.
#include "gpu/connections.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace streams::sim {
namespace {

/// Work on the device itself shares the kernels' queue; a sole copy engine has a single queue.
Engine queue_kind(Engine engine) {
  if (engine == Engine::Local) return Engine::Compute;
  return engine == Engine::Download && machine().device.copy_engines == 1 ? Engine::Upload : engine;
}

}  // namespace

void HardwareQueue::advance() {
  while (!waiting.empty() && waiting.front()->obstacles == 0) {
    dispatch(waiting.front());
    waiting.pop_front();
  }
}

Connections::Connections(std::size_t count, std::uint32_t first_channel)
    : busy_streams_(count), last_chosen_(count - 1), first_channel_(first_channel) {}

std::size_t Connections::least_used() {
  const std::size_t count = busy_streams_.size();
  std::size_t best = (last_chosen_ + 1) % count;
  for (std::size_t step = 2; step <= count; ++step) {
    const std::size_t candidate = (last_chosen_ + step) % count;
    if (busy_streams_[candidate] < busy_streams_[best]) best = candidate;
  }
  return last_chosen_ = best;
}

void Connections::enqueue(const WorkPtr& work, const std::shared_ptr<Lane>& lane) {
  const Marker* const marker = std::get_if<Marker>(&work->task);
  if (work->engine == Engine::Host || (marker != nullptr && !marker->timestamp)) return;
  if (lane->unfinished++ == 0) {
    lane->connection = least_used();
    lane->engine = Engine::Compute;
    ++busy_streams_[lane->connection];
  }
  if (marker == nullptr) lane->engine = queue_kind(work->engine);
  const int priority = lane->engine == Engine::Compute ? work->priority : 0;
  const auto [entry, is_new] = queues_.try_emplace({lane->engine, priority, lane->connection});
  if (is_new) entry->second.channel = first_channel_ + queues_.size() - 1;
  work->lane = lane;
  work->queue = &entry->second;
  work->queue->waiting.push_back(work);
}

void Connections::leave(Lane& lane) {
  if (--lane.unfinished == 0) --busy_streams_[lane.connection];
}

std::size_t connection_count() {
  static const std::size_t count = []() -> std::size_t {
    constexpr std::uint64_t most = 32;
    const auto text = environment("CUDA_DEVICE_MAX_CONNECTIONS");
    const std::uint64_t wanted = support::whole_number(text.value_or("")).value_or(0);
    if (wanted > 0) return std::min(wanted, most);
    if (text) report("CUDA_DEVICE_MAX_CONNECTIONS is not a number from 1 to 32, so it is ignored");
    return machine().device.connections;
  }();
  return count;
}

}  // namespace streams::sim
