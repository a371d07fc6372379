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
    hold<<<1, 1, 0, stream.get()>>>(std::chrono::milliseconds(50));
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

/// Prints the link's speeds. @return that of a pinned upload, in bytes a second.
inline double measure_link(const Bench& bench) {
  const lab::PinnedBuffer<char> source(link_bytes);
  const lab::PinnedBuffer<char> target(link_bytes);
  const lab::DeviceBuffer<char> in(link_bytes);
  const lab::DeviceBuffer<char> out(link_bytes);
  std::vector<char> pageable(link_bytes, 1);
  const lab::Streams streams = lab::make_streams(2, cudaStreamNonBlocking);
  const auto upload = [&](std::size_t n) { copy(in.data(), source.data(), n, streams[0].get()); };
  const auto download = [&](std::size_t n) {
    copy(target.data(), out.data(), n, streams[1].get());
  };

  const double upload_speed = print_marginal_speed(bench, "link.upload", upload);
  print_marginal_speed(bench, "link.download", download);
  if (attribute(cudaDevAttrAsyncEngineCount) > 1) {
    print_marginal_speed(bench, "link.duplex", [&](std::size_t n) { upload(n), download(n); });
  }
  print_marginal_speed(bench, "link.zero_copy",
                       [&](std::size_t n) { copy_by_kernel(in.data(), source.data(), n); });
  print_marginal_speed(bench, "link.pageable_upload",
                       [&](std::size_t n) { copy(in.data(), pageable.data(), n); });
  print_marginal_speed(bench, "link.pageable_download",
                       [&](std::size_t n) { copy(pageable.data(), out.data(), n); });
  print_count("link.staging", staging_bytes(in.data(), pageable.data()) / kibibyte, "KiB");
  return upload_speed;
}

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

/// Moves managed memory to the first device.
inline void prefetch(const void* memory, std::size_t bytes) {
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaMemPrefetchAsync(memory, bytes, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
#else
  CUDA_CHECK(cudaMemPrefetchAsync(memory, bytes, 0));
#endif
}

/// Prints how fast managed memory moves, on demand and on request.
inline void measure_managed(const Bench& bench) {
  constexpr std::size_t bytes = 32 * mebibyte;
  void* memory = nullptr;
  CUDA_CHECK(cudaMallocManaged(&memory, bytes));
  const std::unique_ptr<void, cudaError_t (*)(void*)> owner(memory, cudaFree);
  const lab::DeviceBuffer<char> out(bytes);
  const auto touch_on_host = [&] {
    for (std::size_t i = 0; i < bytes; i += 4 * kibibyte)
      static_cast<volatile char*>(memory)[i] = 1;
  };
  const auto from_host = [&](auto move) {
    return bench.median([&] { return touch_on_host(), host_time([&] { move(), drain(); }); });
  };
  print_speed("managed.fault_to_device", bytes,
              from_host([&] { copy_by_kernel(out.data(), memory, bytes); }));
  print_speed("managed.prefetch", bytes, from_host([&] { prefetch(memory, bytes); }));
  print_speed("managed.fault_to_host", bytes, bench.median([&] {
    prefetch(memory, bytes);
    drain();
    return host_time(touch_on_host);
  }));
}

}  // namespace streams::calibrate
