/// @file
/// Two kernels that differ only in `volatile`, for the search for such instructions.

extern "C" __global__ void signals(volatile int* flag, const int* data) {
  flag[1] = flag[0] + *data;
}

extern "C" __global__ void computes(int* flag, const int* data) { flag[1] = flag[0] + *data; }
