/// @file
/// Follows each call's work. In a watched run, this stands in for CUPTI's activity records.
#pragma once

#include <sanitizer_callbacks.h>

#include <string_view>

#include "decoders.hpp"

namespace streams::record::watch {

/// The thread enters the driver's `function`, which the recorder decodes.
void on_driver_entry(std::string_view function, const Sanitizer_CallbackData& data);

/// It is about to leave that function. Locks and joins are not seen, so threads count as ordered as
/// they ran. To show which of them really wait for this one, a process's first syncs return late.
void on_driver_exit(std::string_view function);

/// Between the two, a kernel is about to be launched.
void on_launch(const Sanitizer_LaunchData& launch);

/// Or one of a graph's nodes is.
void on_node_launch(const Sanitizer_GraphNodeLaunchData& node);

/// The call has had its effect, and is about to return.
void on_call(const DecodedCall& call);

}  // namespace streams::record::watch
