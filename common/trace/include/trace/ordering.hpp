/// @file
/// CUDA's ordering rules, written once. The simulator applies them to each call as it is made, and
/// the analysis to each call of a trace.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "trace/trace.hpp"

namespace streams::trace {

/// The rule behind an Edge.
enum class Reason : std::uint8_t {
  StreamOrder,    ///< A stream runs its work in issue order.
  DefaultStream,  ///< The legacy stream and the blocking streams wait for each other.
  EventWait,      ///< `cudaStreamWaitEvent`, bound to the event's latest record.
  GraphOrder,     ///< Launches of one executable graph follow each other.
  PeerCopy,       ///< `cudaMemcpyPeer` is ordered with all work on its devices.
  HostSync,       ///< A synchronize, or a query that succeeded.
  BlockingCopy,   ///< A copy or memset without `Async`.
  PageableCopy,   ///< An `Async` copy of pageable memory.
  ImplicitSync,   ///< Freeing or unregistering memory drains the device.
  ModuleLoad,     ///< So does loading a kernel at its first launch.
};

/// Whether a program may rely on an Edge.
enum class Strength : std::uint8_t {
  Guaranteed,  ///< Promised by CUDA. Races are judged on these alone.
  Seen,        ///< What real GPUs do, without a promise.
};

/// "The work that call `from` put into its stream must have finished."
struct Edge {
  CallId from{};
  Reason reason = Reason::StreamOrder;
  Strength strength = Strength::Guaranteed;
  std::optional<std::uint32_t> node;  ///< If only this node of a graph launch is meant.
  /// The work may start at that kernel's trigger. Only what it does after its
  /// `cudaGridDependencySynchronize`, and its end, come after that kernel.
  bool programmatic = false;
};

/// What one node of a graph launch waits for outside it.
struct NodeEdge {
  std::uint32_t node = 0;
  Edge edge;
};

/// What one call waits for. Edges that others imply are mostly left out: waiting for the last work
/// in a stream covers all before it, and a thread does not wait again for a device's idle streams.
struct Effect {
  /// Whether the call puts work into its stream. Event records and waits are work of no length.
  bool enqueues = false;
  std::vector<Edge> start_after;   ///< What that work waits for.
  std::vector<Edge> return_after;  ///< What the calling thread waits for; may be its own work.
  std::vector<NodeEdge> nodes_after;
};

/// Whether the call puts work into a stream: it is of such a kind, succeeded and was not captured.
[[nodiscard]] bool enqueues(const Call& call);

/// Whether an `Async` upload reads its source during the call, and so not in stream order.
[[nodiscard]] bool reads_at_call(const Call& call);

/// The ordering state of one process. Feed it the calls in the order of their entry; it reads
/// neither times nor accesses. A call costs time in proportion to the edges that it returns.
class Ordering {
 public:
  /// An `Async` upload of up to `staging_bytes` of pageable memory is seen to return at once.
  explicit Ordering(std::uint64_t staging_bytes);
  ~Ordering();
  Ordering(Ordering&& other) noexcept;
  Ordering& operator=(Ordering&& other) noexcept;
  Ordering(const Ordering&) = delete;
  Ordering& operator=(const Ordering&) = delete;

  /// Declares a stream before its first use. Destroying one orders nothing, so it needs no call.
  void add(const Stream& stream);

  /// Declares an allocation before it is freed. Only pooled ones matter: their free never waits.
  void add(const Allocation& allocation);

  /// Declares a graph before its first launch, which may record events and wait for them.
  void add(const Graph& graph);

  /// What `call` would wait for. A query succeeds once all of its `return_after` has finished.
  [[nodiscard]] Effect preview(const Call& call) const;

  /// Takes `call` into account and returns what it waits for.
  /// A call that did not succeed, or was captured, has no effect.
  Effect apply(const Call& call);

  /// The record that a wait on `event` would bind to now; none if it was never recorded.
  [[nodiscard]] std::optional<Edge> latest_record(EventId event) const;

 private:
  class Rules;
  std::unique_ptr<Rules> rules_;
};

}  // namespace streams::trace
