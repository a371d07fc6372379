/// @file
/// Kernels that differ only in how they load and store, for the search for volatile instructions.
#include <cuda/atomic>

extern "C" __global__ void signals(volatile int* flag, const int* data) {
  flag[1] = flag[0] + *data;
}

extern "C" __global__ void signals_atomically(cuda::atomic<int, cuda::thread_scope_device>* flag,
                                              const int* data) {
  flag[1].store(flag[0].load(cuda::memory_order_acquire) + *data, cuda::memory_order_release);
}

extern "C" __global__ void computes(int* flag, const int* data) { flag[1] = flag[0] + *data; }

extern "C" __global__ void skips_the_cache(int* flag, const int* data) {
  int value = 0;
  asm("ld.global.cg.s32 %0, [%1];" : "=r"(value) : "l"(flag));  // As `__ldcg` does.
  flag[1] = value + *data;
}
