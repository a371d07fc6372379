/// @file
/// The kernels that the simulator's cost of a kernel was tuned on.
#include "suite.cuh"

namespace streams::fidelity {
namespace {

// The kernels are written as people write them, and stay as they were measured.
// NOLINTBEGIN(modernize-loop-convert, bugprone-integer-division)

constexpr int mega = 1 << 20;

// ---- Streaming

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = place();
  if (i < n) c[i] = a[i] + b[i];
}

template <class T>
__global__ void copy(const T* from, T* to) {
  to[place()] = from[place()];
}

__global__ void fill(float* out) { out[place()] = 1; }

__global__ void saxpy(float a, const float* x, float* y, int n) {
  for (int i = place(); i < n; i += gridDim.x * blockDim.x) y[i] = a * x[i] + y[i];
}

__global__ void scale4(const float4* in, float4* out) {
  const float4 v = in[place()];
  out[place()] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}

__global__ void grey(const unsigned char* rgb, unsigned char* out) {
  const int i = place();
  out[i] = 0.299F * rgb[3 * i] + 0.587F * rgb[3 * i + 1] + 0.114F * rgb[3 * i + 2];
}

__global__ void column_sums(const float* in, float* out, int rows, int columns) {
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += in[row * columns + place()];
  out[place()] = sum;
}

void time_streaming(Suite& s) {
  const char* kind = "streaming";
  constexpr int n = 16 * mega;
  s.time(kind, "vector add", add, n / 256, 256, s.random(n), s.random(n), s.room(n), n);
  constexpr int few = 2 * mega;
  s.time(kind, "vector add, cached", add, few / 256, 256, s.random(few), s.random(few), s.room(few),
         few);
  s.time(kind, "copy", copy<float>, n / 256, 256, s.random(n), s.room(n));
  s.time(kind, "copy, blocks of 1024", copy<float>, n / 1024, 1024, s.random(n), s.room(n));
  s.time(kind, "copy, blocks of 64", copy<float>, few / 64, 64, s.random(few), s.room(few));
  s.time(kind, "copy of 32 MiB", copy<double>, few / 128, 256, s.random<double>(2 * few),
         s.room<double>(2 * few));
  s.time(kind, "fill", fill, n / 512, 512, s.room(n));
  s.time(kind, "saxpy, grid stride", saxpy, 1024, 256, 2.F, s.random(n), s.random(n), n);
  s.time(kind, "saxpy, 32 blocks", saxpy, 32, 256, 2.F, s.random(few), s.random(few), few);
  s.time(kind, "saxpy, one thread", saxpy, 1, 1, 2.F, s.random(32768), s.random(32768), 32768);
  s.time(kind, "scale float4", scale4, n / 1024, 256, reinterpret_cast<float4*>(s.random(n)),
         s.room<float4>(n / 4));
  s.time(kind, "RGB to grey", grey, n / 512, 256, s.random<unsigned char>(3 * n / 2, 256),
         s.room<unsigned char>(n / 2));
  s.time(kind, "column sums", column_sums, 16, 256, s.random(n), s.room(4096), 4096, 4096);
  s.time(kind, "column sums, cached", column_sums, 8, 128, s.random(few), s.room(1024), 2048, 1024);
}

// ---- Strided and scattered

__global__ void transpose(const float* in, float* out, int n, bool reads_rows) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int along = y * n + x;
  const int across = x * n + y;
  out[reads_rows ? across : along] = in[reads_rows ? along : across];
}

__global__ void every_nth(const float* in, float* out, int step) {
  out[place()] = in[place() * step];
}

__global__ void gather(const float* in, const int* index, float* out) {
  out[place()] = in[index[place()]];
}

__global__ void scatter(const float* in, const int* index, float* out) {
  out[index[place()]] = in[place()];
}

struct Particle {
  float x, y, z, vx, vy, vz, mass;
};

