/// @file
/// Owners for streams and events. They create and destroy; using them is the lesson's job.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "lab/cuda_check.hpp"

namespace lab {
namespace detail {

/// A stream that has an owner.
struct LiveStream {
  cudaStream_t handle;  ///< The stream.
  int device;           ///< The GPU that it belongs to.
};

/// CUDA cannot list a program's streams, so the owners do, for the work-in-flight check.
inline std::vector<LiveStream>& live_streams() {
  static std::vector<LiveStream> streams;
  return streams;
}

}  // namespace detail

/// Owns a stream. Any thread may use it, but only the main thread may create or destroy it.
class Stream {
 public:
  /// Creates a stream; `flags` is `cudaStreamDefault` or `cudaStreamNonBlocking`.
  explicit Stream(unsigned flags) : Stream(create(flags)) {}

  /// The same. `cudaStreamDefault` is a literal 0, which could also be taken for a handle.
  explicit Stream(int flags) : Stream(static_cast<unsigned>(flags)) {}

  /// Takes over a stream that the lesson created on the current device.
  explicit Stream(cudaStream_t handle) : handle_(handle) {
    int device = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    detail::live_streams().push_back({handle, device});
  }

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// Takes over the stream of `other`.
  Stream(Stream&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}

  /// Trades streams with `other`.
  Stream& operator=(Stream&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~Stream() {
    if (handle_ == nullptr) return;
    auto& live = detail::live_streams();
    live.erase(std::find_if(live.begin(), live.end(),
                            [this](const auto& stream) { return stream.handle == handle_; }));
    cudaStreamDestroy(handle_);
  }

  /// The handle to pass to CUDA.
  [[nodiscard]] cudaStream_t get() const { return handle_; }

 private:
  static cudaStream_t create(unsigned flags) {
    cudaStream_t handle = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&handle, flags));
    return handle;
  }

  cudaStream_t handle_;
};

/// Several streams.
using Streams = std::vector<Stream>;

/// Creates `count` streams with the same `flags`.
inline Streams make_streams(std::size_t count, unsigned flags) {
  Streams streams;
  streams.reserve(count);
  for (std::size_t i = 0; i < count; ++i) streams.emplace_back(flags);
  return streams;
}

/// Owns an event.
class Event {
 public:
  /// Creates an event; `flags` is `cudaEventDefault`, `cudaEventDisableTiming` and so on.
  explicit Event(unsigned flags) { CUDA_CHECK(cudaEventCreateWithFlags(&handle_, flags)); }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  /// Takes over the event of `other`.
  Event(Event&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}

  /// Trades events with `other`.
  Event& operator=(Event&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~Event() {
    if (handle_ != nullptr) cudaEventDestroy(handle_);
  }

  /// The handle to pass to CUDA.
  [[nodiscard]] cudaEvent_t get() const { return handle_; }

 private:
  cudaEvent_t handle_ = nullptr;
};

/// Several events.
using Events = std::vector<Event>;

/// Creates `count` events with the same `flags`.
inline Events make_events(std::size_t count, unsigned flags) {
  Events events;
  events.reserve(count);
  for (std::size_t i = 0; i < count; ++i) events.emplace_back(flags);
  return events;
}

}  // namespace lab
