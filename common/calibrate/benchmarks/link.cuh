/// @file
/// The `link` and `managed` keys: how fast bytes move between the host and the device.
#pragma once

#include <cstring>
#include <memory>

#include "measuring.cuh"

namespace streams::calibrate {

/// The size of a measured copy: large enough that nothing but the link matters.
constexpr std::size_t link_bytes = 64 * mebibyte;

/// Queues a copy in whichever direction the pointers say.
inline void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream = nullptr) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

/// Pageable memory that is handed out in turn, so that no piece is still in the host's caches.
class ColdMemory {
 public:
  static constexpr std::size_t pieces = 4;  ///< How many there are.

  /// The piece of `link_bytes` that has been unused for longest.
  [[nodiscard]] char* next() { return memory_.data() + ((turn_++ % pieces) * link_bytes); }

 private:
  std::vector<char> memory_ = std::vector<char>(pieces * link_bytes, 1);
  std::size_t turn_ = 0;
};

/// The speed of `move(bytes)` without its fixed costs, which a tiny move shows.
template <typename Move>
double print_marginal_speed(const Bench& bench, const char* key, Move move) {
  constexpr std::size_t tiny = 4 * kibibyte;
  const Seconds fixed = bench.until_done([&] { move(tiny); });
  return print_speed(key, link_bytes - tiny, bench.until_done([&] { move(link_bytes); }) - fixed);
}

/// The largest pageable upload that returns while its stream is still held up.
inline std::size_t staging_bytes(char* device, const char* pageable) {
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::Event released(cudaEventDisableTiming);
  std::size_t largest = 0;
  for (std::size_t bytes = 4 * kibibyte; bytes <= link_bytes; bytes *= 2) {
    hold<<<1, 1, 0, stream.get()>>>(std::chrono::milliseconds(8 + (bytes / mebibyte)));
    CUDA_CHECK(cudaEventRecord(released.get(), stream.get()));
    copy(device, pageable, bytes, stream.get());
    const bool waited = cudaEventQuery(released.get()) == cudaSuccess;
    CUDA_CHECK(cudaDeviceSynchronize());
    if (waited) break;
    largest = bytes;
  }
  cudaGetLastError();  // "Not ready" was the expected answer.
  return largest;
}

/// The link to the host, and the buffers that it is measured with.
class LinkProbe {
 public:
  /// Prints the speeds of pinned copies. They drift, so this is worth repeating.
  /// @return that of an upload, in bytes a second.
  double measure_pinned(const Bench& bench) const {
    const auto upload = [&](std::size_t n) { copy(in_.data(), source_.data(), n, up_.get()); };
    const auto download = [&](std::size_t n) { copy(target_.data(), out_.data(), n, down_.get()); };
    const double upload_speed = print_marginal_speed(bench, "link.upload", upload);
    print_marginal_speed(bench, "link.download", download);
    if (attribute(cudaDevAttrAsyncEngineCount) > 1) {
      print_marginal_speed(bench, "link.duplex", [&](std::size_t n) { upload(n), download(n); });
    }
    return upload_speed;
  }

  /// Queues uploads of about `bytes` in all, and as many downloads.
  void keep_busy(std::size_t bytes) const {
    for (std::size_t queued = 0; queued < bytes; queued += link_bytes) {
      copy(in_.data(), source_.data(), link_bytes, up_.get());
      copy(target_.data(), out_.data(), link_bytes, down_.get());
    }
  }

  /// Prints the speeds of a kernel that reads pinned memory, and of one that writes it too.
  void measure_zero_copy(const Bench& bench) const {
    print_marginal_speed(bench, "link.zero_copy",
                         [&](std::size_t n) { copy_by_kernel(in_.data(), source_.data(), n); });
    print_marginal_speed(bench, "link.zero_copy_duplex",
                         [&](std::size_t n) { copy_by_kernel(target_.data(), source_.data(), n); });
  }

