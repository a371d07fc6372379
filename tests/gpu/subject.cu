/// @file
/// A program to record on a real GPU. It prints what a launch costs (`launch-cost`), or makes one
/// of each kind of call whose recording rests on how the driver behaves (`everything`, `crash`).
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

#include "lab/buffers.hpp"
#include "lab/handles.hpp"
#include "lab/statistics.hpp"

namespace {

struct Slice {
  int* data;
  int count;
};

__global__ void increment(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

__global__ void clear(Slice slice) { slice.data[threadIdx.x % slice.count] = 0; }

void print_launch_cost() {
  constexpr int launches = 500;  // Too few to fill the queue.
  const lab::DeviceBuffer<int> data(1);
  const lab::Stream stream(cudaStreamNonBlocking);
  std::vector<double> microseconds;
  for (int round = 0; round < 101; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i)
      increment<<<1, 1, 0, stream.get()>>>(data.data(), data.data());
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    microseconds.push_back(time.count() / launches);
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  std::printf("%.3f\n", lab::Distribution(microseconds).median());
}

void launch_a_graph(cudaStream_t stream, int* in, int* out) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_CHECK(cudaMemsetAsync(in, 0, 32 * sizeof(int), stream));
  increment<<<1, 32, 0, stream>>>(in, out);
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaGraphExecDestroy(executable));
  CUDA_CHECK(cudaGraphDestroy(graph));
}

void do_everything() {
  const lab::PinnedBuffer<int> host(1 << 20);
  const lab::DeviceBuffer<int> in(host.size());
  const lab::DeviceBuffer<int> out(host.size());
  const lab::Stream owner(cudaStreamNonBlocking);
  const lab::Event event(cudaEventDisableTiming);
  cudaStream_t stream = owner.get();
  const cudaHostFn_t nap = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };

  CUDA_CHECK(cudaMemcpyAsync(in.data(), host.data(), host.bytes(), cudaMemcpyDefault, stream));
  std::printf("%d\n", __LINE__ + 1);
  increment<<<1, 32, 0, stream>>>(in.data(), out.data());
  CUDA_CHECK(cudaLaunchHostFunc(stream, nap, nullptr));
  CUDA_CHECK(cudaEventRecord(event.get(), stream));
  CUDA_CHECK(cudaStreamWaitEvent(cudaStreamPerThread, event.get(), 0));
  clear<<<1, 32, 0, cudaStreamPerThread>>>({out.data() + 8, 4});
  CUDA_CHECK(cudaDeviceSynchronize());
  launch_a_graph(stream, in.data(), out.data());
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view what = argc > 1 ? argv[1] : "";
  if (what == "launch-cost") {
    print_launch_cost();
  } else {
    do_everything();
  }
  if (what == "crash") std::abort();
}
