/// @file
/// The `call` keys of graphs: what each stage in a graph's life costs.
#pragma once

#include <array>

#include "lab/harness/lacks.hpp"
#include "measuring.cuh"
#include "profile/profile.hpp"

namespace streams::calibrate {

/// Does nothing, with as many arguments as is usual: a graph has to keep copies of them.
static __global__ void empty_node(const void* /*a*/, const void* /*b*/, void* /*c*/,
                                  std::size_t /*count*/) {}

/// Captures `length` empty kernels, one after the other.
inline cudaGraph_t capture_chain(cudaStream_t stream, int length) {
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < length; ++i) empty_node<<<1, 1, 0, stream>>>(nullptr, nullptr, nullptr, 0);
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

/// An executable graph of such a chain.
class KernelChain {
 public:
  /// Captures `length` kernels in `stream`.
  KernelChain(cudaStream_t stream, int length) {
    cudaGraph_t graph = nullptr;
    capture_ = host_time([&] { graph = capture_chain(stream, length); });
    instantiation_ =
        host_time([&] { CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable_, graph, 0)); });
    discarding_ = host_time([&] { CUDA_CHECK(cudaGraphDestroy(graph)); });
  }

  KernelChain(const KernelChain&) = delete;
  KernelChain& operator=(const KernelChain&) = delete;

  ~KernelChain() { cudaGraphExecDestroy(executable_); }

  /// Queues the chain.
  void launch(cudaStream_t stream) const { CUDA_CHECK(cudaGraphLaunch(executable_, stream)); }

  /// How long capturing it took.
  [[nodiscard]] Seconds capture() const { return capture_; }

  /// How long making it executable took.
  [[nodiscard]] Seconds instantiation() const { return instantiation_; }

  /// How long destroying the captured graph took.
  [[nodiscard]] Seconds discarding() const { return discarding_; }

 private:
  cudaGraphExec_t executable_ = nullptr;
  Seconds capture_{};
  Seconds instantiation_{};
  Seconds discarding_{};
};

/// Prints the cost of changing an executable graph: for each node of a whole one, and of one node.
inline void measure_updates(const Bench& bench, cudaStream_t stream) {
  constexpr int nodes = 64;
  cudaGraph_t graph = capture_chain(stream, nodes);
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  const auto after_launch = [&](auto change) {
    return bench.median([&] {
      constexpr int launches = 8;
      Seconds spent{};
      for (int i = 0; i < launches; ++i) {
        CUDA_CHECK(cudaGraphLaunch(executable, stream));
        spent += host_time(change) - host_time([] {});
      }
      return spent / launches;
    });
  };
  cudaGraphExecUpdateResultInfo info{};
  const auto update = [&] { CUDA_CHECK(cudaGraphExecUpdate(executable, graph, &info)); };
  print_time("call.graph_update", after_launch(update) / nodes);

  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  cudaKernelNodeParams launch{};
  CUDA_CHECK(cudaGraphGetRootNodes(graph, &node, &count));
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &launch));
  void* pointer = nullptr;
  std::array<void*, 4> arguments{static_cast<void*>(&pointer), static_cast<void*>(&pointer),
                                 static_cast<void*>(&pointer), &count};
  launch.kernelParams = arguments.data();
  print_time("call.graph_set_node", after_launch([&] {
               ++count;  // A new argument is the usual change.
               CUDA_CHECK(cudaGraphExecKernelNodeSetParams(executable, node, &launch));
             }));
  CUDA_CHECK(cudaGraphExecDestroy(executable));
  CUDA_CHECK(cudaGraphDestroy(graph));
}

#if CUDART_VERSION >= 12040
/// Has a loop go on until this kernel has run `total` times.
static __global__ void count_to(int total, int* count, cudaGraphConditionalHandle again) {
  *count = (*count + 1) % total;
  cudaGraphSetConditional(again, *count != 0 ? 1 : 0);
}

/// The time of one round of a while node whose body is a chain of so many `kernels`.
inline Seconds round_time(const Bench& bench, cudaStream_t stream, int kernels) {
  constexpr int rounds = 200;
  const lab::DeviceBuffer<int> count(1);
  CUDA_CHECK(cudaMemset(count.data(), 0, count.bytes()));
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphConditionalHandle again = 0;
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.handle = again;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
#else
  CUDA_CHECK(cudaGraphAddNode(&node, graph, nullptr, 0, &loop));
#endif
  cudaGraph_t body = loop.conditional.phGraph_out[0];
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                           cudaStreamCaptureModeGlobal));
  for (int i = 0; i < kernels; ++i)
    count_to<<<1, 1, 0, stream>>>(rounds * kernels, count.data(), again);
  CUDA_CHECK(cudaStreamEndCapture(stream, &body));
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  const auto launch = [&] { CUDA_CHECK(cudaGraphLaunch(executable, stream)); };
  const Seconds time = bench.per_step(stream, launch, 2) / rounds;
  CUDA_CHECK(cudaGraphExecDestroy(executable));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return time;
}
#endif

/// Prints what a round of a while node takes beyond its kernels.
inline void measure_conditions([[maybe_unused]] const Bench& bench,
                               [[maybe_unused]] cudaStream_t stream) {
#if CUDART_VERSION >= 12040
  if (lab::detail::lack_of(lab::Need::conditional_nodes)) return;
  print_time("latency.condition",
             (2 * round_time(bench, stream, 1)) - round_time(bench, stream, 2));
#endif
}

/// Prints the cost of launching a graph, and for each node that of making and destroying it.
inline void measure_graphs(const Bench& bench) {
  constexpr int cached = profile::cached_graph_nodes;
  constexpr int large = 1024;
  const lab::Stream owner(cudaStreamNonBlocking);
  cudaStream_t stream = owner.get();
  const auto run = [&](const KernelChain& chain) {
    return host_time([&] { chain.launch(stream), drain(); });
  };
  const auto print_per_node = [&](const char* key, auto stage) {
    print_time(key, bench.median(stage) / cached);
  };

  const KernelChain graph(stream, cached);
  print_time("call.graph_launch", bench.per_call([&] { graph.launch(stream); }, 1));
  print_per_node("call.capture", [&] { return KernelChain(stream, cached).capture(); });
  print_per_node("call.graph_instantiate",
                 [&] { return KernelChain(stream, cached).instantiation(); });
  print_per_node("call.graph_upload",
                 [&] { return run(KernelChain(stream, cached)) - run(graph); });
  print_per_node("call.graph_discard", [&] { return KernelChain(stream, cached).discarding(); });
  // What is left of a whole life is the destruction of the executable.
  print_per_node("call.graph_destroy", [&] {
    Seconds known{};
    const Seconds life = host_time([&] {
      const KernelChain chain(stream, cached);
      known = chain.capture() + chain.instantiation() + chain.discarding() + run(chain);
    });
    return life - known;
  });
  // The time of a whole life, less that of running the graph, for each node.
  const auto life_per_node = [&](int nodes) {
    const KernelChain old(stream, nodes);
    const Seconds life = bench.until_done([&] { run(KernelChain(stream, nodes)); });
    return (life - bench.until_done([&] { old.launch(stream); })) / nodes;
  };
  print_time("call.graph_spill",
             (life_per_node(large) - life_per_node(cached)) * large / (large - cached));
  measure_updates(bench, stream);
}

}  // namespace streams::calibrate
