/// @file
/// Follows PyTorch's operators, its `record_function` ranges and its caching allocator.
#pragma once

#include <cstdint>

#include "record/journal.hpp"

namespace streams::record {

/// Begins to follow PyTorch, if the process has loaded it and this has not been done.
void attach_to_pytorch();

/// An operator at work.
struct RunningOperator {
  NameId name{};
  std::uint32_t invocation = 0;  ///< See CallEntry.
};

/// The one that the user wrote: the calling thread's outermost `aten::` operator, or else its
/// innermost other one, such as a function of the backward pass.
[[nodiscard]] RunningOperator running_operator();

}  // namespace streams::record
