/// @file
/// The loads and stores of a batch: whether they are allowed, and what they add to the footprint.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "../grid_memory.hpp"
#include "arithmetic.hpp"

namespace streams::sim::executor::batch {

/// What the program's two counters gain in each thread.
struct Counts {
  std::uint64_t operations = 0;
  std::uint64_t rolled_rounds = 0;
};

/// Changes nothing until record(). A thread that would fault is left out of the batch, so that it
/// faults when it runs by itself.
class Accesses {
 public:
  Accesses(GridMemory& memory, Arithmetic& arithmetic) : memory_(memory), arithmetic_(arithmetic) {}

  /// Other work may have allocated or freed memory since the last batch.
  void forget_regions(const Launch& launch);
  /// Starts afresh, and returns the stack pointer.
  [[nodiscard]] Value begin();

  [[nodiscard]] Value load(const Value& address, std::uint8_t bytes);
  void store(const Value& address, const Value& value);
  /// What a hook hears. The address is `address`, not that of `touch`.
  void announce(const Value& address, Touch touch);
  /// The stack is unused below `top`.
  void release_stack(std::uintptr_t top);

  /// Whether no thread touches what another writes, and none reads what nothing has written.
  [[nodiscard]] bool can_run();
  /// Adds what the hooks have heard to the grid's footprint and counts.
  void record();
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  /// An instruction's access of global memory.
  struct Access {
    Value address;
    std::uint64_t bytes = 0;
    std::uint32_t load = 0;  ///< The Program's step, if there is one.
    Window hull{};
  };

  struct Announced {
    Value address;
    Site site;
    std::uint64_t rolled_rounds = 0;
  };

  /// A value on the stack that differs between threads, or one that hides part of such a value.
  struct Cell {
    std::uintptr_t address = 0;
    Value value;
  };

  const Region* region_for(const Value& address, Touch touch);
  [[nodiscard]] bool is_on_stack(const Value& address, std::size_t bytes) const;
  std::uint64_t* counter_at(const Value& address, std::size_t bytes);
  Value load_from_stack(std::uintptr_t address, std::uint8_t bytes);
  void store_on_stack(std::uintptr_t address, const Value& value);
  Value load_own(std::uintptr_t address, std::uint8_t bytes);
  bool are_independent();
  bool reads_only_written();
  void sample();

  GridMemory& memory_;
  Arithmetic& arithmetic_;
  std::vector<Region> regions_;
  std::vector<Access> loads_;
  std::vector<Access> stores_;
  std::vector<Announced> announced_;
  Counts counts_;
  std::vector<Cell> cells_;  ///< The latest last.
  alignas(64) std::array<char, 8192> stack_{};
};

}  // namespace streams::sim::executor::batch
