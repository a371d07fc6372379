/// @file
/// Where a CUDA call came from.
#pragma once

#include "record/journal.hpp"
#include "support/call_stacks.hpp"

namespace streams::record {

/// An id that no stack has yet.
[[nodiscard]] StackId new_stack_id();

/// The id of a stack, which is written to the journal if no thread has been seen in it.
[[nodiscard]] StackId name_stack(const std::vector<support::StackSlot>& slots);

}  // namespace streams::record
