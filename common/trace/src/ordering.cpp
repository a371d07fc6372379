/// @file
/// CUDA's ordering rules.
#include "trace/ordering.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "support/error.hpp"

namespace streams::trace {
namespace {

/// A place in the order of calls; none is before them all.
using Mark = std::optional<CallId>;

/// A device and Stream::context. Each has its own legacy stream, and is synchronized by itself.
using Context = std::pair<DeviceId, std::uint32_t>;

bool orders_with_legacy(StreamKind kind) {
  return kind == StreamKind::Blocking || kind == StreamKind::PerThread;
}

bool takes_effect(const Call& call) { return call.outcome == Outcome::Success && !call.captured; }

bool is_blocking_peer_copy(const Call& call) {
  return call.kind == CallKind::Copy && call.synchronous && call.peers.has_value();
}

/// The devices whose work a blocking peer copy is ordered with, each once.
std::vector<DeviceId> peer_devices(const Call& call) {
  std::vector<DeviceId> devices{call.device};
  const Peers peers = call.peers.value_or(Peers{call.device, call.device});
  for (const DeviceId device : {peers.from, peers.to}) {
    if (std::find(devices.begin(), devices.end(), device) == devices.end()) {
      devices.push_back(device);
    }
  }
  return devices;
}

/// Makes the host wait for all that the call's own work waits for, but not for the work itself.
void return_after_earlier_work(Effect& effect, Reason reason, Strength strength) {
  for (const Edge& edge : effect.start_after) {
    effect.return_after.push_back({edge.from, reason, strength});
  }
}

/// What holds when a copy without `Async` returns.
void block_on_copy(const Call& call, Effect& effect) {
  const Transfer& transfer = call.transfer;
  const bool staged = transfer.from == MemoryKind::Pageable &&
                      (transfer.to == MemoryKind::Device || transfer.to == MemoryKind::Managed);
  const bool on_device = transfer.from == MemoryKind::Device && transfer.to == MemoryKind::Device;
  if (staged) return_after_earlier_work(effect, Reason::BlockingCopy, Strength::Guaranteed);
  if (transfer.from == MemoryKind::Managed || transfer.to == MemoryKind::Managed) {
    effect.return_after.push_back({call.id, Reason::BlockingCopy, Strength::Seen});
  } else if (!staged && !on_device && !call.peers) {
    effect.return_after.push_back({call.id, Reason::BlockingCopy, Strength::Guaranteed});
  }
}

/// What holds when a copy with `Async` returns.
void block_on_async_copy(const Call& call, std::uint64_t staging_bytes, Effect& effect) {
  const Transfer& transfer = call.transfer;
  if (direction(transfer) == Direction::OnHost) {
    const Reason reason = is_pageable(transfer) ? Reason::PageableCopy : Reason::BlockingCopy;
    effect.return_after.push_back({call.id, reason, Strength::Guaranteed});
  } else if (transfer.to == MemoryKind::Pageable) {
    effect.return_after.push_back({call.id, Reason::PageableCopy, Strength::Seen});
  } else if (transfer.from == MemoryKind::Pageable && call.source_read != SourceRead::AtCall &&
             (transfer.bytes > staging_bytes || call.source_read == SourceRead::InStream)) {
    return_after_earlier_work(effect, Reason::PageableCopy, Strength::Seen);
  } else if (call.source_read == SourceRead::AtCall && !reads_at_call(call)) {
    effect.return_after.push_back({call.id, Reason::BlockingCopy, Strength::Seen});
  }
}

/// What holds when a memset without `Async` returns.
void block_on_memset(const Call& call, Effect& effect) {
  if (call.transfer.to == MemoryKind::Pinned) {
    effect.return_after.push_back({call.id, Reason::BlockingCopy, Strength::Guaranteed});
  } else if (call.transfer.to == MemoryKind::Managed) {
    effect.return_after.push_back({call.id, Reason::BlockingCopy, Strength::Seen});
  }
}

template <typename Id>
Mark latest_of(const std::unordered_map<Id, CallId>& latest, std::optional<Id> id) {
  const auto found = id ? latest.find(*id) : latest.end();
  return found == latest.end() ? Mark() : Mark(found->second);
}

void add_edge(std::vector<Edge>& edges, Mark from, Reason reason) {
  if (from) edges.push_back({*from, reason, Strength::Guaranteed});
}

}  // namespace

bool enqueues(const Call& call) {
  switch (call.kind) {
    case CallKind::Launch:
    case CallKind::Copy:
    case CallKind::Memset:
    case CallKind::Prefetch:
    case CallKind::HostFunction:
    case CallKind::GraphLaunch:
    case CallKind::EventRecord:
    case CallKind::StreamWait:
    case CallKind::AllocateAsync:
    case CallKind::FreeAsync:
    case CallKind::StreamOther:
      return takes_effect(call);
    default:
      return false;
  }
}

bool reads_at_call(const Call& call) {
  if (call.kind != CallKind::Copy || call.synchronous ||
      direction(call.transfer) != Direction::Upload)
    return false;
  return call.source_read == SourceRead::AtCall ||
         (call.source_read == SourceRead::Usual && call.transfer.from == MemoryKind::Pageable);
}

class Ordering::Rules {
 public:
  explicit Rules(std::uint64_t staging_bytes) : staging_bytes_(staging_bytes) {}