__global__ void drift(Particle* particles, float dt) {
  Particle& p = particles[place()];
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

__global__ void matrix_vector(const float* a, const float* x, float* y, int n) {
  const int row = place();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void own_stretch(const float* in, float* out, int each) {
  const int first = place() * each;
  for (int i = first; i < first + each; ++i) out[i] = 2 * in[i];
}

__global__ void sparse_rows(const float* values, const int* columns, const float* x, float* y,
                            int each) {
  const int row = place();
  float sum = 0;
  for (int k = row * each; k < (row + 1) * each; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__global__ void search(const int* sorted, int n, const int* keys, int* found) {
  const int key = keys[place()];
  int low = 0;
  int high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  found[place()] = low;
}

__global__ void follow(const int* next, int* out, int hops) {
  int at = place();
  for (int hop = 0; hop < hops; ++hop) at = next[at];
  out[place()] = at;
}

void time_scattered(Suite& s) {
  const char* kind = "strided and scattered";
  constexpr int n = 16 * mega;
  constexpr int few = 2 * mega;
  s.time(kind, "naive transpose", transpose, {128, 512}, {32, 8}, s.random(n), s.room(n), 4096,
         true);
  s.time(kind, "naive transpose, 16 x 16", transpose, {100, 100}, {16, 16}, s.random(1600 * 1600),
         s.room(1600 * 1600), 1600, true);
  s.time(kind, "transpose by columns", transpose, {64, 64}, {32, 32}, s.random(n / 4),
         s.room(n / 4), 2048, false);
  s.time(kind, "every 8th", every_nth, few / 256, 256, s.random(n), s.room(few), 8);
  s.time(kind, "every 32nd", every_nth, mega / 256, 256, s.random(2 * n), s.room(mega), 32);
  s.time(kind, "gather", gather, few / 256, 256, s.random(2 * n), s.random<int>(few, 2 * n),
         s.room(few));
  s.time(kind, "gather, cached", gather, few / 256, 256, s.random(mega), s.random<int>(few, mega),
         s.room(few));
  s.time(kind, "look-up table", gather, few / 64, 256, s.random(4096), s.random<int>(4 * few, 4096),
         s.room(4 * few));
  s.time(kind, "scatter", scatter, few / 256, 256, s.random(few), s.random<int>(few, n), s.room(n));
  s.time(kind, "scatter, cached", scatter, few / 256, 256, s.random(few), s.random<int>(few, mega),
         s.room(mega));
  s.time(kind, "array of structures", drift, few / 256, 256,
         reinterpret_cast<Particle*>(s.random(7 * few)), 0.1F);
  s.time(kind, "matrix times vector", matrix_vector, 16, 256, s.random(n / 2), s.random(2048),
         s.room(4096), 2048);
  s.time(kind, "a stretch for each thread", own_stretch, 512, 256, s.random(2 * few),
         s.room(2 * few), 32);
  s.time(kind, "sparse rows", sparse_rows, 1024, 256, s.random(12 << 18),
         s.random<int>(12 << 18, 1 << 18), s.random(1 << 18), s.room(1 << 18), 12);
  std::vector<int> sorted(mega);
  for (int i = 0; i < mega; ++i) sorted[i] = 3 * i;
  s.time(kind, "binary search", search, 2048, 256, s.copy(sorted), mega,
         s.random<int>(mega / 2, 3 * mega), s.room<int>(mega / 2));
  s.time(kind, "linked lists", follow, 16, 64, s.random<int>(mega, mega), s.room<int>(1024), 500);
}

// ---- Stencils and products through the caches

__global__ void jacobi(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[y * n + x] =
      0.25F * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}

__global__ void blur(const unsigned char* in, unsigned char* out, int n, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  int count = 0;
  for (int v = y - radius; v <= y + radius; ++v) {
    for (int u = x - radius; u <= x + radius; ++u) {
      if (u < 0 || v < 0 || u >= n || v >= n) continue;
      sum += in[v * n + u];
      ++count;
    }
  }
  out[y * n + x] = sum / count;
}

__constant__ float taps[32];

__global__ void filter(const float* in, float* out) {
  const int i = place();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += taps[k] * in[i + k];
  out[i] = sum;
}

__global__ void convolve(const float* in, const float* mask, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int v = 0; v < 5; ++v) {
    for (int u = 0; u < 5; ++u) sum += mask[v * 5 + u] * in[(y + v) * (n + 4) + x + u];
  }
  out[y * n + x] = sum;
}

__global__ void product(const float* a, const float* b, float* c, int n, int row_step, int k_step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[x * row_step + k * k_step];
  c[y * n + x] = sum;
}

__global__ void nearest(const float* points, const float* centres, int* labels, int n, int count) {
  const int i = place();
  float best = 1e30F;
  int label = 0;
  for (int c = 0; c < count; ++c) {
    const float dx = points[i] - centres[2 * c];
    const float dy = points[n + i] - centres[2 * c + 1];
    const float distance = dx * dx + dy * dy;
    if (distance < best) best = distance, label = c;
  }
  labels[i] = label;
}

void time_cached(Suite& s) {
  const char* kind = "reuse in the caches";
  s.time(kind, "Jacobi", jacobi, {192, 192}, {16, 16}, s.random(9 * mega), s.room(9 * mega), 3072);
  s.time(kind, "box blur", blur, {64, 64}, {16, 16}, s.random<unsigned char>(mega, 256),
         s.room<unsigned char>(mega), 1024, 2);
  s.time(kind, "FIR filter", filter, mega / 128, 256, s.random(2 * mega + 32), s.room(2 * mega));
  s.time(kind, "5 x 5 convolution", convolve, {48, 192}, {32, 8}, s.random(1540 * 1540),
         s.random(25), s.room(1536 * 1536), 1536);
  constexpr int n = 384;
  s.time(kind, "naive product", product, {n / 16, n / 16}, {16, 16}, s.random(n * n),
         s.random(n * n), s.room(n * n), n, 1, n);
  s.time(kind, "product with a transpose", product, {8, 8}, {32, 32}, s.random(n * n),
         s.random(n * n), s.room(n * n), 256, 256, 1);
  s.time(kind, "nearest centre", nearest, 2048, 256, s.random(mega), s.random(128),
         s.room<int>(mega / 2), mega / 2, 64);
}

// ---- Shared memory and warps

template <int tile>
__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
  __shared__ float as[tile][tile];
  __shared__ float bs[tile][tile];
  const int x = blockIdx.x * tile + threadIdx.x;
  const int y = blockIdx.y * tile + threadIdx.y;
  float sum = 0;
  for (int t = 0; t < n; t += tile) {
    as[threadIdx.y][threadIdx.x] = a[y * n + t + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[(t + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
    __syncthreads();
  }
  c[y * n + x] = sum;
}

template <int padding>
__global__ void tiled_transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + padding];
  const int x = blockIdx.x * 32;
  const int y = blockIdx.y * 32;
  for (int j = threadIdx.y; j < 32; j += 8)
    tile[j][threadIdx.x] = in[(y + j) * n + x + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    out[(x + j) * n + y + threadIdx.x] = tile[threadIdx.x][j];
}

__global__ void tree_sum(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[place()];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__global__ void interleaved_sum(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[place()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__global__ void shuffle_sum(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = place(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (threadIdx.x % 32 == 0) out[place() / 32] = sum;
}

__global__ void scan(const int* in, int* out) {
  __shared__ int sums[512];
  const unsigned t = threadIdx.x;
  sums[t] = in[place()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const int earlier = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += earlier;
  }
  out[place()] = sums[t];
}

__global__ void bitonic(const int* in, int* out) {
  __shared__ int keys[256];
  const unsigned t = threadIdx.x;
  keys[t] = in[place()];
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size <<= 1) {
    for (unsigned step = size >> 1; step > 0; step >>= 1) {
      const unsigned other = t ^ step;
      if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
        const int key = keys[t];
        keys[t] = keys[other];
        keys[other] = key;
      }
      __syncthreads();
    }
  }
  out[place()] = keys[t];
}

__global__ void window_sum(const int* in, int* out) {
  __shared__ int near[256 + 16];
  near[threadIdx.x] = in[place()];
  if (threadIdx.x < 16) near[256 + threadIdx.x] = in[place() + 256];
  __syncthreads();
  int sum = 0;
  for (int k = 0; k <= 16; ++k) sum += near[threadIdx.x + k];
  out[place()] = sum;
}

__global__ void attract(const float4* bodies, float4* forces, int n) {
  __shared__ float4 tile[128];
  const float4 own = bodies[place()];
  float4 force = make_float4(0, 0, 0, 0);
  for (int first = 0; first < n; first += 128) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; ++j) {
      const float dx = tile[j].x - own.x;
      const float dy = tile[j].y - own.y;
      const float dz = tile[j].z - own.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
      const float pull = tile[j].w * inverse * inverse * inverse;
      force.x += dx * pull;
      force.y += dy * pull;
      force.z += dz * pull;
    }
    __syncthreads();
  }
  forces[place()] = force;
}

void time_shared(Suite& s) {
  const char* kind = "shared memory and warps";
  constexpr int n = 512;
  s.time(kind, "tiled product, 16", tiled_product<16>, {n / 16, n / 16}, {16, 16}, s.random(n * n),
         s.random(n * n), s.room(n * n), n);
  s.time(kind, "tiled product, 32", tiled_product<32>, {10, 10}, {32, 32}, s.random(n * n),
         s.random(n * n), s.room(n * n), 320);
  s.time(kind, "tiled transpose", tiled_transpose<1>, {96, 96}, {32, 8}, s.random(9 * mega),
         s.room(9 * mega), 3072);
  s.time(kind, "tiled transpose, bank conflicts", tiled_transpose<0>, {64, 64}, {32, 8},
         s.random(4 * mega), s.room(4 * mega), 2048);
  s.time(kind, "tree sum", tree_sum, 8192, 256, s.random(2 * mega), s.room(8192));
  s.time(kind, "interleaved sum", interleaved_sum, 4096, 256, s.random(mega), s.room(4096));
  s.time(kind, "shuffle sum", shuffle_sum, 8192, 256, s.random(2 * mega), s.room(65536), 2 * mega);
  s.time(kind, "shuffle sum, grid stride", shuffle_sum, 512, 256, s.random(16 * mega), s.room(4096),
         16 * mega);
  s.time(kind, "sum by one block", shuffle_sum, 1, 1024, s.random(2 * mega), s.room(32), 2 * mega);
  s.time(kind, "scan", scan, 2048, 512, s.random<int>(mega, 9), s.room<int>(mega));
  s.time(kind, "bitonic sort", bitonic, 2048, 256, s.random<int>(mega / 2, mega),
         s.room<int>(mega / 2));
  s.time(kind, "window sum", window_sum, 16384, 256, s.random<int>(4 * mega + 16, 9),
         s.room<int>(4 * mega));
  s.time(kind, "n bodies", attract, 32, 128, reinterpret_cast<float4*>(s.random(16384)),
         s.room<float4>(4096), 4096);
}

// ---- Atomics

template <class T>
__global__ void histogram(const int* keys, T* bins) {
  atomicAdd(&bins[keys[place()]], T{1});
}

template <class T>
__global__ void private_histogram(const int* keys, T* bins, int n) {
  __shared__ T own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = place(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[keys[i]], T{1});
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

template <class T>
__global__ void atomic_sum(const T* in, T* sum) {
  atomicAdd(sum, in[place()]);
}

__global__ void keep_large(const float* in, float* out, unsigned* count) {
  const float value = in[place()];
  if (value > 0.7F) out[atomicAdd(count, 1U) % mega] = value;
}

__global__ void row_totals(const float* in, float* totals) {
  atomicAdd(&totals[blockIdx.x], in[place()]);
}

void time_atomics(Suite& s) {
  const char* kind = "atomics";
  constexpr int grid = mega / 256;
  s.time(kind, "histogram, 8 bins", histogram<int>, grid, 256, s.random<int>(mega, 8),
         s.room<int>(8));
  s.time(kind, "histogram, 256 bins", histogram<int>, grid, 256, s.random<int>(mega, 256),
         s.room<int>(256));
  s.time(kind, "histogram, 4096 bins", histogram<int>, grid, 256, s.random<int>(mega, 4096),
         s.room<int>(4096));
  s.time(kind, "histogram, a million bins", histogram<int>, 2 * grid, 256,
         s.random<int>(2 * mega, mega), s.room<int>(mega));
  s.time(kind, "histogram of floats, 64 bins", histogram<float>, grid, 256, s.random<int>(mega, 64),
         s.room(64));
  s.time(kind, "shared histogram", private_histogram<int>, 512, 256, s.random<int>(4 * mega, 256),
         s.room<int>(256), 4 * mega);
  s.time(kind, "shared histogram, 4 bins", private_histogram<int>, 512, 256,
         s.random<int>(4 * mega, 4), s.room<int>(256), 4 * mega);
  s.time(kind, "shared histogram of floats", private_histogram<float>, 512, 256,
         s.random<int>(4 * mega, 32), s.room(256), 4 * mega);
  s.time(kind, "sum of floats", atomic_sum<float>, grid / 4, 256, s.random(mega), s.room(1));
  s.time(kind, "sum of integers", atomic_sum<int>, grid, 256, s.random<int>(mega, 9),
         s.room<int>(1));
  s.time(kind, "compaction", keep_large, 2 * grid, 256, s.random(2 * mega), s.room(mega),
         s.room<unsigned>(1));
  s.time(kind, "a total for each block", row_totals, grid, 256, s.random(mega), s.room(grid));
}

// ---- Arithmetic

template <class T>
__global__ void logistic(const T* in, T* out, int rounds) {
  T x = in[place()];
  for (int i = 0; i < rounds; ++i) x = T(3.7) * x * (1 - x);
  out[place()] = x;
}

__global__ void mandelbrot(int* out, int n, int most) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const float cx = -2 + 3.F * column / n;
  const float cy = -1.5F + 3.F * row / n;
  float x = 0;
  float y = 0;
  int round = 0;
  while (x * x + y * y < 4 && round < most) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    ++round;
  }
  out[row * n + column] = round;
}

__global__ void waves(const float* in, float* out, int count) {
  const float x = in[place()];
  float sum = 0;
  for (int k = 1; k <= count; ++k) sum += sinf(k * x) * cosf(x + k);
  out[place()] = sum;
}

__global__ void soften(const float* in, float* out, int rounds) {
  float x = in[place()];
  for (int i = 0; i < rounds; ++i) x = logf(1 + expf(-x));
  out[place()] = x;
}

__global__ void roots(const float* in, float* out, int rounds) {
  float x = in[place()];
  for (int i = 0; i < rounds; ++i) x = sqrtf(x + 1) / (x + 2);
  out[place()] = x;
}

__global__ void gamma_curve(const float* in, float* out, float power) {
  const float x = in[place()];
  out[place()] = powf(x, power) + tanhf(x) + erff(x) + atan2f(x, power);
}

__global__ void integrate(double* out, int steps) {
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    const double x = (place() * steps + i) * 1e-7;
    sum += exp(-x * x) / sqrt(1 + x);
  }
  out[place()] = sum;
}

__global__ void darts(int* hits, int throws) {
  unsigned state = place() + 1;
  int inside = 0;
  for (int i = 0; i < throws; ++i) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    const float x = (state & 0xffff) / 65536.F;
    const float y = (state >> 16) / 65536.F;
    if (x * x + y * y <= 1) ++inside;
  }
  hits[place()] = inside;
}

__global__ void hash_rounds(unsigned* out, int rounds) {
  unsigned x = place();
  for (int i = 0; i < rounds; ++i) x = scrambled(x + i);
  out[place()] = x;
}

__global__ void primes(int* is_prime) {
  const int n = place() + 2;
  int divisor = 2;
  while (divisor * divisor <= n && n % divisor != 0) ++divisor;
  is_prime[place()] = divisor * divisor > n;
}

__global__ void collatz(int* lengths) {
  unsigned long long n = place() + 1;
  int length = 0;
  for (; n != 1; ++length) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  lengths[place()] = length;
}

void time_arithmetic(Suite& s) {
  const char* kind = "arithmetic";
  constexpr int n = mega / 4;
  constexpr int grid = n / 256;
  s.time(kind, "logistic map", logistic<float>, grid, 256, s.random(n), s.room(n), 400);
  s.time(kind, "logistic map, doubles", logistic<double>, grid, 256, s.random<double>(n),
         s.room<double>(n), 400);
  s.time(kind, "logistic map, one warp", logistic<float>, 1, 32, s.random(32), s.room(32), 20000);
  s.time(kind, "Mandelbrot", mandelbrot, {64, 64}, {16, 16}, s.room<int>(mega), 1024, 256);
  s.time(kind, "sines", waves, grid, 256, s.random(n), s.room(n), 48);
  s.time(kind, "exp and log", soften, grid, 256, s.random(n), s.room(n), 48);
  s.time(kind, "roots and quotients", roots, grid, 256, s.random(n), s.room(n), 96);
  s.time(kind, "roots, 8 blocks", roots, 8, 128, s.random(n), s.room(n), 1000);
  s.time(kind, "special functions", gamma_curve, 12 * grid, 256, s.random(3 * mega),
         s.room(3 * mega), 2.2F);
  s.time(kind, "integral, doubles", integrate, grid, 256, s.room<double>(n), 48);
  s.time(kind, "Monte Carlo", darts, grid, 256, s.room<int>(n), 200);
  s.time(kind, "hashing", hash_rounds, grid, 256, s.room<unsigned>(n), 200);
  s.time(kind, "trial division", primes, 2 * grid, 256, s.room<int>(2 * n));
  s.time(kind, "Collatz", collatz, grid, 256, s.room<int>(n));
}

// ---- Steps of larger programs, of all these classes

__global__ void adam(float* weights, float* means, float* squares, const float* gradients, int n) {
  const int i = place();
  if (i >= n) return;
  const float g = gradients[i];
  const float mean = 0.9F * means[i] + 0.1F * g;
  const float square = 0.999F * squares[i] + 0.001F * g * g;
  means[i] = mean;
  squares[i] = square;
  weights[i] -= 0.001F * mean / (sqrtf(square) + 1e-8F);
}

__global__ void blend(const uchar4* front, const uchar4* back, uchar4* out, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = place(); i < n; i += stride) {
    const uchar4 a = front[i];
    const uchar4 b = back[i];
    const int rest = 255 - a.w;
    out[i] = make_uchar4((a.x * a.w + b.x * rest) / 255, (a.y * a.w + b.y * rest) / 255,
                         (a.z * a.w + b.z * rest) / 255, 255);
  }
}

