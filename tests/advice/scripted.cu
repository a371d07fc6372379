/// @file
/// Carries out a file of actions. Their calls, and no others, are in the NVTX range `job`.
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <thread>

#include "action.hpp"
#include "findings/cases.hpp"

namespace scripted {
namespace {

using std::chrono::nanoseconds;

/// Two kernels, so that one may be left to load at its first launch.
template <bool which>
__global__ void touch(lab::WorkTime length, const int* in, int* out, std::size_t each) {
  lab::spin_for(length);
  out[blockIdx.x * each] = in[blockIdx.x * each] + 1;
}

void work_for(nanoseconds length) {
  const auto end = std::chrono::steady_clock::now() + length;
  while (std::chrono::steady_clock::now() < end) {
  }
}

class Machine {
 public:
  explicit Machine(const std::vector<Action>& actions) {
    for (const Action& action : actions) prepare(action);
    for (int i = 0; i < buffers; ++i) {
      device_.push_back(cases::on_device(buffer_bytes));
      CUDA_CHECK(cudaMemset(device_.back(), 0, buffer_bytes));
      pinned_.push_back(cases::pinned(buffer_bytes));
      pageable_.push_back(static_cast<int*>(std::calloc(1, buffer_bytes)));
    }
    managed_ = cases::managed(buffers * buffer_bytes);
    build_graph();
    cases::finish();
  }

  void run(const std::vector<Action>& actions, int thread) {
    for (const Action& action : actions) {
      if (action.thread == thread) CUDA_CHECK(perform(action));
    }
  }

 private:
  void prepare(const Action& it) {
    if (it.verb == Verb::Connections) {
      setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(it.amount).c_str(), 1);
    } else if (it.verb == Verb::Stream) {
      streams_[it.stream] = cases::stream(it.flag ? cudaStreamNonBlocking : cudaStreamDefault);
    } else if (it.verb == Verb::Record && events_.count(it.event) == 0) {
      events_[it.event] = cases::event(it.flag ? cudaEventDefault : cudaEventDisableTiming);
    } else if (it.verb == Verb::Preload) {
      lab::load(it.flag ? touch<true> : touch<false>);
    }
  }

  void build_graph() {
    const auto two = cases::streams(2);
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamBeginCapture(two[0], cudaStreamCaptureModeGlobal));
    cases::spin<<<1, 1, 0, two[0]>>>(nanoseconds(30'000));
    cases::order(two[0], two[1]);
    cases::spin<<<300, 1, shared_bytes, two[0]>>>(nanoseconds(50'000));
    cases::spin<<<400, 1, shared_bytes, two[1]>>>(nanoseconds(70'000));
    cases::order(two[1], two[0]);
    CUDA_CHECK(cudaStreamEndCapture(two[0], &graph));
    CUDA_CHECK(cudaGraphInstantiate(&graph_, graph, 0));
  }

  cudaError_t copy(const Action& it, cudaStream_t stream) {
    const std::size_t at = it.offset / sizeof(int);
    int* to = (it.flag ? pinned_ : pageable_)[it.buffer] + at;
    int* from = device_[it.buffer] + at;
    if (it.verb == Verb::Upload) std::swap(to, from);
    return it.blocking ? cudaMemcpy(to, from, it.amount, cudaMemcpyDefault)
                       : cudaMemcpyAsync(to, from, it.amount, cudaMemcpyDefault, stream);
  }

  void launch(const Action& it, const int* in, int* out, cudaStream_t stream) {
    const std::size_t at = it.offset / sizeof(int);
    const auto kernel = it.flag ? touch<true> : touch<false>;
    kernel<<<it.blocks, 1, shared_bytes, stream>>>(nanoseconds(it.nanoseconds), in + at, out + at,
                                                   it.amount / sizeof(int) / it.blocks);
  }

  cudaError_t perform(const Action& it) {
    cudaStream_t stream = it.stream == 0 ? nullptr : streams_.at(it.stream);
    int* const managed = managed_ + (it.buffer * buffer_bytes / sizeof(int));
    int*& scratch = scratch_[it.thread];
    switch (it.verb) {
      case Verb::Pause:
        work_for(nanoseconds(it.nanoseconds));
        break;
      case Verb::HostRead:
        sums_[it.thread] += pinned_[it.buffer][0] + pageable_[it.buffer][0];
        break;
      case Verb::HostWrite:
        pinned_[it.buffer][0] = pageable_[it.buffer][0] = sums_[it.thread];
        break;
      case Verb::Upload:
      case Verb::Download:
        return copy(it, stream);
      case Verb::Memset:
        return it.blocking ? cudaMemset(device_[it.buffer], 0, it.amount)
                           : cudaMemsetAsync(device_[it.buffer], 0, it.amount, stream);
      case Verb::Kernel:
        launch(it, device_[it.other], device_[it.buffer], stream);
        break;
      case Verb::HostFunction:
        return cudaLaunchHostFunc(
            stream,
            [](void* action) { work_for(nanoseconds(static_cast<Action*>(action)->nanoseconds)); },
            const_cast<Action*>(&it));
      case Verb::Record:
        return cudaEventRecord(events_.at(it.event), stream);
      case Verb::Wait:
        return cudaStreamWaitEvent(stream, events_.at(it.event));
      case Verb::StreamSync:
        return cudaStreamSynchronize(stream);
      case Verb::EventSync:
        return cudaEventSynchronize(events_.at(it.event));
      case Verb::DeviceSync:
        return cudaDeviceSynchronize();
      case Verb::Allocate:
        return cudaMalloc(&scratch, buffer_bytes);
      case Verb::Free:
        return cudaFree(scratch);
      case Verb::Graph:
        return cudaGraphLaunch(graph_, stream);
      case Verb::Managed:
        launch(it, managed, managed, stream);
        break;
      case Verb::Prefetch:
        return cudaMemPrefetchAsync(managed, it.amount, {cudaMemLocationTypeDevice, 0}, 0, stream);
      case Verb::PoolAllocate:
        return cudaMallocAsync(&scratch, buffer_bytes, stream);
      case Verb::PoolFree:
        return cudaFreeAsync(scratch, stream);
      default:
        break;
    }
    return cudaGetLastError();
  }

  std::map<int, cudaStream_t> streams_;
  std::map<int, cudaEvent_t> events_;
  std::vector<int*> device_;
  std::vector<int*> pinned_;
  std::vector<int*> pageable_;
  int* managed_ = nullptr;
  int* scratch_[2] = {};
  int sums_[2] = {};
  cudaGraphExec_t graph_ = nullptr;
};

}  // namespace
}  // namespace scripted

int main(int argc, char** argv) {
  using namespace scripted;
  if (argc != 2) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  std::vector<Action> actions;
  for (Action action; file.read(reinterpret_cast<char*>(&action), sizeof action);) {
    actions.push_back(action);
  }
  Machine machine(actions);
  const cases::Job job;
  std::thread second([&] { machine.run(actions, 1); });
  machine.run(actions, 0);
  second.join();
}
