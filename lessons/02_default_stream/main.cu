/// @file
/// Lesson 02: can one empty kernel undo eight streams?
/// Build: nvcc -O2 -Icommon/lab/include lessons/02_default_stream/main.cu -o lesson02

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

constexpr std::size_t kernels = 8;

//! [launch]
void use_default_stream(lab::WorkTime time, const lab::Marks& marks) {
  for (std::size_t i = 0; i < kernels; ++i) lab::work_for<<<1, 1>>>(time, marks.at(i));
  CUDA_CHECK(cudaDeviceSynchronize());
}

void use_streams(const lab::Streams& streams, lab::WorkTime time, const lab::Marks& marks,
                 bool add_empty_kernel) {
  for (std::size_t i = 0; i < kernels; ++i) {
    lab::work_for<<<1, 1, 0, streams[i].get()>>>(time, marks.at(i));
    // No stream argument: this waits for every blocking stream, and they all wait for it.
    if (add_empty_kernel) lab::do_nothing<<<1, 1>>>();
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [launch]

//! [create]
lab::Streams create_streams(unsigned flags) {
  lab::Streams streams;
  for (std::size_t i = 0; i < kernels; ++i) {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, flags));
    streams.emplace_back(stream);  // The owner destroys it, and get() returns it.
  }
  return streams;
}
//! [create]

// While a kernel in the default stream waits at the gate, the host runs on but `blocking` cannot.
bool holds_streams_but_not_host(cudaStream_t blocking) {
  const lab::Gate gate;
  lab::wait_at<<<1, 1>>>(gate.get());
  lab::do_nothing<<<1, 1, 0, blocking>>>();
  lab::host_work_for(1ms);  // Ample time for an empty kernel, if it were allowed to start.
  const bool held_back = cudaStreamQuery(blocking) == cudaErrorNotReady;
  gate.open();
  return held_back;
}

void teach(lab::Lesson& lesson) {
  const auto time = lesson.kernel_time();
  //! [flags]
  const auto blocking = create_streams(cudaStreamDefault);  // The same as cudaStreamCreate.
  const auto non_blocking = create_streams(cudaStreamNonBlocking);
  //! [flags]
  const lab::Marks marks(kernels);
  lesson.check_after_each_run(marks.expect(kernels));

  const auto serial = lesson.variant("default stream", [&] { use_default_stream(time, marks); });
  const auto alone =
      lesson.variant("8 blocking streams", [&] { use_streams(blocking, time, marks, false); });
  const auto mixed =
      lesson.variant("blocking + empty kernel", [&] { use_streams(blocking, time, marks, true); });
  const auto fixed = lesson.variant("non-blocking + empty kernel",
                                    [&] { use_streams(non_blocking, time, marks, true); });

  lesson.claim("eight streams beat the default stream", lab::faster(alone, serial, 4));
  lesson.claim("the empty kernel undoes all of that", lab::no_faster(mixed, serial));
  lesson.claim("non-blocking streams ignore it", lab::within(fixed, alone, 1.25));
  lesson.guarantee("default-stream work holds back a blocking stream, but not the host",
                   [&] { return holds_streams_but_not_host(blocking[0].get()); });
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"02_default_stream", "Can one empty kernel undo eight streams?",
                          lab::kernel_microseconds(2000)},
                         teach);
}
