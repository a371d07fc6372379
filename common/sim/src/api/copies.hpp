/// @file
/// What single copies and batches share.
#pragma once

#include "api/call.hpp"

namespace streams::sim {

/// The host's time for a call that asks for this copy alone.
profile::Duration call_time_of(const trace::Transfer& transfer);

/// Makes the call a copy in `stream`, which takes `cost` and whatever its source needs to be
/// staged.
void enqueue_copy(Call& call, Stream& stream, CopyTask task, profile::Duration cost);

}  // namespace streams::sim
