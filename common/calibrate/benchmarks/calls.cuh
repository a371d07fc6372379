/// @file
/// The `call` keys: how long each kind of call keeps the thread that makes it.
#pragma once

#include <atomic>
#include <thread>

#include "lab/cores.hpp"
#include "latencies.cuh"
#include "measuring.cuh"

namespace streams::calibrate {

/// What a kernel's first launch costs over a later one. The module itself is loaded by now.
template <int... instances>
Seconds first_launch_cost() {
  const auto twice = [](auto launch) {
    drain();
    const Seconds first = host_time(launch);
    drain();
    return (first - host_time(launch)).count();
  };
  return Seconds(lab::Distribution({twice([] { empty<instances><<<1, 1>>>(); })...}).median());
}

/// Prints the cost of the calls that queue work. @return that of a launch.
inline Seconds measure_issuing(const Bench& bench) {
  constexpr std::size_t bytes = 64 * kibibyte;
  const lab::PinnedBuffer<char> host(bytes);
  const lab::DeviceBuffer<char> device(bytes);
  const lab::Event event(cudaEventDisableTiming);
  const lab::Streams streams = lab::make_streams(2, cudaStreamNonBlocking);
  cudaStream_t stream = streams[0].get();
  const auto print_call = [&](const char* key, auto call) {
    return print_time(key, bench.per_call(call));
  };

  const Seconds launch = print_call("call.launch", [&] { empty<<<1, 1, 0, stream>>>(); });
  print_call("call.copy", [&] { copy(device.data(), host.data(), bytes, stream); });
  print_call("call.device_copy",
             [&] { copy(device.data(), device.data() + (bytes / 2), kibibyte, stream); });
  print_call("call.event_record", [&] { CUDA_CHECK(cudaEventRecord(event.get(), stream)); });
  print_call("call.stream_wait",
             [&] { CUDA_CHECK(cudaStreamWaitEvent(streams[1].get(), event.get(), 0)); });
  print_call("call.host_function",
             [&] { CUDA_CHECK(cudaLaunchHostFunc(stream, do_nothing, nullptr)); });
  print_call("call.query", [&] { CUDA_CHECK(cudaStreamQuery(stream)); });
  print_call("call.other", [] { CUDA_CHECK(cudaSetDevice(0)); });

  print_time("call.cold", bench.median([&] {
    hold<<<1, 1, 0, stream>>>(std::chrono::milliseconds(2));
    drain();
    return host_time([&] { empty<<<1, 1, 0, stream>>>(); }) - launch;
  }));
  return launch;
}

/// Prints what each further small upload adds to a batch, on the host and on the device.
inline void measure_batches([[maybe_unused]] const Bench& bench,
                            [[maybe_unused]] double upload_speed) {
#if CUDART_VERSION >= 13000
  constexpr std::size_t count = 512;
  constexpr std::size_t bytes = 256;
  const lab::PinnedBuffer<char> host(2 * count * bytes);
  const lab::DeviceBuffer<char> device(count * bytes);
  const lab::Stream stream(cudaStreamNonBlocking);
  std::vector<void*> to;
  std::vector<void*> from;
  for (std::size_t i = 0; i < count; ++i) {  // Scattered pieces are gathered, the last first.
    to.push_back(device.data() + (i * bytes));
    from.push_back(host.data() + (2 * (count - 1 - i) * bytes));
  }
  const std::vector<std::size_t> sizes(count, bytes);
  const auto batch_of = [&](std::size_t copies) {
    return [&, copies] {
      cudaMemcpyAttributes attributes{cudaMemcpySrcAccessOrderStream};
      std::size_t first = 0;
      CUDA_CHECK(cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), copies, &attributes,
                                      &first, 1, stream.get()));
    };
  };
  const auto on_host = [&](std::size_t copies) { return bench.per_call(batch_of(copies), 1); };
  const auto on_device = [&](std::size_t copies) {
    return bench.per_step(stream.get(), batch_of(copies), 1);
  };
  print_time("call.batch_copy", (on_host(count) - on_host(1)) / (count - 1));
  print_time("link.batch_overhead",
             ((on_device(count) - on_device(1)) / (count - 1)) - Seconds(bytes / upload_speed));
#endif
}

/// Prints what a stream costs over its life, beyond the launches into it.
inline void measure_streams(const Bench& bench, Seconds launch) {
  const Seconds creation = print_time("call.create_stream", bench.median([] {
    constexpr int count = 16;
    lab::Streams made;
    return host_time([&] { made = lab::make_streams(count, cudaStreamNonBlocking); }) / count;
  }));
  // The driver puts off part of its work until a stream is used, so an unused one would look cheap.
  const auto life = [] {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    empty<<<1, 1, 0, stream>>>();
    CUDA_CHECK(cudaStreamDestroy(stream));
  };
  print_time("call.destroy_stream", bench.per_call(life, 50) - creation - launch);
}

