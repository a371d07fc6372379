/// @file
/// Lesson 09: does each stream need a host thread of its own?
/// Build: nvcc -O2 -Xcompiler -fopenmp -Icommon/lab/include lessons/09_openmp_launch/main.cu -o lesson09

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

constexpr std::size_t stream_count = 4;

//! [feed]
// What has to be done for each stream.
struct Job {
  std::chrono::microseconds preparation;  // On the CPU, before the first launch.
  unsigned launches;
  std::chrono::microseconds kernel_time;
};

void feed(const Job& job, cudaStream_t stream, unsigned* mark) {
  lab::host_work_for(job.preparation);
  for (unsigned i = 0; i < job.launches; ++i) {
    lab::work_for<<<1, 1, 0, stream>>>(job.kernel_time, mark);
  }
}
//! [feed]

//! [threads]
void one_thread(const Job& job, const lab::Streams& streams, const lab::Marks& marks) {
  for (std::size_t i = 0; i < stream_count; ++i) feed(job, streams[i].get(), marks.at(i));
  CUDA_CHECK(cudaDeviceSynchronize());
}

void thread_per_stream(const Job& job, const lab::Streams& streams, const lab::Marks& marks) {
#pragma omp parallel for num_threads(stream_count)
  for (std::size_t i = 0; i < stream_count; ++i) feed(job, streams[i].get(), marks.at(i));
  // The loop ends when all work has been issued. The GPU may still be running it.
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [threads]

void teach(lab::Lesson& lesson) {
  const auto time = lesson.kernel_time();
  const auto streams = lab::make_streams(stream_count, cudaStreamNonBlocking);
  const lab::Marks marks(stream_count);
  const auto compare = [&](const std::string& name, const char* title, const Job& job) {
    lesson.section(title);
    lesson.check_after_each_run(marks.expect(stream_count, job.launches));
    const auto alone =
        lesson.variant(name + ", 1 thread", [&, job] { one_thread(job, streams, marks); });
    const auto team =
        lesson.variant(name + ", 4 threads", [&, job] { thread_per_stream(job, streams, marks); });
    return std::pair(alone, team);
  };

  //! [jobs]
  const auto [prepare_1, prepare_4] =
      compare("prepare", "CPU work, then a kernel", {time, 1, time});
  const auto [launch_1, launch_4] = compare("launch-bound", "Many tiny kernels", {0us, 100, 0us});
  const auto [gpu_1, gpu_4] = compare("GPU-bound", "A few long kernels", {0us, 2, time});
  //! [jobs]
  gpu_4.without_timeline();

  const auto threads_win = [&](lab::Variant team, lab::Variant alone, double factor) {
    return lab::faster(team, alone, factor)
        .only_if(lesson.device().host_threads >= stream_count,
                 "needs a CPU with at least 4 threads")
        .may_fail_if("fewer than 4 of the CPU's cores are free");
  };
  lesson.claim("threads win when the host has to prepare", threads_win(prepare_4, prepare_1, 1.5));
  lesson.claim("threads win when launching is the bottleneck",
               threads_win(launch_4, launch_1, 1.1));
  lesson.claim("threads gain nothing when the GPU is the bottleneck",
               lab::no_faster(gpu_4, gpu_1, 0.1));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"09_openmp_launch", "Does each stream need a host thread of its own?",
                          lab::kernel_microseconds(1000)},
                         teach);
}
