/// @file
/// The host's side of a recording: CUPTI's callbacks on entry to and exit from each API call.
#pragma once

#include "cupti_versions.hpp"
#include "decoders.hpp"

namespace streams::record {

/// Becomes CUPTI's subscriber. No callback comes until enable_callbacks().
[[nodiscard]] CUptiResult subscribe(CUpti_SubscriberHandle& subscriber);

/// Turns on the callbacks for the runtime, and for the driver calls that a trace needs.
[[nodiscard]] CUptiResult enable_callbacks(CUpti_SubscriberHandle subscriber);

/// If set, is shown each driver call that had an effect, before that returns. For the watched run.
inline void (*call_observer)(const DecodedCall& call) = nullptr;

}  // namespace streams::record
