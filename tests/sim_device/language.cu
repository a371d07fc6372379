/// @file
/// The ways to declare and launch a kernel, and CUDA's kinds of variable. These hold on a GPU too.

#include <math_constants.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <type_traits>

#include "cases.cuh"
#include "launch_forms.cuh"

using cases::finish;
using cases::zeroed;

namespace inner {
__global__ void declared_first(int* to, int value = 5);
}  // namespace inner

__global__ void inner::declared_first(int* to, int value) { *to = value; }

extern "C" __global__ void __launch_bounds__(32) with_c_linkage(int* __restrict__ to) { *to = 1; }

__global__ void overloaded(int* to) { *to = 2; }
__global__ void overloaded(float* to) { *to = 3; }
__global__ void scale(int* value, int scale) { *value *= scale; }
__global__ void is_null(const float* pointer, int* answer, unsigned /*unnamed*/) {
  *answer = pointer == nullptr ? 1 : 2;
}

template <class T, int Count, class = std::enable_if_t<(Count > 0)>>
__global__ void count_of(T* to) {
  *to = Count;
}

template <class... Term>
__global__ void add_all(int* to, Term... terms) {
  *to = (0 + ... + terms);
}

template <class T>
__global__ void size_of(int* to) {
  *to = sizeof(T);
}

template <>
__global__ void size_of<void>(int* to) {
  *to = -1;
}

template <class T>
struct Box {
  T first;
  T second;
};

template <class Function>
__global__ void apply(Function function, int* to) {
  *to = function(static_cast<int>(threadIdx.x) + 4);
}

struct Tripler {
  __host__ __device__ explicit Tripler(int offset) : offset_{offset} {}
  __device__ __forceinline__ int operator()(int x) const { return (3 * x) + offset_; }

 private:
  int offset_;
};

static void declarations() {
  int* out = zeroed<int>(12);
  auto* real = zeroed<float>(1);
  out[3] = 6;
  inner::declared_first<<<1, 1>>>(out);
  with_c_linkage<<<1, 1>>>(out + 1);
  overloaded<<<1, 1>>>(out + 2);
  overloaded<<<1, 1>>>(real);
  scale<<<1, 1>>>(out + 3, 7);
  is_null<<<1, 1, 0, NULL>>>(NULL, out + 4, 0);  // NOLINT(modernize-use-nullptr): under test
  count_of<int, 9><<<1, 1>>>(out + 5);
  add_all<<<1, 1>>>(out + 6, 1, short{2}, 'a');
  size_of<Box<Box<Box<int>>>><<<1, 1>>>(out + 7);
  size_of<void><<<1, 1>>>(out + 8);
  apply<<<1, 1>>>(Tripler(1), out + 9);
  finish();
  const int expected[] = {5, 1, 2, 42, 1, 9, 100, 32, -1, 13};
  for (int i = 0; i < 10; ++i) REQUIRE(out[i] == expected[i]);
  REQUIRE(*real == 3);
}

static void launches() {
  int* out = zeroed<int>(8);
  void (*const table[])(int*, int) = {inner::declared_first, store<int>};
  store_from_header(out);
  LAUNCH_ONE(::store<int>, out + 1, 8);
  table[1]<<<dim3(1, 1), dim3{1, 1, 1}>>>(out + 2, 9);
  // clang-format off
  if (out != nullptr) (*table[0])<<<4 >> 2, sizeof(Box<Box<char>>) / 4>>>(out + 3, 10);
  // clang-format on
  for (int i = 4; i < 6; ++i) [&] { store<<<1, 1>>>(out + i, 7 + i); }();

  int* last = out + 6;
  int value = 13;
  void* arguments[] = {static_cast<void*>(&last), &value};
  REQUIRE(cudaLaunchKernel(reinterpret_cast<const void*>(store<int>), 1, 1, arguments, 0,
                           nullptr) == cudaSuccess);
  value = 0;  // the launch has its own copy
  finish();
  for (int i = 0; i < 7; ++i) REQUIRE(out[i] == 7 + i);
}

__global__ void mark_position(unsigned* visits) {
  const dim3 extent = blockDim;
  const unsigned block = blockIdx.x + (gridDim.x * (blockIdx.y + (gridDim.y * blockIdx.z)));
  const unsigned thread = threadIdx.x + (extent.x * (threadIdx.y + (extent.y * threadIdx.z)));
  const unsigned position = (block * extent.x * extent.y * extent.z) + thread;
  visits[position] += position + 1;
}

static void geometry() {
  constexpr unsigned threads = (3 * 4 * 5) * (7 * 3 * 2);
  auto* visits = zeroed<unsigned>(threads);
  mark_position<<<dim3(3, 4, 5), dim3(7, 3, 2)>>>(visits);
  finish();
  for (unsigned i = 0; i < threads; ++i) REQUIRE(visits[i] == i + 1);
}

__constant__ int weights[3] = {1, 2, 3};
__device__ int total, calls = 10;
__device__ __managed__ int answer;

__device__ int next_ticket() {
  static int ticket = 100;
  return ++ticket;
}

__global__ void use_variables() {
  for (const int weight : weights) total += weight;
  ++calls;
  answer += total + calls + next_ticket();
}

