/// @file
/// Stream capture, as the rest of the API meets it. Each function may fail the call, and a misuse
/// also invalidates the capture.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// A capture, from `cudaStreamBeginCapture` to `cudaStreamEndCapture`.
struct Capture {
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
  bool made_graph = false;  ///< Otherwise the program gave it one.
  trace::StreamId origin{};
  trace::ThreadId thread{};
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  int device = 0;
  std::set<int> blocking_devices;  ///< Where it holds a blocking stream.
  /// By address: how each copy's source on the host began when the copy was captured.
  std::map<const std::byte*, std::string> sources;
  std::set<cudaGraphNode_t> to_join;  ///< The nodes that must lead back to the origin.
  bool invalidated = false;
  bool ended = false;
};

/// The capture that a stream or event is in; null if there is none, or it has ended.
[[nodiscard]] Capture* capture_of(const CapturePoint& point);

/// Ends the capture that began in this stream, if there is one, and gives its work up.
void abandon_capture(const Stream& stream);

/// Whether a capture is adding to this graph, or to one inside it.
[[nodiscard]] bool is_being_captured(const Graph& graph);

/// For a legacy stream, a capture with a blocking stream that it would have to wait for.
[[nodiscard]] Capture* capture_blocking(const Stream& stream);

/// Whether work for this stream goes into a capture. Fails if the stream cannot take work at all.
[[nodiscard]] bool is_capturing(const Stream& stream);

/// Ends a call by adding its work to the stream's capture, after the stream's last.
void capture_node(Call& call, Stream& stream, NodeWork work);

/// Makes a stream wait for an event, where at least one of them is in a capture.
void wait_in_capture(Stream& stream, const Event& event);

/// Fails if the stream is capturing: the call cannot be part of a graph.
void forbid_capture(const Stream& stream);

/// Fails if the event's latest record was captured, and so will never happen.
/// @param breaks whether asking about the event breaks its capture.
void forbid_capture(const Event& event, bool breaks = true);

/// Fails if any capture is under way on the current device.
void forbid_any_capture();

/// Fails if a capture's mode forbids calls that act at once, as `cudaMalloc` does.
void forbid_unsafe_call();

}  // namespace streams::sim
