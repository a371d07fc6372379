/// @file
/// Lesson 25, further: asking less often, and rounds that are long.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/25_loops_on_the_device/more.cu -o lesson25_more

#include "main.cu"

using namespace std::chrono_literals;

#if CUDART_VERSION >= 12040
// A round that comes after the end must not spoil the result.
__global__ void solve_unless_done(int* number, lab::WorkTime time) {
  const bool done = *number == 1;
  improve(number, time);
  if (done) *number = 1;
}

void ask_every_tenth(int* number, lab::WorkTime time, int* seen, cudaStream_t stream) {
  do {
    for (int i = 0; i < 10; ++i) solve_unless_done<<<1, 1, 0, stream>>>(number, time);
    CUDA_CHECK(cudaMemcpyAsync(seen, number, sizeof(int), cudaMemcpyDeviceToHost, stream));
    CUDA_CHECK(cudaStreamSynchronize(stream));
  } while (*seen != 1);
}

void experiments(lab::Lesson& lesson) {
  lesson.needs(lab::Need::conditional_nodes);
  const lab::Stream owner(cudaStreamNonBlocking);
  const lab::DeviceBuffer<int> memory(1);
  const lab::PinnedBuffer<int> seen(1);
  cudaStream_t stream = owner.get();
  int* number = memory.data();
  const auto section = [&](const std::string& title, const int* start) {
    lesson.section(title);
    lesson.check_after_each_run(lab::expect_on_device(number, {1}));
    lesson.before_each_run(cudaMemcpy, number, start, sizeof(int), cudaMemcpyHostToDevice);
  };
  const auto on_host = [&](const char* name, auto loop, lab::WorkTime time) {
    return lesson.variant(name, loop, number, time, seen.data(), stream);
  };

  const int far = 27;
  const auto time = lesson.kernel_time();
  cudaGraphExec_t quick_loop = make_loop(number, time, stream);
  section("111 short rounds", &far);
  const auto each = on_host("short, every round", host_decides, time);
  const auto tenth = on_host("short, every tenth", ask_every_tenth, time);
  const auto node = lesson.variant("short, while node", device_decides, quick_loop, stream);
  for (const auto variant : {each, tenth, node}) variant.without_timeline();

  const int near = 5;
  cudaGraphExec_t slow_loop = make_loop(number, 1ms, stream);
  section("5 rounds of 1 ms", &near);
  const auto slow_each = on_host("long, every round", host_decides, 1ms);
  const auto slow_tenth = on_host("long, every tenth", ask_every_tenth, 1ms);
  const auto slow_node = lesson.variant("long, while node", device_decides, slow_loop, stream);

  lesson.claim("asking less often helps too", lab::faster(tenth, each, 1.4));
  lesson.claim("but it runs rounds that nobody needs", lab::in_ratio(slow_tenth, slow_node, 2));
  lesson.claim("a while node does not speed up long rounds",
               lab::no_faster(slow_node, slow_each, 0.1));
  for (cudaGraphExec_t loop : {quick_loop, slow_loop}) CUDA_CHECK(cudaGraphExecDestroy(loop));
}

const lab::More more(experiments);
#else
const lab::More more(teach);  // It says what is missing.
#endif
