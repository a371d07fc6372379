/// @file
/// The rules by which patterns give patterns.

#include "arithmetic.hpp"

#include <algorithm>

namespace streams::sim::executor::batch {
namespace {

// A quotient that changes every few threads would leave too small a batch, so it is made data.
bool changes_seldom(const Value& value, unsigned bits) {
  constexpr unsigned bits_of_a_long_row = 8;
  const std::uint64_t step = value.steps[0] < 0 ? -static_cast<std::uint64_t>(value.steps[0])
                                                : static_cast<std::uint64_t>(value.steps[0]);
  const std::uint64_t divisor = std::uint64_t{1} << bits;
  return value.is_pattern() && (step & (divisor - 1)) <= divisor >> bits_of_a_long_row;
}

}  // namespace

void Arithmetic::begin(const Room& room) {
  room_ = room;
  extent_ = room.extent;
  has_stayed_in_block_ = false;
  is_refused_ = false;
  program.clear();
}

Value::Steps Arithmetic::steps_of_index(std::size_t dimension) const {
  Value::Steps steps{};
  const auto block_threads = static_cast<std::int64_t>(room_.block_threads);
  if (block_threads != 0 && dimension != 1)
    return {dimension == 0, 0, dimension == 0 ? -block_threads : 1};
  if (extent_[dimension] > 1) steps[dimension] = 1;
  return steps;
}

void Arithmetic::stay_in_block() {
  if (room_.block_threads == 0) return;
  extent_[0] = std::min(extent_[0], room_.block_threads - room_.first_rank);
  room_.block_threads = 0;
  has_stayed_in_block_ = true;
}

// It takes the row's first and last block to be whole.
bool Arithmetic::fits_in_all_blocks(const Line& line, Wide lowest, Wide highest) const {
  const std::uint64_t later_blocks = (room_.first_rank + extent_[0] - 1) / room_.block_threads;
  const Wide start = line.base - (line.steps[0] * room_.first_rank);
  const Wide within = line.steps[0] * (room_.block_threads - 1);
  const Wide across = (within + line.steps[0] + line.steps[2]) * later_blocks;
  return start + std::min<Wide>(within, 0) + std::min<Wide>(across, 0) >= lowest &&
         start + std::max<Wide>(within, 0) + std::max<Wide>(across, 0) <= highest;
}

void Arithmetic::keep(const Line& line, Wide lowest, Wide highest) {
  if (room_.block_threads != 0 && line.steps[2] != 0) {
    if (fits_in_all_blocks(line, lowest, highest)) return;
    stay_in_block();
  }
  Wide room_below = line.base - lowest;
  Wide room_above = highest - line.base;
  for (std::size_t d = 0; d < dimensions; ++d) {
    if (line.steps[d] == 0) continue;
    const Wide room = line.steps[d] < 0 ? room_below : room_above;
    const Wide step = line.steps[d] < 0 ? -line.steps[d] : line.steps[d];
    const Wide span = step * (extent_[d] - 1);
    if (span > room) {
      extent_[d] = static_cast<std::uint64_t>(room / step) + 1;
      for (++d; d < dimensions; ++d) extent_[d] = 1;
      return;
    }
    if (line.steps[d] < 0) {
      room_below -= span;
    } else {
      room_above -= span;
    }
  }
}

Arithmetic::Line Arithmetic::line_of(const Value& value, bool is_signed) {
  if (!value.is_pattern()) refuse();
  const Line line{is_signed ? Wide{with_sign(value.base, value.bytes)} : Wide{value.base},
                  {value.steps[0], value.steps[1], value.steps[2]}};
  if (value.is_uniform()) return line;
  const Wide highest = without_sign(~std::uint64_t{0}, value.bytes) >> (is_signed ? 1U : 0U);
  keep(line, is_signed ? -highest - 1 : 0, highest);
  return line;
}

void Arithmetic::confine(const Value& address, std::uint64_t lowest, std::uint64_t highest) {
  if (address.steps[2] != 0) stay_in_block();
  keep({address.base, {address.steps[0], address.steps[1], address.steps[2]}}, lowest, highest);
}

bool Arithmetic::holds(const Value& left, Relation relation, const Value& right, bool is_signed) {
  Line difference = line_of(left, is_signed);
  const Line other = line_of(right, is_signed);
  difference.base -= other.base;
  for (std::size_t d = 0; d < dimensions; ++d) difference.steps[d] -= other.steps[d];

  constexpr Wide far = Wide{1} << 100U;
  const Wide lowest = relation == Relation::Equal ? 0 : -far;
  const Wide highest = relation == Relation::Less ? -1 : 0;
  const bool is_below = difference.base < lowest;
  const bool is_above = difference.base > highest;
  if (is_above) {
    keep(difference, highest + 1, far);
  } else {
    keep(difference, is_below ? -far : lowest, is_below ? lowest - 1 : highest);
  }
  return !is_below && !is_above;
}

Value Arithmetic::change_size(const Value& value, std::uint8_t bytes) {
  if (bytes > value.bytes) {
    if (value.is_zero_above) return extend(value, bytes, false);
    refuse();
    return uniform(0, bytes);
  }
  if (value.is_pattern()) return sum(value, {}, 0, bytes);
  if (value.bytes < 8) return {0, {}, value.data, bytes};
  return program.compute(conversion(Number::Long, Number::Int), value, value, bytes);
}

Value Arithmetic::extend(const Value& value, std::uint8_t bytes, bool is_signed) {
  if (value.is_pattern()) {
    const auto base = static_cast<std::uint64_t>(line_of(value, is_signed).base);
    return {without_sign(base, bytes), value.steps, 0, bytes};
  }
  Value word{0, {}, value.data, 4};
  if (value.bytes < 4) {
    const Value unused_bits = uniform(32 - (8 * value.bytes), 4);
    word = apply(is_signed ? Operator::ShiftRightSigned : Operator::ShiftRight,
                 apply(Operator::ShiftLeft, word, unused_bits), unused_bits);
  }
  if (bytes <= 4) return resize(word, bytes);
  return program.compute(is_signed ? conversion(Number::Int, Number::Long) : zero_extension(), word,
                         word, bytes);
}

// `quotient` is that of the first thread, rounded down.
std::array<Value, 2> Arithmetic::split(const Line& line, Wide quotient, Wide divisor,
                                       std::uint8_t bytes) {
  Line rest{line.base - (quotient * divisor), line.steps};
  std::array<Value, 2> parts{uniform(static_cast<std::uint64_t>(quotient), bytes),
                             uniform(static_cast<std::uint64_t>(rest.base), bytes)};
  for (std::size_t d = 0; d < dimensions; ++d) {
    const Wide step = line.steps[d];
    const Wide whole = step < divisor && -step < divisor ? 0 : step / divisor;
    rest.steps[d] -= whole * divisor;
    parts[0].steps[d] = static_cast<std::int64_t>(whole);
    parts[1].steps[d] = static_cast<std::int64_t>(rest.steps[d]);
  }
  keep(rest, 0, divisor - 1);
  return parts;
}

std::array<Value, 2> Arithmetic::split_bits(const Value& value, unsigned bits, bool is_signed) {
  const Line line = line_of(value, is_signed);
  return split(line, line.base >> bits, Wide{1} << bits, value.bytes);
}

std::array<Value, 2> Arithmetic::divide(const Value& left, const Value& right, bool is_signed) {
  const Line line = line_of(left, is_signed);
  const Wide divisor = line_of(right, is_signed).base;
  if (!right.is_uniform() || divisor <= 0 || line.base < 0) {
    refuse();
    return {};
  }
  keep(line, 0, ~std::uint64_t{0});
  return split(line, left.base / right.base, divisor, left.bytes);
}

Value Arithmetic::apply(Operator how, const Value& left, const Value& right) {
  if (!left.is_pattern() || !right.is_pattern()) return apply_to_data(how, left, right);
  const std::uint8_t bytes = left.bytes;
  if (how == Operator::Add) return sum(left, right, 1, bytes);
  if (how == Operator::Subtract) return sum(left, right, -1, bytes);
  if (!right.is_uniform()) {
    const bool can_swap = left.is_uniform() && how < Operator::ShiftLeft;
    return can_swap ? apply(how, right, left) : apply_to_data(how, left, right);
  }
  const std::uint64_t number = right.base;
  if (how == Operator::Multiply) return sum({}, left, number, bytes);
  if (how >= Operator::ShiftLeft) {
    const unsigned bits = number & (bytes == 8 ? 63U : 31U);
    if (how == Operator::ShiftLeft) return sum({}, left, std::uint64_t{1} << bits, bytes);
    if (!changes_seldom(left, bits)) return apply_to_data(how, left, right);
    return split_bits(left, bits, how == Operator::ShiftRightSigned)[0];
  }
  if (left.is_uniform()) {
    if (how == Operator::And) return uniform(left.base & number, bytes);
    return uniform(how == Operator::Or ? left.base | number : left.base ^ number, bytes);
  }
  const unsigned ones = __builtin_popcountll(number);
  const bool is_remainder = how == Operator::And && ones < 64 && number >> ones == 0;
  if (is_remainder && changes_seldom(left, ones)) return split_bits(left, ones, false)[1];
  return apply_to_data(how, left, right);
}

Value Arithmetic::apply_to_data(Operator how, const Value& left, const Value& right) {
  const bool is_wide = left.bytes == 8;
  const LaneFunction function = integer_function(how, is_wide);
  if (how < Operator::ShiftLeft) return program.compute(function, left, right, left.bytes);
  const Value bits = uniform(number_in(right) & (is_wide ? 63U : 31U), is_wide ? 8 : 4);
  const Value whole = left.bytes < 4 ? extend(left, 4, how == Operator::ShiftRightSigned) : left;
  return program.compute(function, whole, bits, left.bytes);
}

Value Arithmetic::apply(LaneFunction function, const Value& left, const Value& right,
                        std::uint8_t bytes) {
  if (!left.is_uniform() || !right.is_uniform()) {
    return program.compute(function, left, right, bytes);
  }
  using Lanes = std::array<std::uint64_t, most_excess_lanes>;
  const Lanes lefts{left.base};
  const Lanes rights{right.base};
  Lanes results{};
  function(results.data(), lefts.data(), rights.data(), 1);
  return uniform(results[0], bytes);
}

}  // namespace streams::sim::executor::batch
