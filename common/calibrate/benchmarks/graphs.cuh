/// @file
/// The `call` keys of graphs: what each stage in a graph's life costs.
#pragma once

#include "measuring.cuh"

namespace streams::calibrate {

/// Does nothing, with as many arguments as is usual: a graph has to keep copies of them.
static __global__ void empty_node(const void* /*a*/, const void* /*b*/, void* /*c*/,
                                  std::size_t /*count*/) {}

/// A graph of empty kernels, one after the other.
class KernelChain {
 public:
  /// Captures `length` kernels in `stream`.
  KernelChain(cudaStream_t stream, int length) {
    cudaGraph_t graph = nullptr;
    capture_ = host_time([&] {
      CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      for (int i = 0; i < length; ++i)
        empty_node<<<1, 1, 0, stream>>>(nullptr, nullptr, nullptr, 0);
      CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    });
    instantiation_ =
        host_time([&] { CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable_, graph, 0)); });
    CUDA_CHECK(cudaGraphDestroy(graph));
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

 private:
  cudaGraphExec_t executable_ = nullptr;
  Seconds capture_{};
  Seconds instantiation_{};
};

/// Prints the cost of launching a graph, and for each node that of making and destroying it.
inline void measure_graphs(const Bench& bench) {
  constexpr int nodes = 1024;
  const lab::Stream owner(cudaStreamNonBlocking);
  cudaStream_t stream = owner.get();
  const auto run = [&](const KernelChain& chain) {
    return host_time([&] { chain.launch(stream), drain(); });
  };
  const auto print_per_node = [&](const char* key, auto stage) {
    print_time(key, bench.median(stage) / nodes);
  };

  const KernelChain graph(stream, nodes);
  print_time("call.graph_launch", bench.per_call([&] { graph.launch(stream); }, 1));
  print_per_node("call.capture", [&] { return KernelChain(stream, nodes).capture(); });
  print_per_node("call.graph_instantiate",
                 [&] { return KernelChain(stream, nodes).instantiation(); });
  print_per_node("call.graph_upload", [&] { return run(KernelChain(stream, nodes)) - run(graph); });
  // What is left of a whole life is the destruction of the graph and of its executable.
  print_per_node("call.graph_destroy", [&] {
    Seconds known{};
    const Seconds life = host_time([&] {
      const KernelChain chain(stream, nodes);
      known = chain.capture() + chain.instantiation() + run(chain);
    });
    return (life - known) / 2;
  });
}

}  // namespace streams::calibrate
