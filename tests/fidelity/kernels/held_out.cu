/// @file
/// Twenty kernels that were written after the simulator's cost of a kernel was fixed. Whoever tunes
/// the model on them moves them to tuning.cu, and writes twenty more.
#include "suite.cuh"

namespace streams::fidelity {
namespace {

// The kernels are written as people write them, and stay as they were measured.
// NOLINTBEGIN(modernize-loop-convert)

constexpr int mega = 1 << 20;

// ---- Streaming

__global__ void complex_product(const float2* a, const float2* b, float2* out, int n) {
  const int i = place();
  if (i >= n) return;
  const float2 x = a[i];
  const float2 y = b[i];
  out[i] = make_float2(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
}

__global__ void quantize(const float* in, signed char* out, float scale, std::size_t n) {
  for (std::size_t i = place(); i < n; i += gridDim.x * blockDim.x) {
    out[i] = static_cast<signed char>(fminf(fmaxf(rintf(in[i] / scale), -127.F), 127.F));
  }
}

__global__ void running_mean(const float* in, float* out, int series, int length) {
  const int own = place();
  float mean = 0;
  for (int t = 0; t < length; ++t) {
    mean = 0.9F * mean + 0.1F * in[t * series + own];
    out[t * series + own] = mean;
  }
}

// ---- Strided and scattered

__global__ void max_pool(const float* in, float* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const float* const corner = in + 2 * y * width + 2 * x;
  out[y * (width / 2) + x] =
      fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[width], corner[width + 1]));
}

__global__ void probe_table(const unsigned* slots, unsigned mask, const unsigned* keys,
                            int* found) {
  const unsigned key = keys[place()];
  unsigned slot = scrambled(key) & mask;
  while (slots[slot] != key && slots[slot] % 2 != 0) slot = (slot + 1) & mask;
  found[place()] = slots[slot] == key;
}

__global__ void row_argmax(const float* scores, int* best, int classes) {
  const float* const row = scores + place() * classes;
  int winner = 0;
  float most = row[0];
  for (int c = 1; c < classes; ++c) {
    if (row[c] > most) {
      most = row[c];
      winner = c;
    }
  }
  best[place()] = winner;
}

__global__ void triangle_areas(const float3* vertices, const int* corners, float* areas) {
  const int i = place();
  const float3 a = vertices[corners[3 * i]];
  const float3 b = vertices[corners[3 * i + 1]];
  const float3 c = vertices[corners[3 * i + 2]];
  const float x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
  const float y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
  const float z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  areas[i] = 0.5F * sqrtf(x * x + y * y + z * z);
}

// ---- Reuse in the caches

__global__ void sobel(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  const float* const up = in + (y - 1) * width + x;
  const float* const row = up + width;
  const float* const down = row + width;
  const float across = up[1] + 2 * row[1] + down[1] - up[-1] - 2 * row[-1] - down[-1];
  const float along = down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];
  out[y * width + x] = sqrtf(across * across + along * along);
}

__global__ void find_word(const char* text, const char* word, int length, char* matches) {
  const int start = place();
  int same = 0;
  for (; same < length; ++same) {
    if (text[start + same] != word[same]) break;
  }
  matches[start] = same == length;
}

__global__ void shortest_paths(const int* in, int* out, int n) {
  const int to = blockIdx.x * blockDim.x + threadIdx.x;
  const int from = blockIdx.y * blockDim.y + threadIdx.y;
  int best = in[from * n + to];
  for (int via = 0; via < n; ++via) best = min(best, in[from * n + via] + in[via * n + to]);
  out[from * n + to] = best;
}

// ---- Shared memory and warps

__global__ void layer_norm(const float* in, float* out, int columns) {
  __shared__ float sums[8];
  __shared__ float squares[8];
  const float* const row = in + blockIdx.x * columns;
  float sum = 0;
  float square = 0;
  for (int c = threadIdx.x; c < columns; c += 256) {
    sum += row[c];
    square += row[c] * row[c];
  }
  for (int offset = 16; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(~0U, sum, offset);
    square += __shfl_down_sync(~0U, square, offset);
  }
  if (threadIdx.x % 32 == 0) {
    sums[threadIdx.x / 32] = sum;
    squares[threadIdx.x / 32] = square;
  }
  __syncthreads();
  float mean = 0;
  float mean_square = 0;
  for (int warp = 0; warp < 8; ++warp) {
    mean += sums[warp];
    mean_square += squares[warp];
  }
  mean /= columns;
  const float scale = rsqrtf(mean_square / columns - mean * mean + 1e-5F);
  for (int c = threadIdx.x; c < columns; c += 256)
    out[blockIdx.x * columns + c] = (row[c] - mean) * scale;
}