/// Prints what each other thread that launches at the same time adds to a launch.
inline void measure_contention(const Bench& bench) {
  const std::size_t count = std::min(4U, lab::usable_cores());
  if (count < 2) return;
  constexpr int launches = 128;
  const lab::Streams streams = lab::make_streams(count, cudaStreamNonBlocking);
  // The driver's lock is not fair, so what counts is the time until the last thread has finished.
  const auto together = [&] {
    std::vector<double> seconds(count);
    std::atomic<std::size_t> ready{0};
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t t = 0; t < count; ++t) {
      threads.emplace_back([&, t] {
        const auto launch_all = [&] {
          for (int i = 0; i < launches; ++i) empty<<<1, 1, 0, streams[t].get()>>>();
        };
        cudaSetDevice(0);  // A thread's first call binds it to the context.
        for (++ready; ready < count;) std::this_thread::yield();
        seconds[t] = host_time(launch_all).count();
      });
    }
    for (std::thread& thread : threads) thread.join();
    return Seconds(*std::max_element(seconds.begin(), seconds.end()) / launches);
  };
  for (int sample = 0; sample < 5; ++sample) {
    const Seconds alone = bench.per_call([&] { empty<<<1, 1, 0, streams[0].get()>>>(); });
    print_time("call.driver_lock", (bench.median(together) - alone) / (count - 1));
  }
}

/// Prints the time of `take` and of `give`, which undoes it, through `print(key, time)`.
template <typename Take, typename Give, typename Print>
void measure_pair(const Bench& bench, const char* taking, Take take, const char* giving, Give give,
                  Print print) {
  print(taking, bench.median([&] {
    const Seconds time = host_time(take);
    return give(), time;
  }));
  print(giving, bench.median([&] { return take(), host_time(give); }));
}

/// Prints the cost of getting memory and of giving it back.
inline void measure_allocation(const Bench& bench) {
  void* memory = nullptr;
  measure_pair(
      bench, "call.allocate", [&] { CUDA_CHECK(cudaMalloc(&memory, 4 * mebibyte)); }, "call.free",
      [&] { CUDA_CHECK(cudaFree(memory)); }, print_time);
  constexpr std::size_t bytes = link_bytes / 2;
  measure_pair(
      bench, "call.pin", [&] { CUDA_CHECK(cudaMallocHost(&memory, bytes)); }, "call.free_pinned",
      [&] { CUDA_CHECK(cudaFreeHost(memory)); },
      [](const char* key, Seconds time) { print_speed(key, bytes, time); });
}

/// Prints the cost of pinning memory that exists, and of unpinning it.
inline void measure_registering(const Bench& bench, ColdMemory& pageable) {
  void* memory = nullptr;
  const auto enrol = [&] {
    memory = pageable.next();
    CUDA_CHECK(cudaHostRegister(memory, link_bytes, 0));
  };
  const auto withdraw = [&] { CUDA_CHECK(cudaHostUnregister(memory)); };
  for (std::size_t i = 0; i < ColdMemory::pieces; ++i)
    enrol(), withdraw();  // Each needs a warm-up.
  measure_pair(bench, "call.register_memory", enrol, "call.unpin", withdraw,
               [](const char* key, Seconds time) { print_speed(key, link_bytes, time); });
}

/// Prints the cost of the stream-ordered pool: growing, giving memory back, and a call when warm.
inline void measure_pool(const Bench& bench) {
  void* memory = nullptr;
  if (attribute(cudaDevAttrMemoryPoolsSupported) == 0) return;
  const lab::Stream stream(cudaStreamNonBlocking);
  const auto grow = [&] { CUDA_CHECK(cudaMallocAsync(&memory, 4 * mebibyte, stream.get())); };
  const auto trim = [&] {
    CUDA_CHECK(cudaFreeAsync(memory, stream.get()));
    CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  };
  grow(), trim();  // The first use makes the pool.
  print_time("call.pool_grow", bench.median([&] {
    const Seconds time = host_time(grow);
    return trim(), time;
  }));
  cudaMemPool_t pool = nullptr;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto free_and_sync = [&](std::uint64_t kept_bytes) {
    CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    return bench.median([&] { return grow(), host_time(trim); });
  };
  const Seconds untrimmed = free_and_sync(UINT64_MAX);
  print_time("call.pool_trim", free_and_sync(0) - untrimmed);

  void* keeps_the_pool_warm = nullptr;
  CUDA_CHECK(cudaMallocAsync(&keeps_the_pool_warm, kibibyte, stream.get()));
  const auto cycle = [&] {
    CUDA_CHECK(cudaMallocAsync(&memory, kibibyte, stream.get()));
    CUDA_CHECK(cudaFreeAsync(memory, stream.get()));
  };
  print_time("call.pool_allocate", bench.median([&] {
    constexpr int cycles = 100;
    cycle();
    return host_time([&] {
             for (int i = 0; i < cycles; ++i) cycle();
           }) /
           (2 * cycles);
  }));
  CUDA_CHECK(cudaFreeAsync(keeps_the_pool_warm, stream.get()));
}

}  // namespace streams::calibrate
