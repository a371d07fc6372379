/// @file
/// Follows each call's work. In a watched run, this stands in for CUPTI's activity records.
#pragma once

#include <sanitizer_callbacks.h>

#include <string_view>

#include "decoders.hpp"

namespace streams::record::watch {

/// The parameters of a call that queues a host function to run once, or else null.
[[nodiscard]] cuLaunchHostFunc_params* host_function_in(std::string_view function,
                                                        const Sanitizer_CallbackData& data);

/// The thread enters the driver's `function`, which the recorder decodes.
void on_driver_entry(std::string_view function, const Sanitizer_CallbackData& data);

/// Within that, a kernel is about to be launched.
void on_launch(const Sanitizer_LaunchData& launch);

/// Or one of a graph's nodes is.
void on_node_launch(const Sanitizer_GraphNodeLaunchData& node);

/// The call has had its effect, and is about to return.
void on_call(const DecodedCall& call);

}  // namespace streams::record::watch