__global__ void walsh_transform(const float* in, float* out) {
  __shared__ float values[1024];
  const int t = threadIdx.x;
  values[t] = in[blockIdx.x * 1024 + t];
  values[t + 512] = in[blockIdx.x * 1024 + t + 512];
  for (int span = 1; span < 1024; span <<= 1) {
    __syncthreads();
    const int low = ((t & ~(span - 1)) << 1) | (t & (span - 1));
    const float a = values[low];
    const float b = values[low + span];
    values[low] = a + b;
    values[low + span] = a - b;
  }
  __syncthreads();
  out[blockIdx.x * 1024 + t] = values[t];
  out[blockIdx.x * 1024 + t + 512] = values[t + 512];
}

__global__ void blocked_product(const float* a, const float* b, float* c, int n) {
  __shared__ float as[64][16];
  __shared__ float bs[16][64];
  const int t = threadIdx.y * 16 + threadIdx.x;
  float sums[4][4] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = t; i < 1024; i += 256) {
      as[i / 16][i % 16] = a[(blockIdx.y * 64 + i / 16) * n + first + i % 16];
      bs[i / 64][i % 64] = b[(first + i / 64) * n + blockIdx.x * 64 + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x)
          sums[y][x] += as[threadIdx.y * 4 + y][k] * bs[k][threadIdx.x * 4 + x];
      }
    }
    __syncthreads();
  }
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x) {
      c[(blockIdx.y * 64 + threadIdx.y * 4 + y) * n + blockIdx.x * 64 + threadIdx.x * 4 + x] =
          sums[y][x];
    }
  }
}

__global__ void checksums(const unsigned* table, const unsigned* data, unsigned* out, int words) {
  __shared__ unsigned near[256];
  near[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  unsigned crc = ~0U;
  for (int w = 0; w < words; ++w) {
    crc ^= data[w * gridDim.x * blockDim.x + place()];
    for (int byte = 0; byte < 4; ++byte) crc = near[crc & 255] ^ (crc >> 8);
  }
  out[place()] = ~crc;
}

// ---- Atomics

__global__ void dot_product(const float* a, const float* b, float* result) {
  __shared__ float products[256];
  products[threadIdx.x] = a[place()] * b[place()];
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int i = 0; i < 256; ++i) sum += products[i];
  atomicAdd(result, sum);
}

__global__ void deposit(const float* xs, const float* ys, float* grid, int n) {
  const float x = xs[place()] * (n - 1);
  const float y = ys[place()] * (n - 1);
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const float right = x - column;
  const float down = y - row;
  atomicAdd(&grid[row * n + column], (1 - right) * (1 - down));
  atomicAdd(&grid[row * n + column + 1], right * (1 - down));
  atomicAdd(&grid[(row + 1) * n + column], (1 - right) * down);
  atomicAdd(&grid[(row + 1) * n + column + 1], right * down);
}

__global__ void group_maxima(const int* groups, const int* values, int* maxima, int n) {
  for (int i = place(); i < n; i += gridDim.x * blockDim.x)
    atomicMax(&maxima[groups[i]], values[i]);
}

// ---- Arithmetic

__global__ void kepler(const float* anomalies, float* out, float eccentricity) {
  const float mean = anomalies[place()];
  float angle = mean;
  for (int round = 0; round < 12; ++round) {
    angle -= (angle - eccentricity * sinf(angle) - mean) / (1 - eccentricity * cosf(angle));
  }
  out[place()] = angle;
}

__global__ void encipher(uint2* blocks, uint4 key) {
  unsigned left = blocks[place()].x;
  unsigned right = blocks[place()].y;
  unsigned sum = 0;
  for (int round = 0; round < 32; ++round) {
    sum += 0x9e3779b9U;
    left += ((right << 4) + key.x) ^ (right + sum) ^ ((right >> 5) + key.y);
    right += ((left << 4) + key.z) ^ (left + sum) ^ ((left >> 5) + key.w);
  }
  blocks[place()] = make_uint2(left, right);
}

