/// @file
/// cuBLAS's results, its streams and its pointer modes.

#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "streams.cuh"

#define SUCCEEDS(...) REQUIRE((__VA_ARGS__) == CUBLAS_STATUS_SUCCESS)

namespace {

using cases::Waits;
using cases::what_waits;
using Floats = std::vector<float>;

const float zero = 0;
const float one = 1;
const float two = 2;

cublasHandle_t new_handle(cudaStream_t stream = nullptr) {
  cublasHandle_t handle = nullptr;
  SUCCEEDS(cublasCreate(&handle));
  SUCCEEDS(cublasSetStream(handle, stream));
  return handle;
}

template <class T>
T* unwritten(std::size_t count) {
  T* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, count * sizeof(T)) == cudaSuccess);
  return memory;
}

template <class T = float>
T* on_device(const std::vector<T>& values) {
  T* memory = unwritten<T>(values.size());
  SUCCEEDS(cublasSetVector(values.size(), sizeof(T), values.data(), 1, memory, 1));
  cases::finish();
  return memory;
}

template <class T>
bool holds(const T* memory, const std::vector<T>& expected, int step = 1) {
  std::vector<T> values(expected.size());
  SUCCEEDS(cublasGetVector(values.size(), sizeof(T), memory, step, values.data(), 1));
  return values == expected;
}

void vectors() {
  cublasHandle_t handle = new_handle();
  const float* x = on_device({1, 2, 3});
  float* y = on_device({10, 0, 20, 0, 30});
  SUCCEEDS(cublasSaxpy(handle, 3, &two, x, -1, y, 2));
  REQUIRE(holds(y, {16, 0, 24, 0, 32}) && holds(y, {16, 24, 32}, 2));
  SUCCEEDS(cublasSscal(handle, 2, &two, y, 4));
  REQUIRE(holds(y, {32, 0, 24, 0, 64}));
  float result = 0;
  SUCCEEDS(cublasSdot(handle, 3, x, 1, y, 2, &result));
  REQUIRE(result == 32 + 48 + 192);
  SUCCEEDS(cublasSdot(handle, 0, x, 1, y, 1, &result));
  REQUIRE(result == 0);
  double length = 0;
  SUCCEEDS(cublasDnrm2(handle, 2, on_device<double>({3e200, 4e200}), 1, &length));
  REQUIRE(std::abs((length / 5e200) - 1) < 1e-14);
  SUCCEEDS(cublasDestroy(handle));
}

void matrices() {
  cublasHandle_t handle = new_handle();
  // Two rows, (1 2 3) and (4 5 6), with a gap after each column.
  const float* a = on_device({1, 4, NAN, 2, 5, NAN, 3, 6});
  float* c = on_device({NAN, NAN, NAN, NAN});
  SUCCEEDS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &one, a, 3, a, 3, &zero, c, 2));
  REQUIRE(holds(c, {14, 32, 32, 77}));
  float* tall = on_device({1, 1, 1, -1, 1, 1, 1});
  const float* b = on_device({1, 0, 1, 1});
  SUCCEEDS(cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, 2, &two, a, 3, b, 2, &one, tall, 4));
  REQUIRE(holds(tall, {3, 5, 7, -1, 11, 15, 19}));

  float* y = on_device({1, 1, 1});
  SUCCEEDS(cublasSgemv(handle, CUBLAS_OP_N, 2, 3, &one, a, 3, y, 1, &zero, c, 2));
  REQUIRE(holds(c, {6, 32, 15, 77}));
  SUCCEEDS(cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &one, a, 3, c, 2, &two, y, 1));
  REQUIRE(holds(y, {68, 89, 110}));
}

void bad_arguments() {
  cublasHandle_t handle = new_handle();
  float* a = on_device(Floats(4));
  REQUIRE(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 1, a, 2, &one, a, 2) ==
          CUBLAS_STATUS_INVALID_VALUE);
  REQUIRE(cublasSgemv(handle, CUBLAS_OP_N, 2, 2, &one, a, 2, a, 0, &one, a, 1) ==
          CUBLAS_STATUS_INVALID_VALUE);
  REQUIRE(cublasSscal(nullptr, 4, &one, a, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
}

void waits() {
  cublasHandle_t handle = new_handle();
  float* x = on_device({3, 4, 0});
  float result = 0;
  const auto length_into = [&](float* place) {
    return what_waits([&](cudaStream_t stream) {
      SUCCEEDS(cublasSetStream(handle, stream));
      SUCCEEDS(cublasSnrm2(handle, 2, x, 1, place));
    });
  };
  REQUIRE(length_into(&result) == Waits::ItsStream && result == 5);
  SUCCEEDS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  REQUIRE(length_into(x + 2) == Waits::Nothing && holds(x, {3, 4, 5}));
  REQUIRE(what_waits([](cudaStream_t own) { cublasDestroy(new_handle(own)); }) ==
          Waits::OtherStreamsToo);
}

// A scalar on the host is read by the call, and one on the device when the stream gets there.
void scalars() {
  cudaStream_t stream = cases::new_stream();
  cublasHandle_t handle = new_handle(stream);
  float* x = on_device({1, 1});
  float factor = 3;
  cases::hold(stream);
  SUCCEEDS(cublasSscal(handle, 2, &factor, x, 1));
  factor = 100;
  SUCCEEDS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  SUCCEEDS(cublasSscal(handle, 1, x, x + 1, 1));
  cases::finish();
  REQUIRE(holds(x, {3, 9}));
}

void graph() {
  cudaStream_t stream = cases::new_stream();
  cublasHandle_t handle = new_handle(stream);
  float* x = on_device({1});
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t doubling = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SUCCEEDS(cublasSscal(handle, 1, &two, x, 1));
  cudaStreamEndCapture(stream, &captured);
  cudaGraphInstantiate(&doubling, captured, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(doubling, stream);
  cases::finish();
  REQUIRE(holds(x, {8}));
}

void scale_in_two_streams(int offset) {
  float* x = on_device(Floats(100));
  SUCCEEDS(cublasSscal(new_handle(cases::new_stream()), 40, &two, x, 2));
  SUCCEEDS(cublasSscal(new_handle(cases::new_stream()), 40, &two, x + offset, 2));
  cases::finish();
}

void even_and_odd() { scale_in_two_streams(1); }
void even_and_even() { scale_in_two_streams(2); }

void past_the_end() {
  SUCCEEDS(cublasSscal(new_handle(), 101, &two, on_device(Floats(100)), 1));
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

// A product is bound by its arithmetic, and the reference card can do at most 67 TFLOPS.
void times() {
  cublasHandle_t handle = new_handle();
  const float* a = on_device(Floats(1024 * 1024));
  auto* c = unwritten<float>(1024 * 1024);
  const auto seconds = [&](int k) {
    return cases::seconds_of([&] {
      SUCCEEDS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1024, 1024, k, &one, a, 1024, a, 1024,
                           &zero, c, 1024));
    });
  };
  const double whole = seconds(1024);
  const double eighth = seconds(128);
  const double teraflops = 2.0 * 1024 * 1024 * 1024 / whole / 1e12;
  std::printf("%g s and %g s, %g TFLOPS\n", whole, eighth, teraflops);
  REQUIRE(whole > 3 * eighth && teraflops > 10 && teraflops < 67);
}

}  // namespace

int main(int argc, char** argv) {
  return cases::run(
      argc, argv,
      {CASE(vectors), CASE(matrices), CASE(bad_arguments), CASE(waits), CASE(scalars), CASE(graph),
       CASE(even_and_odd), CASE(even_and_even), CASE(past_the_end), CASE(times)});
}
