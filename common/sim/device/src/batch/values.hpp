/// @file
/// What a register holds in all threads of a batch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace streams::sim::executor::batch {

/// A batch is a box of threads that follow each other: along x, along y, and from block to block.
inline constexpr std::size_t dimensions = 3;

/// How many threads a batch has in each dimension.
using Extent = std::array<std::uint64_t, dimensions>;

[[nodiscard]] constexpr std::uint64_t threads_in(const Extent& extent) {
  return extent[0] * extent[1] * extent[2];
}

/// The threads that a batch may have. A row may go on through several blocks of one dimension, from
/// anywhere in the first. The last step of a pattern is then added wherever a block begins.
struct Room {
  Extent extent{};
  std::uint64_t block_threads = 0;  ///< 0 unless it is such a row.
  std::uint64_t first_rank = 0;
};

/// Either data, which only running the batch will give, or a pattern: the first thread has `base`,
/// and each dimension adds its step, wrapping around as an integer of that size does.
struct Value {
  using Steps = std::array<std::int64_t, dimensions>;

  constexpr Value() = default;
  constexpr Value(std::uint64_t base, const Steps& steps, std::uint32_t data, std::uint8_t bytes)
      : base(base), steps{steps[0], steps[1], steps[2]}, bytes(bytes), data(data) {}
  // Field by field: a wide load of fields that were just stored one by one stalls the processor.
  constexpr Value(const Value& other) : Value(other.base, other.steps, other.data, other.bytes) {
    is_zero_above = other.is_zero_above;
  }
  constexpr Value& operator=(const Value& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    base = other.base;
    steps[0] = other.steps[0];
    steps[1] = other.steps[1];
    steps[2] = other.steps[2];
    data = other.data;
    bytes = other.bytes;
    is_zero_above = other.is_zero_above;
    return *this;
  }
  ~Value() = default;

  std::uint64_t base = 0;
  Steps steps{};
  std::uint8_t bytes = 8;      ///< How many are known.
  std::uint32_t data = 0;      ///< The number of the Program's step that gives it; 0 in a pattern.
  bool is_zero_above = false;  ///< Then the register's other bytes are known too.

  [[nodiscard]] bool is_pattern() const { return data == 0; }
  /// The same in all threads.
  [[nodiscard]] bool is_uniform() const { return (steps[0] | steps[1] | steps[2] | data) == 0; }
  /// Whether it is a multiple of this power of two in all threads.
  [[nodiscard]] bool is_aligned(std::uint64_t alignment) const {
    return ((base | steps[0] | steps[1] | steps[2]) & (alignment - 1)) == 0;
  }
};

/// The first `bytes` of `bits`, as a signed number.
[[nodiscard]] constexpr std::int64_t with_sign(std::uint64_t bits, unsigned bytes) {
  const unsigned others = 64 - (8 * bytes);
  return static_cast<std::int64_t>(bits << others) >> others;
}

/// The same, as an unsigned one.
[[nodiscard]] constexpr std::uint64_t without_sign(std::uint64_t bits, unsigned bytes) {
  return bits & (~std::uint64_t{0} >> (64 - (8 * bytes)));
}

[[nodiscard]] constexpr Value uniform(std::uint64_t bits, std::uint8_t bytes = 8) {
  return {without_sign(bits, bytes), {}, 0, bytes};
}

/// `left + right * factor` for two patterns, in so many bytes.
[[nodiscard, gnu::always_inline]] inline Value sum(const Value& left, const Value& right,
                                                   std::uint64_t factor, std::uint8_t bytes) {
  const auto step = [&](std::size_t d) {
    return with_sign(left.steps[d] + (right.steps[d] * factor), bytes);
  };
  return {without_sign(left.base + (right.base * factor), bytes),
          {step(0), step(1), step(2)},
          0,
          bytes};
}

/// Calls `visit` with an unsigned integer of so many bytes.
template <class Visit>
void with_type_of(unsigned bytes, Visit visit) {
  if (bytes == 4) return visit(std::uint32_t{});
  if (bytes == 8) return visit(std::uint64_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  visit(std::uint8_t{});
}

}  // namespace streams::sim::executor::batch
