/// @file
/// Stream capture.
#include "api/capture.hpp"

#include <algorithm>

#include "api/node_work.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

[[noreturn]] void invalidate(Capture& capture, cudaError_t error) {
  capture.invalidated = true;
  throw Failure{error, ""};
}

/// From `cudaThreadExchangeStreamCaptureMode`: whose captures restrict the calling thread.
thread_local cudaStreamCaptureMode own_capture_mode = cudaStreamCaptureModeGlobal;

template <typename Test>
void invalidate_all(Test is_affected) {
  bool any = false;
  for (const auto& capture : context().captures) {
    if (is_affected(*capture)) any = capture->invalidated = true;
  }
  require(!any, cudaErrorStreamCaptureUnsupported);
}

/// Whether the event's latest record went into a capture that has ended or broken since.
bool is_left_over(const Event& event) {
  return event.point.capture && (event.point.capture->ended || event.point.capture->invalidated);
}

Failure left_over_event() {
  return {cudaErrorInvalidValue, "the event was last recorded inside a capture that is over"};
}

/// A graph reads its sources at each launch, not as they were at the capture.
void check_refill(Capture& capture, const CopyTask& copy, trace::CallId call) {
  constexpr std::size_t most_compared = 4096;
  const std::string start(reinterpret_cast<const char*>(copy.from.address),
                          std::min(copy.from.width, most_compared));
  const auto [earlier, is_new] = capture.sources.try_emplace(copy.from.address, start);
  const std::size_t shared = std::min(start.size(), earlier->second.size());
  if (is_new || earlier->second.compare(0, shared, start, 0, shared) == 0) return;
  record(trace::Fault{trace::FaultKind::OutOfScope,
                      "is captured with the same source as an earlier copy, and the host has "
                      "changed it in between: at a launch both read whatever is there then",
                      call});
}

void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture) {
  stream.point = {capture, {}};
  if (stream.kind != trace::StreamKind::NonBlocking)
    capture->blocking_devices.insert(stream.device);
}

void add_dependencies(CapturePoint& point, const std::vector<cudaGraphNode_t>& nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (std::count(point.after.begin(), point.after.end(), node) == 0) point.after.push_back(node);
  }
}

/// The nodes that a call names, which must be the graph's.
std::vector<cudaGraphNode_t> checked_nodes(const Graph& graph, const Predecessors& list) {
  static_cast<void>(graph.keys_of(list));
  return {list.nodes, list.nodes + list.count};
}

/// Whether every captured node comes before the place where the origin stream stands.
bool is_joined(const Capture& capture, const CapturePoint& origin) {
  std::set<cudaGraphNode_t> loose = capture.to_join;
  for (cudaGraphNode_t node : origin.after) loose.erase(node);
  const Graph& graph = graph_at(capture.graph);
  for (const auto& [key, node] : graph.nodes) {
    for (const NodeKey earlier : node.after) loose.erase(graph.handle_of(earlier));
  }
  return loose.empty();
}

/// @param graph null for a new one.
void begin_capture(Stream& stream, cudaStreamCaptureMode mode, cudaGraph_t graph) {
  require(mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed);
  require(stream.kind != trace::StreamKind::Legacy, cudaErrorStreamCaptureUnsupported);
  require(capture_of(stream.point) == nullptr, cudaErrorIllegalState);
  const auto capture = std::make_shared<Capture>(
      Capture{context().next_capture++, graph != nullptr ? graph : make_graph().handle,
              graph == nullptr, stream.id, this_thread->id, mode, stream.device});
  context().captures.push_back(capture);
  join_capture(stream, capture);
}

void close_capture(const Stream& origin) {
  origin.point.capture->ended = true;
  auto& captures = context().captures;
  captures.erase(std::find(captures.begin(), captures.end(), origin.point.capture));
}

cudaError_t error_at_end(const Capture& capture, const Stream& origin) {
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != this_thread->id) {
    return cudaErrorStreamCaptureWrongThread;
  }
  if (capture.invalidated) return cudaErrorStreamCaptureInvalidated;
  return is_joined(capture, origin.point) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

void end_capture(Stream& stream, cudaGraph_t* result) {
  Capture* const capture = capture_of(stream.point);
  require(capture != nullptr, cudaErrorIllegalState);
  require(result != nullptr || !capture->made_graph);
  if (capture->origin != stream.id) invalidate(*capture, cudaErrorStreamCaptureUnmatched);
  if (const cudaError_t error = error_at_end(*capture, stream); error != cudaSuccess) {
    abandon_capture(stream);
    throw Failure{error, ""};
  }
  close_capture(stream);
  if (result != nullptr) *result = capture->graph;
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
  require(capture_blocking(stream) == nullptr, cudaErrorStreamCaptureImplicit);
  const Capture* const capture = capture_of(stream.point);
  if (capture == nullptr) return cudaStreamCaptureStatusNone;
  return capture->invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

void update_dependencies(Stream& stream, const Predecessors& list, unsigned flags) {
  require(flags <= cudaStreamSetCaptureDependencies);
  require(is_capturing(stream), cudaErrorIllegalState);
  Capture& capture = *stream.point.capture;
  const std::vector<cudaGraphNode_t> nodes = checked_nodes(graph_at(capture.graph), list);
  if (flags == cudaStreamSetCaptureDependencies) {
    for (cudaGraphNode_t node : std::exchange(stream.point.after, {})) capture.to_join.erase(node);
  }
  add_dependencies(stream.point, nodes);
}

}  // namespace

