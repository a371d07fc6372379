/// @file
/// Ten kernels, as textbooks write them, for timing the simulator itself.
/// Usage: kernels NAME LAUNCHES. It prints a checksum of the result. Without arguments it lists
/// the names, each with a number of launches.

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int side = 1024;
constexpr int count = side * side;
constexpr int threads = 256;
constexpr int tile = 16;

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void draw(float* a, float* b, int* indices, float* out) {
  const int i = place();
  unsigned bits = (i ^ (i >> 7)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  a[i] = static_cast<float>(bits >> 28);
  b[i] = static_cast<float>(bits >> 8 & 7);
  indices[i] = static_cast<int>(bits >> 12);
  out[i] = 0;
}

__global__ void vector_add(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

__global__ void grid_stride(const float* x, float* y, int n) {
  for (int i = place(); i < n; i += gridDim.x * blockDim.x) y[i] = 2 * x[i] + y[i];
}

__global__ void stencil(const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
  const int i = y * side + x;
  out[i] = in[i - side] + in[i - 1] + in[i + 1] + in[i + side] - 4 * in[i];
}

__global__ void transpose(const float* in, float* out) {
  __shared__ float cells[tile][tile + 1];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  cells[y][x] = in[(blockIdx.y * tile + y) * side + blockIdx.x * tile + x];
  __syncthreads();
  out[(blockIdx.x * tile + y) * side + blockIdx.y * tile + x] = cells[x][y];
}

__global__ void tiled_product(const float* a, const float* b, float* out, int n) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

// plain_reduction.cpp has the same loop.
__global__ void reduction(const float* in, float* out) {
  __shared__ float sums[threads];
  const unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void warp_sums(const float* in, float* out) {
  float sum = in[place()];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  if (threadIdx.x % 32 == 0) out[place() / 32] = sum;
}

__global__ void histogram(const int* values, float* bins) {
  atomicAdd(&bins[values[place()] % 256], 1.0F);
}

__global__ void sparse_product(const float* values, const int* columns, const float* x, float* y) {
  constexpr int per_row = 16;
  const int row = place();
  float sum = 0;
  for (int i = row * per_row; i < (row + 1) * per_row; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

__global__ void gravity(const float4* bodies, float* pull, int n) {
  const float4 own = bodies[place()];
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    const float x = bodies[i].x - own.x;
    const float y = bodies[i].y - own.y;
    const float z = bodies[i].z - own.z;
    const float inverse = rsqrtf(x * x + y * y + z * z + 1);
    sum += x * bodies[i].w * inverse * inverse * inverse;
  }
  pull[place()] = sum;
}

float* a;
float* b;
int* indices;
float* out;

constexpr int blocks = count / threads;
const dim3 square(tile, tile);
const dim3 squares(side / tile, side / tile);

const struct {
  const char* name;
  int launches;  // Enough to time.
  void (*launch)();
} kernels[] = {
    {"vector_add", 60, [] { vector_add<<<blocks, threads>>>(a, b, out, count); }},
    {"grid_stride", 50, [] { grid_stride<<<256, threads>>>(a, out, count); }},
    {"stencil", 25, [] { stencil<<<squares, square>>>(a, out); }},
    {"transpose", 8, [] { transpose<<<squares, square>>>(a, out); }},
    {"tiled_product", 8, [] { tiled_product<<<dim3(12, 12), square>>>(a, b, out, 12 * tile); }},
    {"reduction", 4, [] { reduction<<<blocks, threads>>>(a, out); }},
    {"warp_sums", 4, [] { warp_sums<<<blocks, threads>>>(a, out); }},
    {"histogram", 6, [] { histogram<<<blocks, threads>>>(indices, out); }},
    {"sparse_product", 6, [] { sparse_product<<<blocks / 16, threads>>>(a, indices, b, out); }},
    {"gravity", 20,
     [] { gravity<<<8, threads>>>(reinterpret_cast<float4*>(a), out, 8 * threads); }},
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    for (const auto& kernel : kernels) std::printf("%s %d\n", kernel.name, kernel.launches);
    return 0;
  }
  cudaMalloc(&a, count * sizeof *a);
  cudaMalloc(&b, count * sizeof *b);
  cudaMalloc(&indices, count * sizeof *indices);
  cudaMalloc(&out, count * sizeof *out);
  draw<<<blocks, threads>>>(a, b, indices, out);
  for (const auto& kernel : kernels) {
    if (std::strcmp(kernel.name, argv[1]) != 0) continue;
    for (long left = std::strtol(argv[2], nullptr, 10); left > 0; --left) kernel.launch();
  }
  static float result[count];
  if (cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  double checksum = 0;
  for (int i = 0; i < count; ++i) checksum += result[i] * static_cast<double>(i % 251);
  std::printf("%.17g\n", checksum);
}
