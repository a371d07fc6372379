/// @file
/// Turns JSON values into records, by the lists in schema.hpp.
#pragma once

#include <array>
#include <string>
#include <unordered_map>

#include "trace/input.hpp"
#include "trace/json_tree.hpp"
#include "trace/refusal.hpp"
#include "trace/trace.hpp"

namespace streams::trace {

/// Adds what a file's values say to a trace. Keys and categories that it does not know are
/// skipped, so a later release can add some without a new format version.
class Decoder {
 public:
  /// `input` is only asked how much of it is left.
  Decoder(Trace& trace, const Input& input);

  /// Reads the value of the `streamscope` key. @throws Refusal
  void header(const JsonTree& tree);

  /// Reads one element of `traceEvents`. @throws Refusal
  void event(const JsonTree& tree);

 private:
  using Node = JsonTree::Node;

  /// The members of an event that say something, or null.
  struct Members {
    const Node* cat = nullptr;
    const Node* name = nullptr;
    const Node* ts = nullptr;
    const Node* dur = nullptr;
    const Node* args = nullptr;
  };

  template <typename Record>
  void add_record(std::vector<Record>& records, const Members& event);
  template <typename Value>
  void decode(const Node& node, Value& value);
  template <typename Integer>
  Integer integer(const Node& node) const;

  const Node& present(const Node* member, const char* key) const {
    if (member == nullptr) refuse_missing(key);
    return *member;
  }

  std::size_t room_for(std::size_t records) const;
  std::string_view text(const Node& node) const;
  Time microseconds(const Node& node) const;
  Name shared(std::string_view name);
  SharedList<Access> shared(const std::vector<Access>& accesses);
  void require(bool holds, const Node& node, const char* expected) const {
    if (!holds) refuse_value(node, expected);
  }
  [[noreturn]] void refuse_missing(std::string_view key) const;
  [[noreturn]] void refuse_value(const Node& node, const char* expected) const;
  [[noreturn]] void refuse(const std::string& fault) const;

  Trace& trace_;
  const Input& input_;
  std::size_t events_ = 0;
  std::unordered_map<std::string_view, Name> names_;
  std::array<Name, 64> recent_names_;  ///< By length, which is quicker than a hash.
  std::vector<Access> accesses_;
  /// The latest list with each hash. A loop touches the same bytes again and again.
  std::vector<SharedList<Access>> recent_accesses_;
};

}  // namespace streams::trace