  void add(const Stream& stream) {
    const Context context{stream.device, stream.context};
    streams_.try_emplace(stream.id, StreamState{context, stream.kind, {}, {}});
    contexts_.try_emplace(context);
  }

  void add(const Allocation& allocation) {
    if (allocation.pooled) pooled_.insert(allocation.id);
  }

  void add(const Graph& graph) {
    if (graph.original) originals_[graph.id] = *graph.original;
    for (std::uint32_t i = 0; i < graph.nodes.size(); ++i) {
      const GraphNode& node = graph.nodes[i];
      if (node.records) graph_events_[graph.id].push_back({i, *node.records, true});
      if (node.awaits) graph_events_[graph.id].push_back({i, *node.awaits, false});
    }
  }

  [[nodiscard]] std::optional<Edge> latest_record(std::optional<EventId> event) const {
    const auto found = event ? records_.find(*event) : records_.end();
    return found == records_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] Effect preview(const Call& call) const {
    Effect effect;
    if (!takes_effect(call)) return effect;
    effect.enqueues = enqueues(call);
    if (effect.enqueues) order_work(call, effect.start_after);
    order_return(call, effect);
    for (const EventNode& each : event_nodes(call)) {
      const std::optional<Edge> record = each.records ? std::nullopt : latest_record(each.event);
      if (record) effect.nodes_after.push_back({each.node, *record});
    }
    return effect;
  }

  void commit(const Call& call) {
    if (!takes_effect(call)) return;
    if (enqueues(call)) enqueue(call);
    const Edge record{call.id, Reason::EventWait};
    if (call.kind == CallKind::EventRecord && call.event) records_[*call.event] = record;
    for (const EventNode& each : event_nodes(call)) {
      if (each.records) (records_[each.event] = record).node = each.node;
    }
    if (call.kind == CallKind::GraphLaunch && call.graph)
      launches_[executable(*call.graph)] = call.id;
    if (call.kind == CallKind::DeviceSync) {
      drained_[{call.thread, context_of(call)}] = {call.id, call.id};
    }
    if (free_drains(call)) drained_[{call.thread, context_of(call)}].seen = call.id;
    if (is_blocking_peer_copy(call)) {
      for (const DeviceId device : peer_devices(call)) contexts_[{device, 0}].peer_copy = call.id;
    }
  }

 private:
  /// The last work in one stream.
  struct Tail {
    CallId call;
    StreamKind kind;
  };

  struct StreamState {
    Context context;
    StreamKind kind;
    Mark last;
    std::list<Tail>::iterator tail;  ///< Valid once there is a `last`.
    bool ends_with_kernel = false;
  };

  struct ContextState {
    std::list<Tail> tails;  ///< Newest first, so that a search stops at the first old one.
    Mark legacy;            ///< The last work in the legacy stream.
    Mark peer_copy;         ///< The last blocking peer copy that involved this device.
  };