__global__ void bias_and_relu(const float* in, const float* bias, float* out, int columns) {
  const int i = place();
  out[i] = fmaxf(in[i] + bias[i % columns], 0.F);
}

__global__ void rotate_image(const float* in, float* out, int n, float sine, float cosine) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const float u = (x - n / 2) * cosine - (y - n / 2) * sine + n / 2;
  const float v = (x - n / 2) * sine + (y - n / 2) * cosine + n / 2;
  const bool is_inside = u >= 0 && v >= 0 && u < n && v < n;
  out[y * n + x] = is_inside ? in[static_cast<int>(v) * n + static_cast<int>(u)] : 0;
}

__global__ void bit_reverse(const float2* in, float2* out, int bits) {
  const unsigned i = place();
  out[__brev(i) >> (32 - bits)] = in[i];
}

__global__ void channels_last(const float* in, float* out, int channels, int pixels) {
  const int pixel = place();
  for (int c = 0; c < channels; ++c) out[pixel * channels + c] = in[c * pixels + pixel];
}

__global__ void embedding_bag(const float* table, const int* words, float* out, int each) {
  float sum = 0;
  for (int k = 0; k < each; ++k)
    sum += table[words[blockIdx.x * each + k] * blockDim.x + threadIdx.x];
  out[place()] = sum / each;
}

