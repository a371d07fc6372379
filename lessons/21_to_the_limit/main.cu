/// @file
/// Lesson 21: how close to the link's floor can lesson 06's job get?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/21_to_the_limit/main.cu -o lesson21

#include <lab/lab.hpp>
#include <numeric>

// The job is c = (a + b) / 2.
__global__ void average(const int* a, const int* b, int* c, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) c[i] = (a[i] + b[i]) / 2;
}

struct Arrays {
  int *a, *b, *c;
};

// A stream for each step, and events that pass a chunk along. Chunks are sized as the `shares` are.
void in_stages(Arrays host, Arrays gpu, std::size_t size, const lab::Streams& streams,
               const lab::Events& events, const std::vector<std::size_t>& shares) {
  cudaStream_t up = streams[0].get();
  cudaStream_t compute = streams[1].get();
  cudaStream_t down = streams[2].get();
  const std::size_t total = std::accumulate(shares.begin(), shares.end(), 0UL);
  const std::size_t unit = (size + total - 1) / total;
  for (std::size_t i = 0, at = 0; at < size; at += shares[i++] * unit) {
    const std::size_t count = std::min(shares[i] * unit, size - at);
    const std::size_t bytes = count * sizeof(int);
    CUDA_CHECK(cudaMemcpyAsync(gpu.a + at, host.a + at, bytes, cudaMemcpyHostToDevice, up));
    CUDA_CHECK(cudaMemcpyAsync(gpu.b + at, host.b + at, bytes, cudaMemcpyHostToDevice, up));
    CUDA_CHECK(cudaEventRecord(events[0].get(), up));  // A wait keeps the record that it saw.
    CUDA_CHECK(cudaStreamWaitEvent(compute, events[0].get()));
    const unsigned blocks = lab::blocks_for(count, 256);
    average<<<blocks, 256, 0, compute>>>(gpu.a + at, gpu.b + at, gpu.c + at, count);
    CUDA_CHECK(cudaEventRecord(events[1].get(), compute));
    CUDA_CHECK(cudaStreamWaitEvent(down, events[1].get()));
    CUDA_CHECK(cudaMemcpyAsync(host.c + at, gpu.c + at, bytes, cudaMemcpyDeviceToHost, down));
  }
  CUDA_CHECK(cudaStreamSynchronize(down));  // The last download waited for all the rest.
}

//! [shares]
// The floor is the time to copy the bytes and no more. Nothing can hide the last chunk's download,
// so that chunk should be small.
const std::vector<std::size_t> equal(20, 1);
const std::vector<std::size_t> shrinking{24, 20, 14, 9, 6, 4, 2, 1};
//! [shares]

void teach(lab::Lesson& lesson) {
  const std::size_t size = lesson.size();
  const lab::PinnedBuffer<int> memory(3 * size);
  const lab::DeviceBuffer<int> device(3 * size);
  const Arrays host{memory.data(), memory.data() + size, memory.data() + (2 * size)};
  const Arrays gpu{device.data(), device.data() + size, device.data() + (2 * size)};
  std::vector<int> expected = lab::make_input(2 * size, 1);
  std::memcpy(host.a, expected.data(), 2 * size * sizeof(int));
  for (std::size_t i = 0; i < size; ++i) expected[i] = (expected[i] + expected[size + i]) / 2;
  expected.resize(size);
  const auto streams = lab::make_streams(3, cudaStreamNonBlocking);
  const auto events = lab::make_events(2, cudaEventDisableTiming);
  lesson.check_after_each_run(lab::expect_pinned(lesson, host.c, expected));
  lesson.before_each_run(cudaMemset, gpu.a, -1, device.bytes());  // Spoils the last run's data.
  lesson.draw(lab::Rows::engines);

  const auto even =
      lesson.variant("20 equal chunks", in_stages, host, gpu, size, streams, events, equal);
  const auto tuned =
      lesson.variant("8 shrinking chunks", in_stages, host, gpu, size, streams, events, shrinking);
  lesson.claim("shrinking chunks beat equal ones",
               lab::faster(tuned, even, 1.01).needs(lab::Need::two_way_link));
}

int main(int argc, char** argv) {
  const auto size = lab::elements(20U << 20U, 32, 36).claims_from(1U << 24U);
  const char* question = "How close to the link's floor can lesson 06's job get?";
  return lab::run_lesson(argc, argv, {"21_to_the_limit", question, size}, teach);
}
