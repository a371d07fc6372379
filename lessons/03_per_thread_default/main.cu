/// @file
/// Lesson 03: can a compiler flag make eight threads overlap?
/// Run both lines. The first program starts the second, and shows the whole comparison.
/// Build: nvcc -O2 -Icommon/lab/include lessons/03_per_thread_default/main.cu -o lesson03
/// Build: nvcc -O2 --default-stream per-thread -Icommon/lab/include lessons/03_per_thread_default/main.cu -o lesson03_per_thread

#include <pthread.h>

#include <lab/lab.hpp>

namespace {

constexpr std::size_t kernels = 8;

//! [threads]
struct Task {
  cudaStream_t stream;
  lab::WorkTime time;
  unsigned* mark;
  cudaError_t status = cudaSuccess;
};

void* launch_and_wait(void* argument) {
  Task& task = *static_cast<Task*>(argument);
  lab::work_for<<<1, 1, 0, task.stream>>>(task.time, task.mark);
  task.status = cudaStreamSynchronize(task.stream);
  return nullptr;
}

// Every thread gets the same handle. Whether that is one stream or eight depends on the handle.
void launch_from_threads(cudaStream_t handle, lab::WorkTime time, const lab::Marks& marks) {
  std::vector<Task> tasks;
  tasks.reserve(kernels);
  for (std::size_t i = 0; i < kernels; ++i) tasks.push_back({handle, time, marks.at(i)});
  std::vector<pthread_t> threads;
  for (Task& task : tasks) {
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, launch_and_wait, &task) == 0) threads.push_back(thread);
  }
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  lab::skip_unless(threads.size() == kernels, "this machine would not start eight threads");
  for (const Task& task : tasks) CUDA_CHECK(task.status);
}
//! [threads]

//! [empty_kernel]
// Lesson 02's slow variant, unchanged: one thread, eight blocking streams.
void add_empty_kernels(const lab::Streams& streams, lab::WorkTime time, const lab::Marks& marks) {
  for (std::size_t i = 0; i < kernels; ++i) {
    lab::work_for<<<1, 1, 0, streams[i].get()>>>(time, marks.at(i));
    lab::do_nothing<<<1, 1>>>();
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [empty_kernel]

void teach(lab::Lesson& lesson) {
  const auto time = lesson.kernel_time();
  const auto streams = lab::make_streams(kernels, cudaStreamDefault);
  const lab::Marks marks(kernels);
  const auto flag = lab::Process::other_build("_per_thread");

  lesson.section("Eight threads, one kernel each");
  lesson.check_after_each_run(marks.expect(kernels));
  //! [handles]
  const auto threads = [&](const char* name, cudaStream_t handle) {
    return lesson.variant(name, [&, handle] { launch_from_threads(handle, time, marks); });
  };
  const auto legacy = threads("no flag, stream 0", nullptr);
  const auto per_thread = threads("flag, stream 0", nullptr).runs_in(flag);
  const auto named_per_thread = threads("no flag, cudaStreamPerThread", cudaStreamPerThread);
  const auto named_legacy = threads("flag, cudaStreamLegacy", cudaStreamLegacy).runs_in(flag);
  //! [handles]
  named_legacy.without_timeline();

  lesson.section("Lesson 02 again: eight blocking streams and an empty kernel");
  lesson.check_after_each_run(marks.expect(kernels));
  const auto mix = [&] { add_empty_kernels(streams, time, marks); };
  const auto harmful = lesson.variant("no flag, empty kernel", mix);
  const auto harmless = lesson.variant("flag, empty kernel", mix).runs_in(flag);

  const auto beats_legacy = [&](lab::Variant variant) {
    return lab::faster(variant, legacy, 2)
        .only_if(lesson.device().host_threads >= 4, "needs a CPU with at least 4 threads");
  };
  lesson.claim("per-thread default streams beat the legacy one", beats_legacy(per_thread));
  lesson.claim("cudaStreamPerThread needs no flag", beats_legacy(named_per_thread));
  lesson.claim("cudaStreamLegacy ignores the flag", lab::about_equal(named_legacy, legacy, 0.25));
  lesson.claim("the flag makes the empty kernel harmless", lab::faster(harmless, harmful, 4));
}

}  // namespace

// The kernels are long, so that starting eight threads takes next to no time beside them.
int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"03_per_thread_default", "Can a compiler flag make eight threads overlap?",
       lab::kernel_microseconds(10'000)},
      teach);
}