__global__ void heat(const double* in, double* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || y < 1 || z < 1 || x > n - 2 || y > n - 2 || z > n - 2) return;
  const int i = (z * n + y) * n + x;
  out[i] = 0.4 * in[i] +
           0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void life(const unsigned char* cells, unsigned char* next, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
  }
  next[y * n + x] = alive == 3 || (alive == 4 && cells[y * n + x] == 1);
}

__global__ void rank_sort(const float* in, float* out, int n) {
  const int i = place();
  const float own = in[i];
  int rank = 0;
  for (int j = 0; j < n; ++j) {
    if (in[j] < own || (in[j] == own && j < i)) ++rank;
  }
  out[rank] = own;
}

__global__ void softmax(const float* in, float* out, int columns) {
  __shared__ float part[256];
  const float* const row = in + blockIdx.x * columns;
  const int t = threadIdx.x;
  float most = -1e30F;
  for (int c = t; c < columns; c += blockDim.x) most = fmaxf(most, row[c]);
  part[t] = most;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) part[t] = fmaxf(part[t], part[t + half]);
    __syncthreads();
  }
  most = part[0];
  __syncthreads();
  float sum = 0;
  for (int c = t; c < columns; c += blockDim.x) sum += expf(row[c] - most);
  part[t] = sum;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  for (int c = t; c < columns; c += blockDim.x)
    out[blockIdx.x * columns + c] = expf(row[c] - most) / part[0];
}

