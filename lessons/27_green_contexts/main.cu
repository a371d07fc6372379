/// @file
/// Lesson 27: can part of the GPU be kept free?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include -lcuda lessons/27_green_contexts/main.cu -o lesson27

#include <lab/driver.hpp>
#include <lab/lab.hpp>

using namespace std::chrono_literals;

#if CUDART_VERSION >= 12050 && !defined(LAB_MISSING_LIBRARY)
// A green context, and a stream whose kernels run only on that context's SMs.
struct Part {
  CUgreenCtx context = nullptr;
  cudaStream_t stream = nullptr;
  unsigned sms;

  explicit Part(CUdevResource resource) : sms(resource.sm.smCount) {
    CUdevResourceDesc description = nullptr;
    CUDA_CHECK(cuDevResourceGenerateDesc(&description, &resource, 1));
    CUDA_CHECK(cuGreenCtxCreate(&context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    CUDA_CHECK(cuGreenCtxStreamCreate(&stream, context, CU_STREAM_NON_BLOCKING, 0));
  }
  ~Part() {
    cudaStreamDestroy(stream);
    cuGreenCtxDestroy(context);
  }
};

// Splits the SMs of GPU 0 into one group of at least `wanted`, and the rest.
std::array<Part, 2> split_gpu(unsigned wanted) {
  CUdevResource all{}, few{}, rest{};
  unsigned groups = 1;
  CUDA_CHECK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  CUDA_CHECK(cuDevSmResourceSplitByCount(&few, &groups, &all, &rest, 0, wanted));
  return {Part(few), Part(rest)};
}

// Enough blocks to fill the whole GPU `waves` times, as in lesson 13.
int blocks_in(int waves) {
  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  return waves * gpu.multiProcessorCount * gpu.maxBlocksPerMultiProcessor;
}

// How long a tiny kernel takes, if it is launched while a large one is in its first wave.
lab::Milliseconds latency(cudaStream_t bulk, cudaStream_t urgent, int blocks,
                          lab::Milliseconds block_time, unsigned* done) {
  lab::work_for<<<blocks, 1, 0, bulk>>>(block_time, done);
  lab::host_work_for(block_time / 4);
  const lab::Stopwatch stopwatch;
  lab::work_for<<<1, 1, 0, urgent>>>(50us, done);
  CUDA_CHECK(cudaStreamSynchronize(urgent));
  const lab::Milliseconds waited = stopwatch.elapsed();
  CUDA_CHECK(cudaStreamSynchronize(bulk));
  return waited;
}

void teach(lab::Lesson& lesson) {
  lesson.needs(lab::Need::green_contexts);
  const auto [few, rest] = split_gpu(2);
  lesson.fact("SMs", std::to_string(few.sms) + " kept free, " + std::to_string(rest.sms) + " left");
  const auto plain = lab::make_streams(2, cudaStreamNonBlocking);
  cudaStream_t high = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&high, cudaStreamNonBlocking, -1));
  const int blocks = blocks_in(3);
  const lab::Marks done(1);
  const auto variant = [&](const char* name, cudaStream_t bulk, cudaStream_t urgent) {
    return lesson.variant(name, latency, bulk, urgent, blocks, lesson.kernel_time(), done.at(0));
  };

  lesson.section("The urgent kernel's latency");
  lesson.check_after_each_run(done.expect(1, blocks + 1));
  const auto shared = variant("plain streams", plain[0].get(), plain[1].get());
  const auto priority = variant("high priority", plain[0].get(), high);
  const auto own = variant("SMs of its own", rest.stream, few.stream);
  lesson.claim("a priority cuts the wait to one block", lab::faster(priority, shared, 2));
  lesson.claim("SMs of its own beat a priority", lab::faster(own, priority, 5));
  CUDA_CHECK(cudaStreamDestroy(high));
}
#else
void teach(lab::Lesson& lesson) {
  lesson.needs(lab::Need::green_contexts);
  lab::skip("the build did not find the driver's library, libcuda");
}
#endif

int main(int argc, char** argv) {
  const lab::Size size{"microseconds a block", 4000, 2000, 100'000};
  const char* question = "Can part of the GPU be kept free?";
  return lab::run_lesson(argc, argv, {"27_green_contexts", question, size}, teach);
}
