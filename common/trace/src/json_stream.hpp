/// @file
/// Reads a JSON object that has one very long list, holding only one element at a time.
#pragma once

#include <string_view>

#include "input.hpp"
#include "json_tree.hpp"
#include "trace/limits.hpp"

namespace streams::trace {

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
};

/// Reads all of `input`, an object in which `list_key` must be an array.
/// @throws Refusal, which may be EndedEarly or InvalidJson.
void read_json_object(Input& input, std::string_view list_key, const Limits& limits,
                      JsonVisitor& visitor);

}  // namespace streams::trace
