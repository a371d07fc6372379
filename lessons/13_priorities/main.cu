/// @file
/// Lesson 13: can an urgent kernel jump the queue?
/// Build: nvcc -O2 -Icommon/lab/include lessons/13_priorities/main.cu -o lesson13

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

//! [create]
lab::Stream create_stream(int priority) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return lab::Stream(stream);
}
//! [create]

// A kernel that keeps the whole device full for `time`, however many waves it is cut into.
struct Background {
  cudaStream_t stream;
  std::chrono::nanoseconds time;
  unsigned blocks_in_a_wave;
  unsigned* mark;
};

//! [latency]
// Returns how long the urgent kernel takes, from its launch to its end.
lab::Milliseconds latency(const Background& background, unsigned waves, cudaStream_t urgent,
                          unsigned* mark) {
  lab::work_for<<<waves * background.blocks_in_a_wave, 1, 0, background.stream>>>(
      background.time / waves, background.mark);
  lab::host_work_for(background.time / 8);  // By now the background kernel holds every place.

  const lab::Stopwatch stopwatch;
  lab::work_for<<<1, 1, 0, urgent>>>(50us, mark);
  CUDA_CHECK(cudaStreamSynchronize(urgent));
  const lab::Milliseconds waited = stopwatch.elapsed();

  CUDA_CHECK(cudaStreamSynchronize(background.stream));
  return waited;
}
//! [latency]

void teach(lab::Lesson& lesson) {
  //! [range]
  int least = 0;
  int greatest = 0;  // The greatest priority is the lowest number.
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  const lab::Stream bulk = create_stream(least);
  const lab::Stream equal = create_stream(least);
  const lab::Stream urgent = create_stream(greatest);
  //! [range]
  lab::skip_unless(least != greatest, "this device has only one stream priority");
  lesson.fact("priorities, least to greatest",
              std::to_string(least) + " to " + std::to_string(greatest));

  int blocks_on_each = 0;  // As in lesson 07.
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_each, lab::work_for, 1, 0));
  const auto wave = static_cast<unsigned>(blocks_on_each * lesson.device().multiprocessors);
  const lab::Marks bulk_mark(1);
  const lab::Marks urgent_mark(1);
  const Background background{bulk.get(), lesson.kernel_time(), wave, bulk_mark.at(0)};
  const auto add = [&](const char* name, unsigned waves, cudaStream_t stream) {
    const auto run = [&, waves, stream] {
      return latency(background, waves, stream, urgent_mark.at(0));
    };
    return lesson.variant(name, run)
        .reports("the urgent kernel's latency")
        .checks(bulk_mark.expect(1, waves * wave))
        .checks(urgent_mark.expect(1));
  };

  lesson.section("Behind 20 waves of short blocks");
  const auto short_equal = add("short blocks, equal priority", 20, equal.get());
  const auto short_high = add("short blocks, high priority", 20, urgent.get());
  lesson.section("Behind one wave of long blocks");
  const auto long_equal = add("long blocks, equal priority", 1, equal.get());
  const auto long_high = add("long blocks, high priority", 1, urgent.get());

  lesson.claim("priority cuts the wait behind short blocks",
               lab::faster(short_high, short_equal, 4));
  lesson.claim("priority does not interrupt long blocks",
               lab::no_faster(long_high, long_equal, 0.15));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"13_priorities", "Can an urgent kernel jump the queue?", lab::kernel_microseconds(10'000)},
      teach);
}
