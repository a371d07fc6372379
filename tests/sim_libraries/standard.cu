/// @file
/// libcu++, `<nv/target>`, 16-bit numbers and NVTX's classes, in host and device code.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/stream_ref>
#include <nv/target>
#include <nvtx3/nvtx3.hpp>

#include "streams.cuh"

namespace {

using cases::finish;
using cases::zeroed;
using Matrix = cuda::std::mdspan<int, cuda::std::dextents<int, 2>>;
using Flag = cuda::atomic<int, cuda::thread_scope_system>;

__global__ void number(cuda::std::span<int> values) {
  constexpr cuda::std::array<int, 2> signs{1, -1};
  values[threadIdx.x] = signs[threadIdx.x % 2] * static_cast<int>(threadIdx.x);
}

__global__ void transpose(Matrix from, Matrix to) {
  to(threadIdx.x, blockIdx.x) = from(blockIdx.x, threadIdx.x);
}

void views() {
  const Matrix wide(zeroed<int>(6), 2, 3);
  const Matrix tall(zeroed<int>(6), 3, 2);
  number<<<1, 6>>>({wide.data_handle(), 6});
  transpose<<<2, 3>>>(wide, tall);
  finish();
  REQUIRE(tall(0, 1) == -3 && tall(1, 1) == 4 && tall(2, 0) == 2);
}

__global__ void count(int* total, float* halves) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(*total).fetch_add(1, cuda::memory_order_relaxed);
  cuda::atomic_ref<float, cuda::thread_scope_device>(*halves).fetch_add(0.5F);
}

void counters() {
  int* total = zeroed<int>(1);
  auto* halves = zeroed<float>(1);
  count<<<4, 64, 0, cases::new_stream()>>>(total, halves);
  count<<<4, 64, 0, cases::new_stream()>>>(total, halves);
  finish();
  REQUIRE(*total == 512 && *halves == 256);
}

__global__ void publish(int* value, Flag* flag) {
  __nanosleep(100'000);
  *value = 7;
  flag->store(1, cuda::memory_order_release);
}

void flag() {
  int* value = cases::pinned<int>(1);
  auto* flag = new (cases::pinned<Flag>(1)) Flag(0);
  publish<<<1, 1>>>(value, flag);
  while (flag->load(cuda::memory_order_acquire) == 0) {
  }
  REQUIRE(*value == 7);
  finish();
}

void stream_ref() {
  const cuda::stream_ref stream(cases::new_stream());
  cases::hold(stream.get());
  REQUIRE(!stream.ready());
  stream.wait();
  REQUIRE(stream.ready());
}

__host__ __device__ int side() { NV_IF_ELSE_TARGET(NV_IS_HOST, (return 1;), (return 2;)) }

__global__ void ask_side(int* answers) {
  answers[0] = side();
  NV_IF_TARGET(NV_PROVIDES_SM_70, (answers[1] = 70;))
}

void targets() {
  int* answers = zeroed<int>(2);
  ask_side<<<1, 1>>>(answers);
  finish();
  REQUIRE(side() == 1 && answers[0] == 2 && answers[1] == 70);
}

template <class T, class Pair>
__global__ void compute(T* results, Pair* pair) {
  const T own(static_cast<float>(threadIdx.x));
  atomicAdd(&results[0], __shfl_xor_sync(0xf, own, 1) * own);
  if (threadIdx.x != 3) return;
  results[1] = __hfma(own, own, hsqrt(T(4.0F)));
  results[2] = T(1.0F) + T(1.0F / 512);
  *pair = __hfma2(Pair(own, T(1.0F)), Pair(own, own), h2floor(Pair(T(1.5F), T(-1.5F))));
}

template <class T, class Pair>
void check_short_float(float one_and_a_little) {
  T* results = zeroed<T>(3);
  Pair* pair = zeroed<Pair>(1);
  compute<<<1, 4>>>(results, pair);
  finish();
  REQUIRE(float{results[0]} == 12 && float{results[1]} == 11);
  REQUIRE(float{results[2]} == one_and_a_little);
  REQUIRE(float{pair->x} == 10 && float{pair->y} == 1);
}

void short_floats() {
  check_short_float<__half, __half2>(1 + (1.0F / 512));
  check_short_float<__nv_bfloat16, __nv_bfloat162>(1);
}

struct Physics {
  static constexpr const char* name = "physics";
};

void ranges() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range plain{"plain text", nvtx3::rgb{1, 2, 3}, nvtx3::payload{4}};
  const nvtx3::scoped_range_in<Physics> wide{L"wide text"};
  cases::hold(nullptr);
  finish();
}

}  // namespace

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(views), CASE(counters), CASE(flag), CASE(stream_ref), CASE(targets),
                     CASE(short_floats), CASE(ranges)});
}
