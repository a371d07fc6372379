/// @file
/// Makes each supported call of Thrust, CUB and cuBLAS in an NVTX range of its own. calls.txt has
/// what a GPU's recording of each range holds.

#include <cublas_v2.h>
#include <nvtx3/nvToolsExt.h>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include <cub/cub.cuh>
#include <optional>
#include <string>

#include "streams.cuh"

namespace {

constexpr int count = 10'000;  // More than one block takes.

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct Twice {
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

struct Below {
  __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};

template <class T>
T* on_device(std::size_t items) {
  T* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, items * sizeof(T)) == cudaSuccess);
  REQUIRE(cudaMemset(memory, 0, items * sizeof(T)) == cudaSuccess);
  return memory;
}

cudaStream_t stream;
const char* group;
int* in;  // 0, 1, 2 and so on, before each call.
int* data;
int* out;
int* more;

__global__ void count_up(int* one, int* other) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) one[i] = other[i] = i;
}

template <class Call>
void in_range(const std::string& name, Call call) {
  count_up<<<1, 256>>>(in, data);
  cases::finish();
  nvtxRangePushA((group + (" " + name)).c_str());
  call();
  nvtxRangePop();
  cases::finish();
}

#define THRUST(name, ...) in_range(#name, [&] { (void)thrust::name(policy, __VA_ARGS__); })

template <class Policy>
void algorithms(const char* name, const Policy& policy) {
  group = name;
  const int* const first = in;
  const int* const last = in + count;
  int* const end = data + count;
  THRUST(for_each, first, last, Twice{});
  THRUST(transform, first, last, out, Twice{});
  THRUST(fill, data, end, 1);
  THRUST(sequence, data, end);
  THRUST(tabulate, data, end, Twice{});
  THRUST(gather, first, last, data, out);
  THRUST(scatter, first, last, data, out);
  THRUST(replace, data, end, 1, 2);
  THRUST(reverse, data, end);
  THRUST(swap_ranges, data, end, out);
  THRUST(copy, first, last, out);
  THRUST(lower_bound, first, last, data, end, out);

  THRUST(sort, data, end);
  THRUST(stable_sort, data, end, Below{});
  THRUST(sort_by_key, data, end, out);
  THRUST(inclusive_scan, first, last, out);
  THRUST(exclusive_scan, first, last, out);
  THRUST(transform_inclusive_scan, first, last, out, Twice{}, thrust::plus<int>{});
  THRUST(inclusive_scan_by_key, first, last, data, out);
  THRUST(exclusive_scan_by_key, first, last, data, out);
  THRUST(adjacent_difference, first, last, out);
  THRUST(merge, first, last, data, end, out);

  THRUST(reduce, first, last);
  THRUST(transform_reduce, first, last, Twice{}, 0, thrust::plus<int>{});
  THRUST(inner_product, first, first + 100, data, 0);
  THRUST(count, first, last, 1);
  THRUST(find, first, last, 1);
  THRUST(any_of, first, last, IsOdd{});
  THRUST(equal, first, last, data);
  THRUST(min_element, first, last);
  THRUST(minmax_element, first, last);
  THRUST(binary_search, first, last, 1);
  THRUST(copy_if, first, last, out, IsOdd{});
  THRUST(remove_if, data, end, IsOdd{});
  THRUST(partition, data, end, IsOdd{});
  THRUST(unique, data, end);
  THRUST(unique_copy, first, last, out);
  THRUST(unique_by_key, data, end, out);
  THRUST(reduce_by_key, first, last, data, out, more);
  THRUST(set_union, first, last, data, end, out);
}

template <class Vector>
void vectors(const char* name) {
  group = name;
  thrust::host_vector<int> host(count);
  std::optional<Vector> vector;
  std::optional<Vector> other;
  in_range("make", [&] { vector.emplace(count); });
  in_range("make_from_host", [&] { other.emplace(host); });
  in_range("assign", [&] { *other = *vector; });
  in_range("assign_from_host", [&] { *vector = host; });
  in_range("assign_to_host", [&] { host = *vector; });
  in_range("write_item", [&] { (*vector)[0] = 1; });
  in_range("read_item", [&] { host[0] = (*vector)[0]; });
  in_range("grow", [&] { vector->resize(2 * count); });
  in_range("destroy", [&] { vector.reset(); });
}

#define CUB(name, ...)                                                                       \
  in_range(#name, [&] {                                                                      \
    size_t bytes = 0;                                                                        \
    REQUIRE(cub::name(nullptr, bytes, __VA_ARGS__, stream) == cudaSuccess);                  \
    REQUIRE(bytes <= most && cub::name(storage, bytes, __VA_ARGS__, stream) == cudaSuccess); \
  })

