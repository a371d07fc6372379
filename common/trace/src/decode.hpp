/// @file
/// Turns JSON values into records, by the lists in schema.hpp.
#pragma once

#include <string>
#include <unordered_map>

#include "json_tree.hpp"
#include "support/error.hpp"
#include "trace/trace.hpp"

namespace streams::trace {

/// The file is no usable trace. The message completes a sentence that begins with the file's name.
class Refusal : public support::Error {
 public:
  using support::Error::Error;
};

/// Adds what a file's values say to a trace. Keys and categories that it does not know are
/// skipped, so a later release can add some without a new format version.
class Decoder {
 public:
  /// `input` is only asked how much of it is left.
  Decoder(Trace& trace, const JsonLexer& input) : trace_(trace), input_(input) {}

  /// Reads the value of the `streamscope` key. @throws Refusal
  void header(const JsonTree& tree);

  /// Reads one element of `traceEvents`. @throws Refusal
  void event(const JsonTree& tree);

 private:
  using Node = JsonTree::Node;

  template <typename Record>
  void add_record(std::vector<Record>& records);
  template <typename Value>
  void decode(const Node& node, Value& value);
  template <typename Integer>
  Integer integer(const Node& node) const;

  [[gnu::always_inline]] const Node& member(std::string_view key) const {
    const Node* node = tree_->find(tree_->root(), key);
    if (node == nullptr) refuse_missing(key);
    return *node;
  }

  std::size_t room_for(std::size_t records) const;
  std::string_view text(const Node& node) const;
  Time microseconds(const Node& node) const;
  Name shared(std::string_view name);
  void require(bool holds, const Node& node, const char* expected) const {
    if (!holds) refuse_value(node, expected);
  }
  [[noreturn]] void refuse_missing(std::string_view key) const;
  [[noreturn]] void refuse_value(const Node& node, const char* expected) const;
  [[noreturn]] void refuse(const std::string& fault) const;

  Trace& trace_;
  const JsonLexer& input_;
  const JsonTree* tree_ = nullptr;
  std::size_t events_ = 0;
  std::unordered_map<std::string_view, Name> names_;
};

}  // namespace streams::trace