__global__ void warp_per_row(const float* a, const float* x, float* y, int columns) {
  const int row = place() / 32;
  const int lane = threadIdx.x % 32;
  float sum = 0;
  for (int c = lane; c < columns; c += 32) sum += a[row * columns + c] * x[c];
  for (int mask = 16; mask > 0; mask >>= 1) sum += __shfl_xor_sync(~0U, sum, mask);
  if (lane == 0) y[row] = sum;
}

__global__ void distances(const float* a, const float* b, float* out, int n, int features) {
  __shared__ float as[16][17];
  __shared__ float bs[16][17];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  float sum = 0;
  for (int first = 0; first < features; first += 16) {
    as[ty][tx] = a[(blockIdx.y * 16 + ty) * features + first + tx];
    bs[ty][tx] = b[(blockIdx.x * 16 + ty) * features + first + tx];
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      const float difference = as[ty][k] - bs[tx][k];
      sum += difference * difference;
    }
    __syncthreads();
  }
  out[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sqrtf(sum);
}

__global__ void odd_even_sort(const int* in, int* out) {
  __shared__ int keys[256];
  const int t = threadIdx.x;
  keys[t] = in[blockIdx.x * 256 + t];
  keys[t + 128] = in[blockIdx.x * 256 + t + 128];
  __syncthreads();
  for (int phase = 0; phase < 256; ++phase) {
    const int left = 2 * t + (phase & 1);
    if (left < 255 && keys[left] > keys[left + 1]) {
      const int key = keys[left];
      keys[left] = keys[left + 1];
      keys[left + 1] = key;
    }
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = keys[t];
  out[blockIdx.x * 256 + t + 128] = keys[t + 128];
}

__global__ void cluster_sums(const float2* points, const int* labels, float* sums, int* counts) {
  const int i = place();
  const int label = labels[i];
  atomicAdd(&sums[2 * label], points[i].x);
  atomicAdd(&sums[2 * label + 1], points[i].y);
  atomicAdd(&counts[label], 1);
}

__global__ void push_ranks(const int* sources, const int* targets, const float* ranks,
                           float* next) {
  const int edge = place();
  atomicAdd(&next[targets[edge]], 0.85F * ranks[sources[edge]]);
}

__global__ void count_letters(const unsigned char* text, unsigned* counts, int n) {
  __shared__ unsigned own[26];
  if (threadIdx.x < 26) own[threadIdx.x] = 0;
  __syncthreads();
  const int stride = gridDim.x * blockDim.x;
  for (int i = place(); i < n; i += stride) {
    const int letter = text[i] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&own[letter], 1U);
  }
  __syncthreads();
  if (threadIdx.x < 26) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void price_paths(float* prices, int steps) {
  unsigned state = scrambled(place());
  float price = 100;
  for (int step = 0; step < steps; ++step) {
    state = state * 1664525U + 1013904223U;
    const float u = (state + 1.F) * 0x1p-32F;
    state = state * 1664525U + 1013904223U;
    const float v = state * 0x1p-32F;
    const float normal = sqrtf(-2 * logf(u)) * cosf(6.2831853F * v);
    price *= expf(0.0002F + 0.01F * normal);
  }
  prices[place()] = fmaxf(price - 100, 0.F);
}

__global__ void lorenz(const double* starts, double* ends, int steps) {
  constexpr double dt = 0.001;
  double x = starts[place()];
  double y = 1;
  double z = 1;
  for (int step = 0; step < steps; ++step) {
    const double dx = 10 * (y - x);
    const double dy = x * (28 - z) - y;
    const double dz = x * y - 2.667 * z;
    x += dt * dx;
    y += dt * dy;
    z += dt * dz;
  }
  ends[place()] = x + y + z;
}

__global__ void common_divisors(const unsigned* first, const unsigned* second, unsigned* out) {
  unsigned a = first[place()];
  unsigned b = second[place()];
  while (b != 0) {
    const unsigned rest = a % b;
    a = b;
    b = rest;
  }
  out[place()] = a;
}

void time_moving(Suite& s) {
  const char* kind = "streaming";
  constexpr int n = 6 * mega;
  s.time(kind, "Adam step", adam, n / 256, 256, s.random(n), s.random(n), s.random(n), s.random(n),
         n);
  const auto image = [&] {
    return reinterpret_cast<uchar4*>(s.random<unsigned>(3840 * 2160, ~0U));
  };
  s.time(kind, "alpha blending", blend, 2048, 256, image(), image(), image(), 3840 * 2160);
  s.time(kind, "bias and ReLU", bias_and_relu, 12288 * 768 / 128, 128, s.random(12288 * 768),
         s.random(768), s.room(12288 * 768), 768);

  kind = "strided and scattered";
  s.time(kind, "image rotation", rotate_image, {96, 384}, {32, 8}, s.random(9 * mega),
         s.room(9 * mega), 3072, 0.5F, 0.866F);
  s.time(kind, "bit reversal", bit_reverse, 8192, 256, s.room<float2>(2 * mega),
         s.room<float2>(2 * mega), 21);
  s.time(kind, "channels last", channels_last, 1024, 256, s.random(n), s.room(n), 24, mega / 4);
  s.time(kind, "embedding bag", embedding_bag, 8192, 128, s.random(200000 * 128),
         s.random<int>(8192 * 20, 200000), s.room(mega), 20);

  kind = "reuse in the caches";
  constexpr int cells = 192 * 192 * 192;
  s.time(kind, "heat in 3D", heat, {24, 24, 24}, {8, 8, 8}, s.random<double>(cells),
         s.room<double>(cells), 192);
  s.time(kind, "Game of Life", life, {128, 128}, {16, 16}, s.random<unsigned char>(4 * mega, 2),
         s.room<unsigned char>(4 * mega), 2048);
  s.time(kind, "rank sort", rank_sort, 48, 128, s.random(6144), s.room(6144), 6144);
}

void time_working(Suite& s) {
  const char* kind = "shared memory and warps";
  s.time(kind, "softmax", softmax, 2048, 256, s.random(2048 * 3000), s.room(2048 * 3000), 3000);
  s.time(kind, "a warp for each row", warp_per_row, 1024, 128, s.random(16 * mega), s.random(4096),
         s.room(4096), 4096);
  s.time(kind, "pairwise distances", distances, {64, 64}, {16, 16}, s.random(1024 * 96),
         s.random(1024 * 96), s.room(mega), 1024, 96);
  s.time(kind, "odd-even sort", odd_even_sort, 512, 128, s.random<int>(512 * 256, mega),
         s.room<int>(512 * 256));

  kind = "atomics";
  s.time(kind, "cluster sums", cluster_sums, 2048, 256, reinterpret_cast<float2*>(s.random(mega)),
         s.random<int>(mega / 2, 20), s.room(40), s.room<int>(20));
  constexpr int edges = 3 * mega;
  constexpr int nodes = 100000;
  s.time(kind, "PageRank push", push_ranks, edges / 256, 256, s.random<int>(edges, nodes),
         s.random<int>(edges, nodes), s.random(nodes), s.room(nodes));
  s.time(kind, "letter counts", count_letters, 264, 512, s.random<unsigned char>(20 * mega, 128),
         s.room<unsigned>(26), 20 * mega);

  kind = "arithmetic";
  s.time(kind, "option prices", price_paths, 800, 256, s.room(800 * 256), 64);
  s.time(kind, "Lorenz system", lorenz, 256, 128, s.random<double>(32768), s.room<double>(32768),
         2000);
  s.time(kind, "greatest common divisors", common_divisors, 8192, 256,
         s.random<unsigned>(2 * mega, 1U << 30), s.random<unsigned>(2 * mega, 1U << 30),
         s.room<unsigned>(2 * mega));
}

// NOLINTEND(modernize-loop-convert, bugprone-integer-division)

}  // namespace
}  // namespace streams::fidelity

int main() {
  using namespace streams::fidelity;
  return Suite::run([](Suite& suite) {
    time_streaming(suite);
    time_scattered(suite);
    time_cached(suite);
    time_shared(suite);
    time_atomics(suite);
    time_arithmetic(suite);
    time_moving(suite);
    time_working(suite);
  });
}
