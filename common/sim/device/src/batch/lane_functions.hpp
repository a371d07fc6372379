/// @file
/// Arithmetic on many threads' values at once, bit for bit as one thread's instruction does it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace streams::sim::executor::batch {

/// Computes `count` results. It may go on to the next multiple of most_excess_lanes. A function of
/// one value takes it as both operands.
using LaneFunction = void (*)(void* out, const void* left, const void* right, std::size_t count);

inline constexpr std::size_t most_excess_lanes = 32;

/// Numbered as in x86's instructions, as far as they have them.
enum class Operator : std::uint8_t {
  Add = 0,
  Or = 1,
  Multiply = 2,
  And = 4,
  Subtract = 5,
  Xor = 6,
  ShiftLeft = 8,
  ShiftRight,
  ShiftRightSigned,
};

/// The types between which a processor converts.
enum class Number : std::uint8_t { Int, Long, Float, Double };

/// Whether this processor can run the functions.
[[nodiscard]] bool has_lane_functions();

/// For integers of 4 bytes, or else of 8.
[[nodiscard]] LaneFunction integer_function(Operator how, bool is_wide);

/// By the last byte of a scalar SSE instruction's opcode. Null if there is none.
[[nodiscard]] LaneFunction float_function(std::uint8_t opcode, bool is_double);

/// As a cast does it. Null for types that are the same.
[[nodiscard]] LaneFunction conversion(Number from, Number to);

/// From 4 bytes to 8, with zeros.
[[nodiscard]] LaneFunction zero_extension();

/// A function of the C library whose result depends only on its arguments.
struct MathFunction {
  LaneFunction function = nullptr;
  std::uint8_t bytes = 0;  ///< Of its arguments, and of its result.
  bool takes_two = false;
};

/// The one that begins at `address`, if any.
[[nodiscard]] MathFunction math_function_at(std::uintptr_t address);

}  // namespace streams::sim::executor::batch
