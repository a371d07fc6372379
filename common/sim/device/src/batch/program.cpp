/// @file
/// Gives the steps room for their values, and runs them.

#include "program.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

namespace streams::sim::executor::batch {

/// Some of a batch's threads.
struct Program::Strip {
  Extent extent;
  std::uint64_t first;
  std::uint64_t count;

  /// Calls `visit(value, offset, count)` for each stretch in which a pattern takes equal steps.
  template <class Visit>
  void for_rows(const Step& step, Visit visit) const {
    const Value& pattern = step.pattern;
    if (step.is_linear) return visit(pattern.base + (first * pattern.steps[0]), 0, count);
    std::uint64_t x = first % extent[0];
    std::uint64_t y = first / extent[0] % extent[1];
    std::uint64_t z = first / extent[0] / extent[1];
    for (std::uint64_t done = 0; done < count; x = 0) {
      const std::uint64_t length = std::min(extent[0] - x, count - done);
      visit(pattern.base + (x * pattern.steps[0]) + (y * pattern.steps[1]) + (z * pattern.steps[2]),
            done, length);
      done += length;
      if (++y < extent[1]) continue;
      y = 0;
      ++z;
    }
  }
};

namespace {

/// Few enough that a strip's values stay in the processor's nearest cache.
constexpr std::uint64_t strip_threads = 512;

/// The threads of the next strip whose memory is asked for ahead of each computation.
constexpr std::uint64_t prefetched_threads = 64;

/// Values of 1 or 2 bytes take 4 in a slot.
template <class T>
using Lane = std::conditional_t<sizeof(T) == 8, T, std::uint32_t>;

// The C library's memcpy is watched, which takes longer than copying a row.
template <class To, class From>
void copy_values(std::uintptr_t to, std::uint64_t to_step, std::uintptr_t from,
                 std::uint64_t from_step, std::uint64_t count) {
  const auto copy = [](std::uintptr_t target, std::uintptr_t source, auto piece) {
    __builtin_memcpy(reinterpret_cast<void*>(target), reinterpret_cast<void*>(source),
                     sizeof piece);
  };
  std::uint64_t i = 0;
  if (sizeof(To) == sizeof(From) && to_step == sizeof(To) && from_step == sizeof(To)) {
    using Line = std::array<To, 64 / sizeof(To)>;
    for (; i + Line().size() <= count; i += Line().size()) {
      copy(to + (i * sizeof(To)), from + (i * sizeof(To)), Line());
    }
  }
  for (; i < count; ++i) {
    From value;
    __builtin_memcpy(&value, reinterpret_cast<void*>(from + (i * from_step)), sizeof value);
    const auto resized = static_cast<To>(value);
    __builtin_memcpy(reinterpret_cast<void*>(to + (i * to_step)), &resized, sizeof resized);
  }
}

// It may write a few values too many.
template <class T>
void count_up(T* out, T first, T step, std::uint64_t count) {
  using Vector [[gnu::vector_size(16)]] = T;
  constexpr std::size_t width = sizeof(Vector) / sizeof(T);
  Vector values{0, 1};
  if constexpr (width == 4) values = Vector{0, 1, 2, 3};
  values = first + (values * step);
  for (std::uint64_t i = 0; i < count; i += width) {
    const Vector row = values;
    __builtin_memcpy(out + i, &row, sizeof row);
    values += static_cast<T>(width * step);
  }
}

// Whether values lie in memory as they would in a slot.
bool fills_lanes(const Value& address, unsigned bytes) {
  return bytes >= 4 && address.steps[0] == bytes && address.is_aligned(bytes);
}

bool is_linear(const Value& pattern, const Extent& extent) {
  std::uint64_t expected = pattern.steps[0];
  for (std::size_t d = 1; d < dimensions; ++d) {
    expected *= extent[d - 1];
    if (extent[d] > 1 && static_cast<std::uint64_t>(pattern.steps[d]) != expected) return false;
  }
  return true;
}

}  // namespace

Value Program::add(const Step& step) {
  steps_.push_back(step);
  return {0, {}, static_cast<std::uint32_t>(steps_.size() - 1), step.bytes};
}

std::uint32_t Program::step_for(const Value& value) {
  steps_by_block_ = steps_by_block_ || value.steps[2] != 0;
  return value.is_pattern() ? add({Kind::Spread, value.bytes, 0, 0, nullptr, value}).data
                            : value.data;
}

Value Program::load(const Value& address, std::uint8_t bytes) {
  return add({Kind::Load, bytes, 0, 0, nullptr, address, fills_lanes(address, bytes)});
}

void Program::store(const Value& address, const Value& value) {
  add({Kind::Store, value.bytes, step_for(value), 0, nullptr, address});
}

Value Program::compute(LaneFunction function, const Value& left, const Value& right,
                       std::uint8_t bytes) {
  const std::uint32_t first = step_for(left);
  return add({Kind::Compute, bytes, first, &left == &right ? first : step_for(right), function});
}

void Program::find_needed(const Extent& extent) {
  constexpr std::size_t most_constants = 8;
  needed_.clear();
  constants_.clear();
  for (auto at = static_cast<std::uint32_t>(steps_.size() - 1); at > 0; --at) {
    Step& step = steps_[at];
    if (step.kind != Kind::Store && step.last_use == 0) continue;
    for (const std::uint32_t operand : {step.left, step.right}) {
      steps_[operand].last_use = std::max(steps_[operand].last_use, at);
    }
    // A result that is stored at once, and never used again, goes straight to its place.
    if (step.kind == Kind::Compute && step.last_use == at + 1 &&
        steps_[at + 1].kind == Kind::Store && steps_[at + 1].bytes == step.bytes) {
      step.pattern = steps_[at + 1].pattern;
      step.is_in_place = fills_lanes(step.pattern, step.bytes);
    }
    step.is_linear = is_linear(step.pattern, extent);
    step.is_in_place = step.is_in_place && step.is_linear;
    const bool is_constant = step.kind == Kind::Spread && step.pattern.is_uniform() &&
                             constants_.size() < most_constants;
    if (is_constant) step.last_use = UINT32_MAX;
    (is_constant ? constants_ : needed_).push_back(&step);
  }
  std::reverse(needed_.begin(), needed_.end());
}

void Program::give_slots() {
  std::uint32_t slots = 0;
  for (Step* const step : constants_) step->slot = slots++;
  free_slots_.clear();
  for (Step* const step : needed_) {
    if (step->kind != Kind::Store) {
      if (free_slots_.empty()) free_slots_.push_back(slots++);
      step->slot = free_slots_.back();
      free_slots_.pop_back();
    }
    for (const std::uint32_t operand : {step->left, step->right == step->left ? 0 : step->right}) {
      if (operand != 0 && steps_[operand].last_use == step - steps_.data()) {
        free_slots_.push_back(steps_[operand].slot);
      }
    }
  }
  const auto is_wide = [](const Step& step) { return step.bytes == 8; };
  const std::size_t bytes = std::any_of(steps_.begin(), steps_.end(), is_wide) ? 8 : 4;
  slot_lines_ = (strip_threads * bytes / sizeof(Line)) + 1;
  if (lines_.size() < slots * slot_lines_) lines_.resize(slots * slot_lines_);
}

void Program::find_streams() {
  constexpr std::size_t most = 8;
  streams_.clear();
  for (const Step* const step : needed_) {
    const auto is_beside = [&](const Step* other) {
      return other->pattern.base + sizeof(Line) - step->pattern.base < 2 * sizeof(Line);
    };
    if (step->is_in_place && streams_.size() < most &&
        std::none_of(streams_.begin(), streams_.end(), is_beside)) {
      streams_.push_back(step);
    }
  }
}

// Otherwise the processor would either wait for memory or compute, but never do both.
[[gnu::always_inline]] inline void Program::prefetch(std::uint64_t first) const {
  for (const Step* const stream : streams_) {
    const std::uint64_t next = stream->pattern.base + (first * stream->bytes);
    for (std::uint64_t at = 0; at < prefetched_threads * stream->bytes; at += sizeof(Line)) {
      __builtin_prefetch(reinterpret_cast<void*>(next + at));
    }
  }
}

void Program::move(Step& step, const Strip& strip) {
  const std::uint64_t stride = step.pattern.steps[0];
  void* const values = step.kind == Kind::Store ? steps_[step.left].result : step.result;
  with_type_of(step.bytes, [&](auto type) {
    using T = decltype(type);
    constexpr std::size_t size = sizeof(Lane<T>);
    strip.for_rows(step, [&](std::uint64_t start, std::uint64_t offset, std::uint64_t count) {
      Lane<T>* const row = static_cast<Lane<T>*>(values) + offset;
      const auto address = reinterpret_cast<std::uintptr_t>(row);
      if (step.kind == Kind::Load)
        return copy_values<Lane<T>, T>(address, size, start, stride, count);
      if (step.kind == Kind::Spread) return count_up<Lane<T>>(row, start, stride, count);
      if (address != start) copy_values<T, Lane<T>>(start, stride, address, size, count);
    });
  });
}

[[gnu::always_inline]] inline void Program::run(Step& step, const Strip& strip) {
  // Functions must not go past the end of an array.
  const bool is_in_place = step.is_in_place && strip.count % most_excess_lanes == 0;
  step.result = is_in_place
                    ? reinterpret_cast<void*>(step.pattern.base + (strip.first * step.bytes))
                    : &lines_[step.slot * slot_lines_];
  if (step.kind == Kind::Compute) {
    step.function(step.result, steps_[step.left].result, steps_[step.right].result, strip.count);
  } else if (!is_in_place) {
    move(step, strip);
  }
}

void Program::run(const Extent& extent) {
  find_needed(extent);
  give_slots();
  find_streams();
  const std::uint64_t threads = threads_in(extent);
  Strip strip{extent, 0, std::min<std::uint64_t>(strip_threads, threads)};
  for (Step* const step : constants_) run(*step, strip);
  for (; strip.first < threads; strip.first += strip.count) {
    strip.count = std::min<std::uint64_t>(strip_threads, threads - strip.first);
    if (strip.count > most_excess_lanes) strip.count -= strip.count % most_excess_lanes;
    std::uint64_t fetched = 0;
    for (Step* const step : needed_) {
      if (step->kind == Kind::Compute && fetched < strip.count) {
        prefetch(strip.first + strip_threads + fetched);
        fetched += prefetched_threads;
      }
      run(*step, strip);
    }
  }
}

}  // namespace streams::sim::executor::batch
