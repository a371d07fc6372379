/// @file
/// What is left of a kernel once a batch's addresses and branches are known: loads, arithmetic on
/// data, and stores.
#pragma once

#include <cstdint>
#include <vector>

#include "lane_functions.hpp"
#include "values.hpp"

namespace streams::sim::executor::batch {

/// A list of steps, each of which runs for a strip of threads before the next does.
class Program {
 public:
  Program() { clear(); }
  void clear() {
    steps_.resize(1);
    steps_by_block_ = false;
  }

  /// @name Each adds a step. Addresses are patterns.
  /// @{
  [[nodiscard]] Value load(const Value& address, std::uint8_t bytes);
  void store(const Value& address, const Value& value);
  [[nodiscard]] Value compute(LaneFunction function, const Value& left, const Value& right,
                              std::uint8_t bytes);
  /// @}

  /// A store changes what this load reads, so its value has to be copied.
  void copy_load(std::uint32_t step) { steps_[step].is_in_place = false; }

  /// Whether a pattern that is used as data has a step from block to block.
  [[nodiscard]] bool steps_by_block() const { return steps_by_block_; }

  /// No thread may touch what another writes.
  void run(const Extent& extent);

 private:
  enum class Kind : std::uint8_t { Spread, Load, Store, Compute };

  struct Step {
    Kind kind = Kind::Compute;
    std::uint8_t bytes = 0;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    LaneFunction function = nullptr;
    Value pattern{};
    bool is_in_place = false;  ///< Its value can lie in memory, at the pattern's addresses.
    bool is_linear = false;    ///< The pattern takes equal steps through the whole batch.
    std::uint32_t last_use = 0;
    std::uint32_t slot = 0;
    void* result = nullptr;
  };

  struct alignas(64) Line {
    std::array<char, 64> bytes;
  };

  struct Strip;

  Value add(const Step& step);
  std::uint32_t step_for(const Value& value);
  void find_needed(const Extent& extent);
  void give_slots();
  void find_streams();
  void prefetch(std::uint64_t first) const;
  void move(Step& step, const Strip& strip);
  void run(Step& step, const Strip& strip);

  std::vector<Step> steps_;  ///< The first stands for none.
  bool steps_by_block_ = false;
  std::vector<Step*> needed_;
  std::vector<Step*> constants_;      ///< They run once, and keep their slots.
  std::vector<const Step*> streams_;  ///< Loads and stores that go through memory in order.
  std::vector<Line> lines_;
  std::size_t slot_lines_ = 0;
  std::vector<std::uint32_t> free_slots_;
};

}  // namespace streams::sim::executor::batch
