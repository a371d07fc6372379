/// @file
/// Computes with the values of all threads of a batch, and keeps the batch to those that agree.
#pragma once

#include <array>
#include <cstdint>

#include "lane_functions.hpp"
#include "program.hpp"
#include "values.hpp"

namespace streams::sim::executor::batch {

enum class Relation : std::uint8_t { Equal, Less, LessOrEqual };

/// A result stays a pattern wherever it can. If that holds only for the batch's first so many
/// threads, as with a comparison or a quotient, the batch shrinks to those. Earlier results then
/// still hold. What cannot be done is refused, and from then on results mean nothing.
class Arithmetic {
 public:
  void begin(const Room& room);
  void refuse() { is_refused_ = true; }
  [[nodiscard]] bool is_refused() const { return is_refused_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

  /// How `threadIdx.x`, `threadIdx.y` or `blockIdx.x` changes, by that dimension's number.
  [[nodiscard]] Value::Steps steps_of_index(std::size_t dimension) const;
  /// Ends a row with its first block, for a value that takes equal steps only within a block.
  void stay_in_block();
  [[nodiscard]] bool has_stayed_in_block() const { return has_stayed_in_block_; }

  /// So many bytes of a register that holds `value`.
  [[nodiscard, gnu::always_inline]] Value resize(const Value& value, std::uint8_t bytes) {
    return value.bytes == bytes ? value : change_size(value, bytes);
  }
  [[nodiscard]] Value extend(const Value& value, std::uint8_t bytes, bool is_signed);
  /// The result has the size of `left`.
  [[nodiscard]] Value apply(Operator how, const Value& left, const Value& right);
  [[nodiscard]] Value apply(LaneFunction function, const Value& left, const Value& right,
                            std::uint8_t bytes);
  /// The quotient and the remainder.
  [[nodiscard]] std::array<Value, 2> divide(const Value& left, const Value& right, bool is_signed);
  /// Whether it holds in the first thread, and so from now on in all.
  [[nodiscard]] bool holds(const Value& left, Relation relation, const Value& right,
                           bool is_signed);
  /// Keeps the threads in which a pattern lies within these bounds, as the first thread's does.
  void confine(const Value& address, std::uint64_t lowest, std::uint64_t highest);
  /// Refuses a value that is not uniform.
  [[nodiscard]] std::uint64_t number_in(const Value& value) {
    if (!value.is_uniform()) refuse();
    return value.base;
  }

  Program program;

 private:
  __extension__ using Wide = __int128;

  /// A pattern that does not wrap around.
  struct Line {
    Wide base;
    std::array<Wide, dimensions> steps;
  };

  Value change_size(const Value& value, std::uint8_t bytes);
  Line line_of(const Value& value, bool is_signed);
  [[nodiscard]] bool fits_in_all_blocks(const Line& line, Wide lowest, Wide highest) const;
  void keep(const Line& line, Wide lowest, Wide highest);
  std::array<Value, 2> split(const Line& line, Wide quotient, Wide divisor, std::uint8_t bytes);
  std::array<Value, 2> split_bits(const Value& value, unsigned bits, bool is_signed);
  Value apply_to_data(Operator how, const Value& left, const Value& right);

  Extent extent_{};
  Room room_;
  bool has_stayed_in_block_ = false;
  bool is_refused_ = false;
};

}  // namespace streams::sim::executor::batch
