/// @file
/// A program to record on a real GPU. It prints what a launch costs (`launch-cost`), or that and
/// lesson 06's pipeline (`costs`), or makes one of each kind of call whose recording rests on how
/// the driver behaves (`everything`, `crash`, `loop`, `updates`, `contexts`, `relayed`).
#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

#include "lab/buffers.hpp"
#include "lab/handles.hpp"
#include "lab/host_time.hpp"
#include "lab/statistics.hpp"

namespace {

struct Slice {
  int* data;
  int count;
};

__global__ void increment(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

__global__ void clear(Slice slice) { slice.data[threadIdx.x % slice.count] = 0; }

__global__ void average(const int* a, const int* b, int* c) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  c[i] = (a[i] + b[i]) / 2;
}

__global__ void count_to_three(int* count, cudaGraphConditionalHandle again) {
  cudaGraphSetConditional(again, ++*count % 3 != 0 ? 1 : 0);
}

constexpr int rounds = 61;

template <typename Body>
double microseconds_in(Body body) {
  const lab::Stopwatch stopwatch;
  body();
  return std::chrono::duration<double, std::micro>(stopwatch.elapsed()).count();
}

void print_launch_cost() {
  constexpr int launches = 500;  // Too few to fill the queue.
  const lab::DeviceBuffer<int> data(1);
  const lab::Stream stream(cudaStreamNonBlocking);
  const auto launch_all = [&] {
    for (int i = 0; i < launches; ++i)
      increment<<<1, 1, 0, stream.get()>>>(data.data(), data.data());
  };
  std::vector<double> microseconds;
  for (int round = 0; round < rounds; ++round) {
    microseconds.push_back(microseconds_in(launch_all) / launches);
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  std::printf("%.3f\n", lab::Distribution(microseconds).median());
}

/// Lesson 06's "pinned, 20 streams", and the link's floor for it.
class Pipeline {
 public:
  void run() const {
    for (std::size_t i = 0; i < chunks; ++i) {
      cudaStream_t stream = streams_[i].get();
      const std::size_t a = i * chunk;
      const std::size_t b = a + size;
      const std::size_t c = b + size;
      upload(a, chunk, stream);
      upload(b, chunk, stream);
      int* const device = device_.data();
      average<<<chunk / block, block, 0, stream>>>(device + a, device + b, device + c);
      download(c, chunk, stream);
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  /// The same bytes in two copies, to which recording can add next to nothing.
  void copy_only() const {
    upload(0, 2 * size, streams_[0].get());
    download(2 * size, size, streams_[1].get());
    CUDA_CHECK(cudaDeviceSynchronize());
  }

 private:
  static constexpr unsigned block = 256;
  static constexpr std::size_t chunks = 20;
  static constexpr std::size_t chunk = 1U << 20U;
  static constexpr std::size_t size = chunks * chunk;

  void upload(std::size_t at, std::size_t count, cudaStream_t stream) const {
    CUDA_CHECK(cudaMemcpyAsync(device_.data() + at, host_.data() + at, count * sizeof(int),
                               cudaMemcpyHostToDevice, stream));
  }
  void download(std::size_t at, std::size_t count, cudaStream_t stream) const {
    CUDA_CHECK(cudaMemcpyAsync(host_.data() + at, device_.data() + at, count * sizeof(int),
                               cudaMemcpyDeviceToHost, stream));
  }

  lab::PinnedBuffer<int> host_{3 * size};
  lab::DeviceBuffer<int> device_{3 * size};
  lab::Streams streams_ = lab::make_streams(chunks, cudaStreamNonBlocking);
};

/// Prints the pipeline's milliseconds, and its time over that of the floor in the same round.
void print_pipeline_cost() {
  const Pipeline pipeline;
  pipeline.run();
  std::vector<double> milliseconds;
  std::vector<double> over_floor;
  for (int round = 0; round < rounds; ++round) {
    const double floor = microseconds_in([&] { pipeline.copy_only(); });
    const double whole = microseconds_in([&] { pipeline.run(); });
    milliseconds.push_back(whole / 1000);
    over_floor.push_back(whole / floor);
  }
  std::printf("%.4f\n%.4f\n", lab::Distribution(milliseconds).median(),
              lab::Distribution(over_floor).median());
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

/// Twice: a kernel, and then three rounds of a while node.
void launch_a_loop() {
  const lab::DeviceBuffer<int> count(1);
  const lab::Stream owner(cudaStreamNonBlocking);
  cudaStream_t stream = owner.get();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  clear<<<1, 1, 0, stream>>>({count.data(), 1});
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  std::size_t one = 1;
  cudaGraphNode_t first = nullptr;
  CUDA_CHECK(cudaGraphGetNodes(graph, &first, &one));

  cudaGraphConditionalHandle again = 0;
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional = {again, cudaGraphCondTypeWhile, 1, nullptr};
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGraphAddNode(&node, graph, &first, nullptr, 1, &loop));
#else
  CUDA_CHECK(cudaGraphAddNode(&node, graph, &first, 1, &loop));
#endif
  cudaGraph_t body = loop.conditional.phGraph_out[0];
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                           cudaStreamCaptureModeGlobal));
  count_to_three<<<1, 1, 0, stream>>>(count.data(), again);
  CUDA_CHECK(cudaStreamEndCapture(stream, &body));

  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) CUDA_CHECK(cudaGraphLaunch(executable, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaGraphExecDestroy(executable));
  CUDA_CHECK(cudaGraphDestroy(graph));
}

/// A graph of a memset and a child graph, launched before and after each is given another buffer.
void update_a_graph() {
  const lab::DeviceBuffer<int> data(2);
  const lab::Stream owner(cudaStreamNonBlocking);
  cudaStream_t stream = owner.get();
  cudaGraph_t children[2];
  for (int i = 0; i < 2; ++i) {
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    clear<<<1, 1, 0, stream>>>({data.data() + i, 1});
    CUDA_CHECK(cudaStreamEndCapture(stream, &children[i]));
  }
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t first = nullptr;
  cudaGraphNode_t second = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaMemsetParams fill{data.data(), 0, 0, sizeof(int), 1, 1};
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  CUDA_CHECK(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
  CUDA_CHECK(cudaGraphAddChildGraphNode(&second, graph, &first, 1, children[0]));
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
  fill.dst = data.data() + 1;
  CUDA_CHECK(cudaGraphExecMemsetNodeSetParams(executable, first, &fill));
  CUDA_CHECK(cudaGraphExecChildGraphNodeSetParams(executable, second, children[1]));
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

/// A launch and a sync in the primary context's default stream, and then in another context's.
void use_two_contexts() {
  const auto work = [] {
    int* data = nullptr;
    CUDA_CHECK(cudaMalloc(&data, sizeof(int)));
    clear<<<1, 1>>>({data, 1});
    CUDA_CHECK(cudaDeviceSynchronize());
  };
  work();
  const auto create = reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxCreate_v2"));
  CUcontext context = nullptr;
  if (create(&context, 0, 0) != CUDA_SUCCESS) std::abort();
  work();
}

/// A child process waits for one event of its parent's and records another, which the parent
/// awaits.
void relay_through_a_child() {
  cudaIpcEventHandle_t handles[2];
  cudaEvent_t events[2];
  int ends[2];
  if (pipe(ends) != 0) std::abort();
  const bool is_child = fork() == 0;
  const lab::Streams streams = lab::make_streams(2, cudaStreamNonBlocking);
  if (is_child) {
    if (read(ends[0], handles, sizeof handles) != sizeof handles) std::abort();
    for (int i = 0; i < 2; ++i) CUDA_CHECK(cudaIpcOpenEventHandle(&events[i], handles[i]));
    CUDA_CHECK(cudaStreamWaitEvent(streams[0].get(), events[0], 0));
    CUDA_CHECK(cudaEventRecord(events[1], streams[0].get()));
  } else {
    const lab::DeviceBuffer<int> data(1);
    for (int i = 0; i < 2; ++i) {
      CUDA_CHECK(
          cudaEventCreateWithFlags(&events[i], cudaEventInterprocess | cudaEventDisableTiming));
      CUDA_CHECK(cudaIpcGetEventHandle(&handles[i], events[i]));
    }
    clear<<<1, 1, 0, streams[0].get()>>>({data.data(), 1});
    CUDA_CHECK(cudaEventRecord(events[0], streams[0].get()));
    if (write(ends[1], handles, sizeof handles) != sizeof handles) std::abort();
    wait(nullptr);
    CUDA_CHECK(cudaStreamWaitEvent(streams[1].get(), events[1], 0));
    clear<<<1, 1, 0, streams[1].get()>>>({data.data(), 1});
  }
  CUDA_CHECK(cudaDeviceSynchronize());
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
  } else if (what == "costs") {
    print_launch_cost();
    print_pipeline_cost();
  } else if (what == "loop") {
    launch_a_loop();
  } else if (what == "updates") {
    update_a_graph();
  } else if (what == "contexts") {
    use_two_contexts();
  } else if (what == "relayed") {
    relay_through_a_child();
  } else {
    do_everything();
  }
  if (what == "crash") std::abort();
}
