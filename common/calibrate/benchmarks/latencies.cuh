/// @file
/// The `latency` keys: the device's delays, each from a chain that differs from another in one
/// step.
#pragma once

#include <ctime>

#include "graphs.cuh"
#include "link.cuh"
#include "measuring.cuh"

namespace streams::calibrate {

/// A host function that does nothing.
inline void CUDART_CB do_nothing(void* /*data*/) {}

/// From the return of `call`, which queues work in an idle `stream`, to the return of a sync.
template <typename Call>
Seconds until_synchronised(const Bench& bench, cudaStream_t stream, Call call) {
  return bench.median([&] {
    constexpr int count = 100;
    Seconds waited{};
    for (int i = 0; i < count; ++i) {
      call();
      waited += host_time([&] { CUDA_CHECK(cudaStreamSynchronize(stream)); });
    }
    return waited / count;
  });
}

/// Prints what a sync costs if it sleeps, given the delay of one that spins.
inline void measure_sleeping(const Bench& bench, cudaStream_t stream, Seconds wake_spinning) {
  const auto wait_with = [&](unsigned flags) {
    const lab::Event done(flags | cudaEventDisableTiming);
    const auto wait = [&] {
      hold<<<1, 1, 0, stream>>>(std::chrono::microseconds(500));
      CUDA_CHECK(cudaEventRecord(done.get(), stream));
      CUDA_CHECK(cudaEventSynchronize(done.get()));
    };
    return bench.per_call(wait, 10);
  };
  print_time("latency.wake_blocking",
             wake_spinning + wait_with(cudaEventBlockingSync) - wait_with(cudaEventDefault));

  const lab::Event done(cudaEventBlockingSync | cudaEventDisableTiming);
  print_time("call.blocking_wait", bench.patient().median([&] {
    // Most of the cost is a thread of the driver's, which needs longer to wake the longer it has
    // been idle. So a wait that spins comes between the sleeps.
    hold<<<1, 1, 0, stream>>>(std::chrono::milliseconds(75));
    drain();
    hold<<<1, 1, 0, stream>>>(std::chrono::milliseconds(35));
    CUDA_CHECK(cudaEventRecord(done.get(), stream));
    const std::clock_t start = std::clock();
    CUDA_CHECK(cudaEventSynchronize(done.get()));
    return Seconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }));
}

/// Prints what a copy's engine loses when the copy's stream last used another engine. That shows
/// only while other streams have copies ready. The default stream holds them all back at first.
inline void measure_handover(const Bench& bench) {
  if (attribute(cudaDevAttrAsyncEngineCount) < 2) return;
  constexpr std::size_t bytes = 4 * kibibyte;
  const lab::Streams streams = lab::make_streams(8, cudaStreamDefault);
  const lab::PinnedBuffer<char> host(streams.size() * bytes);
  const lab::DeviceBuffer<char> device(host.size());
  const auto per_upload = [&](bool alone) {
    std::size_t turn = 0;
    return bench.per_step(
        nullptr,
        [&] {
          const std::size_t i = turn++ % streams.size();
          copy(device.data() + (i * bytes), host.data() + (i * bytes), bytes, streams[i].get());
          if (alone) return;
          empty<<<1, 1, 0, streams[i].get()>>>();
          copy(host.data() + (i * bytes), device.data() + (i * bytes), bytes, streams[i].get());
        },
        400);
  };
  print_time("link.copy_handover", per_upload(false) - per_upload(true));
}

/// Prints the delays between dependent operations, and the fixed costs of kernels and copies.
inline void measure_latencies(const Bench& bench, double upload_speed) {
  constexpr std::size_t bytes = 256 * kibibyte;  // Not so small that the driver takes a short cut.
  const lab::PinnedBuffer<char> host(bytes);
  const lab::DeviceBuffer<char> device(bytes);
  const lab::Event event(cudaEventDefault);
  const lab::Stream owner(cudaStreamNonBlocking);
  cudaStream_t stream = owner.get();
  const auto kernel = [&] { empty<<<1, 1, 0, stream>>>(); };
  const auto upload = [&] { copy(device.data(), host.data(), bytes, stream); };
  const auto after_kernel = [&](auto step) {
    return bench.per_step(stream, [&] { kernel(), step(); });
  };

  // A kernel's own time cannot be told from the delay before it. Their least sum is in a graph,
  // and three quarters of that count as the kernel's; every other delay is what is left of its sum.
  constexpr int nodes = 500;
  const KernelChain graph(stream, nodes);
  const Seconds graph_step = bench.per_step(stream, [&] { graph.launch(stream); }, 4) / nodes;
  const Seconds overhead = print_time("kernel.overhead", graph_step * 0.75);
  print_time("latency.graph_edge", graph_step - overhead);
  measure_conditions(bench, stream);

  const Seconds kernel_step = bench.per_step(stream, kernel);
  print_time("latency.same_engine", kernel_step - overhead);
  const Seconds one_upload = bench.per_step(stream, upload);
  print_time("link.copy_overhead", one_upload - Seconds(bytes / upload_speed));
  const Seconds cross_engine =
      print_time("latency.cross_engine", (after_kernel(upload) - overhead - one_upload) / 2);
  print_time("latency.event",
             after_kernel([&] { CUDA_CHECK(cudaEventRecord(event.get(), stream)); }) - kernel_step);
  print_time("latency.host_function",
             after_kernel([&] { CUDA_CHECK(cudaLaunchHostFunc(stream, do_nothing, nullptr)); }) -
                 overhead - (2 * cross_engine));

  // No clock sees both ends of the delay before a kernel or of the one after, so they get half
  // each.
  const Seconds each_way = (until_synchronised(bench, stream, kernel) - overhead) / 2;
  print_time("latency.submit", each_way);
  print_time("latency.wake_spinning", each_way);
  print_time("latency.submit_copy",
             until_synchronised(bench, stream, upload) - one_upload - each_way);
  measure_handover(bench);
  measure_sleeping(bench, stream, each_way);
}

}  // namespace streams::calibrate
