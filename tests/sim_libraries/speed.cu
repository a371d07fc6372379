/// @file
/// Prints the CPU time and the simulated time of each library call, as a table for the docs.
/// Run: streamscope sim tests/sim_libraries/speed.cu

#include <cublas_v2.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <unistd.h>

#include <cmath>
#include <cub/device/device_histogram.cuh>

#include "streams.cuh"

namespace {

constexpr int most = 1 << 20;

struct IsPositive {
  __host__ __device__ bool operator()(float x) const { return x > 0; }
};

// The C library's clocks all read simulated time.
double cpu_seconds() {
  rusage usage{};
  syscall(SYS_getrusage, RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + (time.tv_usec / 1e6); };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

template <class Call>
void print_row(const char* name, Call call) {
  constexpr int rounds = 5;
  std::printf("| %s |", name);
  for (const int items : {1 << 10, most}) {
    const double simulated = cases::seconds_of([&] { call(items); });
    const double start = cpu_seconds();
    for (int round = 0; round < rounds; ++round) call(items);
    cases::finish();
    std::printf(" %.2f | %.0f |", (cpu_seconds() - start) / rounds * 1e3, simulated * 1e6);
  }
  std::printf("\n");
}

}  // namespace

int main() {
  const thrust::device_vector<float> values(cases::scrambled(most));
  thrust::device_vector<float> results(most);
  thrust::device_vector<int> bins(1024);
  const float* in = values.data().get();
  float* out = results.data().get();
  const auto policy = thrust::cuda::par_nosync;
  print_row("`transform`",
            [&](int n) { thrust::transform(policy, in, in + n, out, thrust::negate<float>{}); });
  print_row("`reduce`", [&](int n) { (void)thrust::reduce(policy, in, in + n); });
  print_row("`inclusive_scan`", [&](int n) { thrust::inclusive_scan(policy, in, in + n, out); });
  print_row("`copy_if`", [&](int n) { thrust::copy_if(policy, in, in + n, out, IsPositive{}); });
  print_row("`copy`, then `sort`",
            [&](int n) { thrust::sort(policy, out, thrust::copy_n(policy, in, n, out)); });
  print_row("`HistogramEven`", [&](int n) {
    size_t bytes = most;
    cub::DeviceHistogram::HistogramEven(out, bytes, in, bins.data().get(), 257, -500.0F, 500.0F, n);
  });

  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  const float half = 0.5F;
  float result = 0;
  const auto side = [](int n) { return static_cast<int>(std::sqrt(n)); };
  print_row("`axpy`", [&](int n) { cublasSaxpy(handle, n, &half, in, 1, out, 1); });
  print_row("`scal`", [&](int n) { cublasSscal(handle, n, &half, out, 1); });
  print_row("`dot`", [&](int n) { cublasSdot(handle, n, in, 1, out, 1, &result); });
  print_row("`nrm2`", [&](int n) { cublasSnrm2(handle, n, in, 1, &result); });
  print_row("`gemv`", [&](int n) {
    const int m = side(n);
    cublasSgemv(handle, CUBLAS_OP_N, m, m, &half, in, m, in, 1, &half, out, 1);
  });
  print_row("`gemm`", [&](int n) {
    const int m = side(n);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, m, m, &half, in, m, in, m, &half, out, m);
  });
  cublasDestroy(handle);
}
