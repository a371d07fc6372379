/// @file
/// One small JSON value, held flat so that a million of them in turn need no allocations.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace streams::trace {

/// A value and all that it contains, in document order.
class JsonTree {
 public:
  enum class Type : std::uint8_t { Null, Boolean, Unsigned, Negative, Real, Text, Object, Array };

  /// A stretch of the tree's text.
  struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
  };

  struct Node {
    Type type = Type::Null;
    Span key;                  ///< Within an object.
    Span text;                 ///< A string, or a real number as it was written.
    std::uint64_t number = 0;  ///< A boolean, or an integer's magnitude.
    std::size_t size = 1;      ///< This node and all within it.
  };

  void clear() {
    nodes_.clear();
    used_ = 0;
  }

  void set_key(std::string_view key) { key_ = store(key); }

  void add(Type type, std::uint64_t number, std::string_view text = {}) {
    Node& node = nodes_.emplace_back();
    node.type = type;
    node.key.start = key_.start;
    node.key.size = std::exchange(key_.size, 0);
    node.number = number;
    if (!text.empty()) node.text = store(text);
  }

  /// Begins an object or an array; close() needs what this returns.
  [[nodiscard]] std::size_t open(Type type) {
    add(type, 0);
    return nodes_.size() - 1;
  }

  void close(std::size_t opened) { nodes_[opened].size = nodes_.size() - opened; }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& root() const { return nodes_.front(); }
  [[nodiscard]] std::string_view view(Span span) const {
    return {text_.data() + span.start, span.size};
  }

  /// Most keys differ in length or in their first letter, and this runs for every field.
  [[nodiscard, gnu::always_inline]] bool has_key(const Node& node, std::string_view key) const {
    const char* const own = text_.data() + node.key.start;
    return node.key.size == key.size() && own[0] == key[0] &&
           std::memcmp(own, key.data(), key.size()) == 0;
  }

  /// Calls `visit` with each member of an object or element of an array.
  template <typename Visit>
  static void for_each_child(const Node& parent, Visit visit) {
    for (const Node* child = &parent + 1; child != &parent + parent.size; child += child->size) {
      visit(*child);
    }
  }

  /// An object's member, or null.
  [[nodiscard]] const Node* find(const Node& object, std::string_view key) const {
    for (const Node* child = &object + 1; child != &object + object.size; child += child->size) {
      if (has_key(*child, key)) return child;
    }
    return nullptr;
  }

 private:
  Span store(std::string_view text) {
    const Span span{used_, text.size()};
    used_ += text.size();
    if (used_ > text_.size()) text_.resize(2 * used_);
    std::memcpy(text_.data() + span.start, text.data(), text.size());
    return span;
  }

  std::vector<Node> nodes_;
  std::string text_;
  std::size_t used_ = 0;
  Span key_;
};

}  // namespace streams::trace
