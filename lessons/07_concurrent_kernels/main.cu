/// @file
/// Lesson 07: when do more streams stop helping?
/// Build: nvcc -O2 -Icommon/lab/include lessons/07_concurrent_kernels/main.cu -o lesson07

#include <lab/lab.hpp>

namespace {

using namespace std::chrono_literals;

constexpr std::size_t kernels = 4;
constexpr std::size_t short_tasks = 64;

//! [capacity]
// How many blocks of this kernel, at one thread each, can be on the GPU at the same moment?
unsigned blocks_that_fill_the_device() {
  int multiprocessors = 0;
  int blocks_on_each = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_each, lab::work_for, 1, 0));
  return static_cast<unsigned>(multiprocessors * blocks_on_each);
}
//! [capacity]

//! [launch]
void launch_all(unsigned blocks, const lab::Streams& pool, std::size_t streams, lab::WorkTime time,
                const lab::Marks& marks) {
  for (std::size_t i = 0; i < kernels; ++i) {
    lab::work_for<<<blocks, 1, 0, pool[i % streams].get()>>>(time, marks.at(i));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [launch]

//! [pool]
void create_a_stream_each_time(const lab::Marks& marks) {
  for (std::size_t i = 0; i < short_tasks; ++i) {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    lab::work_for<<<1, 1, 0, stream>>>(10us, marks.at(i));
    CUDA_CHECK(cudaStreamDestroy(stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void reuse_a_pool(const lab::Streams& pool, const lab::Marks& marks) {
  for (std::size_t i = 0; i < short_tasks; ++i) {
    lab::work_for<<<1, 1, 0, pool[i % pool.size()].get()>>>(10us, marks.at(i));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
//! [pool]

void teach(lab::Lesson& lesson) {
  const auto time = lesson.kernel_time();
  const auto pool = lab::make_streams(kernels, cudaStreamNonBlocking);
  const lab::Marks marks(short_tasks);
  const unsigned full = blocks_that_fill_the_device();
  const auto add = [&](const std::string& grid, unsigned blocks, std::size_t streams) {
    const auto run = [&, blocks, streams] { launch_all(blocks, pool, streams, time, marks); };
    return lesson.variant(grid + ", " + lab::count_of(streams, "stream"), run)
        .checks(marks.expect(kernels, blocks));
  };

  lesson.section("Four kernels of one block");
  const auto small_1 = add("small", 1, 1);
  const auto small_2 = add("small", 1, 2).without_timeline();
  const auto small_4 = add("small", 1, 4);

  lesson.section("Four kernels that each fill the device");
  const auto filling_1 = add("filling", full, 1);
  add("filling", full, 2).without_timeline();
  const auto filling_4 = add("filling", full, 4);

  lesson.section("64 kernels of 10 microseconds");
  // These time little but the calls, so an untimed run first warms the CPU's caches.
  const auto add_short = [&](const char* name, const std::function<void()>& run) {
    lesson.variant(name, run).before(run).checks(marks.expect(short_tasks)).without_timeline();
  };
  add_short("a new stream each", [&] { create_a_stream_each_time(marks); });
  add_short("a pool of 4", [&] { reuse_a_pool(pool, marks); });

  lesson.claim("small kernels overlap in two streams", lab::faster(small_2, small_1, 1.6));
  lesson.claim("and further in four", lab::faster(small_4, small_1, 3));
  lesson.claim("filling kernels gain nothing", lab::no_faster(filling_4, filling_1, 0.1));
  lesson.fact("blocks that fill this device", std::to_string(full));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"07_concurrent_kernels", "When do more streams stop helping?",
                          lab::kernel_microseconds(1000)},
                         teach);
}
