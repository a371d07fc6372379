/// @file
/// A lesson that makes the mistake named by the environment variable FAULT.

#include <cstdlib>
#include <lab/lab.hpp>
#include <string_view>

namespace {

using namespace std::chrono_literals;

void failed_call(lab::Lesson& /*lesson*/) { CUDA_CHECK(cudaSetDevice(-1)); }

void launch_into(lab::Lesson& lesson, cudaStream_t stream, unsigned threads) {
  const lab::Marks marks(1);
  lesson.variant("launch", [&] { lab::work_for<<<1, threads, 0, stream>>>(50ms, marks.at(0)); })
      .checks(marks.expect(1));
  lesson.measure();
}

void failed_launch(lab::Lesson& lesson) { launch_into(lesson, nullptr, 4096); }

void no_sync_on_raw_stream(lab::Lesson& lesson) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  launch_into(lesson, stream, 1);
}

void no_sync_on_non_blocking_stream(lab::Lesson& lesson) {
  const lab::Stream idle(cudaStreamDefault);
  const lab::Stream stream(cudaStreamNonBlocking);
  launch_into(lesson, stream.get(), 1);
}

// The second variant would pass on what the first left behind, were it not poisoned.
void stale_result(lab::Lesson& lesson) {
  const std::vector<int> zeros(lesson.size());
  const lab::DeviceBuffer<int> output(zeros.size());
  lesson.check_after_each_run(lab::expect_on_device(output.data(), zeros));
  lesson.variant("honest", [&] {
    CUDA_CHECK(cudaMemset(output.data(), 0, output.bytes()));
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  lesson.variant("lazy", [] {});
  lesson.measure();
}

// Once an output has been right, the GPU does the comparing. It must miss no element.
void stale_pinned_element(lab::Lesson& lesson) {
  const std::vector<int> values = lab::make_input(1031, 1);
  const lab::PinnedBuffer<int> output(values.size());
  const auto write = [&](std::size_t count) { std::copy_n(values.data(), count, output.data()); };
  lesson.check_after_each_run(lab::detail::expect_through_gpu(output.data(), values, 0));
  lesson.variant("honest", [&] { write(values.size()); });
  lesson.measure();
  lesson.variant("lazy", [&] { write(values.size() - 1); });
  lesson.measure();
}

void gate_never_opened(lab::Lesson& lesson) {
  lesson.guarantee("the host got past the gate", [] {
    const lab::Gate gate;
    lab::wait_at<<<1, 1>>>(gate.get());
    CUDA_CHECK(cudaDeviceSynchronize());
    return !gate.timed_out();
  });
}

void run_elsewhere(lab::Lesson& lesson, const lab::Process& process, void (*body)()) {
  const lab::Marks marks(1);
  lesson.variant("elsewhere", body).checks(marks.expect(1)).runs_in(process);
  lesson.measure();
}

void wrong_in_worker(lab::Lesson& lesson) {
  run_elsewhere(lesson, {}, [] {});
}

void worker_dies(lab::Lesson& lesson) {
  run_elsewhere(lesson, {}, [] { std::_Exit(9); });
}

void missing_build(lab::Lesson& lesson) {
  run_elsewhere(lesson, lab::Process::other_build("_missing"), [] {});
}

// No fault. The "times" reveal which process ran each variant, and what it had run before.
void none_in_workers(lab::Lesson& lesson) {
  const auto process = lab::Process::with_environment("DIGITS", "1234567");
  int runs = 0;
  const auto has_run = [&] { return lab::Milliseconds(++runs > 1 ? 3 : 1); };
  lesson.variant("same process", has_run).role(lab::Role::reference).runs_in(process);
  lesson.variant("new process", has_run).role(lab::Role::reference).runs_in(process.each_run());
  lesson.measure();
  const auto digits = [] {
    const char* const value = std::getenv("DIGITS");
    return lab::Milliseconds(value == nullptr ? 0 : std::string_view(value).size());
  };
  lesson.variant("later", digits).role(lab::Role::reference).runs_in(process);
  lesson.measure();
}

void teach(lab::Lesson& lesson) {
  const std::vector<std::pair<std::string_view, lab::Teach>> faults{
      {"failed_call", failed_call},
      {"failed_launch", failed_launch},
      {"no_sync_on_raw_stream", no_sync_on_raw_stream},
      {"no_sync_on_non_blocking_stream", no_sync_on_non_blocking_stream},
      {"stale_result", stale_result},
      {"stale_pinned_element", stale_pinned_element},
      {"gate_never_opened", gate_never_opened},
      {"wrong_in_worker", wrong_in_worker},
      {"worker_dies", worker_dies},
      {"missing_build", missing_build},
      {"none_in_workers", none_in_workers}};
  const char* const chosen = std::getenv("FAULT");
  for (const auto& [name, commit] : faults) {
    if (chosen != nullptr && name == chosen) return commit(lesson);
  }
  throw lab::Stop(lab::Status::usage, "FAULT names no fault");
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv, {"faulty", "Is it caught?", lab::elements(4, 4, 4)}, teach);
}