  /// Up to where one thread has already waited for all of one device's work.
  struct Drained {
    Mark guaranteed;
    Mark seen;
  };

  /// A node that records an event or waits for one.
  struct EventNode {
    std::uint32_t node;
    EventId event;
    bool records;
  };

  [[nodiscard]] const std::vector<EventNode>& event_nodes(const Call& call) const {
    const bool launches = call.kind == CallKind::GraphLaunch && call.graph;
    const auto found = launches ? graph_events_.find(*call.graph) : graph_events_.end();
    return found == graph_events_.end() ? no_event_nodes_ : found->second;
  }

  /// All versions of an executable graph go by the first.
  [[nodiscard]] GraphId executable(GraphId version) const {
    const auto found = originals_.find(version);
    return found == originals_.end() ? version : found->second;
  }

  void add_record(std::vector<Edge>& edges, std::optional<EventId> event, Reason reason) const {
    if (const std::optional<Edge> record = latest_record(event)) {
      edges.emplace_back(*record).reason = reason;
    }
  }

  [[nodiscard]] StreamId stream_id(const Call& call) const {
    if (!call.stream || streams_.count(*call.stream) == 0) {
      throw support::Error(call.name.str() + " uses a stream that was never declared");
    }
    return *call.stream;
  }

  [[nodiscard]] Context context_of(const Call& call) const {
    const auto stream = call.stream ? streams_.find(*call.stream) : streams_.end();
    return {call.device, stream == streams_.end() ? 0 : stream->second.context.second};
  }

  [[nodiscard]] bool free_drains(const Call& call) const {
    return call.kind == CallKind::Free && !(call.allocation && pooled_.count(*call.allocation) > 0);
  }

  [[nodiscard]] Drained drained(const Call& call) const {
    const auto found = drained_.find({call.thread, context_of(call)});
    return found == drained_.end() ? Drained{} : found->second;
  }

  /// Adds edges from all work on a device that was issued after `since`.
  void add_device_work(std::vector<Edge>& edges, Context id, Mark since, Reason reason,
                       Strength strength) const {
    const auto found = contexts_.find(id);
    if (found == contexts_.end()) return;
    const ContextState& device = found->second;
    for (const Tail& tail : device.tails) {
      if (tail.call <= since) break;
      edges.push_back({tail.call, reason, strength});
    }
    if (device.peer_copy && device.peer_copy > since) {
      edges.push_back({*device.peer_copy, reason, strength});
    }
  }

  /// Adds edges from the blocking streams' work that the legacy stream has not yet waited for.
  static void add_blocking_work(std::vector<Edge>& edges, const ContextState& device, Reason why) {
    for (const Tail& tail : device.tails) {
      if (tail.call <= device.legacy) break;
      if (orders_with_legacy(tail.kind)) add_edge(edges, tail.call, why);
    }
  }

  void order_work(const Call& call, std::vector<Edge>& edges) const {
    const StreamState& stream = streams_.at(stream_id(call));
    const ContextState& device = contexts_.at(stream.context);
    add_edge(edges, stream.last, Reason::StreamOrder);
    if (call.kind == CallKind::Launch && call.programmatic && stream.ends_with_kernel) {
      edges.back().programmatic = true;
    }
    if (stream.kind == StreamKind::Legacy) add_blocking_work(edges, device, Reason::DefaultStream);
    if (orders_with_legacy(stream.kind) && device.legacy > stream.last) {
      add_edge(edges, device.legacy, Reason::DefaultStream);
    }
    if (device.peer_copy > stream.last) add_edge(edges, device.peer_copy, Reason::PeerCopy);
    if (call.kind == CallKind::StreamWait) {
      add_record(edges, call.event, Reason::EventWait);
    }
    if (call.kind == CallKind::GraphLaunch && call.graph) {
      add_edge(edges, latest_of<GraphId>(launches_, executable(*call.graph)), Reason::GraphOrder);
    }
    if (is_blocking_peer_copy(call)) order_peer_copy(call, edges);
    if (call.loads_module) add_drain(call, edges, Reason::ModuleLoad);
  }

