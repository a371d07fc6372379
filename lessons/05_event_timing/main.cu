/// @file
/// Lesson 05: how long did that kernel really take?
/// Build: nvcc -O2 -Icommon/lab/include lessons/05_event_timing/main.cu -o lesson05

#include <ctime>
#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

// The kernel to be timed, and where it runs.
struct Work {
  cudaStream_t stream;
  std::chrono::microseconds time;
  unsigned* mark;
};

//! [host_clock]
lab::Milliseconds time_with_host_clock(const Work& work, bool synchronise) {
  const auto start = std::chrono::steady_clock::now();
  lab::work_for<<<1, 1, 0, work.stream>>>(work.time, work.mark);
  if (synchronise) CUDA_CHECK(cudaStreamSynchronize(work.stream));
  return std::chrono::steady_clock::now() - start;
}
//! [host_clock]

//! [events]
lab::Milliseconds time_with_events(const Work& work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));

  CUDA_CHECK(cudaEventRecord(start, work.stream));
  lab::work_for<<<1, 1, 0, work.stream>>>(work.time, work.mark);
  CUDA_CHECK(cudaEventRecord(stop, work.stream));

  CUDA_CHECK(cudaEventSynchronize(stop));  // Until the stream gets there, `stop` has no time.
  float milliseconds = 0;
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  return lab::Milliseconds(milliseconds);
}
//! [events]

//! [waiting]
// Returns the CPU time that the wait used up. std::clock() stands still while a program sleeps.
lab::Milliseconds cpu_time_of_waiting(const Work& work, cudaEvent_t done) {
  lab::work_for<<<1, 1, 0, work.stream>>>(work.time, work.mark);
  CUDA_CHECK(cudaEventRecord(done, work.stream));
  const std::clock_t start = std::clock();
  CUDA_CHECK(cudaEventSynchronize(done));
  return lab::Milliseconds(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
//! [waiting]

//! [query]
bool completes_after_earlier_work(cudaStream_t stream, cudaEvent_t event) {
  const lab::Gate gate;
  lab::wait_at<<<1, 1, 0, stream>>>(gate.get());
  CUDA_CHECK(cudaEventRecord(event, stream));
  const cudaError_t before = cudaEventQuery(event);
  gate.open();
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return before == cudaErrorNotReady && cudaEventQuery(event) == cudaSuccess;
}
//! [query]

void teach(lab::Lesson& lesson) {
  const lab::Stream stream(cudaStreamNonBlocking);
  const lab::Marks marks(1);
  const Work work{stream.get(), lesson.kernel_time(), marks.at(0)};
  const lab::Milliseconds cold = time_with_host_clock(work, true);  // The program's first launch.

  lesson.check_after_each_run(marks.expect(1));
  const auto synced =
      lesson.variant("host clock, sync", [&] { return time_with_host_clock(work, true); });
  const auto unsynced =
      lesson.variant("host clock, no sync", [&] { return time_with_host_clock(work, false); })
          .role(lab::Role::expected_in_flight)
          .before([&] { lab::rehearse_calls(work.stream); });
  const auto events = lesson.variant("events", [&] { return time_with_events(work); });

  // Some systems count CPU time in steps of 10 ms, so this wait has to be a long one.
  const Work long_work{work.stream, 40ms, work.mark};
  lesson.section("Waiting for a kernel of 40 ms");
  lesson.check_after_each_run(marks.expect(1));
  //! [flags]
  const lab::Event plain(cudaEventDefault);  // The owner calls cudaEventCreateWithFlags.
  const lab::Event untimed(cudaEventDisableTiming);
  const lab::Event sleepy(cudaEventDisableTiming | cudaEventBlockingSync);
  //! [flags]
  const auto wait = [&](const char* name, cudaEvent_t done) {
    const auto run = [&, done] { return cpu_time_of_waiting(long_work, done); };
    return lesson.variant(name, run).reports("CPU time").without_timeline();
  };
  const auto spinning = wait("default event", plain.get());
  wait("DisableTiming", untimed.get());
  const auto sleeping = wait("DisableTiming + BlockingSync", sleepy.get());

  lesson.claim("with no sync, the host clock sees only the launch",
               lab::faster(unsynced, synced, 5));
  lesson.claim("events agree with the synchronised host clock", lab::about_equal(events, synced));
  lesson.claim("a blocking sync frees the CPU", lab::within(sleeping, spinning, 0.5));
  lesson.fact("cold: the first launch and its sync", lab::fixed(cold.count(), 3) + " ms");
  lesson.fact("warm: the same, later", lab::fixed(lesson.median(synced).count(), 3) + " ms");
  lesson.guarantee("an event completes when the work before it has, and no sooner",
                   [&] { return completes_after_earlier_work(stream.get(), untimed.get()); });
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"05_event_timing", "How long did that kernel really take?", lab::kernel_microseconds(2000)},
      teach);
}
