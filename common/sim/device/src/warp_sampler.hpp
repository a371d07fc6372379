/// @file
/// Finds out what a wave's loads and stores cost, from a few of its warps.
///
/// Threads run one after another here, but a GPU serves a warp's lanes together. So the accesses of
/// the sampled warps are put side by side again: the nth that each lane makes at one instruction,
/// since the last barrier, form a request. That gives each instruction a cost for one access, which
/// is multiplied by the exact number of its accesses in the wave.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "access_sites.hpp"
#include "round_trips.hpp"
#include "sim/launch.hpp"
#include "warp_request.hpp"

namespace streams::sim::executor {

/// What an instruction does with memory.
enum class Use : std::uint8_t {
  Load,
  Store,
  Increment,  ///< An atomic that adds 1 to an integer.
  IntegerAtomic,
  FloatAtomic,
};

/// Samples one wave at a time. The same wave always gives the same sample.
class WarpSampler {
 public:
  /// Starts afresh, and chooses among the wave's warps.
  void begin(std::uint64_t blocks, std::uint32_t block_threads);
  /// The wave's blocks go on from the grid's barrier, each with another begin_block().
  void rewind();
  /// The wave's next block begins.
  void begin_block();
  /// So many blocks after the running one are not sampled.
  [[nodiscard]] std::uint64_t blocks_before_sample() const { return next_sampled_block_ - block_; }
  /// Some of those have run.
  void pass_blocks(std::uint64_t blocks) { block_ += blocks; }
  /// Whether note() should hear of any thread of this block.
  [[nodiscard]] bool samples_block() const { return sampled_threads_ > 0; }
  /// This thread of the block runs from now on. Returns whether note() should hear of it.
  bool turn_to(std::uint32_t rank) {
    rank_ = rank;
    return rank < sampled_threads_ && accesses_left_[rank] > 0;
  }
  /// The block's threads go on from a barrier.
  void pass_barrier() { ++phase_; }
  /// An access of the running thread. Returns whether it wants to hear of more.
  bool note(const Site& site, std::uintptr_t address);
  /// The same for a whole warp, which begins with that thread and runs to its end.
  bool note(const Site& site, const WarpRequest& asked, unsigned active);
  /// The running thread's load at this site was the start of an atomic function.
  void note_atomic(const Site& site, std::uintptr_t address, Use use);
  /// A site of any thread is being closed.
  void count(const Site& site);
  /// The estimate for the whole wave.
  [[nodiscard]] Traffic finish();

 private:
  static constexpr std::size_t most_warps = 32;

  struct Instruction {
    const void* caller = nullptr;
    bool is_shared = false;
    Use use = Use::Load;
    std::uint32_t bytes = 0;
    std::uint64_t accesses = 0;  ///< In the whole wave.
    std::uint64_t sampled_accesses = 0;
    Traffic sampled;
    bool is_uniform = true;  ///< No sampled atomic has had more than one address.
  };

  struct Request {
    WarpRequest lanes;
    std::size_t instruction = 0;
    std::uint32_t phase = 0;
    std::uint64_t rolled_rounds = 0;
    std::size_t array_bytes = 0;  ///< Of the allocation or variable that it touches.
  };

  /// The requests of one warp at one instruction.
  struct Series {
    std::vector<std::size_t> requests;
    std::array<std::uint8_t, lanes> next{};  ///< Each lane's place among them.
    std::uint32_t phase = 0;
  };

  struct Warp {
    std::vector<Request> requests;  ///< In the order in which they were first made.
    std::vector<Series> series;     ///< By instruction.
  };

  std::size_t find_instruction(const Site& site);
  Request* request_for(const Site& site);
  void end_block();
  /// The largest part of all atomics that an aligned group of `width` sectors has.
  [[nodiscard]] double busiest_share(std::size_t width) const;
  [[nodiscard]] bool is_merged(const std::vector<Request>& requests, std::size_t index) const;
  void price_shared(const Request& request, RoundTrips& trips);
  void price_global(const Request& request, std::size_t warp, RoundTrips& trips);

  std::uint64_t block_ = 0;
  std::uint64_t spacing_ = 1;
  std::uint64_t next_sampled_block_ = 0;
  std::uint32_t threads_per_sample_ = 0;
  std::uint32_t sampled_threads_ = 0;  ///< The running block's first so many.
  std::uint32_t rank_ = 0;
  std::uint32_t phase_ = 0;
  std::array<std::uint16_t, most_warps * lanes> accesses_left_{};
  std::array<Warp, most_warps> warps_;
  std::vector<Instruction> instructions_;
  std::array<std::uint16_t, 1024> hints_{};  ///< Where an instruction was found last.
  /// Atomics of the whole wave, by the low bits of their sector.
  std::array<std::uint32_t, 4096> atomics_{};
  std::vector<std::size_t> sectors_with_atomics_;
  std::pmr::unsynchronized_pool_resource entries_;
  /// For each sector that the block has loaded, the last warp that did.
  std::pmr::unordered_map<std::uintptr_t, std::size_t> loaded_{&entries_};
};

}  // namespace streams::sim::executor
