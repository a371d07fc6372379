/// @file
/// Reads a JSON object that has one very long list, holding only one element at a time.
#pragma once

#include <string_view>

#include "trace/input.hpp"
#include "trace/json_tree.hpp"
#include "trace/limits.hpp"

namespace streams::trace {

/// Reads all of `input`, an object in which `list_key` must be an array, or that array alone.
/// @throws Refusal, which may be EndedEarly or InvalidJson.
void read_json_object(Input& input, std::string_view list_key, const Limits& limits,
                      JsonVisitor& visitor);

}  // namespace streams::trace
