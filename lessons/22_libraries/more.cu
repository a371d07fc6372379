/// @file
/// Lesson 22, further: library calls that have a result, in Thrust, cuBLAS and CUB.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include -lcublas lessons/22_libraries/more.cu -o lesson22_more

#include "main.cu"

#if __has_include(<thrust/reduce.h>) && !defined(LAB_MISSING_LIBRARY)
#include <cublas_v2.h>
#include <thrust/reduce.h>

#include <cub/device/device_reduce.cuh>

constexpr int length = 8192;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// Each job slowly fills its own array with ones. A library then adds them up.
__global__ void fill(float* array, lab::WorkTime time) {
  lab::spin_for(time);
  for (unsigned i = threadIdx.x; i < length; i += blockDim.x) array[i] = 1;
}

struct Job {
  cudaStream_t stream;
  lab::WorkTime time;
  float* array;
};
using Jobs = std::vector<Job>;

void with_thrust(const Jobs& all, float* sums_on_host) {
  for (int i = 0; i < jobs; ++i) {
    const Job job = all[i];
    fill<<<1, 256, 0, job.stream>>>(job.array, job.time);
    sums_on_host[i] =
        thrust::reduce(thrust::cuda::par_nosync.on(job.stream), job.array, job.array + length);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

// `mode` tells cuBLAS whether `sums` points to the host's memory or to the device's.
void with_cublas(const Jobs& all, cublasHandle_t handle, cublasPointerMode_t mode, float* sums) {
  check(cublasSetPointerMode(handle, mode));
  for (int i = 0; i < jobs; ++i) {
    const Job job = all[i];
    fill<<<1, 256, 0, job.stream>>>(job.array, job.time);
    check(cublasSetStream(handle, job.stream));  // It holds for all later calls with this handle.
    check(cublasSdot(handle, length, job.array, 1, job.array, 1, sums + i));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

// Given no scratch memory, a CUB call does nothing but say how much it needs.
std::size_t scratch_for_cub(const float* array, float* sum) {
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceReduce::Sum(nullptr, bytes, array, sum, length));
  return bytes;
}

void with_cub(const Jobs& all, char* scratch, std::size_t bytes, float* sums) {
  for (int i = 0; i < jobs; ++i) {
    const Job job = all[i];
    fill<<<1, 256, 0, job.stream>>>(job.array, job.time);
    char* own = scratch + (i * bytes);  // Calls that may overlap must not share it.
    CUDA_CHECK(cub::DeviceReduce::Sum(own, bytes, job.array, sums + i, length, job.stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void experiments(lab::Lesson& lesson) {
  const auto streams = lab::make_streams(jobs, cudaStreamNonBlocking);
  const lab::DeviceBuffer<float> arrays(jobs * length);
  Jobs all;
  for (int i = 0; i < jobs; ++i) {
    all.push_back({streams[i].get(), lesson.kernel_time(), arrays.data() + (i * length)});
  }
  const std::vector<float> expected(jobs, length);
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));

  std::vector<float> on_host(jobs);
  lesson.section("Each sum goes to the host");
  lesson.check_after_each_run(lab::poison(arrays));
  lesson.check_after_each_run(lab::expect_on_host(on_host.data(), expected));
  const auto reduced = lesson.variant("thrust::reduce", with_thrust, all, on_host.data());
  const auto dot_to_host = lesson.variant("cuBLAS, host pointer", with_cublas, all, handle,
                                          CUBLAS_POINTER_MODE_HOST, on_host.data());

  const lab::DeviceBuffer<float> sums(jobs);
  const std::size_t bytes = scratch_for_cub(arrays.data(), sums.data());
  const lab::DeviceBuffer<char> scratch(jobs * bytes);
  lesson.section("Each sum stays on the device");
  lesson.check_after_each_run(lab::poison(arrays));
  lesson.check_after_each_run(lab::expect_on_device(sums.data(), expected));
  const auto dot = lesson.variant("cuBLAS, device pointer", with_cublas, all, handle,
                                  CUBLAS_POINTER_MODE_DEVICE, sums.data());
  const auto summed = lesson.variant("CUB", with_cub, all, scratch.data(), bytes, sums.data());

  lesson.claim("cuBLAS overlaps if its result stays on the device",
               lab::faster(dot, dot_to_host, 2.5));
  lesson.claim("CUB overlaps where thrust::reduce cannot", lab::faster(summed, reduced, 2.5));
  check(cublasDestroy(handle));
}
#else
void experiments(lab::Lesson& /*lesson*/) {
  lab::skip("Thrust or cuBLAS is missing; for the simulator, see docs/simulator-libraries.md");
}
#endif

const lab::More more(experiments);
