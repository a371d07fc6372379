/// @file
/// What python_jobs.py needs of PyTorch's CUDA side: its allocator's reports, and two kernels.
#include <thread>

#include "mock.hpp"

namespace c10 {

struct Device {
  std::int8_t type, index;
};

void reportMemoryUsageToProfiler(void*, std::int64_t, std::size_t, std::size_t, Device);

}  // namespace c10

extern "C" {

void enter(const char* name, int scope);
void leave();

void report_block(void* block, std::int64_t bytes) {
  c10::reportMemoryUsageToProfiler(block, bytes, 0, 0, {1, 0});
}

/// `unused` stands for a field that a real kernel's arguments leave uninitialised.
void launch(bool elementwise, CUstream stream, void* first, void* second, void* unused) {
  static CUfunc_st add{"_ZN2at6native29vectorized_elementwise_kernelILi4EEEviSt5arrayIPcLm3EE",
                       {4, 24}};
  static CUfunc_st product{"gemm", {4, 24}};
  int count = 1;
  void* tensors[] = {first, second, unused};
  void* arguments[] = {&count, static_cast<void*>(tensors)};
  cuLaunchKernel(elementwise ? &add : &product, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
}

/// Runs an operator on a thread that knows nothing of Python.
void run_backward(const char* name) {
  std::thread([name] {
    enter(name, 1);
    launch(false, nullptr, nullptr, nullptr, nullptr);
    leave();
  }).join();
}
}