void device_wide() {
  group = "cub";
  constexpr size_t most = 1 << 22;
  void* const storage = on_device<char>(most);
  const int* const first = in;
  in_range("DeviceFor::Bulk", [] { cub::DeviceFor::Bulk(count, Twice{}, stream); });
  in_range("DeviceFor::ForEach", [] { cub::DeviceFor::ForEach(in, in + count, Twice{}, stream); });
  in_range("DeviceTransform::Transform",
           [] { cub::DeviceTransform::Transform(in, out, count, Twice{}, stream); });
  CUB(DeviceReduce::Sum, first, out, count);
  CUB(DeviceReduce::Min, first, out, count);
  CUB(DeviceReduce::ArgMax, first, out, more, count);
  CUB(DeviceReduce::TransformReduce, first, out, count, thrust::plus<int>{}, Twice{}, 0);
  CUB(DeviceScan::InclusiveSum, first, out, count);
  CUB(DeviceScan::ExclusiveSum, first, out, count);
  CUB(DeviceRadixSort::SortKeys, first, out, count, 0, 32);
  CUB(DeviceRadixSort::SortPairs, first, out, data, more, count, 0, 32);
  CUB(DeviceMergeSort::SortKeys, data, count, Below{});
  CUB(DeviceSelect::If, first, out, more, count, IsOdd{});
  CUB(DeviceSelect::Flagged, first, data, out, more, count);
  CUB(DeviceSelect::Unique, first, out, more, count);
  CUB(DeviceHistogram::HistogramEven, first, out, 5, 0, count, count);
  CUB(DeviceHistogram::HistogramRange, first, out, 5, data, count);
}

#define CUBLAS(name, ...) \
  in_range(#name, [&] { REQUIRE(cublas##name(__VA_ARGS__) == CUBLAS_STATUS_SUCCESS); })

void routines(const char* name, cublasHandle_t handle, float* scalars) {
  group = name;
  constexpr int side = 100;
  const float* const x = on_device<float>(count);
  auto* const y = on_device<float>(count);
  CUBLAS(Saxpy, handle, count, scalars, x, 1, y, 1);
  CUBLAS(Sscal, handle, count, scalars, y, 1);
  CUBLAS(Sgemv, handle, CUBLAS_OP_N, side, side, scalars, x, side, x, 1, scalars, y, 1);
  CUBLAS(Sgemm, handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, scalars, x, side, x, side,
         scalars, y, side);
  CUBLAS(Sdot, handle, count, x, 1, y, 1, scalars);
  CUBLAS(Snrm2, handle, count, x, 1, scalars);
}

void linear_algebra() {
  group = "cublas";
  cublasHandle_t handle = nullptr;
  int* const host = cases::pinned<int>(count);
  CUBLAS(Create, &handle);
  CUBLAS(SetStream, handle, stream);
  CUBLAS(GetVector, count, sizeof(int), in, 1, host, 1);
  CUBLAS(SetVector, count, sizeof(int), host, 1, out, 1);
  CUBLAS(GetVectorAsync, count, sizeof(int), in, 1, host, 1, stream);
  CUBLAS(SetVectorAsync, count, sizeof(int), host, 1, out, 1, stream);
  CUBLAS(GetMatrix, 10, 10, sizeof(int), in, 20, host, 10);
  CUBLAS(SetMatrix, 10, 10, sizeof(int), host, 10, out, 20);
  CUBLAS(GetMatrixAsync, 10, 10, sizeof(int), in, 20, host, 10, stream);
  CUBLAS(SetMatrixAsync, 10, 10, sizeof(int), host, 10, out, 20, stream);
  float two = 2;
  routines("cublas_host_scalars", handle, &two);
  REQUIRE(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE) == CUBLAS_STATUS_SUCCESS);
  routines("cublas_device_scalars", handle, on_device<float>(1));
  group = "cublas";
  CUBLAS(Destroy, handle);
}

}  // namespace

int main() {
  stream = cases::new_stream();
  for (int** array : {&in, &data, &out, &more}) *array = on_device<int>(2 * count);
  algorithms("device", thrust::device);
  algorithms("par", thrust::cuda::par.on(stream));
  algorithms("par_nosync", thrust::cuda::par_nosync.on(stream));
  vectors<thrust::device_vector<int>>("device_vector");
  vectors<thrust::universal_vector<int>>("universal_vector");
  vectors<thrust::universal_host_pinned_vector<int>>("pinned_vector");
  device_wide();
  linear_algebra();
}
