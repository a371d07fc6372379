/// @file
/// A device function that a kernel in another file calls.
#include <waves.hpp>

__device__ int value_at(int index) {
#if __CUDA_ARCH__ == 860
  return index;
#else
  return -index;
#endif
}