__global__ void leibniz(double* out, int terms) {
  double sum = 0;
  double sign = 1;
  const double first = static_cast<double>(place()) * terms;
  for (int k = 0; k < terms; ++k) {
    sum += sign / (2 * (first + k) + 1);
    sign = -sign;
  }
  out[place()] = 4 * sum;
}

void time_moving(Suite& s) {
  const char* kind = "streaming";
  constexpr int n = 5 * mega;
  const auto pairs = [&] { return reinterpret_cast<float2*>(s.random(2 * n)); };
  s.time(kind, "complex product", complex_product, n / 512, 512, pairs(), pairs(), pairs(), n);
  s.time(kind, "quantizing", quantize, 528, 256, s.random(3 * n), s.room<signed char>(3 * n), 0.01F,
         std::size_t{3 * n});
  s.time(kind, "running means", running_mean, 80, 128, s.random(n), s.room(n), 10240, 512);

  kind = "strided and scattered";
  s.time(kind, "max pooling", max_pool, {128, 128}, {16, 16}, s.random(16 * mega), s.room(4 * mega),
         4096);
  s.time(kind, "hash table", probe_table, 8192, 256, s.random<unsigned>(4 * mega, ~0U),
         4U * mega - 1, s.random<unsigned>(2 * mega, ~0U), s.room<int>(2 * mega));
  s.time(kind, "best class of each row", row_argmax, 512, 128, s.random(65536 * 100),
         s.room<int>(65536), 100);
  s.time(kind, "triangle areas", triangle_areas, 4096, 256,
         reinterpret_cast<float3*>(s.random(3 * 500000)), s.random<int>(3 * mega, 500000),
         s.room(mega));

  kind = "reuse in the caches";
  s.time(kind, "Sobel filter", sobel, {120, 135}, {32, 16}, s.random(3840 * 2160),
         s.room(3840 * 2160), 3840, 2160);
  s.time(kind, "word search", find_word, n / 256, 256, s.random<char>(n + 12, 4),
         s.random<char>(12, 4), 12, s.room<char>(n));
  s.time(kind, "min-plus product", shortest_paths, {14, 56}, {32, 8},
         s.random<int>(448 * 448, 1000), s.room<int>(448 * 448), 448);
}

void time_working(Suite& s) {
  const char* kind = "shared memory and warps";
  s.time(kind, "layer norm", layer_norm, 4096, 256, s.random(8 * mega), s.room(8 * mega), 2048);
  s.time(kind, "Walsh transform", walsh_transform, 4096, 512, s.random(4 * mega), s.room(4 * mega));
  s.time(kind, "product in registers", blocked_product, {8, 8}, {16, 16}, s.random(512 * 512),
         s.random(512 * 512), s.room(512 * 512), 512);
  s.time(kind, "CRC", checksums, 512, 256, s.random<unsigned>(256, ~0U),
         s.random<unsigned>(6 * mega, ~0U), s.room<unsigned>(mega / 8), 48);

  kind = "atomics";
  s.time(kind, "dot product", dot_product, 16384, 256, s.random(4 * mega), s.random(4 * mega),
         s.room(1));
  s.time(kind, "particles on a grid", deposit, 4096, 256, s.random(mega), s.random(mega),
         s.room(256 * 256), 256);
  s.time(kind, "maxima of groups", group_maxima, 512, 256, s.random<int>(2 * mega, 1000),
         s.random<int>(2 * mega, mega), s.room<int>(1000), 2 * mega);

  kind = "arithmetic";
  s.time(kind, "Kepler's equation", kepler, 4096, 256, s.random(mega, 6), s.room(mega), 0.3F);
  s.time(kind, "TEA cipher", encipher, 8192, 256,
         reinterpret_cast<uint2*>(s.random<unsigned>(4 * mega, ~0U)), make_uint4(11, 22, 33, 44));
  s.time(kind, "Leibniz series", leibniz, 240, 256, s.room<double>(240 * 256), 1000);
}

// NOLINTEND(modernize-loop-convert)

}  // namespace
}  // namespace streams::fidelity

int main() {
  using namespace streams::fidelity;
  return Suite::run([](Suite& suite) {
    time_moving(suite);
    time_working(suite);
  });
}