static void variables() {
  answer = 1000;
  use_variables<<<1, 1>>>();
  finish();
  REQUIRE(answer == 1000 + 6 + 11 + 101);

  const int heavier[] = {10, 20, 30};
  REQUIRE(cudaMemcpyToSymbol(weights, heavier, sizeof heavier) == cudaSuccess);
  use_variables<<<1, 1>>>();
  int sum = 0;
  REQUIRE(cudaMemcpyFromSymbol(&sum, total, sizeof sum) == cudaSuccess);
  REQUIRE(sum == 66);
}

__global__ void compute(float4* real, int4* whole) {
  float sine = 0;
  float cosine = 0;
  __sincosf(0, &sine, &cosine);
  const float2 pair = make_float2(rsqrtf(4), __expf(0));
  real[0] = make_float4(pair.x, pair.y, cosine - sine, __saturatef(7));
  real[1] =
      make_float4(min(1.5F, 2.F), __fdividef(1, 8), __int_as_float(0x40000000), fmaf(2, 3, 1));
  whole[0] = make_int4(__popc(0xf0), __clz(1), __ffs(8), static_cast<int>(__brev(1U << 30U)));
  whole[1] =
      make_int4(max(-3, 2), __mul24(-2, 0x1000003), __float2int_rn(2.5F), __ldg(weights + 2));
}

static void math() {
  static_assert(alignof(float4) == 16 && alignof(int2) == 8 && alignof(uchar4) == 4 &&
                sizeof(float3) == 12 && alignof(double2) == 16);
  auto* real = zeroed<float>(8);
  int* whole = zeroed<int>(8);
  compute<<<1, 1>>>(reinterpret_cast<float4*>(real), reinterpret_cast<int4*>(whole));
  finish();
  const float expected_real[] = {0.5, 1, 1, 1, 1.5, 0.125, 2, 7};
  const int expected_whole[] = {4, 31, 4, 2, 2, -6, 2, 3};
  for (int i = 0; i < 8; ++i) REQUIRE(std::fabs(real[i] - expected_real[i]) < 1e-5F);
  for (int i = 0; i < 8; ++i) REQUIRE(whole[i] == expected_whole[i]);
}

__global__ void compute_more(float* real, long long* whole) {
  sincospif(0.5F, real, real + 1);
  real[2] = rnorm3df(1, 2, 2) + rhypotf(3, 4) + cosf(CUDART_PI_F);
  real[3] = __double2float_rn(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)));
  whole[0] = __float2uint_rn(-3) + __float2uint_rn(3.5F);
  whole[1] = __double2int_rn(CUDART_INF);
  whole[2] = static_cast<long long>(__brevll(6));
  whole[3] = __sad(-2, 3, 10) + __usad(2, 9, 0);
}

static void more_math() {
  auto* real = zeroed<float>(4);
  auto* whole = zeroed<long long>(4);
  compute_more<<<1, 1>>>(real, whole);
  finish();
  const float expected_real[] = {1, 0, (1.F / 3) + 0.2F - 1, -0.1F};
  const long long expected_whole[] = {4, 0x7fffffff, 3LL << 61, 22};
  for (int i = 0; i < 4; ++i) REQUIRE(std::fabs(real[i] - expected_real[i]) < 1e-5F);
  for (int i = 0; i < 4; ++i) REQUIRE(whole[i] == expected_whole[i]);
}

struct Shape {
  __device__ virtual int area() const { return 0; }
};

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

__host__ __device__ constexpr int common_divisor(int a, int b) {
  while (b != 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

__device__ __noinline__ int area_of(const Shape& shape) { return shape.area(); }
__device__ int (*measure)(const Shape&) = area_of;

// Tables of functions, literals and locals whose address is taken are all legal to read.
__global__ void use_objects(int* out, Box<int> box) {
  const char* const letters = "abcdef";
  out[0] = measure(Square(box.first));
  out[1] = common_divisor(box.first, box.second);
  out[2] = letters[box.first] - 'a';
}

static void objects() {
  static_assert(common_divisor(12, 18) == 6);
  int* out = zeroed<int>(3);
  use_objects<<<1, 1>>>(out, {4, 6});
  finish();
  REQUIRE(out[0] == 16 && out[1] == 2 && out[2] == 4);
}

// Only the host may run its copy constructor and its destructor, which count the objects alive.
struct Counted {
  explicit Counted(int first) : value(first) { ++alive; }
  Counted(const Counted& other) : value(other.value) { ++alive; }
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --alive; }

  static inline int alive = 0;
  int value;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): under test
__global__ void use_parameters(Counted own, Box<int>& box, const int& step, int* out) {
  own.value += step;
  out[threadIdx.x] = own.value;
  atomicAdd(&box.second, own.value);
}

static void parameters() {
  auto* box = zeroed<Box<int>>(1);
  int* out = zeroed<int>(2);
  box->first = 3;
  use_parameters<<<1, 2>>>(Counted(40), *box, box->first, out);
  finish();
  REQUIRE(out[0] == 43 && out[1] == 43 && box->second == 86);
  REQUIRE(Counted::alive == 0);
}

__global__ void greet() { printf("%s says <<<%u>>> %.1f\n", __func__, threadIdx.x, 0.5); }

static void printing() {
  greet<<<1, 2>>>();
  finish();
}

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(declarations), CASE(launches), CASE(geometry), CASE(variables),
                     CASE(math), CASE(more_math), CASE(objects), CASE(parameters), CASE(printing)});
}
