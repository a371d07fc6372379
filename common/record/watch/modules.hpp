/// @file
/// The program's modules, and their patches.
#pragma once

#include <sanitizer_callbacks.h>

#include <cstdint>
#include <optional>

#include "collector.hpp"

namespace streams::record::watch {

/// Patches a module that has been loaded, or notes it for when patches are switched on again. One
/// that cannot be patched is left out, and its kernels then count as not seen.
void add_module(const Sanitizer_ResourceModuleData& loaded);

/// The module is about to be unloaded.
void remove_module(CUmodule module);

/// Puts the patches into all modules, or takes them out. No kernel may be running.
void switch_patches(bool on);

/// Tells the table of the volatile code of a kernel that is about to run in `stream`.
/// @return the flags that its code calls for, or nothing if that is not patched.
[[nodiscard]] std::optional<std::uintptr_t> prepare_code(const Sanitizer_LaunchData& launch,
                                                         Sanitizer_StreamHandle stream,
                                                         const Collector& collector);

}  // namespace streams::record::watch
