/// @file
/// Lesson 18: how can a job allocate and free memory without stopping every stream?
/// Build: nvcc -O2 -Icommon/lab/include lessons/18_stream_ordered_alloc/main.cu -o lesson18

#include <lab/lab.hpp>
#include <set>

namespace {

constexpr int jobs = 8;
constexpr std::size_t scratch_bytes = 1U << 20U;

// A job is two kernels. The first leaves a value in scratch memory, and the second needs it.
__global__ void first_half(int* scratch, int job, lab::WorkTime length) {
  *scratch = job * job;
  lab::spin_for(length);
}

__global__ void second_half(const int* scratch, int* result) { *result = *scratch + 1; }

struct Jobs {
  lab::WorkTime length;
  lab::Streams streams = lab::make_streams(4, cudaStreamNonBlocking);
  lab::DeviceBuffer<int> results{jobs};
  std::set<const int*> pool_addresses{};

  [[nodiscard]] cudaStream_t stream_of(int job) const {
    return streams[job % streams.size()].get();
  }

  void launch(int job, int* scratch) const {
    first_half<<<1, 1, 0, stream_of(job)>>>(scratch, job, length);
    second_half<<<1, 1, 0, stream_of(job)>>>(scratch, results.data() + job);
  }

  //! [plain]
  void with_cuda_malloc() const {
    for (int job = 0; job < jobs; ++job) {
      int* scratch = nullptr;
      CUDA_CHECK(cudaMalloc(&scratch, scratch_bytes));
      launch(job, scratch);
      CUDA_CHECK(cudaFree(scratch));  // The kernels still need it, so this waits for the device.
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  //! [plain]

  //! [ordered]
  void with_cuda_malloc_async() {
    pool_addresses.clear();
    for (int job = 0; job < jobs; ++job) {
      int* scratch = nullptr;
      CUDA_CHECK(cudaMallocAsync(&scratch, scratch_bytes, stream_of(job)));
      launch(job, scratch);
      pool_addresses.insert(scratch);
      CUDA_CHECK(cudaFreeAsync(scratch, stream_of(job)));  // Takes its turn after the kernels.
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  //! [ordered]

  // The control: every job's memory was allocated beforehand.
  void with_memory_ready(int* memory) const {
    for (int job = 0; job < jobs; ++job) launch(job, memory + (job * scratch_bytes / sizeof(int)));
    CUDA_CHECK(cudaDeviceSynchronize());
  }
};

//! [threshold]
// By default a pool gives its free memory back to the system at every sync. This one keeps it.
void keep_freed_memory() {
  cudaMemPool_t pool = nullptr;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  std::uint64_t bytes_to_keep = 256U << 20U;
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes_to_keep));
}
//! [threshold]

void teach(lab::Lesson& lesson) {
  int has_pools = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, 0));
  lab::skip_unless(has_pools != 0, "this device or driver has no memory pools");
  keep_freed_memory();

  Jobs work{lesson.kernel_time()};
  const lab::DeviceBuffer<int> memory(jobs * scratch_bytes / sizeof(int));
  std::vector<int> expected(jobs);
  for (int job = 0; job < jobs; ++job) expected[job] = (job * job) + 1;
  lesson.section("8 jobs on 4 streams, each with scratch memory of its own");
  lesson.check_after_each_run(lab::poison(memory));
  lesson.check_after_each_run(lab::expect_on_device(work.results.data(), expected));

  const auto plain = lesson.variant("cudaMalloc", [&] { work.with_cuda_malloc(); });
  const auto pooled = lesson.variant("cudaMallocAsync", [&] { work.with_cuda_malloc_async(); });
  const auto ready =
      lesson.variant("allocated beforehand", [&] { work.with_memory_ready(memory.data()); });

  const char* const doubt = "the pool made a stream wait, to reuse another stream's memory";
  lesson.claim("the pool keeps the overlap", lab::faster(pooled, plain, 2.5).may_fail_if(doubt));
  lesson.claim("it costs little more than not allocating at all",
               lab::within(pooled, ready, 1.15).may_fail_if(doubt));
  lesson.fact("addresses that the pool used for 8 allocations",
              std::to_string(work.pool_addresses.size()));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(argc, argv,
                         {"18_stream_ordered_alloc",
                          "How can a job allocate and free memory without stopping every stream?",
                          lab::kernel_microseconds(2000)},
                         teach);
}