  void order_peer_copy(const Call& call, std::vector<Edge>& edges) const {
    for (const DeviceId id : peer_devices(call)) {
      const auto device = contexts_.find({id, 0});
      if (device == contexts_.end()) continue;
      const Mark previous = device->second.peer_copy;
      add_edge(edges, previous, Reason::PeerCopy);
      add_device_work(edges, {id, 0}, previous, Reason::PeerCopy, Strength::Guaranteed);
    }
  }

  void add_drain(const Call& call, std::vector<Edge>& edges, Reason reason) const {
    add_device_work(edges, context_of(call), drained(call).seen, reason, Strength::Seen);
  }

  void add_stream_sync(const Call& call, std::vector<Edge>& edges) const {
    const StreamState& stream = streams_.at(stream_id(call));
    add_edge(edges, stream.last, Reason::HostSync);
    if (stream.kind == StreamKind::Legacy) {
      add_blocking_work(edges, contexts_.at(stream.context), Reason::HostSync);
    }
  }

  void order_return(const Call& call, Effect& effect) const {
    std::vector<Edge>& edges = effect.return_after;
    switch (call.kind) {
      case CallKind::StreamSync:
      case CallKind::StreamQuery:
        return add_stream_sync(call, edges);
      case CallKind::EventSync:
      case CallKind::EventQuery:
        return add_record(edges, call.event, Reason::HostSync);
      case CallKind::ElapsedTime:  // It succeeds only once both events have happened.
        add_record(edges, call.event, Reason::HostSync);
        return add_record(edges, call.end_event, Reason::HostSync);
      case CallKind::DeviceSync:
        return add_device_work(edges, context_of(call), drained(call).guaranteed, Reason::HostSync,
                               Strength::Guaranteed);
      case CallKind::Copy:
        return call.synchronous ? block_on_copy(call, effect)
                                : block_on_async_copy(call, staging_bytes_, effect);
      default:
        break;
    }
    if (call.kind == CallKind::Memset && call.synchronous) block_on_memset(call, effect);
    if (free_drains(call)) add_drain(call, edges, Reason::ImplicitSync);
    if (call.loads_module && effect.enqueues) add_drain(call, edges, Reason::ModuleLoad);
  }

  void enqueue(const Call& call) {
    StreamState& stream = streams_.at(stream_id(call));
    ContextState& device = contexts_.at(stream.context);
    if (stream.last) {
      device.tails.splice(device.tails.begin(), device.tails, stream.tail);
      stream.tail->call = call.id;
    } else {
      stream.tail = device.tails.insert(device.tails.begin(), Tail{call.id, stream.kind});
    }
    stream.last = call.id;
    stream.ends_with_kernel = call.kind == CallKind::Launch;
    if (stream.kind == StreamKind::Legacy) device.legacy = call.id;
  }

  std::uint64_t staging_bytes_;
  std::unordered_map<StreamId, StreamState> streams_;
  std::map<Context, ContextState> contexts_;
  std::unordered_map<EventId, Edge> records_;
  std::unordered_map<GraphId, std::vector<EventNode>> graph_events_;
  std::vector<EventNode> no_event_nodes_;
  std::unordered_map<GraphId, GraphId> originals_;
  std::unordered_map<GraphId, CallId> launches_;
  std::unordered_set<AllocationId> pooled_;
  std::map<std::pair<ThreadId, Context>, Drained> drained_;
};

Ordering::Ordering(std::uint64_t staging_bytes) : rules_(std::make_unique<Rules>(staging_bytes)) {}
Ordering::~Ordering() = default;
Ordering::Ordering(Ordering&& other) noexcept = default;
Ordering& Ordering::operator=(Ordering&& other) noexcept = default;

void Ordering::add(const Stream& stream) { rules_->add(stream); }
void Ordering::add(const Allocation& allocation) { rules_->add(allocation); }
void Ordering::add(const Graph& graph) { rules_->add(graph); }
Effect Ordering::preview(const Call& call) const { return rules_->preview(call); }

Effect Ordering::apply(const Call& call) {
  Effect effect = rules_->preview(call);
  rules_->commit(call);
  return effect;
}

std::optional<Edge> Ordering::latest_record(EventId event) const {
  return rules_->latest_record(event);
}

}  // namespace streams::trace
