/// @file
/// Patches the program's kernels, and gives each launch its place in the table of touches.
#pragma once

#include <sanitizer_callbacks.h>

#include <cstdint>
#include <optional>

#include "collector.hpp"

namespace streams::record::watch {

/// A context, as a journal names it.
struct ContextName {
  std::uint32_t number = 0;
  std::uint32_t device = 0;
};

/// What is known of a context; nothing if its creation was not seen.
[[nodiscard]] std::optional<ContextName> name_of(CUcontext context);

/// Handles the callbacks of `SANITIZER_CB_DOMAIN_RESOURCE`.
void on_resource(Sanitizer_CallbackId id, const void* data);

/// Makes the context's Collector, unless it has one. Only as a call enters the driver.
void prepare_context(CUcontext context);

/// How many contexts have been prepared.
[[nodiscard]] int prepared_contexts();

/// Has a launch that is about to be made mark what it touches, if that can be done, and adds it to
/// `group`. @return its number.
/// @param stream Where it will run; for a graph's node, the stream of the graph's launch.
/// @param flags For its patches.
std::uint32_t watch_launch(const Sanitizer_LaunchData& launch, Sanitizer_StreamHandle stream,
                           std::uintptr_t flags, LaunchGroup& group);

/// See Collector::follow().
void follow(CUcontext context, LaunchGroup group, CUstream stream);

/// Flushes every context's Collector. @return whether all is collected.
bool flush_kernels();

/// Closes a context's Collector, or those of all contexts on a device.
void close_contexts(CUcontext context, std::optional<CUdevice> device);

}  // namespace streams::record::watch
