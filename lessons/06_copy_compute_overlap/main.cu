/// @file
/// Lesson 06: how much faster does a job get when its copies and kernels overlap?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/06_copy_compute_overlap/main.cu -o lesson06

#include <lab/lab.hpp>

// The job is c = (a + b) / 2.
__global__ void average(const int* a, const int* b, int* c, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) c[i] = (a[i] + b[i]) / 2;
}

struct Arrays {
  int *a, *b, *c;
};

// The steps of a chunk share a stream, which keeps them in order. Other chunks need not wait.
void in_chunks(Arrays host, Arrays gpu, std::size_t size, const lab::Streams& streams,
               std::size_t chunks) {
  std::size_t turn = 0;
  for (const auto [at, count] : lab::split(size, chunks)) {
    cudaStream_t stream = streams[turn++ % streams.size()].get();
    const std::size_t bytes = count * sizeof(int);
    CUDA_CHECK(cudaMemcpyAsync(gpu.a + at, host.a + at, bytes, cudaMemcpyHostToDevice, stream));
    CUDA_CHECK(cudaMemcpyAsync(gpu.b + at, host.b + at, bytes, cudaMemcpyHostToDevice, stream));
    const unsigned blocks = lab::blocks_for(count, 256);
    average<<<blocks, 256, 0, stream>>>(gpu.a + at, gpu.b + at, gpu.c + at, count);
    CUDA_CHECK(cudaMemcpyAsync(host.c + at, gpu.c + at, bytes, cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void teach(lab::Lesson& lesson) {
  const std::size_t size = lesson.size();
  std::vector<int> a = lab::make_input(size, 1);
  std::vector<int> b = lab::make_input(size, 2);
  std::vector<int> c(size);
  std::vector<int> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = (a[i] + b[i]) / 2;
  const Arrays pageable{a.data(), b.data(), c.data()};

  //! [pinned]
  int* memory = nullptr;  // Only a copy from pinned memory leaves the host free to issue more.
  CUDA_CHECK(cudaMallocHost(&memory, 3 * size * sizeof(int)));
  const Arrays pinned{memory, memory + size, memory + (2 * size)};
  //! [pinned]
  std::memcpy(pinned.a, a.data(), size * sizeof(int));
  std::memcpy(pinned.b, b.data(), size * sizeof(int));
  const lab::DeviceBuffer<int> device(3 * size);
  const Arrays gpu{device.data(), device.data() + size, device.data() + (2 * size)};
  const auto streams = lab::make_streams(20, cudaStreamNonBlocking);

  lesson.draw(lab::Rows::engines);
  lesson.before_each_run(cudaMemset, gpu.a, -1, device.bytes());  // Spoils the last run's data.
  const auto naive =
      lesson.variant("pageable, 1 stream", in_chunks, pageable, gpu, size, streams, 1);
  naive.checks(lab::expect_on_host(pageable.c, expected)).on_own_scale();
  lesson.check_after_each_run(lab::expect_pinned(lesson, pinned.c, expected));
  const auto serial = lesson.variant("pinned, 1 stream", in_chunks, pinned, gpu, size, streams, 1);
  const auto overlapped =
      lesson.variant("pinned, 20 streams", in_chunks, pinned, gpu, size, streams, 20);
  lesson.claim("pinned memory beats pageable memory",
               lab::faster(serial, naive, 1.1).needs(lab::Need::fast_link));
  lesson.claim("20 streams beat one",
               lab::faster(overlapped, serial, 1.1).needs(lab::Need::two_way_link));
  CUDA_CHECK(cudaFreeHost(memory));
}

int main(int argc, char** argv) {
  const auto size = lab::elements(20U << 20U, 16, 28).claims_from(1U << 24U);
  const char* question = "How much faster does a job get when its copies and kernels overlap?";
  return lab::run_lesson(argc, argv, {"06_copy_compute_overlap", question, size}, teach);
}
