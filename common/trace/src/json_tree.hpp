/// @file
/// One small JSON value, held flat so that a million of them in turn need no allocations.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "json_lexer.hpp"

namespace streams::trace {

/// A value and all that it contains, in document order. Its text stays in the lexer's buffer.
class JsonTree {
 public:
  struct Node {
    Token token = Token::Null;  ///< Its first, which tells its type.
    TextSpan key;               ///< Within an object.
    TextSpan text;              ///< A string, or a number as it was written.
    std::uint32_t size = 1;     ///< This node and all within it.
  };

  void clear() { size_ = 0; }

  [[gnu::always_inline]] void add(Token token, TextSpan key, TextSpan text) {
    if (size_ == nodes_.size()) grow();
    nodes_[size_++] = {token, key, text};
  }

  /// Begins an object or an array; close() needs what this returns.
  [[nodiscard]] std::size_t open(Token token, TextSpan key) {
    add(token, key, {});
    return size_ - 1;
  }

  void close(std::size_t opened) {
    nodes_[opened].size = static_cast<std::uint32_t>(size_ - opened);
  }

  /// Must follow the last node: `text` is what the spans are of.
  void finish(const char* text) { text_ = text; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Node& root() const { return nodes_.front(); }
  [[nodiscard]] std::string_view view(TextSpan span) const {
    return {text_ + span.start, span.size};
  }

  /// This runs for every field. Inlined, it compares with a constant.
  [[nodiscard, gnu::always_inline]] bool has_key(const Node& node, std::string_view key) const {
    return node.key.size == key.size() &&
           std::memcmp(text_ + node.key.start, key.data(), key.size()) == 0;
  }

  /// Calls `visit` with each member of an object or element of an array.
  template <typename Visit>
  static void for_each_child(const Node& parent, Visit visit) {
    for (const Node* child = &parent + 1; child != &parent + parent.size; child += child->size) {
      visit(*child);
    }
  }

  /// An object's member, or null.
  [[nodiscard, gnu::always_inline]] const Node* find(const Node& object,
                                                     std::string_view key) const {
    for (const Node* child = &object + 1; child != &object + object.size; child += child->size) {
      if (has_key(*child, key)) return child;
    }
    return nullptr;
  }

 private:
  [[gnu::noinline]] void grow() { nodes_.resize((2 * size_) + 1); }

  std::vector<Node> nodes_;  ///< The first `size_` are in use.
  std::size_t size_ = 0;
  const char* text_ = nullptr;
};

}  // namespace streams::trace
