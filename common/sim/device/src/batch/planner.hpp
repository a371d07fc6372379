/// @file
/// Runs many threads of a kernel as one batch, with the processor's vector instructions.
///
/// In most kernels, addresses and branches follow from the threads' indices. So the planner goes
/// through the kernel's machine code once for a whole batch, with a pattern in each register. That
/// tells exactly which bytes the hooks would hear of, and leaves a Program for the data. It runs
/// only if no thread of the batch can affect another, so that their order does not matter. At
/// anything else, such as a barrier or a branch on data, the planner gives up with nothing changed.
#pragma once

#include <array>
#include <cstdint>

#include "accesses.hpp"
#include "arithmetic.hpp"
#include "machine_code.hpp"

namespace streams::sim::executor::batch {

/// Planning takes as long as running about so many threads of a long kernel.
inline constexpr std::uint64_t fewest_threads = 256;

/// How many threads have run in batches. Nothing else shows that, so tests read it.
extern std::uint64_t threads_run;

/// Plans and runs one batch at a time.
class Planner {
 public:
  explicit Planner(GridMemory& memory) : accesses_(memory, arithmetic_) {}

  /// Comes before each series of batches, between which nothing else runs.
  void begin(const Launch& launch);
  /// Tries to run the thread that has just begun, and the others in `room`. Returns whether it did.
  /// While a block is sampled, `room` is that block, which runs whole or not at all.
  [[nodiscard]] bool run(const Room& room);
  /// The threads that have run, or else those that were left when it gave up.
  [[nodiscard]] const Extent& extent() const { return arithmetic_.extent(); }
  /// Whether a row had to end with its first block, so that a box may do better.
  [[nodiscard]] bool has_stayed_in_block() const { return arithmetic_.has_stayed_in_block(); }
  [[nodiscard]] const Counts& counts() const { return accesses_.counts(); }

 private:
  /// The processor's flags, as the comparison that would give them.
  struct Flags {
    enum class Known : std::uint8_t { None, ZeroAndSign, Integers, Floats };

    Known known = Known::None;
    Value left;
    Value right;
  };

  bool plan(std::uint64_t fewest);
  void execute(const Instruction& instruction);
  Instruction* follow(Instruction& instruction);
  Value address_in(const Operand& operand, std::uint8_t bytes = 8);
  Value read(const Operand& operand, std::uint8_t bytes);
  void write(const Operand& operand, const Value& value);
  void push(const Value& value);
  Value pop();
  bool holds(std::uint8_t condition);
  void compute(const Instruction& instruction);
  void divide(const Instruction& instruction);
  void move_vector(const Instruction& instruction);
  void compute_float(const Instruction& instruction);
  void compute_float_bits(const Instruction& instruction);
  void compare_floats(const Instruction& instruction);
  void announce(const Instruction& instruction);

  Arithmetic arithmetic_;
  Accesses accesses_;
  const Launch* launch_ = nullptr;
  std::array<Value, no_register> registers_{};
  Flags flags_;
};

}  // namespace streams::sim::executor::batch
