/// @file
/// Lesson 19: what helps when kernels are shorter than their launches?
/// Build: nvcc -O2 -Icommon/lab/include lessons/19_graphs/main.cu -o lesson19

#include <lab/lab.hpp>
#include <memory>

namespace {

using namespace std::chrono_literals;

__host__ __device__ unsigned mix(unsigned a, unsigned b) { return (3 * a) + (2 * b) + 1; }

// It reads first and writes last, so a step that is lost or starts early changes the result.
__global__ void step(const unsigned* a, const unsigned* b, unsigned* result, lab::WorkTime length) {
  const unsigned mixed = mix(*a, *b);
  lab::spin_for(length);
  *result = mixed;
}

void issue_chain(unsigned* value, std::size_t steps, lab::WorkTime length, cudaStream_t stream) {
  for (std::size_t i = 0; i < steps; ++i) step<<<1, 1, 0, stream>>>(value, value, value, length);
}

using Graph = std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>>;

//! [capture]
// Records what `issue` puts into `stream`, and makes it ready to launch. None of it runs yet.
Graph capture(cudaStream_t stream, const std::function<void()>& issue) {
  cudaGraph_t recording = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  issue();
  CUDA_CHECK(cudaStreamEndCapture(stream, &recording));
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&executable, recording, 0));
  CUDA_CHECK(cudaGraphDestroy(recording));
  return {executable, cudaGraphExecDestroy};
}

void run(const Graph& graph, cudaStream_t stream) {
  CUDA_CHECK(cudaGraphLaunch(graph.get(), stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}
//! [capture]

constexpr unsigned start = ~0U;  // What the harness leaves in a result before each run.

void chains(lab::Lesson& lesson, cudaStream_t stream, unsigned* value, std::size_t steps,
            std::chrono::microseconds length) {
  const std::string kernels = lab::count_of(steps, length == 0us ? "tiny kernel" : "long kernel");
  const auto issue = [&] { issue_chain(value, steps, length, stream); };
  const Graph graph = capture(stream, issue);
  std::vector<unsigned> expected{start};
  for (std::size_t i = 0; i < steps; ++i) expected[0] = mix(expected[0], expected[0]);

  lesson.section("A chain of " + kernels);
  lesson.check_after_each_run(lab::expect_on_device(value, expected));
  const auto launched = lesson.variant(kernels + ", one by one", [&] {
    issue();
    CUDA_CHECK(cudaStreamSynchronize(stream));
  });
  const auto replayed = lesson.variant(kernels + ", as a graph", [&] { run(graph, stream); });
  if (length > 0us) {
    lesson.claim("a graph does not speed up long kernels",
                 lab::no_faster(replayed.without_timeline(), launched.without_timeline(), 0.1));
    return;
  }
  const auto rebuilt =
      lesson.variant(kernels + ", captured anew", [&] { run(capture(stream, issue), stream); });
  rebuilt.without_timeline();
  const auto claim = [&](const char* text, const lab::Claim& what) {
    lesson.claim(text, what.only_if(steps >= 100, "needs at least 100 kernels"));
  };
  claim("a graph beats launching tiny kernels one by one", lab::faster(replayed, launched, 1.5));
  claim("the gain comes from using it again", lab::faster(replayed, rebuilt, 1.5));
}

//! [fork_join]
// One step, then two that do not need each other, then one that needs both.
void issue_diamond(unsigned* v, cudaStream_t origin, cudaStream_t side, cudaEvent_t event) {
  step<<<1, 1, 0, origin>>>(v, v, v, 200us);
  CUDA_CHECK(cudaEventRecord(event, origin));
  CUDA_CHECK(cudaStreamWaitEvent(side, event));  // Fork: `side` is now being captured too.
  step<<<1, 1, 0, origin>>>(v, v + 1, v + 1, 2ms);
  step<<<1, 1, 0, side>>>(v + 2, v, v + 2, 2ms);
  CUDA_CHECK(cudaEventRecord(event, side));
  CUDA_CHECK(cudaStreamWaitEvent(origin, event));  // Join: it must come back before the end.
  step<<<1, 1, 0, origin>>>(v + 1, v + 2, v + 3, 200us);
}
//! [fork_join]

void diamonds(lab::Lesson& lesson, cudaStream_t origin, unsigned* values) {
  const lab::Stream side(cudaStreamNonBlocking);
  const lab::Event event(cudaEventDisableTiming);
  const unsigned top = mix(start, start);
  const unsigned left = mix(top, start);
  const unsigned right = mix(start, top);
  const std::vector<unsigned> expected{top, left, right, mix(left, right)};
  const lab::Check check = lab::expect_on_device(values, expected);
  const auto capture_with = [&](cudaStream_t second) {
    return capture(origin, [&] { issue_diamond(values, origin, second, event.get()); });
  };
  lesson.guarantee("capturing runs nothing", [&] {
    const std::vector<unsigned> untouched(4, start);
    check.prepare();
    capture_with(side.get());
    CUDA_CHECK(cudaDeviceSynchronize());
    return !lab::expect_on_device(values, untouched).verify();
  });

  const Graph line = capture_with(origin);
  const Graph diamond = capture_with(side.get());
  lesson.section("Four kernels, of which the middle two are independent");
  lesson.check_after_each_run(check);
  const auto serial = lesson.variant("captured from 1 stream", [&] { run(line, origin); });
  const auto forked = lesson.variant("captured from 2 streams", [&] { run(diamond, origin); });
  lesson.claim("a graph keeps the overlap that was captured", lab::faster(forked, serial, 1.5));
}

void teach(lab::Lesson& lesson) {
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::DeviceBuffer<unsigned> values(4);
  lab::load(step);
  chains(lesson, stream.get(), values.data(), lesson.size(), 0us);
  chains(lesson, stream.get(), values.data(), 20, 250us);
  diamonds(lesson, stream.get(), values.data());
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"19_graphs", "What helps when kernels are shorter than their launches?",
                          lab::Size{"tiny kernels", 1000, 1, 100'000}},
                         teach);
}
