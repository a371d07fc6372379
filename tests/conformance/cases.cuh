/// @file
/// A program made of small cases, of which its argument chooses one. Each case has a process to
/// itself, so it frees nothing, and may break the device.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>
#include <lab/cuda_check.hpp>
#include <lab/gate.hpp>
#include <lab/spin.hpp>
#include <string>
#include <vector>

/// Defines a case. CMake looks for lines that begin with this, and makes a test of each.
#define CASE(name)                                                      \
  void name();                                                          \
  [[maybe_unused]] const bool name##_added = ::cases::add(#name, name); \
  void name()

/// Ends the case unless the condition holds.
#define EXPECT(...) ::cases::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// Ends the case unless the call returns one of the statuses.
#define EXPECT_STATUS(call, ...) \
  ::cases::expect_status((call), {__VA_ARGS__}, #call, __FILE__, __LINE__)

namespace cases {

using namespace std::chrono_literals;

/// One case.
struct Case {
  const char* name;  ///< The argument that chooses it.
  void (*body)();    ///< Throws lab::Stop unless it passes.
};

/// Every case.
inline std::vector<Case>& all() {
  static std::vector<Case> list;
  return list;
}

/// Adds a case.
inline bool add(const char* name, void (*body)()) {
  all().push_back({name, body});
  return true;
}

/// See EXPECT.
inline void expect(bool holds, const char* what, const char* file, int line) {
  if (holds) return;
  throw lab::Stop(lab::Status::error, file + (":" + std::to_string(line)) + ": expected " + what);
}

/// See EXPECT_STATUS.
inline void expect_status(cudaError_t status, std::initializer_list<cudaError_t> allowed,
                          const char* call, const char* file, int line) {
  for (const cudaError_t one : allowed) {
    if (status == one) return;
  }
  const std::string what = std::string(cudaGetErrorName(*allowed.begin())) + " from " + call +
                           ", not " + cudaGetErrorName(status);
  expect(false, what.c_str(), file, line);
}

/// Skips the case if the machine lacks something.
inline void needs(bool present, const char* what) {
  if (!present) throw lab::Stop(lab::Status::skipped, std::string("skipped: needs ") + what);
}

/// An attribute of the first device.
inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

/// A new stream.
inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

/// A new event.
inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

/// Zeroed pinned memory, which kernels can use too.
inline int* new_pinned(std::size_t count = 1) {
  int* data = nullptr;
  CUDA_CHECK(cudaMallocHost(&data, count * sizeof(int)));
  std::memset(data, 0, count * sizeof(int));
  return data;
}

/// Zeroed device memory. It synchronises the device.
inline int* new_device(std::size_t count = 1) {
  int* data = nullptr;
  CUDA_CHECK(cudaMalloc(&data, count * sizeof(int)));
  CUDA_CHECK(cudaMemset(data, 0, count * sizeof(int)));
  CUDA_CHECK(cudaDeviceSynchronize());
  return data;
}

/// The value in device memory, once the device is idle.
inline int final_value(const int* on_device) {
  int value = 0;
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDefault));
  return value;
}

/// Lets time pass on the host.
inline void rest(std::chrono::nanoseconds length) {
  const timespec duration{length / 1s, (length % 1s).count()};
  nanosleep(&duration, nullptr);
}

/// Waits, and then appends a decimal digit to `*log`, which so tells the order of the kernels.
[[maybe_unused]] static __global__ void append_digit(int* log, int digit, lab::WorkTime delay) {
  lab::spin_for(delay);
  *log = (*log * 10) + digit;
}

/// Launches append_digit.
inline void append(cudaStream_t stream, int* log, int digit, std::chrono::nanoseconds delay = 0ns) {
  append_digit<<<1, 1, 0, stream>>>(log, digit, delay);
  CUDA_CHECK(cudaGetLastError());
}

/// The same after a delay that is long enough for unordered work to overtake it.
inline void append_late(cudaStream_t stream, int* log, int digit) {
  append(stream, log, digit, 30ms);
}

/// Keeps a stream busy until open(), so that an ordering can be proved without any timing.
class Shut {
 public:
  /// Launches the gate's kernel.
  explicit Shut(cudaStream_t stream) {
    lab::wait_at<<<1, 1, 0, stream>>>(gate_.get());
    CUDA_CHECK(cudaGetLastError());
  }

  /// Lets the stream go on. Fails if the host was held up until the gate gave up.
  void open() const {
    EXPECT(!gate_.timed_out());
    gate_.open();
  }

 private:
  lab::Gate gate_;
};

/// Whether a stream still has work after anything that was free to run would have finished.
inline bool stays_busy(cudaStream_t stream) {
  rest(20ms);
  return cudaStreamQuery(stream) == cudaErrorNotReady;
}

/// Runs the case that the argument names.
inline int run(int argc, char** argv) {
  setenv("CUDA_MODULE_LOADING", "EAGER", 0);  // A first launch must not wait for a shut stream.
  for (const Case& one : all()) {
    if (argc < 2 || std::strcmp(argv[1], one.name) != 0) continue;
    try {
      one.body();
      return 0;
    } catch (const lab::Stop& stop) {
      std::fprintf(stderr, "%s\n", stop.what());
      return static_cast<int>(stop.status());
    }
  }
  std::fprintf(stderr, "usage: %s CASE\n", argv[0]);
  for (const Case& one : all()) std::fprintf(stderr, "  %s\n", one.name);
  return static_cast<int>(lab::Status::usage);
}

}  // namespace cases