  /// Prints the speeds of pageable copies, and the size of the driver's staging buffer.
  void measure_pageable(const Bench& bench, ColdMemory& pageable) const {
    print_marginal_speed(bench, "link.pageable_upload",
                         [&](std::size_t n) { copy(in_.data(), pageable.next(), n); });
    print_marginal_speed(bench, "link.pageable_download",
                         [&](std::size_t n) { copy(pageable.next(), out_.data(), n); });
    const char* const same = pageable.next();
    const std::size_t staging = staging_bytes(in_.data(), same);
    print_count("link.staging", staging / kibibyte, "KiB");

    const std::size_t bytes = std::min(staging, 256 * kibibyte);
    if (bytes == 0) return;
    const auto again_and_again = [&](const char* from) {
      return bench.per_call([&] { copy(in_.data(), from, bytes, up_.get()), drain(); }, 20);
    };
    print_speed("link.pageable_cached", bytes,
                again_and_again(same) - again_and_again(source_.data()));
  }

 private:
  lab::PinnedBuffer<char> source_{link_bytes};
  lab::PinnedBuffer<char> target_{link_bytes};
  lab::DeviceBuffer<char> in_{link_bytes};
  lab::DeviceBuffer<char> out_{link_bytes};
  lab::Stream up_{cudaStreamNonBlocking};
  lab::Stream down_{cudaStreamNonBlocking};
};

/// Prints the speeds between the first two devices.
inline void measure_peers(const Bench& bench) {
  CUDA_CHECK(cudaSetDevice(1));
  const lab::DeviceBuffer<char> there(link_bytes);
  CUDA_CHECK(cudaSetDevice(0));
  const lab::DeviceBuffer<char> here(link_bytes);
  const auto send = [&](std::size_t n) {
    CUDA_CHECK(cudaMemcpyPeerAsync(there.data(), 1, here.data(), 0, n, nullptr));
  };
  print_marginal_speed(bench, "link.peer_staged", send);

  int reachable = 0;
  CUDA_CHECK(cudaDeviceCanAccessPeer(&reachable, 0, 1));
  if (reachable == 0) return;
  CUDA_CHECK(cudaDeviceEnablePeerAccess(1, 0));
  print_marginal_speed(bench, "link.peer", send);
  CUDA_CHECK(cudaDeviceDisablePeerAccess(1));
}

/// Moves managed memory to a device, or to `cudaCpuDeviceId`, and waits until it is there.
inline void prefetch(const void* memory, std::size_t bytes, int place) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation location = place == cudaCpuDeviceId
                                       ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                                       : cudaMemLocation{cudaMemLocationTypeDevice, place};
  CUDA_CHECK(cudaMemPrefetchAsync(memory, bytes, location, 0));
#else
  CUDA_CHECK(cudaMemPrefetchAsync(memory, bytes, place));
#endif
  drain();
}

/// Prints how fast managed memory moves, on demand and on request.
inline void measure_managed(const Bench& bench, ColdMemory& pageable) {
  constexpr std::size_t bytes = 32 * mebibyte;
  void* memory = nullptr;
  CUDA_CHECK(cudaMallocManaged(&memory, bytes));
  const std::unique_ptr<void, cudaError_t (*)(void*)> owner(memory, cudaFree);
  const lab::DeviceBuffer<char> out(bytes);
  const auto from = [&](int place, auto move) {
    return bench.median([&] { return prefetch(memory, bytes, place), host_time(move); });
  };
  constexpr int host = cudaCpuDeviceId;
  std::memset(memory, 1, bytes);
  print_speed("managed.fault_to_device", bytes,
              from(host, [&] { copy_by_kernel(out.data(), memory, bytes), drain(); }));
  print_speed("managed.prefetch", bytes, from(host, [&] { prefetch(memory, bytes, 0); }));
  print_speed("managed.prefetch_to_host", bytes, from(0, [&] { prefetch(memory, bytes, host); }));
  // What the faults add to host code that reads all of it.
  const auto read = [&] { std::memcpy(pageable.next(), memory, bytes); };
  print_speed("managed.fault_to_host", bytes, from(0, read) - from(host, read));
}

}  // namespace streams::calibrate
