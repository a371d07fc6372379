/// @file
/// Threads that work together: shared memory, barriers, atomics and warps. These hold on a GPU too.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cases.cuh"

namespace cg = cooperative_groups;
using cases::finish;
using cases::zeroed;

constexpr unsigned all_lanes = 0xffffffff;

template <int Side>
__global__ void transpose(const int* in, int* out, unsigned width) {
  __shared__ int tile[Side][Side + 1];
  const unsigned left = blockIdx.x * Side;
  const unsigned top = blockIdx.y * Side;
  tile[threadIdx.y][threadIdx.x] = in[((top + threadIdx.y) * width) + left + threadIdx.x];
  __syncthreads();
  out[((left + threadIdx.y) * width) + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

static void static_shared() {
  constexpr int width = 96;
  int* in = zeroed<int>(width * width);
  int* out = zeroed<int>(width * width);
  for (int i = 0; i < width * width; ++i) in[i] = i;
  transpose<32><<<dim3(3, 3), dim3(32, 32)>>>(in, out, width);
  finish();
  for (int i = 0; i < width * width; ++i) REQUIRE(out[i] == (i % width * width) + (i / width));

  cudaFuncAttributes attributes{};
  REQUIRE(cudaFuncGetAttributes(&attributes, transpose<32>) == cudaSuccess);
  REQUIRE(attributes.sharedSizeBytes == sizeof(int) * 32 * 33);
}

extern __shared__ unsigned char launch_memory[];

template <class T>
__global__ void sum_ranks(T* total) {
  extern __shared__ __align__(8) unsigned char bytes[];
  T* const partial = reinterpret_cast<T*>(bytes);
  partial[threadIdx.x] = (blockIdx.x * blockDim.x) + threadIdx.x;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, *reinterpret_cast<T*>(launch_memory));
}

static void dynamic_shared() {
  int* whole = zeroed<int>(1);
  auto* real = zeroed<float>(1);
  sum_ranks<<<5, 256, 256 * sizeof(int)>>>(whole);
  sum_ranks<<<2, 64, 64 * sizeof(float)>>>(real);
  finish();
  REQUIRE(*whole == 1279 * 1280 / 2);
  REQUIRE(*real == 127 * 64);
}

__global__ void vote_at_barriers(int* out) {
  const int multiples = __syncthreads_count(threadIdx.x % 10 == 0 ? 1 : 0);
  const int everyone = __syncthreads_and(threadIdx.x != 5 ? 1 : 0);
  const int anyone = __syncthreads_or(threadIdx.x == 5 ? 1 : 0);
  __shared__ int message;
  if (threadIdx.x >= 64) return;  // a barrier does not wait for threads that have ended
  if (threadIdx.x == 63) message = 1000;
  __syncthreads();
  out[threadIdx.x] = message + (multiples * 10) + (everyone * 2) + anyone;
}

static void barriers() {
  int* out = zeroed<int>(64);
  vote_at_barriers<<<2, 96>>>(out);
  finish();
  for (int i = 0; i < 64; ++i) REQUIRE(out[i] == 1101);
}

__global__ void update(int* whole, unsigned* wrapping, unsigned long long* wide) {
  const int rank = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  atomicSub(whole, 2);
  atomicMax(whole + 1, rank);
  atomicMin(whole + 2, -rank);
  atomicOr(whole + 3, 1 << (rank % 5));
  for (int seen = 0, old = 0; (old = atomicCAS(whole + 4, seen, seen + 3)) != seen;) seen = old;
  atomicInc(wrapping, 6);
  atomicDec(wrapping + 1, 6);
  atomicAdd(wide, 1ULL << 33U);
}

static void atomics() {
  int* whole = zeroed<int>(5);
  auto* wrapping = zeroed<unsigned>(2);
  auto* wide = zeroed<unsigned long long>(1);
  update<<<3, 100>>>(whole, wrapping, wide);
  finish();
  REQUIRE(whole[0] == -600 && whole[1] == 299 && whole[2] == -299);
  REQUIRE(whole[3] == 31 && whole[4] == 900);
  REQUIRE(wrapping[0] == 300 % 7 && wrapping[1] == 7 - (300 % 7));
  REQUIRE(*wide == 300ULL << 33U);
}

struct LaneView {
  int broadcast, up, down, crossed;
  double sum;
  unsigned ballot, same, half_ballot;
  int any, all;
};

__global__ void exchange(LaneView* views) {
  const int rank = static_cast<int>(threadIdx.x);
  LaneView view{};
  view.broadcast = __shfl_sync(all_lanes, rank, 11, 8);
  view.up = __shfl_up_sync(all_lanes, rank, 3);
  view.down = __shfl_down_sync(all_lanes, rank, 2, 16);
  view.crossed = __shfl_xor_sync(all_lanes, rank, 5);
  view.sum = rank;
  for (int step = 16; step > 0; step /= 2) view.sum += __shfl_xor_sync(all_lanes, view.sum, step);
  if (rank % 32 < 16) view.half_ballot = __ballot_sync(0xffff, rank % 2);
  __syncwarp();
  view.ballot = __ballot_sync(all_lanes, rank % 4 == 0 ? 1 : 0);
  view.same = __match_any_sync(all_lanes, rank / 8);
  view.any = __any_sync(all_lanes, rank == 40 ? 1 : 0);
  view.all = __all_sync(all_lanes, rank != 40 ? 1 : 0);
  views[rank] = view;
}

static void warps() {
  auto* views = zeroed<LaneView>(64);
  exchange<<<1, 64>>>(views);
  finish();
  for (int rank = 0; rank < 64; ++rank) {
    const LaneView& view = views[rank];
    const int lane = rank % 32;
    REQUIRE(view.broadcast == (rank / 8 * 8) + 3 && view.crossed == (rank ^ 5));
    REQUIRE(view.up == (lane < 3 ? rank : rank - 3));
    REQUIRE(view.down == (lane % 16 < 14 ? rank + 2 : rank));
    REQUIRE(view.sum == (rank < 32 ? 496 : 1520));
    REQUIRE(view.half_ballot == (lane < 16 ? 0xaaaaU : 0U) && view.ballot == 0x11111111);
    REQUIRE(view.same == 0xffU << (lane / 8 * 8));
    REQUIRE(view.any == (rank < 32 ? 0 : 1) && view.all == 1 - view.any);
  }
}

__global__ void sum_by_tiles(int* sums) {
  __shared__ int partial[8];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  int value = static_cast<int>(cg::this_grid().thread_rank());
  for (unsigned step = tile.size() / 2; step > 0; step /= 2) value += tile.shfl_down(value, step);
  const int members = cg::reduce(tile, 1, cg::plus<int>());
  if (tile.thread_rank() == 0) partial[tile.meta_group_rank()] = value + members - 16;
  cg::sync(block);
  if (block.thread_rank() != 0) return;
  for (const int part : partial) sums[block.group_index().x] += part;
}

static void groups() {
  int* sums = zeroed<int>(2);
  sum_by_tiles<<<2, dim3(32, 4)>>>(sums);
  finish();
  REQUIRE(sums[0] == 127 * 64 && sums[1] == (127 * 64) + (128 * 128));
}

// Older tutorials end a reduction so. CUDA no longer promises that it works.
__global__ void sum_without_syncwarp(int* sum) {
  __shared__ volatile int partial[64];
  const unsigned rank = threadIdx.x;
  partial[rank] = static_cast<int>(rank);
  __syncthreads();
  if (rank >= 32) return;
  for (unsigned step = 32; step > 0; step /= 2)
    partial[rank] = partial[rank] + partial[rank + step];
  if (rank == 0) *sum = partial[0];
}

static void lanes_in_step() {
  int* sum = zeroed<int>(1);
  sum_without_syncwarp<<<1, 64>>>(sum);
  finish();
  REQUIRE(*sum == 63 * 32);
}

__device__ __noinline__ unsigned companions() { return __activemask(); }

__global__ void diverge(unsigned* masks) {
  if (threadIdx.x % 4 == 0) {
    masks[threadIdx.x] = companions();
  } else {
    masks[threadIdx.x] = ~companions();
  }
  __syncwarp();
  masks[64 + threadIdx.x] = companions();
}

// A GPU may split a warp further than its branches do.
static void active_lanes() {
  auto* masks = zeroed<unsigned>(128);
  diverge<<<1, 64>>>(masks);
  finish();
  for (int i = 0; i < 64; ++i) REQUIRE(masks[i] == 0x11111111 && masks[64 + i] == all_lanes);
}

__global__ void hand_backwards(int* order) {
  __shared__ volatile unsigned turn;
  const unsigned warp = threadIdx.x / 32;
  if (threadIdx.x == 0) turn = 3;
  __syncthreads();
  if (threadIdx.x % 32 != 0) return;
  while (turn != warp) {
  }
  order[warp] = atomicAdd(order + 4, 1);
  __threadfence();
  turn = warp - 1;
}

static void waiting_for_a_later_thread() {
  int* order = zeroed<int>(5);
  hand_backwards<<<1, 128>>>(order);
  finish();
  for (int warp = 0; warp < 4; ++warp) REQUIRE(order[warp] == 3 - warp);
}

int main(int argc, char** argv) {
  return cases::run(
      argc, argv,
      {CASE(static_shared), CASE(dynamic_shared), CASE(barriers), CASE(atomics), CASE(warps),
       CASE(groups), CASE(lanes_in_step), CASE(active_lanes), CASE(waiting_for_a_later_thread)});
}
