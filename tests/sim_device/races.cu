/// @file
/// Programs whose verdict depends on single bytes. Each ends well, so only the trace can tell.

#include <algorithm>

#include "cases.cuh"

using cases::finish;

constexpr int count = 1 << 16;

__global__ void write_every(int* values, int first, int stride) {
  const int threads = static_cast<int>(gridDim.x * blockDim.x);
  const int rank = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  for (int i = first + (rank * stride); i < count; i += threads * stride) values[i] = i;
}

// An odd step reaches every second value once, in no order. Other launches run during the waits.
__global__ void scatter_slowly(int* values, int first) {
  __shared__ int places[64];
  for (unsigned i = threadIdx.x; i < count / 2; i += blockDim.x) {
    places[threadIdx.x] = static_cast<int>(i * 12345 % (count / 2));
    if (i % 4096 == 0) __nanosleep(100'000);
    __syncthreads();
    values[first + (2 * places[threadIdx.x ^ 1U])] = 1;
    __syncthreads();
  }
}

__global__ void add_one(int* counter) { atomicAdd(counter, 1); }

struct Setting {
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  int* device = nullptr;
  int* pinned = nullptr;

  Setting() {
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaMalloc(&device, count * sizeof(int));
    cudaMallocHost(&pinned, count * sizeof(int));
  }

  void upload_first_half() const {
    cudaMemcpyAsync(device, pinned, count / 2 * sizeof(int), cudaMemcpyHostToDevice, first);
  }
};

static void even_and_odd() {
  const Setting setting;
  write_every<<<4, 64, 0, setting.first>>>(setting.device, 0, 2);
  write_every<<<4, 64, 0, setting.second>>>(setting.device, 1, 2);
  finish();
}

static void even_and_one_even() {
  const Setting setting;
  write_every<<<4, 64, 0, setting.first>>>(setting.device, 0, 2);
  write_every<<<1, 1, 0, setting.second>>>(setting.device, count - 2, 2);
  finish();
}

static void even_and_odd_scatters() {
  const Setting setting;
  scatter_slowly<<<1, 64, 0, setting.first>>>(setting.device, 0);
  scatter_slowly<<<1, 64, 0, setting.second>>>(setting.device, 1);
  cudaDeviceSynchronize();
  cudaMemcpy(setting.pinned, setting.device, count * sizeof(int), cudaMemcpyDeviceToHost);
  REQUIRE(std::count(setting.pinned, setting.pinned + count, 1) == count);
}

static void scatter_and_one_even() {
  const Setting setting;
  scatter_slowly<<<1, 64, 0, setting.first>>>(setting.device, 0);
  write_every<<<1, 1, 0, setting.second>>>(setting.device, count - 2, 2);
  finish();
}

static void atomics_in_two_streams() {
  const Setting setting;
  add_one<<<1, 32, 0, setting.first>>>(setting.device);
  add_one<<<1, 32, 0, setting.second>>>(setting.device);
  finish();
}

static void host_writes_beside_upload() {
  const Setting setting;
  setting.upload_first_half();
  for (int i = count / 2; i < count; ++i) setting.pinned[i] = i;
  std::memset(setting.pinned + (count / 2), 0, 24);
  finish();
}

static void host_loop_reaches_upload() {
  const Setting setting;
  setting.upload_first_half();
  for (int i = count - 1; i >= (count / 2) - 1; --i) setting.pinned[i] = i;
  finish();
}

static void small_memset_reaches_upload() {
  const Setting setting;
  setting.upload_first_half();
  std::memset(reinterpret_cast<char*>(setting.pinned + (count / 2)) - 1, 0, 24);
  finish();
}

static void std_copy_reaches_upload() {
  const Setting setting;
  setting.upload_first_half();
  std::copy_n(setting.pinned + (count / 2), 6, setting.pinned);
  finish();
}

static void fread_reaches_upload() {
  const Setting setting;
  setting.upload_first_half();
  std::FILE* const zeros = std::fopen("/dev/zero", "rb");
  std::printf("%zu\n", std::fread(setting.pinned, sizeof(int), 1, zeros));
  std::fclose(zeros);
  finish();
}

__device__ __managed__ int managed_counter;

__global__ void set_managed_counter() { managed_counter = 1; }

static void host_reads_managed_variable() {
  set_managed_counter<<<1, 1>>>();
  std::printf("%d\n", managed_counter);
  finish();
}

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(even_and_odd), CASE(even_and_one_even), CASE(even_and_odd_scatters),
                     CASE(scatter_and_one_even), CASE(atomics_in_two_streams),
                     CASE(host_writes_beside_upload), CASE(host_loop_reaches_upload),
                     CASE(small_memset_reaches_upload), CASE(std_copy_reaches_upload),
                     CASE(fread_reaches_upload), CASE(host_reads_managed_variable)});
}
