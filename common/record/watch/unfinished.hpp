/// @file
/// Guards the host's memory from when work that uses it is issued until CUDA guarantees that the
/// work has finished, however early it really does.
#pragma once

#include <vector>

#include "pages.hpp"
#include "record/journal.hpp"

namespace streams::record::watch {

/// Whether such a call puts something into a stream.
[[nodiscard]] bool takes_a_stream(Verb verb);

/// Takes a call that succeeded, and was not captured, into account.
/// @param transfer Of a copy or a memset.
/// @param uses The host's memory that its work may touch.
void follow_order(const CallEntry& entry, const trace::Transfer& transfer, std::vector<Use> uses);

}  // namespace streams::record::watch
