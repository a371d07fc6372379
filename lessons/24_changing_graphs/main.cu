/// @file
/// Lesson 24: what if the work changes between a graph's launches?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/24_changing_graphs/main.cu -o lesson24

#include <lab/lab.hpp>

constexpr int steps = 8;

// A step takes in an input of its own, and then runs a chain of tiny kernels.
__global__ void take(const int* input, int* total) { *total += *input; }
__global__ void layer(int* total) { *total += 1; }

struct Job {
  cudaStream_t stream;
  int layers;
  int *inputs, *total;
};

cudaGraph_t capture_step(Job job, const int* input) {
  cudaGraph_t recording = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal));
  take<<<1, 1, 0, job.stream>>>(input, job.total);
  for (int i = 0; i < job.layers; ++i) layer<<<1, 1, 0, job.stream>>>(job.total);
  CUDA_CHECK(cudaStreamEndCapture(job.stream, &recording));
  return recording;
}

cudaGraphExec_t instantiate_step(Job job, const int* input) {
  cudaGraph_t recording = capture_step(job, input);
  cudaGraphExec_t graph = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&graph, recording, 0));
  CUDA_CHECK(cudaGraphDestroy(recording));
  return graph;
}

void instantiated_anew(Job job) {
  for (int step = 0; step < steps; ++step) {
    cudaGraphExec_t graph = instantiate_step(job, job.inputs + step);
    CUDA_CHECK(cudaGraphLaunch(graph, job.stream));
    CUDA_CHECK(cudaGraphExecDestroy(graph));  // A launch that is under way still finishes.
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
}

void updated(Job job, cudaGraphExec_t graph) {
  for (int step = 0; step < steps; ++step) {
    cudaGraph_t recording = capture_step(job, job.inputs + step);
    cudaGraphExecUpdateResultInfo why_not{};
    CUDA_CHECK(cudaGraphExecUpdate(graph, recording, &why_not));  // Takes over its arguments.
    CUDA_CHECK(cudaGraphDestroy(recording));
    CUDA_CHECK(cudaGraphLaunch(graph, job.stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
}

// Gives the steps the inputs 1000, 2000 and so on, and checks the total after each run.
void set_up(lab::Lesson& lesson, Job job) {
  const int inputs[steps] = {1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000};
  CUDA_CHECK(cudaMemcpy(job.inputs, inputs, sizeof inputs, cudaMemcpyHostToDevice));
  lesson.check_after_each_run(lab::expect_on_device(job.total, {36'000 + (steps * job.layers)}));
  lesson.before_each_run(cudaMemset, job.total, 0, sizeof(int));
}

void teach(lab::Lesson& lesson) {
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::DeviceBuffer<int> memory(steps + 1);
  const Job job{stream.get(), static_cast<int>(lesson.size()), memory.data() + 1, memory.data()};
  set_up(lesson, job);

  cudaGraphExec_t graph = instantiate_step(job, job.inputs);
  const auto anew = lesson.variant("instantiated anew", instantiated_anew, job);
  const auto patched = lesson.variant("updated", updated, job, graph);
  lesson.claim("updating beats instantiating", lab::faster(patched, anew, 1.3));
  CUDA_CHECK(cudaGraphExecDestroy(graph));
}

int main(int argc, char** argv) {
  const auto size = lab::Size{"layers", 100, 1, 10'000}.claims_from(50);
  const char* question = "What if the work changes between a graph's launches?";
  return lab::run_lesson(argc, argv, {"24_changing_graphs", question, size}, teach);
}
