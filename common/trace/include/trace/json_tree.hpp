/// @file
/// One small JSON value, held flat so that a million of them in turn need no allocations. Unlike
/// simdjson's own tree it keeps numbers as written: a double would lose a time's nanoseconds.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "trace/refusal.hpp"

namespace streams::trace {

/// Unsigned and Negative are whole numbers that fit in 64 bits; any other number is Real.
enum class JsonType : std::uint8_t {
  Unsigned,
  Negative,
  Real,
  Text,
  True,
  False,
  Null,
  Array,
  Object
};

/// A value and all that it contains, in document order. Its text stays with the parser.
class JsonTree {
 public:
  struct Node {
    const char* key_start;
    const char* text_start;
    std::uint64_t bits;  ///< Of a number, as its type says.
    std::uint32_t key_size;
    std::uint32_t text_size;
    std::uint32_t size;  ///< This node and all within it.
    JsonType type;

    /// Within an object.
    [[nodiscard]] std::string_view key() const { return {key_start, key_size}; }
    /// A string, or a number as it was written, perhaps with space after it.
    [[nodiscard]] std::string_view text() const { return {text_start, text_size}; }
    [[nodiscard]] double real() const {
      double value = 0;
      std::memcpy(&value, &bits, sizeof(value));
      return value;
    }
    [[nodiscard]] bool is_number() const { return type <= JsonType::Real; }
  };

  /// The root does not count among `most_values`.
  explicit JsonTree(std::size_t most_values) : most_values_(most_values) {}

  void clear() { next_ = nodes_.data(); }

  /// A node for the caller to fill in, which the next add() may move. @throws Refusal
  Node& add() {
    if (next_ == end_) grow();
    return *next_++;
  }

  /// Puts all later nodes within the one that was added at this size().
  void close(std::size_t opened) {
    nodes_[opened].size = static_cast<std::uint32_t>(size() - opened);
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(next_ - nodes_.data()); }
  [[nodiscard]] const Node& root() const { return nodes_.front(); }

  /// Calls `visit` with each member of an object or element of an array.
  template <typename Visit>
  static void for_each_child(const Node& parent, Visit visit) {
    const Node* const end = &parent + parent.size;
    for (const Node* child = &parent + 1; child != end; child += child->size) visit(*child);
  }

 private:
  [[gnu::noinline]] void grow() {
    const std::size_t used = size();
    if (used > most_values_) {
      throw Refusal("holds an event of more than " + std::to_string(most_values_) + " values");
    }
    nodes_.resize(std::min(2 * used, most_values_) + 1);
    next_ = nodes_.data() + used;
    end_ = nodes_.data() + nodes_.size();
  }

  std::size_t most_values_;
  std::vector<Node> nodes_;
  Node* next_ = nullptr;
  Node* end_ = nullptr;
};

/// Is shown the parts of an object, each valid only during the call.
class JsonVisitor {
 public:
  JsonVisitor() = default;
  JsonVisitor(const JsonVisitor&) = delete;
  JsonVisitor& operator=(const JsonVisitor&) = delete;
  virtual ~JsonVisitor() = default;

  /// A member other than the list. This and on_list() may be repeated.
  virtual void on_member(std::string_view key, const JsonTree& value) = 0;
  virtual void on_list() = 0;
  /// Once for each element of the list.
  virtual void on_element(const JsonTree& element) = 0;

  /// Whether `inf`, `nan` and `N/A` without quotes are to read as null.
  [[nodiscard]] virtual bool takes_bare_words() const { return false; }
};

/// The time that a number of microseconds stands for, also in quotes; nothing if it is negative.
[[nodiscard]] std::optional<std::chrono::nanoseconds> microseconds_of(const JsonTree::Node& node);

}  // namespace streams::trace
