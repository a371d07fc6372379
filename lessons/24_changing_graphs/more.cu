/// @file
/// Lesson 24, further: no change at all, cheaper changes, and what CUDA refuses.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/24_changing_graphs/more.cu -o lesson24_more

#include "main.cu"

void never_changed(Job job, cudaGraphExec_t graph) {
  for (int step = 0; step < steps; ++step) CUDA_CHECK(cudaGraphLaunch(graph, job.stream));
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
}

// Changes the graph and launches it, for each step. Returns the host's time for the changes alone.
lab::Milliseconds time_changes(Job job, cudaGraphExec_t graph,
                               const std::function<void(const int*)>& change_input) {
  lab::Milliseconds spent{};
  for (int step = 0; step < steps; ++step) {
    const lab::Stopwatch stopwatch;
    change_input(job.inputs + step);
    spent += stopwatch.elapsed();
    CUDA_CHECK(cudaGraphLaunch(graph, job.stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(job.stream));
  return spent;
}

void update_all(Job job, cudaGraphExec_t graph, const int* input) {
  cudaGraph_t recording = capture_step(job, input);
  cudaGraphExecUpdateResultInfo why_not{};
  CUDA_CHECK(cudaGraphExecUpdate(graph, recording, &why_not));
  CUDA_CHECK(cudaGraphDestroy(recording));
}

// `graph` was instantiated from `recording`, whose only root node is the kernel `take`.
void set_one_node(Job job, cudaGraph_t recording, cudaGraphExec_t graph, const int* input) {
  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  CUDA_CHECK(cudaGraphGetRootNodes(recording, &node, &count));
  cudaKernelNodeParams launch{};
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &launch));
  void* arguments[] = {static_cast<void*>(&input), static_cast<void*>(&job.total)};
  launch.kernelParams = arguments;  // The address of each of the kernel's arguments.
  CUDA_CHECK(cudaGraphExecKernelNodeSetParams(graph, node, &launch));
}

// The graph was captured with `slot` as its input. That pointer stays, and its data changes.
void copy_in(Job job, int* slot, const int* input) {
  CUDA_CHECK(cudaMemcpyAsync(slot, input, sizeof(int), cudaMemcpyDeviceToDevice, job.stream));
}

bool longer_chain_is_refused(Job job, cudaGraphExec_t graph) {
  job.layers += 1;
  cudaGraph_t recording = capture_step(job, job.inputs);
  cudaGraphExecUpdateResultInfo why_not{};
  const cudaError_t error = cudaGraphExecUpdate(graph, recording, &why_not);
  cudaGetLastError();  // The error was expected, so forget it.
  CUDA_CHECK(cudaGraphDestroy(recording));
  return error == cudaErrorGraphExecUpdateFailure &&
         why_not.result == cudaGraphExecUpdateErrorTopologyChanged;
}

// Makes `call` in the middle of a capture, and says whether a graph still comes of it.
template <typename Call>
std::string capture_with(Job job, Call call) {
  cudaGraph_t recording = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal));
  layer<<<1, 1, 0, job.stream>>>(job.total);
  call();
  const cudaError_t error = cudaStreamEndCapture(job.stream, &recording);
  cudaGetLastError();
  if (error != cudaSuccess) return "broken";
  CUDA_CHECK(cudaGraphDestroy(recording));
  return "fine";
}

lab::Table calls_in_a_capture(Job job) {
  cudaStream_t stream = job.stream;
  void* memory = nullptr;
  return {
      "A call in the middle of a capture",
      {"call", "the capture is"},
      {{"cudaMemsetAsync", capture_with(job, [&] { cudaMemsetAsync(job.total, 0, 1, stream); })},
       {"cudaStreamQuery", capture_with(job, [&] { cudaStreamQuery(stream); })},
       {"cudaStreamSynchronize", capture_with(job, [&] { cudaStreamSynchronize(stream); })},
       {"cudaDeviceSynchronize", capture_with(job, [&] { cudaDeviceSynchronize(); })},
       {"cudaMalloc", capture_with(job, [&] { cudaMalloc(&memory, 1); })}}};
}

void experiments(lab::Lesson& lesson) {
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::DeviceBuffer<int> memory(steps + 1);
  const lab::DeviceBuffer<int> slot(1);
  const Job job{stream.get(), static_cast<int>(lesson.size()), memory.data() + 1, memory.data()};

  cudaGraphExec_t frozen = instantiate_step(job, job.inputs);
  cudaGraphExec_t whole = instantiate_step(job, job.inputs);
  cudaGraphExec_t fed = instantiate_step(job, slot.data());
  cudaGraph_t recording = capture_step(job, job.inputs);
  cudaGraphExec_t by_node = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&by_node, recording, 0));

  const auto variant = [&](const char* name, cudaGraphExec_t graph, auto change) {
    return lesson.variant(name, time_changes, job, graph, change);
  };
  lesson.section("The host's time for the 8 changes");
  set_up(lesson, job);
  const auto all = variant("updated", whole, [&](const int* in) { update_all(job, whole, in); });
  const auto one = variant("one node set", by_node,
                           [&](const int* in) { set_one_node(job, recording, by_node, in); });
  const auto copied =
      variant("input copied in", fed, [&](const int* in) { copy_in(job, slot.data(), in); });
  lesson.section("The whole job, with no change");
  set_up(lesson, job);
  lesson.variant("never changed", never_changed, job, frozen)
      .role(lab::Role::expected_wrong)
      .without_timeline();
  lesson.claim("setting one node beats updating all", lab::faster(one, all, 2));
  lesson.claim("so does copying the input in", lab::faster(copied, all, 2));
  lesson.guarantee("an update cannot add a kernel",
                   [&] { return longer_chain_is_refused(job, whole); });
  lesson.table(calls_in_a_capture(job));

  CUDA_CHECK(cudaGraphDestroy(recording));
  for (auto* graph : {frozen, whole, fed, by_node}) CUDA_CHECK(cudaGraphExecDestroy(graph));
}

const lab::More more(experiments, lab::Size{"layers", 30, 1, 10'000}.claims_from(20));