Capture* capture_of(const CapturePoint& point) {
  return point.capture && !point.capture->ended ? point.capture.get() : nullptr;
}

void abandon_capture(const Stream& stream) {
  const Capture* const capture = capture_of(stream.point);
  if (capture == nullptr || capture->origin != stream.id) return;
  close_capture(stream);
  if (capture->made_graph) destroy_graph(capture->graph);
}

bool is_being_captured(const Graph& graph) {
  for (const auto& capture : context().captures) {
    const Graph* each = context().graphs.find(capture->graph);
    for (; each != nullptr; each = context().graphs.find(each->parent)) {
      if (each == &graph) return true;
    }
  }
  return false;
}

Capture* capture_blocking(const Stream& stream) {
  if (stream.kind != trace::StreamKind::Legacy) return nullptr;
  for (const auto& capture : context().captures) {
    if (capture->blocking_devices.count(stream.device) > 0) return capture.get();
  }
  return nullptr;
}

bool is_capturing(const Stream& stream) {
  if (Capture* const other = capture_blocking(stream))
    invalidate(*other, cudaErrorStreamCaptureImplicit);
  const Capture* const capture = capture_of(stream.point);
  require(capture == nullptr || !capture->invalidated, cudaErrorStreamCaptureInvalidated);
  return capture != nullptr;
}

void capture_node(Call& call, Stream& stream, NodeWork work) {
  Capture& capture = *stream.point.capture;
  Graph& graph = graph_at(capture.graph);
  std::vector<cudaGraphNode_t>& after = stream.point.after;
  Node node{std::move(work), graph.keys_of({after.data(), after.size()})};
  node.work.device = stream.device;
  if (const auto* kernel = std::get_if<KernelTask>(&node.work.task))
    node.priority = kernel->priority.value_or(stream.priority);
  adopt_work(call, node.work);
  const auto* const copy = std::get_if<CopyTask>(&node.work.task);
  if (copy != nullptr && tracer() != nullptr &&
      direction(copy->transfer) == trace::Direction::Upload) {
    check_refill(capture, *copy, call.record.id);
  }
  after = {graph.add(std::move(node))};
  capture.to_join.insert(after.front());
  call.pay(machine().call.capture);
}

void wait_in_capture(Stream& stream, const Event& event) {
  Capture* const own = capture_of(stream.point);
  Capture* const other = capture_of(event.point);
  if (is_left_over(event)) {
    if (own != nullptr) own->invalidated = true;
    throw left_over_event();
  }
  if (other == nullptr) {
    if (event.record) invalidate(*own, cudaErrorStreamCaptureIsolation);
    return;
  }
  if (stream.kind == trace::StreamKind::Legacy) invalidate(*other, cudaErrorStreamCaptureImplicit);
  if (own != nullptr && own != other) {
    other->invalidated = true;
    invalidate(*own, cudaErrorStreamCaptureMerge);
  }
  if (own == nullptr) join_capture(stream, event.point.capture);
  add_dependencies(stream.point, event.point.after);
}

void forbid_capture(const Stream& stream) {
  if (Capture* const own = capture_of(stream.point))
    invalidate(*own, cudaErrorStreamCaptureUnsupported);
  static_cast<void>(is_capturing(stream));
}

void forbid_capture(const Event& event, bool breaks) {
  if (is_left_over(event)) throw left_over_event();
  Capture* const capture = capture_of(event.point);
  if (capture != nullptr && breaks) invalidate(*capture, cudaErrorCapturedEvent);
  require(capture == nullptr, cudaErrorCapturedEvent);
}

void forbid_any_capture() {
  invalidate_all([](const Capture& capture) { return capture.device == current_device; });
}

void forbid_unsafe_call() {
  if (own_capture_mode == cudaStreamCaptureModeRelaxed) return;
  invalidate_all([](const Capture& capture) {
    if (capture.thread == this_thread->id) return capture.mode != cudaStreamCaptureModeRelaxed;
    return capture.mode == cudaStreamCaptureModeGlobal && own_capture_mode == capture.mode;
  });
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) { begin_capture(call.stream(stream), mode, nullptr); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    std::vector<cudaGraphNode_t> nodes = checked_nodes(graph_at(graph), {after, count, edges});
    begin_capture(stream, mode, graph);
    stream.point.after = std::move(nodes);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api(__func__, [&](Call& call) {
    if (graph != nullptr) *graph = nullptr;
    end_capture(call.stream(stream), graph);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&](Call&) {
    require(static_cast<unsigned>(output(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, own_capture_mode);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&](Call& call) { output(status) = status_of(call.stream(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    require(edges == nullptr || after != nullptr);
    output(status) = status_of(stream);
    if (*status != cudaStreamCaptureStatusActive) return;
    CapturePoint& point = stream.point;
    point.edges.resize(point.after.size());
    if (id != nullptr) *id = point.capture->id;
    if (graph != nullptr) *graph = point.capture->graph;
    if (after != nullptr) *after = point.after.data();
    if (edges != nullptr) *edges = point.edges.data();
    if (count != nullptr) *count = point.after.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return api(__func__, [&](Call& call) {
    update_dependencies(call.stream(stream), {after, count, edges}, flags);
  });
}

}  // extern "C"

}  // namespace streams::sim
