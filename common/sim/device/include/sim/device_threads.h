/// @file
/// What a device thread knows of itself, and how it meets the others: barriers and warp functions.
#pragma once

#include <sim/generated.h>

/// @cond CUDA
// They are constant while a thread runs. Saying so also keeps the compiler's hooks off them.
extern STREAMS_SIM_THREAD_LOCAL const uint3 threadIdx __asm__("streams_sim_thread_index");
extern STREAMS_SIM_THREAD_LOCAL const uint3 blockIdx __asm__("streams_sim_block_index");
extern STREAMS_SIM_THREAD_LOCAL const uint3 blockDim __asm__("streams_sim_block_extent");
extern STREAMS_SIM_THREAD_LOCAL const uint3 gridDim __asm__("streams_sim_grid_extent");
inline constexpr int warpSize = 32;

long long clock64() noexcept;
void __nanosleep(unsigned nanoseconds) noexcept;
[[noreturn]] void __trap() noexcept;

int __syncthreads_count(int predicate) noexcept;
int __syncthreads_or(int predicate) noexcept;
int __syncthreads_and(int predicate) noexcept;

// One thread runs at a time, and sees every earlier write.
void __threadfence() noexcept;
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }

unsigned __activemask() noexcept;

namespace streams_sim {

inline unsigned rank_in_block() {
  return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}
inline unsigned lane() { return rank_in_block() % warpSize; }

/// What the lanes of a warp make of the values that they bring.
enum class Combine : unsigned char { LanesEqual, Add, Min, Max, And, Or, Xor };

bool is_cooperative() noexcept;
void wait_for_grid() noexcept;

Turn arrive_at_barrier() noexcept;
Turn arrive_in_warp(unsigned mask, long long value) noexcept;
/// What a lane brought to the meeting that the caller has just been at.
long long value_of_lane(unsigned source_lane) noexcept;

/// Both wait for the lanes in `mask`.
[[gnu::always_inline]] inline long long warp_read(unsigned mask, long long value,
                                                  unsigned source_lane) {
  hand_over(arrive_in_warp(mask, value));
  return value_of_lane(source_lane);
}
long long warp_combine(unsigned mask, long long value, Combine how) noexcept;

template <class T>
[[gnu::always_inline]] inline long long bits_of(T value) {
  static_assert(sizeof(T) <= sizeof(long long), "a warp exchanges at most 8 bytes at a time");
  union {
    long long bits;
    T value;
  } both{0};
  both.value = value;
  return both.bits;
}

template <class T>
[[gnu::always_inline]] inline T value_of(long long bits) {
  union {
    long long bits;
    T value;
  } both{bits};
  return both.value;
}

/// The value of the lane at `place` within the caller's segment; its own if there is no such lane.
template <class T>
[[gnu::always_inline]] inline T shuffle(unsigned mask, T value, long long place, int width) {
  const unsigned own = lane();
  const bool is_inside = place >= 0 && place < width;
  const auto source = static_cast<unsigned>(is_inside ? own - (own % width) + place : own);
  return value_of<T>(warp_read(mask, bits_of(value), source));
}

inline long long place_in(int width) { return lane() % width; }

}  // namespace streams_sim

[[gnu::always_inline]] inline void __syncthreads() noexcept {
  streams_sim::hand_over(streams_sim::arrive_at_barrier());
}
[[gnu::always_inline]] inline void __syncwarp(unsigned mask = ~0U) {
  streams_sim::warp_read(mask, 0, 0);
}

template <class T>
[[gnu::always_inline]] inline T __shfl_sync(unsigned mask, T value, int source,
                                            int width = warpSize) {
  return streams_sim::shuffle(mask, value, source & (width - 1), width);
}
template <class T>
[[gnu::always_inline]] inline T __shfl_up_sync(unsigned mask, T value, unsigned delta,
                                               int width = warpSize) {
  return streams_sim::shuffle(mask, value, streams_sim::place_in(width) - delta, width);
}
template <class T>
[[gnu::always_inline]] inline T __shfl_down_sync(unsigned mask, T value, unsigned delta,
                                                 int width = warpSize) {
  return streams_sim::shuffle(mask, value, streams_sim::place_in(width) + delta, width);
}
// A lane may read from an earlier segment, but not from a later one.
template <class T>
[[gnu::always_inline]] inline T __shfl_xor_sync(unsigned mask, T value, int lane_mask,
                                                int width = warpSize) {
  const int own = static_cast<int>(streams_sim::lane());
  const int other = (own ^ lane_mask) % warpSize;
  return streams_sim::shuffle(mask, value, other / width > own / width ? own : other, warpSize);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  const unsigned vote = predicate != 0 ? 1U << streams_sim::lane() : 0U;
  return static_cast<unsigned>(streams_sim::warp_combine(mask, vote, streams_sim::Combine::Or));
}
inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0 ? 1 : 0;
}
inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate == 0 ? 1 : 0) == 0 ? 1 : 0;
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  return static_cast<unsigned>(streams_sim::warp_combine(mask, streams_sim::bits_of(value),
                                                         streams_sim::Combine::LanesEqual));
}
template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* predicate) {
  const unsigned same = __match_any_sync(mask, value);
  *predicate = same == __ballot_sync(mask, 1) ? 1 : 0;
  return *predicate != 0 ? mask : 0;
}

#define STREAMS_SIM_REDUCE(name, T, how)                                                      \
  inline T name(unsigned mask, T value) {                                                     \
    return static_cast<T>(streams_sim::warp_combine(mask, value, streams_sim::Combine::how)); \
  }
STREAMS_SIM_REDUCE(__reduce_add_sync, int, Add)
STREAMS_SIM_REDUCE(__reduce_add_sync, unsigned, Add)
STREAMS_SIM_REDUCE(__reduce_min_sync, int, Min)
STREAMS_SIM_REDUCE(__reduce_min_sync, unsigned, Min)
STREAMS_SIM_REDUCE(__reduce_max_sync, int, Max)
STREAMS_SIM_REDUCE(__reduce_max_sync, unsigned, Max)
STREAMS_SIM_REDUCE(__reduce_and_sync, unsigned, And)
STREAMS_SIM_REDUCE(__reduce_or_sync, unsigned, Or)
STREAMS_SIM_REDUCE(__reduce_xor_sync, unsigned, Xor)
#undef STREAMS_SIM_REDUCE
/// @endcond
