/// @file
/// What the pipeline's property tests share: random host arrays of every kind, and `REQUIRE`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <lab/buffers.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// Ends the test unless `condition` holds.
#define REQUIRE(...) ::test::require((__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace test {

inline void require(bool condition, const char* text, int line) {
  if (!condition) throw std::runtime_error("line " + std::to_string(line) + ": not true: " + text);
}

/// A seeded generator (SplitMix64) that gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  std::size_t between(std::size_t low, std::size_t high) {
    return low + (next() % (high - low + 1));
  }

 private:
  std::uint64_t state_;
};

enum class Memory : std::uint8_t { pinned, pageable };

/// Random elements between two guard zones, `misalignment` bytes past a multiple of 256.
template <class T>
class HostArray {
 public:
  HostArray(Random& random, std::size_t count, Memory memory, std::size_t misalignment = 0)
      : count_(count), original_((count * sizeof(T)) + (4 * guard)) {
    for (std::size_t at = 0; at + 8 <= original_.size(); at += 8) {
      const std::uint64_t bits = random.next();
      std::memcpy(&original_[at], &bits, 8);
    }
    if (memory == Memory::pinned) {
      base_ = pinned_.emplace(original_.size()).data();
    } else {
      pageable_.resize(original_.size());
      base_ = pageable_.data();
    }
    start_ = (2 * guard) - (reinterpret_cast<std::uintptr_t>(base_) % guard) + misalignment;
    restore();
  }

  /// Puts the random contents back.
  void restore() { std::memcpy(base_, original_.data(), original_.size()); }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(base_ + start_); }

  /// An element as it was at the start.
  [[nodiscard]] T original(std::size_t index) const {
    T value;
    std::memcpy(&value, &original_[start_ + (index * sizeof(T))], sizeof(T));
    return value;
  }

  /// Whether the first `written` elements are `expected(index)`, and no other byte has changed.
  template <class Expected>
  [[nodiscard]] bool holds(std::size_t written, Expected expected) const {
    std::vector<std::byte> wanted = original_;
    for (std::size_t index = 0; index < written; ++index) {
      const T value = expected(index);
      std::memcpy(&wanted[start_ + (index * sizeof(T))], &value, sizeof(T));
    }
    return std::memcmp(base_, wanted.data(), wanted.size()) == 0;
  }

  /// Whether every element is `expected(index)`, and the guard zones are as they were.
  template <class Expected>
  [[nodiscard]] bool holds(Expected expected) const {
    return holds(count_, expected);
  }

  [[nodiscard]] bool untouched() const {
    return std::memcmp(base_, original_.data(), original_.size()) == 0;
  }

 private:
  static constexpr std::size_t guard = 256;

  std::size_t count_;
  std::vector<std::byte> original_;
  std::optional<lab::PinnedBuffer<std::byte>> pinned_;
  std::vector<std::byte> pageable_;
  std::byte* base_ = nullptr;
  std::size_t start_ = 0;
};

}  // namespace test
