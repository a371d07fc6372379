/// @file
/// Stream capture.
#include "api/capture.hpp"

#include <algorithm>

#include "api/call.hpp"

namespace streams::sim {
namespace {

[[noreturn]] void invalidate(Capture& capture, cudaError_t error) {
  capture.invalidated = true;
  throw Failure{error, ""};
}

void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture) {
  stream.point = {capture, {}};
  if (stream.kind != trace::StreamKind::NonBlocking)
    capture->blocking_devices.insert(stream.device);
}

/// Whether every node comes before the place where the origin stream stands.
bool is_joined(const Graph& graph, const CapturePoint& origin) {
  std::set<std::uint32_t> followed = origin.after;
  for (const Node& node : graph.nodes) followed.insert(node.after.begin(), node.after.end());
  return followed.size() == graph.nodes.size();
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode) {
  require(mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed);
  require(stream.kind != trace::StreamKind::Legacy, cudaErrorStreamCaptureUnsupported);
  require(capture_of(stream.point) == nullptr, cudaErrorIllegalState);
  const auto capture =
      std::make_shared<Capture>(Capture{{}, stream.id, this_thread->id, mode, stream.device});
  context().captures.push_back(capture);
  join_capture(stream, capture);
}

cudaGraph_t end_capture(Stream& stream) {
  Capture* const capture = capture_of(stream.point);
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != stream.id) invalidate(*capture, cudaErrorStreamCaptureUnmatched);
  require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == this_thread->id,
          cudaErrorStreamCaptureWrongThread);
  close_capture(stream);
  require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
  require(is_joined(capture->graph, stream.point), cudaErrorStreamCaptureUnjoined);
  return context().graphs.add(std::move(capture->graph));
}

}  // namespace

Capture* capture_of(const CapturePoint& point) {
  return point.capture && !point.capture->ended ? point.capture.get() : nullptr;
}

void close_capture(const Stream& stream) {
  Capture* const capture = capture_of(stream.point);
  if (capture == nullptr || capture->origin != stream.id) return;
  capture->ended = true;
  auto& captures = context().captures;
  captures.erase(std::find(captures.begin(), captures.end(), stream.point.capture));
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

void add_node(Stream& stream, Task task) {
  std::vector<Node>& nodes = stream.point.capture->graph.nodes;
  nodes.push_back({std::move(task), stream.point.after, stream.device});
  stream.point.after = {static_cast<std::uint32_t>(nodes.size() - 1)};
}

void wait_in_capture(Stream& stream, const Event& event) {
  Capture* const own = capture_of(stream.point);
  Capture* const other = capture_of(event.point);
  if (other == nullptr) {
    if (event.record) invalidate(*own, cudaErrorStreamCaptureIsolation);
    return;
  }
  if (stream.kind == trace::StreamKind::Legacy) invalidate(*other, cudaErrorStreamCaptureImplicit);
  if (own != nullptr && own != other) invalidate(*own, cudaErrorStreamCaptureMerge);
  if (own == nullptr) join_capture(stream, event.point.capture);
  stream.point.after.insert(event.point.after.begin(), event.point.after.end());
}

void forbid_capture(const Stream& stream) {
  if (is_capturing(stream)) invalidate(*stream.point.capture, cudaErrorStreamCaptureUnsupported);
}

void forbid_capture(const Event& event) {
  if (Capture* const capture = capture_of(event.point))
    invalidate(*capture, cudaErrorCapturedEvent);
}

void forbid_any_capture() {
  for (const auto& capture : context().captures) {
    if (capture->device == current_device) invalidate(*capture, cudaErrorStreamCaptureUnsupported);
  }
}

void forbid_unsafe_call() {
  for (const auto& capture : context().captures) {
    const bool own = capture->thread == this_thread->id;
    if (capture->mode == cudaStreamCaptureModeGlobal ||
        (own && capture->mode == cudaStreamCaptureModeThreadLocal)) {
      invalidate(*capture, cudaErrorStreamCaptureUnsupported);
    }
  }
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) { begin_capture(call.stream(stream), mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api(__func__, [&](Call& call) {
    output(graph) = nullptr;
    *graph = end_capture(call.stream(stream));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return api(__func__, [&](Call& call) {
    const Stream& stream = call.stream(handle);
    require(capture_blocking(stream) == nullptr, cudaErrorStreamCaptureImplicit);
    const Capture* const capture = capture_of(stream.point);
    output(status) = capture == nullptr     ? cudaStreamCaptureStatusNone
                     : capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                            : cudaStreamCaptureStatusActive;
  });
}

}  // extern "C"

}  // namespace streams::sim
