/// @file
/// A list of short lists, stored flat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/error.hpp"
#include "support/memory.hpp"

namespace streams::analyze {

/// Consecutive elements that someone else owns.
template <typename T>
struct Span {
  const T* first = nullptr;
  const T* last = nullptr;

  [[nodiscard]] const T* begin() const { return first; }
  [[nodiscard]] const T* end() const { return last; }
  [[nodiscard]] bool empty() const { return first == last; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(last - first); }
};

/// Lists that are built one after another: add() to the open one, then close() it.
template <typename T>
class Lists {
 public:
  /// Makes room for this many lists, of one item on average.
  void reserve(std::size_t lists) {
    support::reserve_large(items_, lists);
    support::reserve_large(starts_, lists + 1);
  }

  void add(const T& item) {
    if (items_.size() == items_.capacity()) support::reserve_large(items_, (2 * items_.size()) + 1);
    items_.push_back(item);
  }
  void close() {
    if (items_.size() > UINT32_MAX)
      throw support::UsageError("the trace has too much work to analyse");
    starts_.push_back(static_cast<std::uint32_t>(items_.size()));
  }

  /// How many have been closed.
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  [[nodiscard]] Span<T> operator[](std::size_t list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }

  /// The items of all lists.
  [[nodiscard]] const std::vector<T>& items() const { return items_; }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace streams::analyze
