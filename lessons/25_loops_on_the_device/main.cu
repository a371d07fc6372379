/// @file
/// Lesson 25: can the GPU decide when to stop?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/25_loops_on_the_device/main.cu -o lesson25

#include <lab/lab.hpp>

#if CUDART_VERSION >= 12040
// Stands for a solver. It ends at 1, but nobody can tell after how many rounds: 7 takes 16.
__device__ void improve(int* number, lab::WorkTime time) {
  lab::spin_for(time);
  const int n = *number;
  *number = n % 2 == 0 ? n / 2 : (3 * n) + 1;
}

__global__ void solve(int* number, lab::WorkTime time) { improve(number, time); }

void host_decides(int* number, lab::WorkTime time, int* seen, cudaStream_t stream) {
  do {
    solve<<<1, 1, 0, stream>>>(number, time);
    CUDA_CHECK(cudaMemcpyAsync(seen, number, sizeof(int), cudaMemcpyDeviceToHost, stream));
    CUDA_CHECK(cudaStreamSynchronize(stream));
  } while (*seen != 1);
}

__global__ void solve_and_test(int* number, lab::WorkTime time, cudaGraphConditionalHandle again) {
  improve(number, time);
  cudaGraphSetConditional(again, *number != 1);
}

// A graph of one while node, which runs its body for as long as `again` is not 0.
cudaGraphExec_t make_loop(int* number, lab::WorkTime time, cudaStream_t stream) {
  cudaGraph_t outer = nullptr;
  CUDA_CHECK(cudaGraphCreate(&outer, 0));
  cudaGraphConditionalHandle again = 0;  // Every launch begins by setting it to 1.
  CUDA_CHECK(cudaGraphConditionalHandleCreate(&again, outer, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.handle = again;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;  // It has one body.
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGraphAddNode(&node, outer, nullptr, nullptr, 0, &loop));
#else
  CUDA_CHECK(cudaGraphAddNode(&node, outer, nullptr, 0, &loop));
#endif
  cudaGraph_t body = loop.conditional.phGraph_out[0];  // Still empty, so capture into it.
  CUDA_CHECK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                           cudaStreamCaptureModeGlobal));
  solve_and_test<<<1, 1, 0, stream>>>(number, time, again);
  CUDA_CHECK(cudaStreamEndCapture(stream, &body));
  cudaGraphExec_t graph = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&graph, outer, 0));
  CUDA_CHECK(cudaGraphDestroy(outer));
  return graph;
}

void device_decides(cudaGraphExec_t loop, cudaStream_t stream) {
  CUDA_CHECK(cudaGraphLaunch(loop, stream));  // One call, however many rounds it takes.
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

void teach(lab::Lesson& lesson) {
  lesson.needs(lab::Need::conditional_nodes);
  const int start = 7;
  const auto time = lesson.kernel_time();
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::DeviceBuffer<int> memory(1);
  const lab::PinnedBuffer<int> seen(1);
  int* number = memory.data();
  lesson.check_after_each_run(lab::expect_on_device(number, {1}));
  lesson.before_each_run(cudaMemcpy, number, &start, sizeof(int), cudaMemcpyHostToDevice);

  cudaGraphExec_t loop = make_loop(number, time, stream.get());
  const auto host =
      lesson.variant("the host decides", host_decides, number, time, seen.data(), stream.get());
  const auto device = lesson.variant("the GPU decides", device_decides, loop, stream.get());
  lesson.claim("a while node beats asking the host", lab::faster(device, host, 1.4));
  CUDA_CHECK(cudaGraphExecDestroy(loop));
}
#else
void teach(lab::Lesson& lesson) { lesson.needs(lab::Need::conditional_nodes); }
#endif

int main(int argc, char** argv) {
  const lab::Size size{"microseconds a round", 2, 1, 10'000};
  const char* question = "Can the GPU decide when to stop?";
  return lab::run_lesson(argc, argv, {"25_loops_on_the_device", question, size}, teach);
}
