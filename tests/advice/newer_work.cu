/// @file
/// Programs with programmatic launches, green contexts, batches and waits for values.
#include <random>

#include "conformance/driver_calls.cuh"
#include "conformance/newer_calls.cuh"

namespace cases {

/// What a kernel does, a letter for each step: it Pauses, Computes, Triggers, Syncs (`s` in PTX),
/// Reads `in` and Writes `out`.
struct Steps {
  char letters[8]{};  // NOLINT(modernize-avoid-c-arrays): a kernel's argument
};

__global__ void take_steps(Steps steps, lab::WorkTime pause, const int* in, int* out) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  int value = 1;
  for (const char step : steps.letters) {
    if (step == 'P') lab::spin_for(pause);
    if (step == 'T') cudaTriggerProgrammaticLaunchCompletion();
    if (step == 's') asm volatile("griddepcontrol.wait;" ::: "memory");
    if (step == 'S') cudaGridDependencySynchronize();
    if (step == 'R' && i == (gridDim.x * blockDim.x) - 1) value += *in;
    if (step == 'W' && i == (gridDim.x * blockDim.x) - 1) *out = value;
    for (int round = 0; step == 'C' && round < 100; ++round) value = (value * 3 % 1001) + round;
  }
}

struct Launch {
  std::string steps;
  const int* in = nullptr;
  int* out = nullptr;
  unsigned blocks = 2;
  unsigned threads = 40;
  bool is_programmatic = true;
  std::chrono::nanoseconds pause = 100us;
  std::size_t shared_bytes = 0;
};

void launch(cudaStream_t stream, const Launch& it) {
  Steps steps;
  it.steps.copy(steps.letters, sizeof steps.letters);
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = it.is_programmatic ? 1 : 0;
  const cudaLaunchConfig_t config{it.blocks, it.threads, it.shared_bytes, stream, &early, 1};
  CUDA_CHECK(cudaLaunchKernelEx(&config, take_steps, steps, it.pause, it.in, it.out));
}

/// Captures what `issue` puts into the stream, and launches that.
template <typename Issue>
void as_graph(cudaStream_t stream, Issue issue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  issue();
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
}

/// Launches a kernel for each word. The first writes what the last reads.
void chain(const std::vector<std::string>& words) {
  int* data = new_device(2);
  cudaStream_t stream = new_stream();
  const auto issue = [&] {
    for (const std::string& steps : words) {
      if (steps != "graph")
        launch(stream, {steps, data, &steps == &words.back() ? data + 1 : data});
    }
  };
  words.front() == "graph" ? as_graph(stream, issue) : issue();
  std::printf("%d\n", final_value(data + 1));
}

/// One stream's kernel writes what another's reads. `how` says what comes between.
void hand_over(const std::string& how) {
  int* data = new_device(3);
  const CUdeviceptr flag = address_of(data + 2);
  cudaStream_t producer = new_stream(cudaStreamNonBlocking);
  cudaStream_t consumer = new_stream(cudaStreamNonBlocking);
  DRIVER_CHECK(cuStreamWaitValue32(consumer, flag, 1, CU_STREAM_WAIT_VALUE_GEQ));
  launch(consumer, {"RW", data, data + 1});
  if (how == "too_soon") DRIVER_CHECK(cuStreamWriteValue32(producer, flag, 1, 0));
  launch(producer, {"PW", nullptr, data});
  if (how == "write") DRIVER_CHECK(cuStreamWriteValue32(producer, flag, 1, 0));
  if (how == "memset") CUDA_CHECK(cudaMemsetAsync(data + 2, 1, sizeof(int), producer));
  CUDA_CHECK(cudaDeviceSynchronize());
}

class RandomWork {
 public:
  explicit RandomWork(unsigned seed) : random_(seed) {
    const Split split = split_off(8 + below(32));
    CUgreenCtx small = new_green_context(split.few);
    streams_ = {new_stream(), new_stream(), new_green_stream(small), new_green_stream(small),
                new_green_stream(new_green_context(split.rest))};
  }

  void issue() {
    cudaStream_t stream = streams_[below(streams_.size())];
    const unsigned kind = below(8);
    if (kind == 0) return as_graph(stream, [&] { launch_some(stream); });
    if (kind == 1) {
      int* const to = fresh(device_, 3);
      CUDA_CHECK(copy_batch({to, to + 1, to + 2}, {device_, pinned_, pinned_},
                            cudaMemcpySrcAccessOrderStream, stream));
    } else if (kind == 2) {
      const CUdeviceptr flag = address_of(fresh(device_));
      DRIVER_CHECK(cuStreamWriteValue32(stream, flag, 1, 0));
      DRIVER_CHECK(cuStreamWaitValue32(streams_[below(streams_.size())], flag, 1, 0));
    } else if (kind == 3) {
      CUDA_CHECK(cudaStreamSynchronize(stream));
    } else {
      launch_some(stream);
    }
  }

 private:
  unsigned below(std::size_t end) { return random_() % end; }
  int* fresh(int* block, std::size_t count = 1) {
    return block + std::exchange(used_, used_ + count);
  }

  void launch_some(cudaStream_t stream) {
    for (unsigned left = 1 + below(4); left > 0; --left) {
      Launch it{"PCTSRW", device_, fresh(below(4) == 0 ? pinned_ : device_)};
      std::shuffle(it.steps.begin(), it.steps.end(), random_);
      it.steps.resize(2 + below(5));
      it.blocks = below(3) == 0 ? 1 + below(700) : 1 + below(4);
      it.threads = 1 + below(2);
      it.is_programmatic = below(4) != 0;
      it.pause = std::chrono::nanoseconds(below(50'000));
      it.shared_bytes = 48 << 10U;
      launch(stream, it);
    }
  }

  std::mt19937 random_;
  int* device_ = new_device(1000);
  int* pinned_ = new_pinned(1000);
  std::size_t used_ = 1;
  std::vector<cudaStream_t> streams_;
};

}  // namespace cases

/// Usage: chain [graph] STEPS... | hand_over HOW | random SEED
int main(int argc, char** argv) {
  using namespace cases;
  if (argc < 3) return 2;
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  const std::string program = argv[1];
  if (program == "chain") chain({argv + 2, argv + argc});
  if (program == "hand_over") hand_over(argv[2]);
  if (program != "random") return 0;
  RandomWork work(std::stoul(argv[2]));
  for (int i = 0; i < 25; ++i) work.issue();
  CUDA_CHECK(cudaDeviceSynchronize());
}
