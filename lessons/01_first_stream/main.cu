/// @file
/// Lesson 01: what waits for what, when you launch kernels into streams?
/// Build: nvcc -O2 -Icommon/lab/include lessons/01_first_stream/main.cu -o lesson01

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

void time_launches(lab::Lesson& lesson, cudaStream_t first, cudaStream_t second) {
  const auto time = lesson.kernel_time();
  const lab::Marks marks(2);  // Each kernel ticks off a mark, so that the lesson knows it ran.

  //! [one_kernel]
  const auto launched = lesson.variant("launch, do not wait", [&] {
    // The fourth launch parameter is the stream. The third is extra shared memory: none.
    lab::work_for<<<1, 1, 0, first>>>(time, marks.at(0));
  });
  const auto synced = lesson.variant("launch, synchronise", [&] {
    lab::work_for<<<1, 1, 0, first>>>(time, marks.at(0));
    CUDA_CHECK(cudaStreamSynchronize(first));
  });
  const auto polled = lesson.variant("launch, query until done", [&] {
    lab::work_for<<<1, 1, 0, first>>>(time, marks.at(0));
    while (cudaStreamQuery(first) == cudaErrorNotReady) lab::host_work_for(50us);
  });
  //! [one_kernel]
  launched.role(lab::Role::expected_in_flight).before([=] { lab::rehearse_calls(first); });
  for (const auto variant : {launched, synced, polled}) variant.checks(marks.expect(1));

  lesson.section("Two kernels");
  lesson.check_after_each_run(marks.expect(2));
  //! [two_kernels]
  const auto two_kernels = [&](cudaStream_t one, cudaStream_t other) {
    lab::work_for<<<1, 1, 0, one>>>(time, marks.at(0));
    lab::work_for<<<1, 1, 0, other>>>(time, marks.at(1));
    CUDA_CHECK(cudaDeviceSynchronize());  // Waits for every stream.
  };
  const auto serial = lesson.variant("one stream", [&] { two_kernels(first, first); });
  const auto overlapped = lesson.variant("two streams", [&] { two_kernels(first, second); });
  //! [two_kernels]

  lesson.claim("a launch returns long before its kernel ends", lab::faster(launched, synced, 5));
  lesson.claim("one stream runs one kernel at a time", lab::in_ratio(serial, synced, 2));
  lesson.claim("two streams overlap", lab::faster(overlapped, serial, 1.6));
}

//! [order]
__global__ void append_digit(lab::WorkTime delay, int digit, int* number) {
  lab::spin_for(delay);
  *number = (*number * 10) + digit;
}

// The second kernel is far quicker than the first. If it could overtake, the number would be 21.
bool keeps_order(cudaStream_t stream) {
  const lab::DeviceBuffer<int> number(1);
  int result = 0;
  CUDA_CHECK(cudaMemcpy(number.data(), &result, sizeof result, cudaMemcpyHostToDevice));
  append_digit<<<1, 1, 0, stream>>>(2ms, 1, number.data());
  append_digit<<<1, 1, 0, stream>>>(0ms, 2, number.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaMemcpy(&result, number.data(), sizeof result, cudaMemcpyDeviceToHost));
  return result == 12;
}
//! [order]

//! [gate]
bool sync_ignores_other_stream(cudaStream_t mine, cudaStream_t other) {
  const lab::Gate gate;
  lab::do_nothing<<<1, 1, 0, mine>>>();
  lab::wait_at<<<1, 1, 0, other>>>(gate.get());  // Runs until the host opens the gate.
  CUDA_CHECK(cudaStreamSynchronize(mine));
  const bool other_still_busy = cudaStreamQuery(other) == cudaErrorNotReady;
  gate.open();
  return other_still_busy;
}
//! [gate]

bool destroy_neither_waits_nor_cancels() {
  const lab::Marks marks(1);
  const lab::Check kernel_ran = marks.expect(1);
  kernel_ran.prepare();
  const lab::Gate gate;
  //! [destroy]
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  lab::wait_at<<<1, 1, 0, stream>>>(gate.get());
  lab::work_for<<<1, 1, 0, stream>>>(0ms, marks.at(0));
  CUDA_CHECK(cudaStreamDestroy(stream));  // Neither kernel has finished.
  gate.open();
  CUDA_CHECK(cudaDeviceSynchronize());
  //! [destroy]
  return !gate.timed_out() && !kernel_ran.verify().has_value();
}

void teach(lab::Lesson& lesson) {
  //! [create]
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  CUDA_CHECK(cudaStreamCreate(&first));
  CUDA_CHECK(cudaStreamCreate(&second));
  //! [create]
  const lab::Stream first_owner(first);  // Calls cudaStreamDestroy when the lesson ends.
  const lab::Stream second_owner(second);

  time_launches(lesson, first, second);
  lesson.guarantee("a stream keeps its work in order", [&] { return keeps_order(first); });
  lesson.guarantee("synchronising a stream does not wait for another",
                   [&] { return sync_ignores_other_stream(first, second); });
  lesson.guarantee("destroying a stream neither waits for its work nor cancels it",
                   destroy_neither_waits_nor_cancels);
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"01_first_stream", "What waits for what, when you launch kernels into streams?",
       lab::kernel_microseconds(2000)},
      teach);
}
